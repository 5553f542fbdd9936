// The source of the workbench's page: the store, through the server. It holds no rule about edits.

import { start } from "../explorer/app.js";
import { $, banner, button, el, hideBanner } from "../explorer/dom.js";
import { Conflict, Outage } from "../explorer/source.js";
import { askDocuments } from "./attaching.js";
import { askExport } from "./exporting.js";
import { get, post } from "./http.js";

const POLL_MILLISECONDS = 2000;
const name = new URLSearchParams(location.search).get("name");

let seen = {}; // The summary that the page shows. An edit is made only if its revision is still the store's.
let isCutOff = false;

async function summary() {
  seen = await get("summary", { name });
  return { ...seen, advice: "Every edit is stored at once, and can be undone." };
}

const node = (id, parent) => get("node", { name, id, parent });

async function change(path, request) {
  try {
    return (await post(path, { name }, { ...request, revision: seen.revision })).summary;
  } catch (error) {
    if (error instanceof Outage) error.message = `This edit was not saved. ${error.message}`;
    if (error instanceof Conflict) {
      error.message =
        "This edit was not saved, because the taxonomy was changed elsewhere. The page now shows that change: check it, and try again.";
    }
    if (error.other) error.other = await node(error.other);
    throw error;
  }
}

async function poll(onChange) {
  try {
    const before = seen;
    const now = await get("revision", { name });
    if (isCutOff) {
      isCutOff = false;
      hideBanner();
      return await onChange("The server is answering again");
    }
    if (seen === before && now.revision !== seen.revision)
      await onChange("The taxonomy was changed elsewhere; this is the latest");
  } catch (error) {
    if (!isCutOff && $("banner").hidden) banner("error", `Edits are not saved. ${error.message}`);
    isCutOff = true;
  }
}

function watch(onChange) {
  const again = async () => {
    if (!document.hidden) await poll(onChange);
    setTimeout(again, POLL_MILLISECONDS);
  };
  setTimeout(again, POLL_MILLISECONDS);
}

Object.assign($("logo"), { href: ".", title: "All taxonomies", ariaLabel: "All taxonomies" });

// What the run that made this taxonomy had to say.
const notes = sessionStorage.getItem("notes");
sessionStorage.removeItem("notes");
if (notes) banner("notice", notes);

start({
  actions: new Set([
    "accept",
    "reject",
    "move",
    "rename",
    "merge",
    "add",
    "link",
    "remove",
    "split",
    "define",
    "names",
    "move_document",
  ]),
  summary,
  rows: (list, options) => get(`rows/${list}`, { name, ...options }),
  node,
  documents: (id, options) => get("documents", { name, id, ...options }),
  attachDocuments: () => askDocuments(name),
  edit: (edits) => change("edits", { edits }),
  undo: () => change("undo", {}),
  tools: () => [button("Export", () => askExport(name, seen), { id: "export", symbol: "download" })],
  watch,
}).catch((error) => banner("error", error.message, " ", el("a", { href: "." }, "All taxonomies")));
