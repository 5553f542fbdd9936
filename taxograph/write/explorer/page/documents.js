// A topic's documents, a page at a time.

import { askTopic } from "./actions.js";
import { button, el } from "./dom.js";
import { linkTo, section } from "./parts.js";
import { can, state, whileBusy } from "./state.js";

export const DOCUMENT_DRAG = "application/x-taxograph-document";

/** `node.documents` is the first page. */
export function documentList(node) {
  const box = el("div.documents");
  let shown = 0;
  const append = ({ rows, more }) => {
    shown += rows.length;
    box.append(...rows.map((document) => documentElement(document, node)));
    next.hidden = !more;
  };
  const next = button("More documents", () =>
    whileBusy(async () => append(await state.source.documents(node.id, shown))),
  );
  append(node.documents);
  return shown > 0 && section(can("move_document") ? "Documents" : "Typical documents", box, next);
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
