// What the page shows at the moment. The highlighted row, the panel and the keys all follow `selected`.

import { TOP } from "./source.js";

export const OVERVIEW = { id: TOP, parent: null };

export const state = {
  source: null,
  summary: null,
  tab: "tree",
  query: "",
  selected: OVERVIEW, // A row, or at least its id, name and parent.
  picked: new Map(), // Rows by key, when several are selected.
};

export const keyOf = (row) => `${row.id ?? `gold ${row.name}`}\n${row.parent ?? row.parentName}`;
export const isTopics = () => state.summary.kind === "topics";
export const noun = () => (isTopics() ? "topic" : "term");
export const can = (action) => state.source.actions.has(action);
export const isNode = (row) => row.id !== TOP && row.id != null;

/** The rows that an action is for. */
export const targets = () => (state.picked.size ? [...state.picked.values()] : [state.selected]).filter(isNode);

let pending = 0;

/** Marks the page as busy until the work is done. */
export async function whileBusy(work) {
  document.body.setAttribute("aria-busy", ++pending > 0);
  try {
    return await work();
  } finally {
    document.body.setAttribute("aria-busy", --pending > 0);
  }
}
