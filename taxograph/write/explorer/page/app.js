// Starts the page on a source, and draws its header and panel.

import { isAsking } from "./dialogs.js";
import { readDocuments } from "./documents.js";
import { $, banner, button, el, fill, plural, toast } from "./dom.js";
import { isEditing, undo } from "./editing.js";
import { listen } from "./input.js";
import { list } from "./list.js";
import { goldOnlyPanel, overview, severalPanel } from "./overview.js";
import { nodePanel } from "./panel.js";
import { Outage, TOP } from "./source.js";
import { isTopics, state, whileBusy } from "./state.js";
import { themeButton } from "./theme.js";
import { PAGE } from "./tree.js";
import { drawTreemap } from "./treemap.js";
import * as view from "./view.js";

const CHIPS_SHOWN = 16;

let treemap = { rows: [], isLarge: false };

function drawHeader() {
  const { counts, method, lastEdit } = state.summary;
  const made = method === "import" ? "imported" : `method: ${method}`;
  $("summary").textContent = [...counts.slice(0, 2).map(([number, noun]) => plural(number, noun)), made].join(" · ");
  const back = button("Undo", undo, {
    id: "undo",
    symbol: "undo",
    title: lastEdit ? `Undo (U): ${lastEdit}` : "Nothing to undo",
  });
  back.disabled = !lastEdit;
  fill($("tools"), back, state.source.tools(), themeButton());
}

/** A topic with subtopics is zoomed in on; a leaf shows among its siblings. */
async function readTreemap(node) {
  const scope = node?.path.at(node.childCount ? -1 : -2);
  const { rows } = await state.source.rows("children", {
    parent: scope?.id ?? TOP,
    nested: true,
    offset: 0,
    limit: PAGE,
  });
  return { rows, total: scope?.size ?? state.summary.documents, selected: node?.id, isLarge: !node };
}

/** How many documents of a topic with subtopics are in none of them. */
const leftOver = (node, { rows }) => node.childCount && rows.reduce((left, row) => left - row.size, node.size);

/** So that no button stays in view for a node that is no longer the selected one. */
function drawUnreadable(error) {
  drawTreemap((treemap = { rows: [] }));
  fill($("panel"), el("h2", null, state.selected.name ?? "Overview"), el("p.definition", null, error.message));
}

/** `isCurrent` tells whether the node is still the selected one, once the rest has been read. */
async function drawPanel(node, isCurrent) {
  const { source, selected, picked, summary } = state;
  const under = (parent) =>
    parent && !isTopics() ? source.rows("children", { parent, offset: 0, limit: CHIPS_SHOWN }) : { rows: [], total: 0 };
  const [narrower, siblings, documents, tiles] = await Promise.all([
    under(node?.childCount && node.id),
    under(node?.path.at(-2)?.childCount <= PAGE && node.parent), // A few of thousands would say nothing.
    isTopics() && node && readDocuments(node.id),
    isTopics() ? readTreemap(node) : treemap,
  ]);
  if (!isCurrent()) return;
  const hadFocus = $("panel").contains(document.activeElement);
  drawTreemap((treemap = tiles));
  if (picked.size) fill($("panel"), severalPanel());
  else if (node)
    fill($("panel"), nodePanel({ ...node, documents, narrower, siblings, leftOver: leftOver(node, tiles) }));
  else fill($("panel"), selected.id === null ? goldOnlyPanel(selected) : overview());
  document.title = node ? `${node.name} · ${summary.title}` : summary.title;
  if (hadFocus) $("list").focus();
}

/** While a dialog is open the page keeps what the user saw, so that a clash is noticed when it is sent. */
async function onOutsideChange(message) {
  if (isAsking() || isEditing() || state.picked.size) return;
  await whileBusy(view.refresh);
  toast(message);
}

export async function start(source) {
  state.source = source;
  Object.assign(view.drawers, { header: drawHeader, panel: drawPanel, unreadable: drawUnreadable });
  addEventListener("unhandledrejection", (event) => {
    banner("error", event.reason.message);
    if (event.reason instanceof Outage) event.preventDefault(); // It is no fault of the script.
  });
  await whileBusy(view.start);
  listen();
  addEventListener("resize", () => {
    list.draw();
    drawTreemap(treemap);
  });
  source.watch(onOutsideChange);
  $("list").focus();
}
