// The panel for the selected term or topic.

import * as actions from "./actions.js";
import { addressOf } from "./address.js";
import { badge, button, el, meter, plural, quoted, thousands, toast } from "./dom.js";
import { documentList } from "./documents.js";
import { chips, figure, linkTo, properties, section, sourceOf, webLink } from "./parts.js";
import { TOP } from "./source.js";
import { can, isTopics, noun, state } from "./state.js";

const MAX_CRUMBS = 6;
const NUMBER_KEYS = 9;
const COHERENCE = "How often its best terms occur together, from -1 to 1. Compare it between topics of one tree.";

/** Besides the source's fields, `node` has the first page of its `documents`, `narrower` terms and `siblings`. */
export function nodePanel(node) {
  return [heading(node), isTopics() ? topicBody(node) : termBody(node)];
}

function heading(node) {
  const above = node.path.slice(0, -1);
  const crumbs = [
    el("a", { href: "#" }, state.summary.title),
    above.length > MAX_CRUMBS && el("span", null, "…"),
    above.slice(-MAX_CRUMBS).map(linkTo),
  ];
  const marks = [
    node.notations?.map((notation) => el("code", { title: "Notation" }, notation)),
    node.invented && badge("invented", "A heading that was not in the list"),
    node.isNew && badge("new", "Proposed by an update"),
  ];
  const tools = [
    button("Rename", () => actions.askName([node]), { key: "N", symbol: "rename" }),
    can("add") && button("Add under", () => actions.askNew(node), { key: "+", symbol: "add" }),
    button("Merge", () => actions.askMerge([node]), { key: "G", symbol: "merge" }),
    can("split") &&
      isTopics() &&
      !node.childCount &&
      button("Split", () => actions.askSplit(node), { symbol: "split" }),
    can("remove") &&
      button("Remove", () => actions.askRemove([node]), { key: "Delete", symbol: "remove", kind: "icon" }),
    button("Copy link", () => copyLink(node), { symbol: "link", kind: "icon" }),
  ];
  return [
    el("p.crumbs", null, crumbs),
    el("div.title", null, el("div", null, el("h2", null, node.name), marks), el("div.actions.quiet", null, tools)),
    definition(node),
  ];
}

function definition(node) {
  const word = isTopics() ? "description" : "definition";
  const label = node.definition ? `Edit the ${word}` : `Add a ${word}`;
  const look = node.definition ? { symbol: "rename", kind: "icon.small" } : { kind: "text" };
  const edit = can("define") && button(label, () => actions.askDefinition(node), look);
  return (node.definition || edit) && el("p.definition", null, node.definition, edit);
}

function copyLink(node) {
  const address = new URL(addressOf(node), location.href).href;
  (navigator.clipboard?.writeText(address) ?? Promise.reject()).then(
    () => toast("Link copied"),
    () => toast("The link is in the address bar"),
  );
}

function topicBody(node) {
  const all = state.summary.documents;
  const figures = [
    figure(node.size === 1 ? "document" : "documents", thousands(node.size)),
    all > 0 && figure("of the corpus", `${((100 * node.size) / all).toFixed(1)}%`),
    node.coherence != null && figure("coherence", node.coherence.toFixed(2), COHERENCE),
    node.leftOver > 0 && figure("in no subtopic", thousands(node.leftOver)),
    node.childCount > 0 && figure(node.childCount === 1 ? "subtopic" : "subtopics", thousands(node.childCount)),
  ];
  const about = properties([
    ["Key", el("code", null, node.key)],
    ["Source of the name", sourceOf(node)],
  ]);
  return el(
    "div.columns",
    null,
    el("div", null, section("Parent", parentCard(node, node.parents[0])), documentList(node)),
    el("aside", null, el("div.figures", null, figures), section("Terms", chips(node.terms)), about),
  );
}

function termChips({ rows, total }, except) {
  const hidden = total - rows.length;
  const shown = rows.filter((row) => row.mark !== "missed" && row.id !== except);
  return chips(shown.map(linkTo), hidden > 0 && `and ${thousands(hidden)} more`);
}

/** `scopeNote` as "Scope note". */
const spelledOut = (property) => property[0].toUpperCase() + property.slice(1).replace(/[A-Z]/g, " $&").toLowerCase();
const tagged = (text, language) => [text, language && el("span.language", null, language)];
const textButton = (label, action) => button(label, action, { kind: "text" });

function termBody(node) {
  const addParent =
    can("link") && node.parent !== TOP && textButton("Add a parent", () => actions.askFurtherParent(node));
  const notes = [...(node.labels ?? []).filter(([kind]) => kind === "definition"), ...(node.notes ?? [])];
  const main = [
    section(
      node.parents.length > 1 ? "Parents" : "Parent",
      node.parents.map((link) => parentCard(node, link)),
      addParent,
    ),
    section("Missed: the gold puts it under", choices(node, node.missed)),
    section("Runners-up", choices(node, node.runnersUp, { numbered: true })),
    section("Rejected parents", choices(node, node.rejected)),
    section("Narrower", termChips(node.narrower)),
    section("Related", chips(node.related?.map(linkTo))),
    section("Notes", properties(notes.map(([kind, language, text]) => [spelledOut(kind), tagged(text, language)]))),
    section("Mappings", properties(node.mappings?.map(([kind, iri]) => [spelledOut(kind), webLink(iri)]))),
    section("Mentioned in", node.mentions?.map(mention)),
  ];
  return el("div.columns", null, el("div", null, main), el("aside", null, termFacts(node)));
}

/** The preferred label leads, and a hidden one is faint. */
function labelsByLanguage(labels) {
  const order = ["pref", "alt", "hidden"];
  const sorted = labels.toSorted(([a], [b]) => order.indexOf(a) - order.indexOf(b));
  const label = ([kind, , text]) => el(`span.${order.includes(kind) ? kind : "alt"}`, null, text);
  const languages = [...Map.groupBy(sorted, ([, language]) => language)].sort(([a], [b]) => a.localeCompare(b));
  const line = ([language, own]) =>
    el("p.labels", null, el("span.language", null, language), el("span", null, own.map(label)));
  return languages.map(line);
}

function termFacts(node) {
  const editNames =
    can("names") && textButton(node.otherNames ? "Edit names" : "Add a name", () => actions.askOtherNames(node));
  const labels = (node.labels ?? []).filter(([kind]) => kind !== "definition");
  const about = [
    ["IRI", node.iri && webLink(node.iri)],
    ["Source of the name", sourceOf(node)],
    ["Occurrences", node.frequency != null && thousands(node.frequency)],
    ...(node.columns ?? []),
  ];
  return [
    section("Also called", chips(node.otherNames), editNames),
    section("Other labels", labelsByLanguage(labels)),
    section("Siblings", termChips(node.siblings, node.id)),
    section("About", properties(about)),
  ];
}

function mention({ name, count, text }) {
  return el("blockquote", null, text, el("footer", null, el("cite", null, `${name} · ${plural(count, "mention")}`)));
}

/** `usual` is a source that goes without saying. */
function evidence(link, usual) {
  const source = sourceOf(link);
  const said = [
    source && source !== usual && `Source: ${source}`,
    link.support && `Said in ${plural(link.support, "sentence")}`,
  ];
  return [
    link.evidence &&
      el(
        "ul",
        null,
        link.evidence.map((sentence) => el("li", null, sentence)),
      ),
    said.some(Boolean) && el("p.muted", null, said.filter(Boolean).join(" · ")),
  ];
}

function parentCard(node, link) {
  const row = { id: node.id, name: node.name, parent: link.id };
  const [isTop, isOpen, hasKeys] = [link.id === TOP, link.status !== "accepted", link.id === state.selected.parent];
  const key = (letter) => (hasKeys ? letter : undefined);
  const verdicts = [
    isOpen &&
      button(isTop ? "Confirm as top" : "Accept", () => actions.accept([row]), {
        key: key("A"),
        symbol: "accept",
        kind: "good",
      }),
    !isTop && button("Reject", () => actions.reject([row]), { key: key("R"), symbol: "reject", kind: "bad" }),
    button("Move", () => actions.askParent([row]), { key: key("M"), symbol: "move" }),
    hasKeys && isOpen && (!isTop || isTopics()) && button("Accept siblings", actions.askSiblings, { key: "S" }),
  ];
  const name = isTop ? el("span", null, `None: a top-level ${noun()}`) : linkTo(link);
  const marks = [link.mark && badge(link.mark), !isOpen && badge("accepted")];
  return el(
    hasKeys ? "div.card.current" : "div.card",
    null,
    el("div.line", null, name, marks, meter(link.score)),
    evidence(link),
    el("div.actions", null, verdicts),
  );
}

function choices(node, links = [], { numbered = false } = {}) {
  const choice = (link, n) => {
    const key = numbered && n < NUMBER_KEYS ? String(n + 1) : undefined;
    const use = link.cycle
      ? el("span.muted", { title: `It is under ${quoted(node.name)}` }, "would close a cycle")
      : link.id !== null && button("Move here", () => actions.moveTo([node], link), { key });
    return el(
      "div.choice",
      null,
      el("div.line", null, linkTo(link), meter(link.score), use),
      evidence(link, sourceOf(node.parents[0])),
    );
  };
  return links.length > 0 && el("div.choices", null, links.map(choice));
}
