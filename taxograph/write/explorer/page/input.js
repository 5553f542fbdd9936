// Keys, clicks and drags.

import * as actions from "./actions.js";
import { isAsking } from "./dialogs.js";
import { DOCUMENT_DRAG } from "./documents.js";
import { $ } from "./dom.js";
import { isEditing, undo } from "./editing.js";
import { list } from "./list.js";
import { OVERVIEW, isNode, keyOf, state, targets } from "./state.js";
import { canOpen, lineKey } from "./tree.js";
import * as view from "./view.js";

const ROW_DRAG = "application/x-taxograph-rows";
const COMMANDS = {
  a: actions.accept,
  r: actions.reject,
  s: actions.askSiblings,
  m: actions.askParent,
  n: actions.askName,
  g: actions.askMerge,
  "+": actions.askNew,
  delete: actions.askRemove,
  u: undo,
  "/": () => $("search").select(),
};

let anchor = -1; // Where a range of selected lines starts.
let searched = null;
let dragged = [];

function goToLine(at, { extend = false, history } = {}) {
  const line = list.lines[at];
  if (!line) return;
  if (!line.row) {
    // A heading is highlighted alone, so that no key acts on a row that is not.
    view.select(OVERVIEW, { history: "replace", at });
    view.drawList(lineKey(line), at);
    list.scrollToHighlight();
    return line.more && view.loadMore(line).then(() => list.lines[at]?.row && view.selectLine(at));
  }
  if (!extend || list.at < 0) anchor = at;
  else if (!state.picked.size) anchor = list.at;
  const range = list.lines.slice(Math.min(anchor, at), Math.max(anchor, at) + 1).filter((each) => each.row);
  state.picked = new Map(range.length > 1 ? range.map(({ row }) => [keyOf(row), row]) : []);
  return view.selectLine(at, { history, keepPicked: true });
}

function togglePicked(at) {
  const { row } = list.lines[at];
  if (!state.picked.size && isNode(state.selected)) state.picked.set(keyOf(state.selected), state.selected);
  if (!state.picked.delete(keyOf(row))) state.picked.set(keyOf(row), row);
  const last = [...state.picked.values()].at(-1) ?? row;
  anchor = at;
  view.select(last, { at, history: "replace", keepPicked: state.picked.size > 1 });
}

function onListClick(event) {
  const at = list.lineAt(event.target);
  const line = list.lines[at];
  if (!line || event.detail > 1) return;
  if (line.more) return view.loadMore(line);
  if (line.heading || event.target.matches(".opens")) return view.setOpen(line, !line.isOpen);
  if (event.ctrlKey || event.metaKey) return togglePicked(at);
  goToLine(at, { extend: event.shiftKey });
  if (list.isTree && !event.shiftKey) view.setOpen(line, true);
}

function onListKey(event) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const [at, line] = [list.at, list.lines[list.at]];
  const page = Math.floor($("list").clientHeight / list.lineHeight);
  const steps = { ArrowDown: at + 1, ArrowUp: at - 1, PageDown: at + page, PageUp: at - page, Home: 0, End: Infinity };
  const wantsOpen = { ArrowRight: true, ArrowLeft: false, Enter: !line?.isOpen, " ": !line?.isOpen }[event.key];
  // A held key leaves one step in the browser's history.
  const options = { extend: event.shiftKey, history: event.repeat ? "replace" : "push" };
  if (event.key in steps) goToLine(Math.max(0, Math.min(list.lines.length - 1, steps[event.key])), options);
  else if (!line || wantsOpen === undefined) return;
  else if (!list.isTree) event.key === "Enter" && view.openTab("tree");
  else if (canOpen(line) && wantsOpen !== line.isOpen) view.setOpen(line, wantsOpen);
  else if (event.key === "ArrowRight" && line.isOpen) goToLine(at + 1);
  else if (event.key === "ArrowLeft" && line.up) goToLine(list.lines.indexOf(line.up));
  event.preventDefault();
}

/** With no results the focus stays in the box, where letters are text and not verdicts. */
async function onSearchKey(event) {
  if (!["ArrowDown", "Enter"].includes(event.key) || event.isComposing) return;
  event.preventDefault();
  await searched;
  if (!list.lines.length || (event.key === "Enter" && !state.query)) return;
  $("list").focus();
  await goToLine(Math.max(0, list.at));
  if (event.key === "Enter") await view.openTab("tree");
}

function onKey(event) {
  if (isAsking() || event.altKey) return;
  const key = event.key.toLowerCase();
  if (key === "escape") return state.query ? view.openTab(state.tab) : leave();
  if (event.target.matches("input, textarea, select")) return;
  const hasModifier = event.ctrlKey || event.metaKey;
  const runnerUp = /^[1-9]$/.test(key) && (() => actions.moveToRunnerUp(Number(key)));
  const command = hasModifier ? key === "z" && !event.shiftKey && undo : runnerUp || COMMANDS[key];
  if (!command) return;
  event.preventDefault();
  if (!event.repeat) command();
}

function leave() {
  $("list").focus();
  if (state.picked.size) view.select(state.selected, { at: list.at });
}

/** Reads on when the end of what has been read comes into view, unless a row found beyond it is showing. */
function onListScroll() {
  list.draw();
  const line = list.lines[Number(document.querySelector(".row.more")?.dataset.at)];
  if (line && !line.branch.revealed && !isEditing()) view.loadMore(line);
}

function onDragStart(event) {
  const row = list.lines[list.lineAt(event.target)]?.row;
  if (!row) return;
  dragged = state.picked.has(keyOf(row)) ? targets() : [row];
  event.dataTransfer.setData(ROW_DRAG, row.name);
  event.dataTransfer.effectAllowed = "move";
}

/** The row under the pointer, if what is dragged can go there. */
function dropTarget(event) {
  const line = list.lines[list.lineAt(event.target)];
  if (!line?.row || !isNode(line.row)) return null;
  if (event.dataTransfer.types.includes(DOCUMENT_DRAG)) return line.row;
  if (!event.dataTransfer.types.includes(ROW_DRAG) || dragged.every((row) => row.parent === line.row.id)) return null;
  for (let above = line; above; above = above.up) if (dragged.some((row) => row.id === above.row?.id)) return null;
  return line.row;
}

const unmarkDrop = () => document.querySelector(".row.drop")?.classList.remove("drop");

function onDragOver(event) {
  unmarkDrop();
  if (!dropTarget(event)) return;
  event.preventDefault();
  event.target.closest(".row").classList.add("drop");
}

function onDrop(event) {
  const target = dropTarget(event);
  unmarkDrop();
  event.preventDefault();
  if (!target) return;
  const document = event.dataTransfer.getData(DOCUMENT_DRAG);
  if (document) actions.moveDocumentTo(JSON.parse(document), target);
  else actions.moveTo(dragged, target);
}

export function listen() {
  Object.assign($("list"), {
    onscroll: onListScroll,
    onkeydown: onListKey,
    onclick: onListClick,
    ondragstart: onDragStart,
    ondragenter: onDragOver,
    ondragover: onDragOver,
    ondragleave: unmarkDrop,
    ondrop: onDrop,
  });
  Object.assign($("search"), { oninput: () => (searched = view.search($("search").value)), onkeydown: onSearchKey });
  addEventListener("keydown", onKey);
  addEventListener("hashchange", view.followAddress);
}
