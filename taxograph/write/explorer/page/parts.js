// Small pieces that the panels share. Each gives nothing if it has nothing to show.

import { addressOf } from "./address.js";
import { el, present } from "./dom.js";

export const section = (title, ...children) =>
  present(children).length > 0 && el("section", null, el("h3", null, title), children);

export const figure = (label, value, title) =>
  el("div.figure", { title }, el("b", null, value), el("span", null, label));

/** A term that only the gold has gets no link. */
export const linkTo = (row) =>
  row.id === null ? el("span", null, row.name) : el("a", { href: addressOf(row) }, row.name);

/** Only web addresses are links, so that an imported IRI can never run as a script. */
export const webLink = (iri) =>
  /^https?:\/\//i.test(iri) ? el("a", { href: iri, target: "_blank", rel: "noreferrer" }, iri) : el("span", null, iri);

export function chips(items = [], after = null) {
  const chip = (item) => (typeof item === "string" ? el("span", null, item) : item);
  return items.length > 0 && el("p.chips", null, items.map(chip), after && el("small", null, after));
}

/** From [label, value] pairs. */
export function properties(pairs = []) {
  const given = pairs.filter(([, value]) => value);
  return (
    given.length > 0 &&
    el(
      "dl",
      null,
      given.map(([label, value]) => [el("dt", null, label), el("dd", null, value)]),
    )
  );
}

/** The method behind a name or an edge, and its language model if it had one. */
export const sourceOf = ({ source, model }) => (source && model ? `${source} (${model})` : (source ?? model));
