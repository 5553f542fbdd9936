// Keeps the tabs, the list, the panel and the address in step with the selection and the source.

import { addressOf, locate } from "./address.js";
import { $, banner, el, fill, quoted, thousands } from "./dom.js";
import { list } from "./list.js";
import { OVERVIEW, isNode, keyOf, noun, state, whileBusy } from "./state.js";
import { Branch, Tree, lineKey } from "./tree.js";

const TABS = {
  tree: "Tree",
  review: "Review",
  unplaced: "No parent",
  right: "Right",
  wrong: "Wrong",
  missed: "Missed",
};
const WHEN_EMPTY = { tree: "Nothing here yet", review: "Every link has been judged", search: "Nothing matches" };

export const tree = new Tree();
const branches = { tree }; // By tab, so that each list keeps its place.
const places = {}; // The row last selected in each tab.
let shown = tree;
let wanted = tree; // The list last asked for, which may still be on its way.
let details = Promise.resolve(null);

/** Set by `app.js`: they draw what this module only coordinates. */
export const drawers = { header: null, panel: null, unreadable: null };

/** What the source says of the selected node. */
export const selectedNode = () => details;

export function drawList(highlight = keyOf(state.selected), near = null) {
  const lines = shown === tree ? tree.allLines() : shown.lines(0, null);
  // Under a parent that itself has several parents, one link has several lines.
  const found = lines.flatMap((line, at) => (lineKey(line) === highlight ? [at] : []));
  const [at = -1] = found.sort((a, b) => Math.abs(a - (near ?? list.at)) - Math.abs(b - (near ?? list.at)));
  list.show(lines, { isTree: shown === tree, at, whenEmpty: WHEN_EMPTY[state.query ? "search" : state.tab] ?? "None" });
}

function drawTabs() {
  const { unreviewed, unplaced, links, gold } = state.summary;
  const counts = { review: unreviewed, unplaced, ...gold };
  const tabs = Object.keys(TABS).filter(
    (tab) => ["tree", "review", state.tab].includes(tab) || counts[tab] || gold?.[tab] === 0,
  );
  const tabButton = (tab) => {
    const attributes = {
      id: `tab-${tab}`,
      "aria-pressed": !state.query && tab === state.tab,
      onclick: () => openTab(tab),
    };
    return el("button", attributes, TABS[tab], counts[tab] != null && el("small", null, thousands(counts[tab])));
  };
  fill($("tabs"), tabs.map(tabButton));
  $("progress").hidden = Boolean(state.query) || state.tab !== "review";
  const words = `${thousands(links - unreviewed)} of ${thousands(links)} links accepted`;
  fill($("progress"), el("progress", { max: links || 1, value: links - unreviewed, "aria-label": words }), words);
}

/** Reads the selected node and draws its panel; in the tree, `reveal` also opens the way to it. */
async function showSelected({ reveal = false } = {}) {
  const row = state.selected;
  const asked = (details = isNode(row) ? state.source.node(row.id, row.parent ?? undefined) : Promise.resolve(null));
  const node = await asked;
  if (asked !== details) return;
  if (node && (reveal || row.parent === undefined)) {
    state.selected = { id: node.id, name: node.name, parent: node.parent };
    if (shown === tree) await tree.reveal(node.path);
    if (asked !== details) return;
    drawList();
    list.scrollToHighlight();
  }
  await drawers.panel(node, () => asked === details);
}

function setAddress(how) {
  const address = addressOf(state.selected);
  if (address !== (location.hash || "#")) history[`${how}State`](null, "", address);
}

/** `history` is "push" or "replace"; `at` is the row's line, if it was chosen in the list. */
export function select(row, { history = "push", at = null, keepPicked = false } = {}) {
  if (!keepPicked) state.picked.clear();
  if (row.id !== state.selected.id) $("side").scrollTop = 0;
  state.selected = row;
  drawList(keyOf(row), at);
  list.scrollToHighlight();
  if (!state.query && list.at >= 0) places[state.tab] = { key: keyOf(row), at: list.at };
  setAddress(history);
  return whileBusy(() => showSelected({ reveal: at === null })).catch((error) => {
    drawers.unreadable(error);
    throw error;
  });
}

export const selectLine = (at, options) => select(list.lines[at].row, { ...options, at });

async function show(branch) {
  shown.scroll = $("list").scrollTop;
  wanted = branch;
  drawTabs();
  if (branch.isStale) await branch.reload();
  if (wanted !== branch) return false;
  shown = branch;
  drawList();
  $("list").scrollTop = branch.scroll;
  list.draw();
  return true;
}

/** The tree shows the selected node. Any other tab comes back to the row where it was left. */
export const openTab = (tab) =>
  whileBusy(async () => {
    Object.assign(state, { tab, query: "" });
    $("search").value = "";
    $("list").focus();
    if (!(await show((branches[tab] ??= new Branch(tab))))) return;
    if (tab === "tree") return isNode(state.selected) && select(state.selected, { history: "replace" });
    const known = list.lines.findIndex((line) => lineKey(line) === places[tab]?.key);
    const at = known >= 0 ? known : Math.min(places[tab]?.at ?? 0, shown.rows.length - 1);
    if (at >= 0) await selectLine(at);
  });

/** Returns once the results show. */
export function search(query) {
  state.query = query.trim();
  return whileBusy(() => show(state.query ? new Branch("search", { query: state.query }) : branches[state.tab]));
}

export const followAddress = () =>
  whileBusy(async () => {
    const { name, row } = await locate(location.hash || "#");
    if (!row) banner("notice", `This link is to ${quoted(name)}, but no ${noun()} has that name now.`);
    await select(row ?? OVERVIEW, { history: "replace" });
    // A list that does not hold the node gives way to the tree.
    if (row && isNode(row) && list.at < 0 && (state.query || !list.isTree)) await openTab("tree");
  });

export const loadMore = (line) =>
  whileBusy(async () => {
    await line.branch.more();
    drawList();
  });

export const setOpen = (line, isOpen) =>
  whileBusy(async () => {
    await tree.setOpen(line, isOpen);
    drawList(list.at < 0 ? undefined : lineKey(list.lines[list.at]));
  });

/**
 * Reads everything in view again. `follow` is the row to select afterwards. With `advance`, a queue that no
 * longer holds that row goes on to the one that took its place. With `open`, the tree shows its children.
 */
export async function refresh({ follow = state.selected, advance = false, open = false } = {}) {
  const at = list.at;
  for (const branch of Object.values(branches)) branch.isStale = true;
  // The summary comes first: edits are checked against its revision, so nothing in view may be older.
  state.summary = await state.source.summary();
  await shown.reload();
  drawers.header();
  drawTabs();
  const isQueue = advance && !state.query && ["review", "unplaced"].includes(state.tab);
  const isGone = !shown.rows.some((row) => keyOf(row) === keyOf(follow));
  const next = isQueue && isGone && shown.rows[Math.min(Math.max(at, 0), shown.rows.length - 1)];
  await select(next || follow, { history: next ? "push" : "replace", at: follow.id === null ? at : null });
  if (isNode(state.selected) && !(await details)) await select(OVERVIEW, { history: "replace" });
  setAddress("replace");
  if (open && list.isTree && list.at >= 0) await setOpen(list.lines[list.at], true);
}

export async function start() {
  state.summary = await state.source.summary();
  await tree.reload();
  drawers.header();
  drawTabs();
  await tree.openFirstLevel();
  await followAddress();
}
