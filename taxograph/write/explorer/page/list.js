// The list on the left. However many lines it has, only those in view are elements.

import { $, badge, el, icon, meter, thousands } from "./dom.js";
import { TOP } from "./source.js";
import { can, isNode, keyOf, state } from "./state.js";
import { canOpen, lineKey } from "./tree.js";
import { hueOf } from "./treemap.js";

const MARGIN_LINES = 6;
const MAX_INDENTS = 10; // Deeper levels take narrower steps, so that every name stays in view.
const LINE_HEIGHT = { tree: 30, flat: 46 };

export const list = {
  lines: [],
  at: -1, // The highlighted line.
  isTree: true,
  elements: new Map(), // Kept while they look the same, since a drag or double click needs its element to last.

  get lineHeight() {
    return LINE_HEIGHT[this.isTree ? "tree" : "flat"];
  },

  show(lines, { isTree, at, whenEmpty }) {
    Object.assign(this, { lines, isTree, at });
    $("list").setAttribute("role", isTree ? "tree" : "listbox");
    $("rows").style.height = `${lines.length * this.lineHeight}px`;
    Object.assign($("empty"), { hidden: lines.length > 0, textContent: whenEmpty });
    this.draw();
  },

  scrollToHighlight() {
    if (this.at < 0) return;
    const box = $("list");
    const [top, room] = [this.at * this.lineHeight, box.clientHeight - this.lineHeight];
    const inView = Math.max(top - room, Math.min(top, box.scrollTop));
    const isFar = Math.abs(inView - box.scrollTop) > 2 * this.lineHeight;
    box.scrollTop = isFar ? top - room / 2 : inView;
    this.draw();
  },

  /** The number of the line that an element belongs to, or -1. */
  lineAt: (element) => Number(element.closest(".row")?.dataset.at ?? -1),

  draw() {
    const box = $("list");
    const first = Math.max(0, Math.floor(box.scrollTop / this.lineHeight) - MARGIN_LINES);
    const shown = this.lines.slice(first, first + Math.ceil(box.clientHeight / this.lineHeight) + 2 * MARGIN_LINES);
    const deepest = Math.max(MAX_INDENTS, ...shown.map((line) => line.level));
    box.style.setProperty("--squeeze", MAX_INDENTS / deepest);
    const before = this.elements;
    this.elements = new Map(
      shown.map((line, n) => {
        const look = JSON.stringify([
          first + n,
          this.isTree,
          lineKey(line),
          line.level,
          line.row,
          line.more,
          line.count,
        ]);
        return [look, mark(before.get(look) ?? lineElement(line, first + n), line, first + n)];
      }),
    );
    for (const [look, element] of before) if (!this.elements.has(look)) element.remove();
    [...this.elements.values()].forEach((element, n) => {
      if ($("rows").children[n] !== element) $("rows").insertBefore(element, $("rows").children[n] ?? null);
    });
    if ($(`row-${this.at}`)) box.setAttribute("aria-activedescendant", `row-${this.at}`);
    else box.removeAttribute("aria-activedescendant");
  },
};

function mark(element, line, at) {
  const isSelected = state.picked.size ? Boolean(line.row) && state.picked.has(keyOf(line.row)) : at === list.at;
  element.setAttribute("aria-selected", isSelected);
  if (list.isTree && canOpen(line)) element.setAttribute("aria-expanded", line.isOpen);
  return element;
}

function lineElement(line, at) {
  const { row } = line;
  const attributes = {
    id: `row-${at}`,
    role: list.isTree ? "treeitem" : "option",
    "aria-level": list.isTree ? line.level + 1 : null,
    "data-at": at,
    draggable: Boolean(row) && isNode(row) && row.mark !== "missed" && can("move"),
    title: row?.name,
    style: `top:${at * list.lineHeight}px;height:${list.lineHeight}px;--level:${line.level}`,
  };
  const twist = list.isTree && el(canOpen(line) ? "span.twist.opens" : "span.twist", { "aria-hidden": true });
  if (line.more) return el("div.row.more", attributes, twist, `Show more (${thousands(line.more)} left)`);
  if (line.heading) return el("div.row.group", attributes, twist, el("b", null, line.heading), count(line.count));
  const kind = row.mark === "missed" && list.isTree ? "div.row.ghost" : "div.row";
  return el(kind, attributes, twist, list.isTree ? treeCells(row, line.level) : flatCells(row));
}

const count = (number, title) => el("span.size", { title }, number > 0 && thousands(number));

function treeCells(row, level) {
  return [
    row.group != null && el(level ? "span.dot.faint" : "span.dot", { style: `--hue:${hueOf(row)}` }),
    el("span.name", null, row.name),
    badges(row),
    row.size == null ? count(row.childCount, "Terms directly under it") : count(row.size, "Documents"),
  ];
}

function flatCells(row) {
  return [el("span.name", null, row.name, context(row)), badges({ ...row, mark: null }), meter(row.score)];
}

function badges(row) {
  return [
    row.invented && badge("invented", "A heading that was not in the list"),
    row.isNew && badge("new", "Proposed by an update"),
    row.mark && badge(row.mark, "Against the gold"),
    row.status === "rejected" && badge("rejected"),
    row.status === "accepted" &&
      el("span.tick", { title: "Accepted", role: "img", "aria-label": "accepted" }, icon("accept")),
  ];
}

/** Where a row is, and why it is listed. */
export function context(row) {
  const place = row.parent === TOP ? " at the top" : ` under ${row.parentName}`;
  const matched = row.matched && ` · matches ${row.matched}`;
  return el("small", null, place, matched, row.suggestion && el("em", null, ` · try ${row.suggestion}`));
}
