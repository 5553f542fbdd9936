// The exported taxonomy with the reviewer's verdicts laid over it. This only previews them: the rules
// that count are those of `taxograph edit apply`.

import { quoted } from "./dom.js";
import { data, exportedChildren, exportedLinks, isTopics, nodeCount } from "./packed.js";
import { Refusal } from "./source.js";

const isEdge = (status) => status === "accepted" || status === "proposed";
const comparable = (name) => name.toLowerCase().replace(/\s+/g, " ");

/** A node's name is taken. `node` is the one that has it. */
export class NameTaken extends Refusal {
  constructor(message, node) {
    super(message);
    this.node = node;
  }
}

export class Verdicts {
  links = new Map(); // For each node whose links changed: the status by parent.
  names = new Map();
  mergedInto = new Map();
  confirmed = new Set(data.confirmed);
  #gained = new Map(); // For each parent, the nodes that may have joined it.
  #changedParents = new Set();

  nameOf = (node) => this.names.get(node) ?? data.names[node];
  linksOf = (node) => this.links.get(node) ?? exportedLinks(node);
  parentsOf = (node) => [...this.linksOf(node)].filter(([, status]) => isEdge(status)).map(([parent]) => parent);
  survivor = (node) => (this.mergedInto.has(node) ? this.survivor(this.mergedInto.get(node)) : node);
  absorbedBy = (node) => [...this.mergedInto.keys()].filter((each) => this.survivor(each) === node);

  isUnder(node, parent) {
    if (this.mergedInto.has(node)) return false;
    return parent || isTopics ? isEdge(this.linksOf(node).get(parent)) : !this.parentsOf(node).length;
  }

  childrenOf(node) {
    const exported = exportedChildren(node);
    if (!this.#changedParents.has(node)) return exported;
    const all = new Set([...(this.#gained.get(node) ?? []), ...exported]);
    return [...all].filter((child) => !this.links.has(child) || this.isUnder(child, node));
  }

  childCount = (node) => (this.#changedParents.has(node) ? this.childrenOf(node).length : data.fanout[node]);

  atOrAbove(node) {
    const seen = new Set([node]);
    for (const each of seen) for (const parent of this.parentsOf(each)) seen.add(parent);
    return seen;
  }

  #set(node, parent, status) {
    this.links.set(node, this.linksOf(node).set(parent, status));
    // A term that loses its last parent joins the top, and one that gains its first leaves it.
    for (const each of [parent, 0]) {
      this.#changedParents.add(each);
      this.#gained.set(each, (this.#gained.get(each) ?? new Set()).add(node));
    }
  }

  #place = (parent) => (parent ? `under ${quoted(this.nameOf(parent))}` : "at the top");

  #refuseCycle(node, parent) {
    if (!this.atOrAbove(parent).has(node)) return;
    throw new Refusal(`Putting ${quoted(this.nameOf(node))} ${this.#place(parent)} would close a cycle`);
  }

  accept({ node, parent = 0 }) {
    if (parent || isTopics) this.#set(node, parent, "accepted");
    else this.confirmed.add(node);
    return `Accepted ${quoted(this.nameOf(node))} ${this.#place(parent)}`;
  }

  reject({ node, parent }) {
    this.#set(node, parent, "rejected");
    this.confirmed.delete(node);
    if (isTopics) this.#set(node, this.parentsOf(parent)[0], "proposed");
    return `Rejected ${quoted(this.nameOf(node))} ${this.#place(parent)}`;
  }

  move({ node, parent = 0, old_parent: old }) {
    this.#refuseCycle(node, parent);
    for (const each of this.parentsOf(node)) {
      if (each !== parent && (!old || each === old)) this.#set(node, each, "rejected");
    }
    if (parent) this.confirmed.delete(node);
    if (parent || !this.parentsOf(node).length) this.accept({ node, parent });
    return `Moved ${quoted(this.nameOf(node))} to ${parent ? quoted(this.nameOf(parent)) : "the top"}`;
  }

  /** Looks at every name, so it is done once and not when the verdicts are replayed. */
  checkName(node, name) {
    if (!name) throw new Refusal("Give a name");
    const rivals = isTopics ? this.childrenOf(this.parentsOf(node)[0]) : Array(nodeCount).keys();
    const wanted = comparable(name);
    for (const other of rivals) {
      if (other === node || comparable(this.nameOf(other)) !== wanted || this.mergedInto.has(other)) continue;
      throw new NameTaken(
        `${isTopics ? "A sibling" : "A term"} is already called ${quoted(this.nameOf(other))}`,
        other,
      );
    }
  }

  rename({ node, name }) {
    const old = this.nameOf(node);
    this.names.set(node, name);
    return `Renamed ${quoted(old)} to ${quoted(name)}`;
  }

  merge({ node, into }) {
    const [parents, children] = [this.parentsOf(node), this.childrenOf(node)];
    if (node === into) throw new Refusal("A node cannot be merged into itself");
    for (const child of children) if (child !== into) this.#refuseCycle(child, into);
    const above = this.linksOf(node);
    for (const child of children) {
      const status = this.linksOf(child).get(node);
      this.#set(child, node, "absent");
      if (child !== into && !this.isUnder(child, into)) this.#set(child, into, status);
    }
    for (const parent of parents) {
      const isUnrelated = !this.atOrAbove(into).has(parent) && !this.atOrAbove(parent).has(into);
      const inherits = isTopics
        ? children.includes(into)
        : isUnrelated && this.linksOf(into).get(parent) !== "rejected";
      if (inherits) this.#set(into, parent, above.get(parent));
      this.#set(node, parent, "absent");
    }
    this.#set(node, 0, "absent");
    this.mergedInto.set(node, into);
    return `Merged ${quoted(this.nameOf(node))} into ${quoted(this.nameOf(into))}`;
  }
}
