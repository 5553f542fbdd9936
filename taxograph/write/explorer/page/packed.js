// The taxonomy as it was exported: numbered nodes, of which 0 is the top. `content.py` packs it.

import { $ } from "./dom.js";

export const data = JSON.parse($("core").textContent);
export const isTopics = data.kind === "topics";
export const nodeCount = data.names.length;

// Links are numbered too, and grouped by parent.
const childOf = data.child;
const parentOf = new Int32Array(childOf.length);
const firstDown = new Int32Array(nodeCount + 1);
// A node's links up are a chain through one array, since 100,000 small arrays would be slow to make.
const firstUp = new Int32Array(nodeCount).fill(-1);
const nextUp = new Int32Array(childOf.length);
const accepted = new Set(data.accepted);

for (let node = 0, link = 0, newest = 0; node < nodeCount; node++) {
  for (const end = link + data.fanout[node]; link < end; link++) {
    parentOf[link] = node;
    childOf[link] ||= ++newest;
  }
  firstDown[node + 1] = link;
}
for (let link = childOf.length - 1; link >= 0; link--) {
  nextUp[link] = firstUp[childOf[link]];
  firstUp[childOf[link]] = link;
}

export const exportedChildren = (node) => childOf.slice(firstDown[node], firstDown[node + 1]);

/** A map from each parent to the link's status. A term at the top has no link; a top topic's parent is 0. */
export function exportedLinks(node) {
  const links = new Map();
  for (let link = firstUp[node]; link >= 0; link = nextUp[link]) {
    if (parentOf[link] || isTopics) links.set(parentOf[link], accepted.has(link) ? "accepted" : "proposed");
  }
  return links;
}

const scoreAt = (link) => (data.score[link] == null ? null : data.score[link] / 1000);

export function exportedScore(node, parent) {
  for (let link = firstUp[node]; link >= 0; link = nextUp[link]) if (parentOf[link] === parent) return scoreAt(link);
  return null;
}

export const exportedLinkCount = childOf.length - (isTopics ? 0 : data.fanout[0]);
export const exportedAcceptedCount = accepted.size;

let weakestFirst;

/** The [child, parent] pairs that nobody had judged, weakest first. */
export function exportedDoubts() {
  weakestFirst ??= [...childOf.keys()]
    .filter((link) => (parentOf[link] || isTopics) && !accepted.has(link))
    .sort((a, b) => !parentOf[a] - !parentOf[b] || (data.score[a] ?? 1e9) - (data.score[b] ?? 1e9))
    .map((link) => [childOf[link], parentOf[link]]);
  return weakestFirst;
}

const unpacked = new Map();

function unpack(id) {
  const script = $(id);
  if (script.type === "application/json") return JSON.parse(script.textContent);
  const bytes = Uint8Array.from(atob(script.textContent), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

function part(id) {
  if (!unpacked.has(id)) unpacked.set(id, unpack(id));
  return unpacked.get(id);
}

export const detailsOf = async (node) => (await part(`details-${Math.floor(node / data.chunk)}`))[node % data.chunk];
export const allOtherNames = () => part("other-names");
