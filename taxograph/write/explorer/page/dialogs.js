// Questions to the user. A dialog stays open, with the reason, if its answer is refused.

import { $, button, el, fill } from "./dom.js";
import { context } from "./list.js";
import { searchKey } from "./search.js";
import { Conflict, Refusal, TOP } from "./source.js";
import { isTopics, state, whileBusy } from "./state.js";

const SUGGESTIONS = 8;

export const isAsking = () => Boolean($("ask"));

/** `submit` may throw a Refusal; `remedy(refusal)` may then give a further button's label and action. */
export function ask({ title, body, confirm = "OK", isDanger = false, submit, remedy }) {
  const refusal = el("p", { id: "refusal", role: "alert" });
  const ok = el(isDanger ? "button.primary.danger" : "button.primary", null, confirm);
  const close = () => {
    dialog.remove();
    $("list").focus();
  };
  const attempt = async (action) => {
    if (ok.disabled) return;
    ok.disabled = true;
    try {
      await whileBusy(action);
      close();
    } catch (error) {
      const [label, other] = remedy?.(error) || [];
      fill(refusal, error.message, label && button(label, () => attempt(other)));
    }
    ok.disabled = false;
  };
  const onsubmit = (event) => {
    event.preventDefault();
    attempt(submit);
  };
  const buttons = el("div.actions", null, button("Cancel", close), ok);
  const form = el("form", { onsubmit }, el("h2", { id: "question" }, title), body, refusal, buttons);
  const dialog = el("dialog", { id: "ask", "aria-labelledby": "question", oncancel: close, onclose: close }, form);
  document.body.append(dialog);
  dialog.showModal();
  return form;
}

const field = (tag, attributes) =>
  el(tag, { id: "answer", "aria-labelledby": "question", autocomplete: "off", ...attributes });

/**
 * One line of text; with `lines`, several, which Ctrl+Enter sends, or with `enterSends` Enter alone.
 * `onConflict(input)` may say what someone else has written meanwhile.
 */
export function askText({ value = "", hint, lines, enterSends, submit, onConflict, ...options }) {
  const onkeydown = (event) => {
    const sends = event.ctrlKey || event.metaKey || (enterSends && !event.shiftKey);
    if (event.key !== "Enter" || event.isComposing || !sends) return;
    event.preventDefault();
    form.requestSubmit();
  };
  const input = lines ? field("textarea", { rows: lines, onkeydown }) : field("input", { maxlength: 1000 });
  input.value = value;
  const send = async () => {
    try {
      await submit(input.value);
    } catch (error) {
      if (error instanceof Conflict) error.message = (await onConflict?.(input)) || error.message;
      throw error;
    }
  };
  const form = ask({ ...options, body: [input, hint && el("p.muted", null, hint)], submit: send });
  if (!lines) input.select();
}

/** The name that was typed in full, and then the nodes with most children, since those are the usual targets. */
function likeliestFirst(rows, query) {
  const isExact = (row) => searchKey(row.matched || row.name) === searchKey(query) && !(isTopics() && row.matched);
  const isByName = (row) => !row.matched;
  return rows.toSorted((a, b) => isExact(b) - isExact(a) || isByName(b) - isByName(a) || b.childCount - a.childCount);
}

/** One node, found by typing. `first` are offered before anything is typed; `accepts` filters the rest. */
export function askNode({ first = [], outside, accepts = () => true, submit, ...options }) {
  let [rows, at, found] = [first, 0, null];
  const choices = el("div", { id: "options", role: "listbox", "aria-label": "Suggestions" });
  const option = (row, n) => {
    const onclick = () => {
      at = n;
      form.requestSubmit();
    };
    const attributes = { id: `option-${n}`, role: "option", "aria-selected": n === at, onclick };
    return el("div", attributes, row.name, row.id !== TOP && row.parent != null && context(row));
  };
  const draw = () => {
    fill(
      choices,
      rows.length ? rows.map(option) : input.value.trim() && el("p.muted", null, "Nothing suitable matches"),
    );
    input.setAttribute("aria-activedescendant", rows.length ? `option-${at}` : "");
  };
  const suggest = async (query) => {
    const page =
      query.trim() && (await state.source.rows("search", { query, outside, offset: 0, limit: 3 * SUGGESTIONS }));
    if (query !== input.value) return;
    [rows, at] = [page ? likeliestFirst(page.rows.filter(accepts), query).slice(0, SUGGESTIONS) : first, 0];
    draw();
  };
  const onkeydown = (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step || !rows.length) return;
    event.preventDefault();
    at = (at + step + rows.length) % rows.length;
    draw();
  };
  const oninput = () => (found = whileBusy(() => suggest(input.value)));
  const input = field("input", { placeholder: "Type part of a name", "aria-controls": "options", oninput, onkeydown });
  const choose = async () => {
    await found;
    if (!rows[at]) throw new Refusal("Type part of a name, and pick one from the list");
    return submit(rows[at]);
  };
  const form = ask({ ...options, body: [input, choices], submit: choose });
  draw();
}

export function checkbox(label, isChecked, ...more) {
  const input = el("input", { type: "checkbox", checked: isChecked ? "" : null });
  return { input, element: el("label.check", null, input, el("span", null, label), more) };
}
