// The rows of the tree, read a page at a time. A node with several parents has a row under each.

import { TOP } from "./source.js";
import { isTopics, keyOf, state } from "./state.js";

export const PAGE = 200;

/** A list that is read in pages: a node's children, the review queue, search results. */
export class Branch {
  rows = [];
  total = 0;
  open = new Map(); // The branches under its open rows, by node id.
  revealed = null; // A row that must show although it is beyond the pages read.
  scroll = 0;
  isStale = true;
  #nextPage = null;

  constructor(list, options = {}) {
    Object.assign(this, { list, options });
  }

  #page = (offset, limit) => state.source.rows(this.list, { ...this.options, offset, limit });

  /** Reads again as much as it had, and so do the branches open under it. */
  async reload() {
    const below = [...this.open.values()].map((branch) => branch.reload());
    const [{ rows, total }] = await Promise.all([this.#page(0, Math.max(PAGE, this.rows.length)), ...below]);
    Object.assign(this, { rows, total, revealed: null, isStale: false });
  }

  more() {
    const known = this.rows;
    const append = ({ rows, total }) => known === this.rows && Object.assign(this, { rows: known.concat(rows), total });
    this.#nextPage ??= this.#page(known.length, PAGE)
      .then(append)
      .finally(() => (this.#nextPage = null));
    return this.#nextPage;
  }

  find = (id) => this.rows.find((row) => row.id === id) ?? (this.revealed?.id === id ? this.revealed : null);

  /** Its own lines in the list: the rows, then a line that stands for the unread ones. */
  lines(level, up) {
    const lines = this.rows.map((row) => ({ row, level, up, branch: this }));
    if (this.total > this.rows.length) lines.push({ more: this.total - this.rows.length, level, up, branch: this });
    if (this.revealed && this.find(this.revealed.id) === this.revealed) {
      lines.push({ row: this.revealed, level, up, branch: this });
    }
    return lines;
  }
}

/** Stands over the terms that have neither a parent nor children. */
const ISOLATED = "isolated";

export class Tree extends Branch {
  constructor() {
    super("children", { parent: TOP });
  }

  /** Every line in view, top down. */
  allLines() {
    const waiting = this.lines(0, null);
    const count = state.summary.isolated;
    if (count) waiting.push({ heading: "No parent or children", id: ISOLATED, count, level: 0, branch: this });
    const lines = [];
    for (waiting.reverse(); waiting.length;) {
      const line = waiting.pop();
      const below = line.branch.open.get(idOf(line));
      line.isOpen = Boolean(below) && canOpen(line);
      lines.push(line);
      if (line.isOpen) for (const each of below.lines(line.level + 1, line).reverse()) waiting.push(each);
    }
    return lines;
  }

  async setOpen(line, isOpen) {
    if (!isOpen) line.branch.open.delete(idOf(line));
    else if (canOpen(line)) await opened(line.branch, idOf(line));
  }

  /** Opens the way to a node. `path` has a row for each step from the top, the node's own last. */
  async reveal(path) {
    const [first] = path;
    const isIsolated = !isTopics() && path.length === 1 && !first.childCount && first.status !== "accepted";
    let branch = isIsolated ? await opened(this, ISOLATED) : this;
    for (const row of path) {
      if (!branch.find(row.id)) branch.revealed = row;
      if (row !== path.at(-1)) branch = await opened(branch, row.id);
    }
  }

  /** The top rows are opened if that fits in a screen or two. */
  async openFirstLevel() {
    const count = this.rows.reduce((sum, row) => sum + 1 + row.childCount, 0);
    const rows = count <= 60 || this.rows.length === 1 ? this.rows : [];
    await Promise.all(rows.filter((row) => row.childCount).map((row) => opened(this, row.id)));
    if (!this.rows.length && state.summary.isolated) await opened(this, ISOLATED);
  }
}

const idOf = (line) => line.id ?? line.row?.id;
export const canOpen = (line) => Boolean(line.heading || line.row?.childCount);
export const lineKey = (line) =>
  line.row ? keyOf(line.row) : `${line.heading ?? "more"} ${line.branch.options.parent}`;

async function opened(branch, id) {
  if (!branch.open.has(id)) {
    const below = id === ISOLATED ? new Branch(ISOLATED) : new Branch("children", { parent: id });
    await below.reload();
    if (!branch.open.has(id)) branch.open.set(id, below);
  }
  return branch.open.get(id);
}
