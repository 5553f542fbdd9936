// A topic's documents, a page at a time.

import { askTopic } from "./actions.js";
import { button, el, quoted } from "./dom.js";
import { linkTo, section } from "./parts.js";
import { can, state, whileBusy } from "./state.js";
import { select } from "./view.js";

export const DOCUMENT_DRAG = "application/x-taxograph-document";
const DOCUMENTS_PER_PAGE = 10;

// How much of which topic is in view, so that an edit leaves the list as long as it was.
let inView = { id: null };

/** A topic that a search found through its documents shows only those. */
export function readDocuments(id) {
  const { query } = state.selected;
  if (id !== inView.id || (query && query !== inView.query)) inView = { id, query, count: DOCUMENTS_PER_PAGE };
  return state.source.documents(id, { query: inView.query, offset: 0, limit: inView.count });
}

function showAll(node) {
  inView = { id: null };
  select({ id: node.id, name: node.name, parent: node.parent });
}

/** `node.documents` is from `readDocuments`. */
export function documentList(node) {
  const [box, own] = [el("div.documents"), inView];
  const append = ({ rows, more }) => {
    box.append(...rows.map((document) => documentElement(document, node)));
    own.count = Math.max(DOCUMENTS_PER_PAGE, box.children.length);
    next.hidden = !more;
  };
  const readOn = () =>
    state.source.documents(node.id, { query: own.query, offset: box.children.length, limit: DOCUMENTS_PER_PAGE });
  const next = button("More documents", () => whileBusy(async () => append(await readOn())));
  append(node.documents);
  const remark = (text, label, action) => el("p.remark", null, `${text} `, button(label, action, { kind: "text" }));
  const remarks = [
    state.summary.lacksTexts &&
      remark("The store keeps only excerpts of typical ones.", "Attach the documents", state.source.attachDocuments),
    own.query && remark(`Those that match ${quoted(own.query)}.`, "Show all", () => showAll(node)),
  ];
  const title = can("move_document") ? "Documents" : "Typical documents";
  return (box.children.length > 0 || own.query) && section(title, remarks, box, next);
}

function documentElement(document, node) {
  const isMovable = can("move_document");
  const ondragstart = (event) => event.dataTransfer.setData(DOCUMENT_DRAG, JSON.stringify(document));
  const origin = [
    el("cite", null, document.name, document.batch && ` · ${document.batch}`),
    document.topic.id !== node.id && linkTo(document.topic),
    isMovable && button("Move document", () => askTopic(document), { kind: "text" }),
  ];
  return el(
    "blockquote",
    { draggable: isMovable, ondragstart },
    document.text && el("p", { onclick: (event) => event.target.classList.toggle("whole") }, document.text),
    el("footer", null, origin),
  );
}
