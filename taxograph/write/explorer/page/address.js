// A node's address: `#name?id=12&under=5`. The id tells namesakes apart, and the name outlasts a new run.

import { TOP } from "./source.js";
import { OVERVIEW, isNode, isTopics, state } from "./state.js";

export function addressOf(row) {
  if (!isNode(row)) return "#";
  if (isTopics()) return `#${encodeURIComponent(row.id)}`;
  const place = new URLSearchParams({ id: row.id, ...(row.parent && { under: row.parent }) });
  return `#${encodeURIComponent(row.name)}?${place}`;
}

function parse(address) {
  const [start, query] = address.slice(1).split("?");
  const place = new URLSearchParams(query);
  const name = new URLSearchParams(`name=${start.replace(/[+&]/g, encodeURIComponent)}`).get("name");
  return { name, id: isTopics() ? name : place.get("id"), parent: place.get("under") ?? undefined };
}

/** The node that an address means, and the name in it. `row` is null if the address is stale. */
export async function locate(address) {
  const { name, id, parent } = parse(address);
  if (name === TOP) return { name, row: OVERVIEW };
  const node = id && (await state.source.node(id, parent));
  if (node && (isTopics() || node.name === name || node.otherNames?.includes(name))) {
    return { name, row: { id: node.id, name: node.name, parent: node.parent } };
  }
  const { rows } = await state.source.rows("search", { query: name, offset: 0, limit: 50 });
  const named = rows.find((row) => row.name === name) ?? rows.find((row) => !isTopics() && row.matched === name);
  return { name, row: named ?? null };
}
