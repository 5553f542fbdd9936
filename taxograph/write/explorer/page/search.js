// Searching an exported page. Names compare as in `model/search.py`, and a test keeps the two alike.

const PLAIN_LETTERS = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ς: "σ", ß: "ss", æ: "ae", œ: "oe", þ: "th" };
const UNUSUAL_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");
const IGNORED = /[\u0300-\u036f\s!"$-*,-/:-@[-`{-~\u00ad\u02bc\u2010-\u2027]+/g;

export const searchKey = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(UNUSUAL_LETTER, (letter) => PLAIN_LETTERS[letter])
    .replace(IGNORED, "");

const searchWords = (text) => text.split(/\s+/).map(searchKey).filter(Boolean);

/** Names and their nodes, in two arrays. */
export class SearchIndex {
  constructor(nodes, names, { arePreferred }) {
    // One pass over all the names is several times quicker than a pass over each.
    const keys = searchKey(names.join("\0")).split("\0");
    Object.assign(this, { nodes, names, keys, arePreferred });
  }
}

/** Each match as {node, name}: whole names first, then those that start so, a later word's start, anywhere. */
export function find(query, indexes) {
  const words = searchWords(query);
  const whole = words.join("");
  const ranks = Array.from({ length: 8 }, () => []);
  for (const { nodes, names, keys, arePreferred } of words.length ? indexes : []) {
    keys.forEach((key, n) => {
      if (!key.includes(words[0]) || !words.every((word) => key.includes(word))) return;
      const atWord = () => searchWords(names[n]).some((word) => word.startsWith(words[0]));
      const rank = key === whole ? 0 : key.startsWith(whole) ? 1 : atWord() ? 2 : 3;
      if (nodes[n]) ranks[2 * rank + (arePreferred ? 0 : 1)].push({ node: nodes[n], name: names[n] });
    });
  }
  return ranks.flat();
}
