// The dialog that gives a topic tree its documents again, since the store keeps only excerpts.

import { ask } from "../explorer/dialogs.js";
import { el, plural, toast } from "../explorer/dom.js";
import { Refusal } from "../explorer/source.js";
import { refresh } from "../explorer/view.js";
import { send } from "./http.js";

export function askDocuments(name) {
  const input = el("input", { id: "file", type: "file", "aria-label": "The documents" });
  const submit = async () => {
    const [file] = input.files;
    if (!file) throw new Refusal("Choose a file");
    const response = await send("corpus", { name, file: file.name }, { method: "POST", body: file });
    toast(`Found ${plural((await response.json()).documents, "document")} of this tree`);
    await refresh();
  };
  const why =
    "The store keeps only excerpts. To read, search and download the documents, or to split a topic, " +
    "choose the file that this tree was made from. It is kept until the server stops.";
  ask({ title: "Attach the documents", body: [el("p", null, why), input], confirm: "Attach", submit });
}
