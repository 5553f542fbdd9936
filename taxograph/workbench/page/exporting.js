// The dialog that downloads an export.

import { ask } from "../explorer/dialogs.js";
import { download, el } from "../explorer/dom.js";
import { send } from "./http.js";

const FORMATS = {
  ttl: "SKOS, as Turtle",
  rdf: "SKOS, as RDF/XML",
  jsonld: "SKOS, as JSON-LD",
  nt: "SKOS, as N-Triples",
  owl: "OWL classes",
  xlsx: "Excel workbook",
  csv: "Table",
  tsv: "Edge list",
  taxo: "Edge list for TExEval",
  md: "Outline in Markdown",
  txt: "Outline",
  graphml: "GraphML",
  html: "Explorer that works offline",
  json: "Everything, as a backup",
};

export function askExport(name) {
  const options = Object.entries(FORMATS).map(([value, label]) => el("option", { value }, `${label} (.${value})`));
  const format = el("select", { id: "format" }, options);
  const base = el("input", { id: "base", type: "url", placeholder: "https://example.org/vocabulary/" });
  const submit = async () => {
    const response = await send("export", { name, format: format.value, base: base.value });
    download(await response.blob(), `${name}.${format.value}`);
  };
  const body = [
    el("label.field", null, "Format", format),
    el("label.field", null, "What new IRIs start with (optional)", base),
  ];
  ask({ title: "Export", body, confirm: "Download", submit });
}
