// Searching an exported page. Names compare as in `model/search.py`, and a test keeps the two alike.

const PLAIN_LETTERS = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ς: "σ", ß: "ss", æ: "ae", œ: "oe", þ: "th" };
const UNUSUAL_LETTER = new RegExp(`[${Object.keys(PLAIN_LETTERS).join("")}]`, "g");
const IGNORED = /[\u0300-\u036f\s!"$-*,-/:-@[-`{-~\u00ad\u02bc\u2010-\u2027]+/g;

export const searchKey = (text) =>
  text.normalize("NFKD").toLowerCase().replace(UNUSUAL_LETTER, (letter) => PLAIN_LETTERS[letter]).replace(IGNORED, "");

const searchWords = (text) => text.split(/\s+/).map(searchKey).filter(Boolean);

export class SearchIndex {
  #entries = [];

  /** The preferred name has place 0. */
  add(node, name, place) {
    this.#entries.push({ node, name, place, key: searchKey(name) });
  }

  /** One entry for each node: whole names first, then those that start so, a later word's start, anywhere. */
  find(query, ...others) {
    const words = searchWords(query);
    const whole = words.join("");
    const ranks = Array.from({ length: 8 }, () => []);
    for (const index of words.length ? [this, ...others] : []) {
      for (const entry of index.#entries) {
        const { key, name, place } = entry;
        if (!words.every((word) => key.includes(word))) continue;
        const atWord = () => searchWords(name).some((word) => word.startsWith(words[0]));
        const rank = key === whole ? 0 : key.startsWith(whole) ? 1 : atWord() ? 2 : 3;
        ranks[2 * rank + Math.min(place, 1)].push(entry);
      }
    }
    const seen = new Set();
    return ranks.flat().filter(({ node }) => !seen.has(node) && seen.add(node));
  }
}
