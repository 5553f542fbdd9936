// The overview of a topic tree: two levels of nested rectangles, whose areas show documents.

import { addressOf } from "./address.js";
import { $, el, fill, plural, thousands } from "./dom.js";

const HUES = [255, 160, 60, 320, 205, 20, 125, 290, 90, 350, 185, 235];
const CAPTION_HEIGHT = 24;
const TEXT_LINE = 15;
const GAP = 3;
const LEFT_OVER = { id: null, name: "In no subtopic", terms: [], below: [], group: 0 };
const NARROW_FRAME = 480; // Below this, a second level would leave no room for names.

export const hueOf = (row) => HUES[row.group % HUES.length];

/** The squarified layout of Bruls, Huizing and van Wijk. Items have a `weight`, and come largest first. */
function squarify(items, x, y, width, height) {
  const scale = (width * height) / items.reduce((sum, item) => sum + item.weight, 0);
  const tiles = [];
  for (let start = 0, end; start < items.length; start = end) {
    const side = Math.min(width, height);
    let [area, worst] = [0, Infinity];
    for (end = start; end < items.length; end++) {
      const [largest, smallest] = [items[start].weight * scale, items[end].weight * scale];
      const squared = ((area + smallest) / side) ** 2;
      const ratio = Math.max(largest / squared, squared / smallest);
      if (ratio > worst) break;
      [area, worst] = [area + smallest, ratio];
    }
    const [thickness, upright] = [area / side, width < height];
    let offset = 0;
    for (const item of items.slice(start, end)) {
      const length = (item.weight * scale) / thickness;
      const box = upright ? [x + offset, y, length, thickness] : [x, y + offset, thickness, length];
      tiles.push({ row: item.row, box });
      offset += length;
    }
    if (upright) [y, height] = [y + thickness, height - thickness];
    else [x, width] = [x + thickness, width - thickness];
  }
  return tiles;
}

/** `total` is the parent's size: documents that are in none of `rows` get a tile of their own. */
function tiles(rows, total, [x, y, width, height]) {
  const items = rows.map((row) => ({ row, weight: total ? row.size : 1 + row.childCount }));
  const own = total && total - items.reduce((sum, item) => sum + item.weight, 0);
  const largestFirst = [...items, { row: { ...LEFT_OVER, size: own }, weight: own }]
    .filter((item) => item.weight > 0)
    .sort((a, b) => b.weight - a.weight);
  return squarify(largestFirst, x, y, width, height).filter(({ box }) => Math.min(box[2], box[3]) > 2 * GAP);
}

function tileElement({ row, box: [x, y, width, height] }, kind, selected) {
  const lines = Math.floor((height - 8) / TEXT_LINE);
  const place = `left:${x}px;top:${y}px;width:${width - GAP}px;height:${height - GAP}px`;
  const isRoomy = kind === "leaf" && lines > 1;
  const attributes = {
    href: row.id === null ? null : addressOf(row),
    tabindex: -1,
    title: `${row.name} (${plural(row.size, "document")})`,
    "aria-current": row.id !== null && row.id === selected ? "true" : null,
    style: `${place};--hue:${hueOf(row)};--lines:${isRoomy ? lines - 1 : 1}`,
  };
  const terms = isRoomy && lines > 4 && width > 110 && el("small", null, row.terms.join(", "));
  const size = row.size > 0 && (isRoomy || width > 90) && el("i", null, thousands(row.size));
  const caption = width > 40 && lines > 0 && [el("span", null, el("b", null, row.name), terms), size];
  return el(`a.tile.${kind}${isRoomy ? ".roomy" : ""}`, attributes, caption);
}

/** `rows` are the topics under one topic of `total` documents, each with its own subtopics in `below`. */
export function drawTreemap({ rows, total, selected, isLarge }) {
  const frame = $("treemap");
  frame.hidden = !rows.length;
  frame.classList.toggle("large", isLarge);
  if (!frame.clientHeight) return;
  const elements = tiles(rows, total, [0, 0, frame.clientWidth + GAP, frame.clientHeight + GAP]).map((tile) => {
    const [x, y, width, height] = tile.box;
    const room = [x + GAP, y + CAPTION_HEIGHT, width - 2 * GAP, height - CAPTION_HEIGHT - GAP];
    const hasRoom = frame.clientWidth > NARROW_FRAME && Math.min(room[2], room[3]) > CAPTION_HEIGHT;
    const inner = hasRoom && tile.row.below.length ? tiles(tile.row.below, tile.row.size, room) : [];
    const outer = tileElement(tile, inner.length ? "parent" : "leaf", selected);
    return [outer, inner.map((each) => tileElement(each, "leaf", selected))];
  });
  fill(frame, elements);
}
