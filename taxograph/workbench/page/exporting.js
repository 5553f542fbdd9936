// The dialog that downloads an export.

import { ask } from "../explorer/dialogs.js";
import { banner, download, el } from "../explorer/dom.js";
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

const DOCUMENT_FORMATS = {
  "documents.xlsx": "The documents with their topics, for Excel",
  "documents.csv": "The documents with their topics",
};

/** Never the bare name, which the user's own source file may have. */
function fileName(name, format) {
  return format in DOCUMENT_FORMATS ? `${name}-with-topics.${extension(format)}` : `${name}-taxonomy.${format}`;
}

const extension = (format) => format.split(".").at(-1);

export function askExport(name, { documents, lacksTexts }) {
  const option = ([value, label]) => {
    const isBarred = lacksTexts && value in DOCUMENT_FORMATS;
    const text = `${label} (${isBarred ? "attach them first" : `.${extension(value)}`})`;
    return el("option", { value, disabled: isBarred ? "" : null }, text);
  };
  const options = Object.entries({ ...(documents > 0 && DOCUMENT_FORMATS), ...FORMATS }).map(option);
  const format = el("select", { id: "format" }, options);
  const base = el("input", { id: "base", type: "url", placeholder: "https://example.org/vocabulary/" });
  const submit = async () => {
    const response = await send("export", { name, format: format.value, base: base.value });
    download(await response.blob(), fileName(name, format.value));
    const warnings = JSON.parse(response.headers.get("Taxograph-Warnings"));
    if (warnings.length) banner("notice", warnings.join("\n"));
  };
  const body = [
    el("label.field", null, "Format", format),
    el("label.field", null, "What new IRIs start with (optional)", base),
  ];
  ask({ title: "Export", body, confirm: "Download", submit });
}
