// The panels that are not about one node: the whole taxonomy, several rows, a term that only the gold has.

import * as actions from "./actions.js";
import { button, el, plural, quoted, thousands } from "./dom.js";
import { chips, figure, linkTo, section } from "./parts.js";
import { OVERVIEW, can, isTopics, noun, state, targets } from "./state.js";
import { openTab } from "./view.js";

const KEYS = [
  ["↑ ↓", "Previous, next"],
  ["→ ←", "Open, close"],
  ["/", "Search"],
  ["A", "Accept"],
  ["R", "Reject"],
  ["S", "Accept siblings"],
  ["M", "Move, or drag the row"],
  ["1-9", "Move to a runner-up"],
  ["N", "Rename"],
  ["G", "Merge"],
  ["+", "Add under", "add"],
  ["Delete", "Remove", "remove"],
  ["Shift ↓", "Select several"],
  ["U", "Undo"],
];

export function overview() {
  const { counts, terms, history = [] } = state.summary;
  const keys = KEYS.filter(([, , action]) => !action || can(action));
  const add = can("add") && button(`Add a top ${noun()}`, () => actions.askNew(OVERVIEW), { symbol: "add" });
  return [
    el("div.title", null, el("h2", null, "Overview"), el("div.actions.quiet", null, add)),
    el(
      "div.figures.tiles",
      null,
      counts.map(([number, word]) => figure(number === 1 ? word : `${word}s`, thousands(number))),
    ),
    reviewCard(),
    againstGold(),
    isTopics() && section("Terms too general for any topic", chips(terms)),
    section(
      "Latest edits",
      history.length > 0 &&
        el(
          "ol.history",
          null,
          history.map((summary) => el("li", null, summary)),
        ),
    ),
    el(
      "div.wide-only",
      null,
      section(
        "Keys",
        el(
          "p.keys",
          null,
          keys.map(([key, does]) => el("span", null, el("kbd", null, key), does)),
        ),
      ),
    ),
  ];
}

function reviewCard() {
  const { links, unreviewed, unplaced, advice } = state.summary;
  const left = [
    unreviewed > 0 && `${plural(unreviewed, "link")} to review, weakest first`,
    unplaced > 0 && `${plural(unplaced, "term")} with no parent`,
  ];
  const buttons = [
    unreviewed > 0 && button("Review links", () => openTab("review"), { kind: "primary" }),
    unplaced > 0 && button("Place terms", () => openTab("unplaced")),
  ];
  const card = el(
    "div.card",
    null,
    el("div.line", null, el("span", null, left.filter(Boolean).join(" · ") || "Every link has been judged"), buttons),
    el("progress", { max: links || 1, value: links - unreviewed, "aria-label": "Links accepted" }),
    el("p.muted", null, advice),
  );
  return section("Review", card);
}

function againstGold() {
  const { gold, figures = {} } = state.summary;
  const scores = Object.entries(figures).map(([label, value]) => figure(label, value?.toFixed(3) ?? "n/a"));
  const compared = gold
    ? `Edges: ${thousands(gold.right)} right, ${thousands(gold.wrong)} wrong, ${thousands(gold.missed)} missed. Letter case is ignored.`
    : "The figures count pairs of terms that share a topic.";
  return (
    (gold || scores.length > 0) &&
    section("Against the gold", el("div.figures", null, scores), el("p.muted", null, compared))
  );
}

export function severalPanel() {
  const rows = targets();
  const buttons = [
    button("Accept", () => actions.accept(), { key: "A", symbol: "accept", kind: "good" }),
    button("Reject", () => actions.reject(), { key: "R", symbol: "reject", kind: "bad" }),
    button("Move", () => actions.askParent(), { key: "M", symbol: "move" }),
    button("Merge", () => actions.askMerge(), { key: "G", symbol: "merge" }),
    can("remove") && button("Remove", () => actions.askRemove(), { key: "Delete", symbol: "remove" }),
  ];
  return [
    el("div.title", null, el("h2", null, `${plural(rows.length, noun())} selected`)),
    section("For all of them, as one step", el("div.actions", null, buttons)),
    section("Selected", chips(rows.map(linkTo))),
  ];
}

export function goldOnlyPanel(row) {
  const parent = linkTo({ id: row.parent, name: row.parentName });
  return [
    el("div.title", null, el("h2", null, row.name)),
    el("p.definition", null, `Only the gold has ${quoted(row.name)}. It puts it under `, parent, "."),
  ];
}
