// The rows and nodes of an exported page, in the shapes that `source.js` describes.

import * as packed from "./packed.js";
import { data, detailsOf, isTopics } from "./packed.js";
import { SearchIndex, find } from "./search.js";
import { TOP } from "./source.js";

const TILE_TERMS = 5;
const invented = new Set(data.invented);
const proposedByUpdate = new Set(data.new);
const numbers = isTopics && new Map(data.keys.map((key, node) => [key, node]));

export const idOf = (node) => (node === 0 ? TOP : isTopics ? data.keys[node] : String(node));

export function nodeOf(id) {
  const node = id === TOP ? 0 : isTopics ? numbers.get(id) : Number(id);
  return Number.isInteger(node) && node >= 0 && node < packed.nodeCount ? node : undefined;
}

// In the gold's lists, a term that only the gold has is its name and not a number.
const gold = data.gold ?? { right: [], wrong: [], missed: [] };
const marks = new Map(["right", "wrong"].flatMap((mark) => gold[mark].map((pair) => [pair.join(), mark])));
const [missedAbove, missedBelow] = [0, 1].map((end) => Map.groupBy(gold.missed, (pair) => pair[end]));

let exportedIndexes;

async function indexesOfExport() {
  const others = Object.entries(await packed.allOtherNames());
  const nodes = others.flatMap(([node, names]) => names.map(() => Number(node)));
  const names = others.flatMap(([, names]) => names);
  return [
    new SearchIndex([...data.names.keys()], data.names, { arePreferred: true }),
    new SearchIndex(nodes, names, { arePreferred: false }),
  ];
}

/** Reads one state of the verdicts, so what it works out can be kept. */
export class Reader {
  #sizes = new Map();
  #tops;

  constructor(verdicts) {
    this.verdicts = verdicts;
  }

  /** The nodes with no parent. The tree's first level has all but the isolated ones. */
  get tops() {
    if (this.#tops) return this.#tops;
    const { verdicts } = this;
    const all = verdicts.childrenOf(0);
    const isUnplaced = (node) => !isTopics && !verdicts.confirmed.has(node);
    const isIsolated = (node) => isUnplaced(node) && !verdicts.childCount(node);
    const firstLevel = all.filter((node) => !isIsolated(node));
    return (this.#tops = { firstLevel, unplaced: all.filter(isUnplaced), isolated: all.filter(isIsolated) });
  }

  /** The documents in and under a topic. */
  sizeOf(node) {
    if (!this.verdicts.links.size) return data.sizes[node];
    const sum = (nodes, size) => nodes.reduce((total, each) => total + size(each), 0);
    const own = (each) => data.sizes[each] - sum(packed.exportedChildren(each), (child) => data.sizes[child]);
    if (!this.#sizes.has(node)) {
      const below = sum(this.verdicts.childrenOf(node), (child) => this.sizeOf(child));
      this.#sizes.set(node, below + sum([node, ...this.verdicts.absorbedBy(node)], own));
    }
    return this.#sizes.get(node);
  }

  #named = (node) =>
    typeof node === "string" ? { id: null, name: node } : { id: idOf(node), name: this.verdicts.nameOf(node) };
  #firstParent = (node) => this.verdicts.parentsOf(node)[0] ?? 0;

  #status(node, parent) {
    if (parent || isTopics) return this.verdicts.linksOf(node).get(parent);
    return this.verdicts.confirmed.has(node) ? "accepted" : "proposed";
  }

  #path(node, parent) {
    const steps = [[node, parent]];
    for (; parent; parent = steps.at(-1)[1]) steps.push([parent, this.#firstParent(parent)]);
    return steps.reverse();
  }

  row(node, parent = this.#firstParent(node)) {
    const above = this.#named(parent);
    const row = { ...this.#named(node), parent: above.id, parentName: above.name, childCount: 0 };
    if (typeof node === "string" || typeof parent === "string") return row;
    return {
      ...row,
      score: packed.exportedScore(node, parent),
      status: this.#status(node, parent),
      childCount: this.verdicts.childCount(node) + (missedBelow.get(node)?.length ?? 0),
      invented: invented.has(node),
      isNew: proposedByUpdate.has(node) && this.#status(node, parent) === "proposed",
      mark: marks.get([node, parent].join()),
      ...(isTopics && { size: this.sizeOf(node), group: this.#path(node, parent)[0][0] - 1 }),
    };
  }

  #missedRow = ([node, parent]) => ({ ...this.row(node, parent), childCount: 0, mark: "missed" });

  #unreviewed() {
    const { links } = this.verdicts;
    const isOpen = ([node, parent]) => !links.has(node) || links.get(node).get(parent) === "proposed";
    const made = [...links].flatMap(([node, own]) => [...own.keys()].map((parent) => [node, parent]));
    const all = [
      ...packed.exportedDoubts(),
      ...made.filter(([node, parent]) => !packed.exportedLinks(node).has(parent)),
    ];
    const open = all.filter(isOpen);
    return proposedByUpdate.size ? open.sort(([a], [b]) => proposedByUpdate.has(b) - proposedByUpdate.has(a)) : open;
  }

  /** How many links there are, and how many of them nobody has judged. */
  linkCounts() {
    const counts = {
      accepted: packed.exportedAcceptedCount,
      proposed: packed.exportedLinkCount - packed.exportedAcceptedCount,
    };
    for (const [node, own] of this.verdicts.links) {
      for (const status of packed.exportedLinks(node).values()) counts[status]--;
      for (const status of own.values()) if (status in counts) counts[status]++;
    }
    return { links: counts.accepted + counts.proposed, unreviewed: counts.proposed };
  }

  async #found(query, outside) {
    const { verdicts } = this;
    const renamed = new SearchIndex([...verdicts.names.keys()], [...verdicts.names.values()], { arePreferred: true });
    const entries = find(query, [renamed, ...(await (exportedIndexes ??= indexesOfExport()))]);
    const barred = outside.map(nodeOf);
    const isOutside = (node) => !barred.length || barred.every((each) => !verdicts.atOrAbove(node).has(each));
    const seen = new Set();
    return entries
      .map((entry) => (verdicts.mergedInto.has(entry.node) ? { ...entry, node: verdicts.survivor(entry.node) } : entry))
      .filter(({ node }) => !seen.has(node) && seen.add(node) && isOutside(node));
  }

  async #tile(node, parent) {
    const terms = ((await detailsOf(node)).terms ?? []).slice(0, TILE_TERMS);
    return { ...this.row(node, parent), terms };
  }

  async #childRow(child, parent, nested) {
    if (Array.isArray(child)) return this.#missedRow(child);
    if (!nested) return this.row(child, parent);
    const below = await Promise.all(this.verdicts.childrenOf(child).map((each) => this.#tile(each, child)));
    return { ...(await this.#tile(child, parent)), below };
  }

  async rows(list, { parent: id, query, outside = [], nested, offset, limit }) {
    const page = async (items, toRow) => ({
      total: items.length,
      rows: await Promise.all(items.slice(offset, offset + limit).map(toRow)),
    });
    if (list === "review") return page(this.#unreviewed(), (pair) => this.row(...pair));
    if (["unplaced", "isolated"].includes(list)) return page(this.tops[list], (node) => this.row(node, 0));
    if (list === "missed") return page(gold.missed, this.#missedRow);
    if (list in gold) return page(gold[list], (pair) => this.row(...pair));
    if (list === "search") {
      const toRow = ({ node, name }) => ({ ...this.row(node), matched: name !== this.verdicts.nameOf(node) && name });
      return page(await this.#found(query, outside), toRow);
    }
    const parent = nodeOf(id);
    const children = parent ? this.verdicts.childrenOf(parent) : this.tops.firstLevel;
    return page(children.concat(missedBelow.get(parent) ?? []), (child) => this.#childRow(child, parent, nested));
  }

  async node(id, under) {
    const { verdicts } = this;
    if (!nodeOf(id)) return null;
    const node = verdicts.survivor(nodeOf(id));
    const { edges = [], candidates = [], refused = [], related = [], ...facts } = await detailsOf(node);
    const parents = verdicts.parentsOf(node);
    const parent = parents.includes(nodeOf(under)) ? nodeOf(under) : this.#firstParent(node);
    const known = new Map(
      [...refused, ...candidates, ...edges].map(([each, score, rest]) => [each, { score, ...rest }]),
    );
    const link = (each) => ({ ...this.#named(each), score: packed.exportedScore(node, each), ...known.get(each) });
    const placed = (each) => ({
      ...link(each),
      status: this.#status(node, each),
      mark: marks.get([node, each].join()),
    });
    const choice = (each) => ({ ...link(each), cycle: typeof each === "number" && verdicts.atOrAbove(each).has(node) });
    const own = verdicts.linksOf(node);
    const isOpen = (each) => !own.has(each) && !verdicts.mergedInto.has(each);
    const rejected = [...own.keys()].filter((each) => own.get(each) === "rejected" && !verdicts.mergedInto.has(each));
    const formerNames = [node, ...verdicts.absorbedBy(node)].map((each) => data.names[each]);
    return {
      ...facts,
      ...this.row(node, parent),
      otherNames: [...new Set([...(facts.otherNames ?? []), ...formerNames])].filter(
        (name) => name !== verdicts.nameOf(node),
      ),
      path: this.#path(node, parent).map((step) => this.row(...step)),
      parents: [parent, ...parents.filter((each) => each !== parent)].map(placed),
      runnersUp: candidates
        .map(([each]) => each)
        .filter(isOpen)
        .map(choice),
      rejected: [...rejected, ...refused.map(([each]) => each).filter(isOpen)].map(choice),
      missed: (missedAbove.get(node) ?? [])
        .map(([, each]) => each)
        .filter((each) => !parents.includes(each))
        .map(choice),
      related: related.map(verdicts.survivor).map(this.#named),
    };
  }

  async documents(id) {
    const node = nodeOf(id);
    const home = (document) => this.verdicts.survivor(document.topic);
    const parts = await Promise.all([node, ...this.verdicts.absorbedBy(node)].map(detailsOf));
    const all = new Map(parts.flatMap((part) => part.documents).map((document) => [document.name, document]));
    const under = [...all.values()].filter((document) => this.verdicts.atOrAbove(home(document)).has(node));
    return { rows: under.map((document) => ({ ...document, topic: this.#named(home(document)) })), more: false };
  }
}
