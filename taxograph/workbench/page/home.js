// The first page: the stored taxonomies, and a new one from a file.

import { $, banner, button, el, fill, hideBanner, plural, thousands } from "../explorer/dom.js";
import { themeButton } from "../explorer/theme.js";
import { get, post, send } from "./http.js";

const POLL_MILLISECONDS = 300;
const TASKS = {
  hypernyms: ["Terms", "Arrange them as an is-a taxonomy"],
  topics: ["Documents", "Sort them into a tree of topics"],
  import: ["A hierarchy", "Import it as it is"],
};

const addressOf = (name) => `?${new URLSearchParams({ name })}`;
const { taxonomies, uploadLimit } = await get("taxonomies");
const limitInWords = `${uploadLimit / 2 ** 20} MB`;

function taxonomyCard({ name, kind, method, created, terms, edges, topics, documents, unreviewed }) {
  const isTopics = kind === "topics";
  const sizes = isTopics
    ? [plural(topics, "topic"), plural(documents, "document")]
    : [plural(terms, "term"), plural(edges, "edge")];
  const made = [method === "import" ? "Imported" : `Method: ${method}`, created.slice(0, 10)];
  if (!isTopics && method !== "import") made.push(`${thousands(unreviewed)} to review`);
  return el(
    "a.card",
    { href: addressOf(name) },
    el(
      "div.line",
      null,
      el("b", null, name),
      el(isTopics ? "span.badge.topics" : "span.badge", null, isTopics ? "topic tree" : "is-a"),
    ),
    el("span", null, sizes.join(" · ")),
    el("small", null, made.join(" · ")),
  );
}

const radio = (name, value, chosen) =>
  el("input", { type: "radio", name, value, checked: value === chosen ? "" : null });

function previewTable({ rows, column, headings, isTable }) {
  const head = (_, n) => el("th", null, el("label", null, radio("column", n, column), `Column ${n + 1}`));
  const cell = (text, n) => el("td", { onclick: () => $("form").elements.column[n]?.click() }, text);
  const table = el(
    "table",
    null,
    el("tr.column", null, rows[0].map(head)),
    rows.map((row) => el("tr", null, row.map(cell))),
  );
  const tick = el("input", { type: "checkbox", name: "headings", checked: headings ? "" : null });
  return [
    el("div.preview", null, table),
    isTable && el("label.check.column", null, tick, "The first row names the columns"),
  ];
}

function idChoice({ rows: [headings = []] }) {
  const likeliest = headings.find((heading) => /(^|[\s_-])id$/i.test(heading));
  const option = (value) => el("option", { value, selected: value === likeliest ? "" : null }, value);
  return el(
    "select",
    { name: "id_field" },
    el("option", { value: "" }, "Its row number"),
    headings.filter(Boolean).map(option),
  );
}

function choicesOf(form) {
  const { column = 0, headings, ...texts } = Object.fromEntries(new FormData(form));
  return { ...texts, column: Number(column), headings: Boolean(headings) };
}

function showChoices(form) {
  const { task, column, headings } = choicesOf(form);
  for (const cell of form.querySelectorAll("td, th"))
    cell.classList.toggle("chosen", task !== "import" && cell.cellIndex === column);
  form.querySelector("tr + tr")?.classList.toggle("headings", headings);
  form.dataset.task = task;
}

function setupForm(file, preview) {
  const task = ([value, [what, does]]) =>
    el("label.card", null, radio("task", value, preview.task), el("b", null, what), el("small", null, does));
  const name = file.name.replace(/\.gz$/i, "").replace(/\.[^.]*$/, "");
  const onsubmit = (event) => {
    event.preventDefault();
    create(form, preview.upload);
  };
  const form = el(
    "form",
    { id: "form", onsubmit, onchange: () => showChoices(form) },
    el(
      "section",
      null,
      el("h3", null, `What does ${file.name} hold?`),
      el("div.tasks", null, Object.entries(TASKS).map(task)),
    ),
    preview.rows.length > 0 && el("section", null, el("h3.column", null, "Which column?"), previewTable(preview)),
    el(
      "div.fields",
      null,
      el("label.field", null, "Name", el("input", { name: "name", value: name, required: "" })),
      el(
        "label.field.root",
        null,
        "Top term (optional)",
        el("input", { name: "root", placeholder: "What every term is a kind of" }),
      ),
      el("label.field.ids", null, "What names each document", idChoice(preview)),
    ),
    el("div.actions", null, el("button.primary", null, "Create"), button("Cancel", reset)),
    el("div", { id: "status", role: "status" }),
  );
  showChoices(form);
  return form;
}

function reset() {
  fill($("setup"));
  $("drop").hidden = false;
}

function showProgress({ stage, done = 0, total }) {
  const words = stage[0].toUpperCase() + stage.slice(1) + (total ? `: ${thousands(done)} of ${thousands(total)}` : "…");
  if ($("status").textContent !== words) fill($("status"), el("progress", total && { max: total, value: done }), words);
}

async function finished(job) {
  for (;;) {
    const status = await get(`jobs/${job}`);
    if (status.error) throw new Error(status.error);
    if (status.finished) return status;
    showProgress(status);
    await new Promise((resolve) => setTimeout(resolve, POLL_MILLISECONDS));
  }
}

async function create(form, upload) {
  const choices = choicesOf(form);
  const enable = (isEnabled) => [...form.elements].forEach((element) => (element.disabled = !isEnabled));
  enable(false);
  try {
    showProgress({ stage: "starting" });
    const { job } = await post("jobs", {}, { ...choices, upload });
    sessionStorage.setItem("notes", (await finished(job)).notes.join("\n"));
    reset();
    location.assign(addressOf(choices.name));
  } catch (error) {
    fill($("status"), el("p.bad", null, error.message));
    enable(true);
  }
}

async function take(file) {
  if (!file) return;
  if (file.size > uploadLimit)
    return banner("error", `${file.name} is over ${limitInWords}. The command line takes larger files.`);
  hideBanner();
  const response = await send("uploads", { file: file.name }, { method: "POST", body: file });
  fill($("setup"), setupForm(file, await response.json()));
  $("drop").hidden = true;
}

addEventListener("unhandledrejection", (event) => banner("error", event.reason.message));
addEventListener("dragover", (event) => event.preventDefault());
addEventListener("drop", (event) => {
  event.preventDefault();
  take(event.dataTransfer.files[0]);
});
$("file").onchange = () => take($("file").files[0]).finally(() => ($("file").value = ""));
$("limit").textContent = `Up to ${limitInWords}; it stays on this computer.`;
$("stored").hidden = !taxonomies.length;
fill($("taxonomies"), taxonomies.map(taxonomyCard));
fill($("tools"), themeButton());
