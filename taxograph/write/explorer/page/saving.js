// The file that Save downloads. It states the wanted result, not the steps, so applying it twice is harmless.

import { data, detailsOf, exportedLinks } from "./packed.js";

const FORMAT = 2;

/**
 * What a file must speak of, by node: all that differs from the export, and all that an earlier file spoke
 * of, since that one may have been applied and its verdicts since undone.
 */
export function subjects(verdicts, earlier) {
  const all = structuredClone(earlier);
  const note = (node, field, values) => {
    all[node] ??= {};
    all[node][field] = [...new Set([...(all[node][field] ?? []), ...values])];
  };
  for (const [node, links] of verdicts.links)
    if (!verdicts.mergedInto.has(node)) note(node, "parents", changedParents(node, links));
  for (const [node, name] of verdicts.names) note(node, "names", [data.names[node], name]);
  for (const node of verdicts.mergedInto.keys()) {
    const into = verdicts.survivor(node);
    note(node, "into", [into]);
    // The store's merge hands on the parents that the store has, which the page may have changed.
    note(into, "parents", [...verdicts.linksOf(node).keys(), ...(all[node].parents ?? [])].filter(Boolean));
  }
  const confirmed = new Set(data.confirmed);
  for (const node of verdicts.confirmed) if (!confirmed.delete(node)) note(node, "top", []);
  for (const node of confirmed) note(node, "top", []);
  return all;
}

function changedParents(node, links) {
  const exported = exportedLinks(node);
  return [...links.keys()].filter((parent) => links.get(parent) !== exported.get(parent));
}

const referenceOf = async (node) => (await detailsOf(node)).reference;

async function statement(verdicts, node, { parents, names, into, top }) {
  const { reference, refused = [] } = await detailsOf(node);
  const stated = { node: reference, label: data.names[node] };
  if (verdicts.mergedInto.has(node)) return { ...stated, merge_into: await referenceOf(verdicts.survivor(node)) };
  const link = async (parent) => {
    const unlinked = refused.some(([each]) => each === parent) ? "rejected" : "absent";
    return {
      parent: await referenceOf(parent),
      label: verdicts.nameOf(parent),
      state: verdicts.linksOf(node).get(parent) ?? unlinked,
    };
  };
  if (into) stated.merge_into = null;
  if (names) Object.assign(stated, { name: verdicts.nameOf(node), known_names: names });
  // With every parent that it has here, so that one which the store has besides is known to be someone else's.
  const named = new Set(parents || top ? [...(parents ?? []), ...verdicts.parentsOf(node)].map(verdicts.survivor) : []);
  named.delete(node);
  if (named.size) stated.links = await Promise.all([...named].map(link));
  if (top && !verdicts.parentsOf(node).length) stated.top = verdicts.confirmed.has(node);
  return stated;
}

export async function reviewFile(verdicts, spokenOf) {
  const nodes = await Promise.all(
    Object.entries(spokenOf).map(([node, fields]) => statement(verdicts, Number(node), fields)),
  );
  const head = `"taxograph_review": ${FORMAT}, "taxonomy": ${JSON.stringify(data.name)}`;
  return `{${head}, "nodes": [\n${nodes.map((node) => JSON.stringify(node)).join(",\n")}\n]}\n`;
}
