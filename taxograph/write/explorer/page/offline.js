// The source of an exported page. The browser keeps the verdicts, and Save writes them to a file.

import { start } from "./app.js";
import { $, banner, button, download, el, plural } from "./dom.js";
import { data, detailsOf, isTopics, nodeCount } from "./packed.js";
import { Reader, idOf, nodeOf } from "./reading.js";
import { reviewFile, subjects } from "./saving.js";
import { Refusal } from "./source.js";
import { recall, remember, watch } from "./storage.js";
import { NameTaken, Verdicts } from "./verdicts.js";

const NODE_FIELDS = ["node", "parent", "old_parent", "into"];
const HISTORY_SHOWN = 8;
const KEY = `review:${data.identity}`;

// `steps` are {edits, summary}, oldest first. `saved` is the steps at the last Save, as JSON, and
// `spokenOf` is what any saved file has spoken of.
let review, verdicts, reader;
let isRemembered = true;

const isUnsaved = () => JSON.stringify(review.steps) !== review.saved;

function replay() {
  verdicts = new Verdicts();
  for (const step of review.steps) for (const edit of step.edits) verdicts[edit.action](edit);
  reader = new Reader(verdicts);
}

function restore() {
  review = recall(KEY) ?? { steps: [], saved: "[]", spokenOf: {} };
  replay();
}

function keep() {
  reader = new Reader(verdicts);
  isRemembered = remember(KEY, review);
}

/** With node numbers in place of ids. */
function numbered(request) {
  const edit = { ...request };
  for (const field of NODE_FIELDS) edit[field] = request[field] ? nodeOf(request[field]) : undefined;
  if (edit.action === "rename") {
    edit.name = edit.name.trim().normalize("NFC");
    verdicts.checkName(edit.node, edit.name);
  }
  return edit;
}

async function edit(requests) {
  try {
    const edits = requests.map(numbered);
    const [first, ...rest] = edits.map((each) => verdicts[each.action](each));
    review.steps.push({ edits, summary: rest.length ? `${first}, and ${rest.length} more` : first });
  } catch (error) {
    replay();
    if (error instanceof NameTaken) error.other = { id: idOf(error.node), name: verdicts.nameOf(error.node) };
    throw error;
  }
  keep();
  return (
    review.steps.at(-1).summary + (isRemembered ? "" : ". This browser will not remember it: save before you leave")
  );
}

async function undo() {
  if (!review.steps.length) throw new Refusal("Nothing to undo");
  const { summary, edits } = review.steps.pop();
  replay();
  keep();
  const isSavedMerge = edits.some(({ action, node }) => action === "merge" && review.spokenOf[node]?.into);
  return isSavedMerge ? `${summary}. If you have applied that merge, also run taxograph edit undo` : summary;
}

const shellWord = (word) => (/^[\p{L}\p{N}_.-]+$/u.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

async function save() {
  const name = data.name ?? data.title;
  const file = `${name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60)}-review.json`;
  Object.assign(review, { spokenOf: subjects(verdicts, review.spokenOf), saved: JSON.stringify(review.steps) });
  keep();
  download(new Blob([await reviewFile(verdicts, review.spokenOf)], { type: "application/json" }), file);
  $("save").replaceWith(saveButton());
  banner(
    "notice",
    "Saved. To change the store, run ",
    el("code", null, `taxograph edit ${shellWord(name)} apply ${file}`),
  );
}

function saveButton() {
  const count = review.steps.length;
  if (isUnsaved())
    return button(count ? `Save ${plural(count, "edit")}` : "Save", save, {
      id: "save",
      symbol: "download",
      kind: "primary",
    });
  const wasSaved = Object.keys(review.spokenOf).length > 0;
  return wasSaved && button("Saved", save, { id: "save", symbol: "accept", title: "Download the file again" });
}

async function summary() {
  const { links, unreviewed } = reader.linkCounts();
  const nodes = nodeCount - 1 - verdicts.mergedInto.size;
  const counts = isTopics
    ? [
        [nodes, "topic"],
        [data.sizes[0], "document"],
      ]
    : [
        [nodes, "term"],
        [links, "edge"],
      ];
  return {
    title: data.title,
    kind: data.kind,
    method: data.method,
    counts: [...counts, [reader.tops.firstLevel.length, isTopics ? "top topic" : "top term"]],
    links,
    unreviewed,
    unplaced: reader.tops.unplaced.length,
    isolated: reader.tops.isolated.length,
    documents: data.sizes?.[0],
    terms: (await detailsOf(0)).terms,
    gold: data.gold && Object.fromEntries(Object.entries(data.gold).map(([mark, pairs]) => [mark, pairs.length])),
    figures: data.figures,
    lastEdit: review.steps.at(-1)?.summary,
    history: review.steps
      .slice(-HISTORY_SHOWN)
      .map((step) => step.summary)
      .reverse(),
    advice: "This browser keeps your verdicts. Save writes them to a file, which taxograph applies to the store.",
  };
}

restore();
addEventListener("beforeunload", (event) => !isRemembered && isUnsaved() && event.preventDefault());

start({
  actions: new Set(["accept", "reject", "move", "rename", "merge"]),
  summary,
  rows: (list, options) => reader.rows(list, options),
  node: (id, parent) => reader.node(id, parent),
  documents: (id) => reader.documents(id),
  edit,
  undo,
  tools: () => [saveButton()],
  watch: (onChange) =>
    watch(KEY, () => {
      restore();
      onChange("Another tab changed the verdicts");
    }),
});
