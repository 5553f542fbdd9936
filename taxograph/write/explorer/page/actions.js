// What the user can do to a taxonomy. Each action asks the source for edits; the source has the rules.

import { ask, askNode, askText, checkbox } from "./dialogs.js";
import { el, meter, plural, quoted } from "./dom.js";
import { edit, isEditing, verdict } from "./editing.js";
import { Refusal, TOP } from "./source.js";
import { OVERVIEW, can, isNode, isTopics, noun, state, targets } from "./state.js";
import { PAGE } from "./tree.js";
import { selectedNode } from "./view.js";

const THE_TOP = { id: TOP, name: "The top level" };

const described = (rows) => (rows.length === 1 ? quoted(rows[0].name) : plural(rows.length, noun()));
const parentOf = (row) => row.parent || null;

/** The selected rows, if the taxonomy has the links that they show. */
async function judgeable(rows) {
  if (rows.length > 1) return rows.filter((row) => row.mark !== "missed");
  if (!rows.length) throw new Refusal(`Select a ${noun()} of this taxonomy first`);
  const [[row], node] = [rows, await selectedNode()];
  const link = node?.parents.find((each) => each.id === row.parent);
  if (!link || isEditing()) throw new Refusal("The taxonomy does not have this link");
  return [{ ...row, status: link.status }];
}

export const accept = verdict(async (rows = targets()) => {
  const open = (await judgeable(rows)).filter((row) => row.status !== "accepted");
  if (!open.length) throw new Refusal("Accepted already");
  await edit(
    open.map((row) => ({ action: "accept", node: row.id, parent: parentOf(row) })),
    { advance: true },
  );
});

export const reject = verdict(async (rows = targets()) => {
  const placed = (await judgeable(rows)).filter(parentOf);
  if (!placed.length) throw new Refusal("It has no parent to reject");
  await edit(
    placed.map((row) => ({ action: "reject", node: row.id, parent: row.parent })),
    { advance: true },
  );
});

function move(rows, parent) {
  const moves = rows.map((row) => ({
    action: "move",
    node: row.id,
    parent: parent.id || null,
    old_parent: parentOf(row),
  }));
  return edit(moves, { follow: { ...rows[0], parent: parent.id }, advance: true });
}

export const moveTo = verdict(move);

export const moveToRunnerUp = verdict(async (number) => {
  const node = state.picked.size ? null : await selectedNode();
  const choice = node?.runnersUp[number - 1];
  if (choice?.cycle)
    throw new Refusal(`${quoted(choice.name)} is under ${quoted(node.name)}: that would close a cycle`);
  if (choice && !isEditing()) await move([node], choice);
});

export function askParent(rows = targets()) {
  if (!rows.length) return;
  askNode({
    title: `Move ${described(rows)} under…`,
    confirm: "Move",
    first: rows.some(parentOf) ? [THE_TOP] : [],
    outside: rows.map((row) => row.id),
    submit: (parent) =>
      move(
        rows.map((row) => (row.mark === "missed" ? { ...row, parent: TOP } : row)),
        parent,
      ),
  });
}

export function askFurtherParent(node) {
  askNode({
    title: `One more parent for ${quoted(node.name)}`,
    confirm: "Add",
    outside: [node.id],
    accepts: (row) => !node.parents.some((link) => link.id === row.id),
    submit: (parent) => edit([{ action: "link", node: node.id, parent: parent.id }]),
  });
}

const merge = (rows, into) =>
  edit(
    rows.map((row) => ({ action: "merge", node: row.id, into: into.id })),
    { follow: { id: into.id, name: into.name } },
  );

/** For a dialog's `onConflict`: shows the other writer's text, since sending again would replace it. */
const quoteTheirs = (node, field) => async () => {
  const now = await state.source.node(node.id);
  if (!now || now[field] === node[field]) return null;
  return `This edit was not saved: someone else has just changed the ${field} to ${quoted(now[field] ?? "")}. Sending yours replaces theirs.`;
};

const linesOf = (text) => text.split("\n").filter((line) => line.trim());

export function askName([row, other] = targets()) {
  if (!row || other) return;
  askText({
    title: `Rename ${quoted(row.name)}`,
    value: row.name,
    confirm: "Rename",
    submit: (name) => name === row.name || edit([{ action: "rename", node: row.id, name }]),
    onConflict: quoteTheirs(row, "name"),
    remedy: ({ other }) => other && [`Merge into ${quoted(other.name)}`, () => merge([row], other)],
  });
}

export function askMerge(rows = targets()) {
  if (!rows.length) return;
  const distinct = [...new Map(rows.map((row) => [row.id, row])).values()];
  askNode({
    title: `Merge ${described(distinct)} into…`,
    confirm: "Merge",
    first: distinct.length > 1 ? distinct : [],
    accepts: (row) => distinct.length > 1 || row.id !== distinct[0].id,
    submit: (into) =>
      merge(
        distinct.filter((row) => row.id !== into.id),
        into,
      ),
  });
}

export function askNew(parent = state.selected) {
  if (!can("add") || parent.id === null) return;
  let names = [];
  const submit = (text) => {
    names = linesOf(text);
    if (!names.length) throw new Refusal("Give a name");
    const adds = names.map((name) => ({ action: "add", node: name, parent: parent.id || null }));
    return edit(adds, { follow: parent, open: true });
  };
  const link = (other) => edit([{ action: "link", node: other.id, parent: parent.id }], { follow: parent, open: true });
  const title = `New ${noun()}s ${isNode(parent) ? `under ${quoted(parent.name)}` : "at the top level"}`;
  askText({
    title,
    confirm: "Add",
    lines: 3,
    enterSends: true,
    hint: "One a line: Shift+Enter starts another.",
    submit,
    remedy: ({ other }) =>
      other &&
      names.length === 1 &&
      !isTopics() &&
      isNode(parent) && [`Put ${quoted(other.name)} here too`, () => link(other)],
  });
}

export function askRemove(rows = targets()) {
  if (!can("remove") || !rows.length) return;
  const subtree = checkbox("Also remove everything under it", false);
  const effect = isTopics()
    ? "Subtopics and documents move up to the parent."
    : "Narrower terms move up to the parent.";
  const ids = [...new Set(rows.map((row) => row.id))];
  const removals = () => ids.map((node) => ({ action: "remove", node, subtree: subtree.input.checked }));
  const follow = rows[0].parent && !ids.includes(rows[0].parent) ? { id: rows[0].parent } : OVERVIEW;
  ask({
    title: `Remove ${described(rows)}?`,
    body: [el("p", null, effect), ids.length === 1 && subtree.element],
    confirm: "Remove",
    isDanger: true,
    submit: () => edit(removals(), { follow, advance: true }),
  });
}

export function askDefinition(node) {
  askText({
    title: `${isTopics() ? "Description" : "Definition"} of ${quoted(node.name)}`,
    value: node.definition,
    lines: 5,
    confirm: "Save",
    submit: (definition) => edit([{ action: "define", node: node.id, definition }]),
    onConflict: quoteTheirs(node, "definition"),
  });
}

export function askOtherNames(node) {
  let known = node.otherNames ?? [];
  const takeInTheirs = async (input) => {
    const theirs = (await state.source.node(node.id))?.otherNames ?? [];
    const [added, removed] = [
      theirs.filter((name) => !known.includes(name)),
      known.filter((name) => !theirs.includes(name)),
    ];
    known = theirs;
    input.value = [...new Set([...linesOf(input.value).filter((name) => !removed.includes(name)), ...added])].join(
      "\n",
    );
    const hasChanged = added.length + removed.length > 0;
    return (
      hasChanged &&
      "This edit was not saved: someone else has just changed these names. The list now has their changes and yours."
    );
  };
  askText({
    title: `Other names of ${quoted(node.name)}`,
    value: node.otherNames?.join("\n"),
    lines: 5,
    hint: "One a line.",
    confirm: "Save",
    submit: (text) => edit([{ action: "names", node: node.id, names: linesOf(text) }]),
    onConflict: takeInTheirs,
  });
}

export function askSplit(node) {
  if (state.summary.lacksTexts) return state.source.attachDocuments();
  askText({
    title: `Split ${quoted(node.name)} into how many subtopics?`,
    hint: "Leave it empty to let the documents decide.",
    confirm: "Split",
    submit: (parts) => {
      if (!/^\s*\d*\s*$/.test(parts)) throw new Refusal("Give a whole number, or nothing");
      return edit([{ action: "split", node: node.id, parts: parts.trim() ? Number(parts) : null }], { open: true });
    },
  });
}

/** Those of the first page that has any. */
async function unjudgedChildren(parent) {
  for (let offset = 0; ; offset += PAGE) {
    const { rows, total } = await state.source.rows("children", { parent, offset, limit: PAGE });
    const open = rows.filter((row) => row.status === "proposed" && row.mark !== "missed");
    if (open.length || offset + PAGE >= total) return open;
  }
}

/** Lists the siblings first, so that none is accepted unseen. */
export const askSiblings = verdict(async () => {
  const node = await selectedNode();
  if (!node || (!node.parent && !isTopics())) throw new Refusal(`Select a ${noun()} that has a parent`);
  const open = await unjudgedChildren(node.parent);
  if (!open.length) throw new Refusal("All of its siblings are accepted already");
  const boxes = open.map((row) => checkbox(row.name, true, meter(row.score)));
  const submit = () => {
    const chosen = open.filter((_, n) => boxes[n].input.checked);
    const accepts = chosen.map((row) => ({ action: "accept", node: row.id, parent: parentOf(row) }));
    return accepts.length && edit(accepts, { advance: true });
  };
  const title = `Accept these ${node.parent ? `under ${quoted(open[0].parentName)}` : "at the top level"}`;
  ask({
    title,
    body: el(
      "div.checks",
      null,
      boxes.map((box) => box.element),
    ),
    confirm: "Accept",
    submit,
  });
});

const moveDocument = ({ name, batch, digest }, topic) =>
  edit([{ action: "move_document", document: name, batch, digest, node: topic.id }]);

export const moveDocumentTo = verdict(moveDocument);

export function askTopic(document) {
  askNode({ title: "Move this document to…", confirm: "Move", submit: (topic) => moveDocument(document, topic) });
}
