// Building elements. A string always becomes a text node, so names and documents are never markup.

export const $ = (id) => document.getElementById(id);

/** `spec` is a tag with classes, such as "div.row". Children that are false or null are left out. */
export function el(spec, attributes, ...children) {
  const [tag, ...classes] = spec.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) element[name] = value;
    else if (name === "style") element.style.cssText = value;
    else if (value != null) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

export const present = (children) => children.flat(Infinity).filter(Boolean);
export const fill = (element, ...children) => element.replaceChildren(...present(children));
export const thousands = (number) => number.toLocaleString("en");
export const plural = (number, noun) => `${thousands(number)} ${noun}${number === 1 ? "" : "s"}`;
export const quoted = (name) => `“${name}”`;
export const badge = (word, title) => el(`span.badge.${word}`, { title }, word);

export function icon(name) {
  const [svg, use] = ["svg", "use"].map((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag));
  use.setAttribute("href", `#icon-${name}`);
  svg.setAttribute("aria-hidden", true);
  svg.append(use);
  return svg;
}

/** The second click of a double click is dropped: by then, another node's button may be in this place. */
export function button(label, action, { key, symbol, kind, title, id } = {}) {
  const attributes = {
    id,
    type: "button",
    title: title ?? (key ? `${label} (${key})` : label),
    "aria-label": label,
    "aria-keyshortcuts": key,
    onclick: (event) => event.detail > 1 || action(),
  };
  return el(kind ? `button.${kind}` : "button", attributes, symbol && icon(symbol), el("span", null, label));
}

export function meter(score) {
  if (score == null) return null;
  const share = Math.max(0, Math.min(1, score));
  const level = share < 0.35 ? "low" : share < 0.65 ? "middle" : "high";
  return el(`span.meter.${level}`, { title: "Score", style: `--share:${share}` }, el("i"), score.toFixed(2));
}

let toastTimer;

/** A passing message. */
export function toast(message) {
  $("toast").textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => ($("toast").textContent = ""), Math.max(3000, 70 * message.length));
}

/** A message that stays until it is dismissed. `kind` is "error" or "notice". */
export function banner(kind, ...message) {
  const dismiss = button("Dismiss", hideBanner, { symbol: "reject", kind: "icon" });
  fill($("banner"), el("p", null, message), dismiss);
  Object.assign($("banner"), { className: kind, hidden: false });
}

export function hideBanner() {
  $("banner").hidden = true;
}

export function download(blob, name) {
  el("a", { href: URL.createObjectURL(blob), download: name }).click();
}
