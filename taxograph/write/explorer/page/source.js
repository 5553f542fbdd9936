// What the page asks of a taxonomy. `offline.js` answers from the exported file, and the workbench's
// `live.js` from the store. Ids are strings, and every method returns a promise.

/**
 * @typedef {object} Source
 * @property {Set<string>} actions The edits that it can make.
 * @property {() => Promise<object>} summary Title, kind ("terms" or "topics"), counts, and what Undo would undo.
 * @property {(list: string, options: object) => Promise<{total: number, rows: Row[]}>} rows A page of a list:
 *   "children" of `parent`, "review", "unplaced" (no parent, and not confirmed as a top), "isolated" (those of
 *   them with no children), "search" for `query`, or with a gold "right", "wrong" and "missed".
 *   Options also hold `offset` and `limit`. A search leaves out what is at or under `outside`.
 * @property {(id: string, parent?: string) => Promise<object|null>} node All that the panel shows, with the path
 *   from the top through `parent`. Null if there is no such node.
 * @property {(id: string, options: object) => Promise<{rows: object[], more: boolean}>} documents A page of a
 *   topic's: from `offset`, up to `limit`, and with a `query` only those that match.
 * @property {() => void} [attachDocuments] Asks for the corpus, where the summary says `lacksTexts`.
 * @property {(edits: object[]) => Promise<string>} edit Makes them as one step, and says what it did.
 * @property {() => Promise<string>} undo Takes the last step back, and says what that was.
 * @property {() => HTMLElement[]} tools Its own buttons for the header.
 * @property {(onChange: Function) => void} watch Calls back when the taxonomy changes by other means.
 *
 * @typedef {object} Row A node under one of its parents.
 * @property {string|null} id Null for a term that only the gold has.
 * @property {string} name
 * @property {string|null} parent
 * @property {string} parentName
 * @property {number|null} score Of the link to that parent.
 * @property {string} status Of that link: "proposed", "accepted" or "rejected".
 * @property {number} childCount
 * @property {number} [size] A topic's documents.
 * @property {number} [group] The place of a topic's top-level ancestor, which gives its colour.
 */

export const TOP = "";

/** An edit that was not made. `other` is the node that has the wanted name, if that is the reason. */
export class Refusal extends Error {
  constructor(message, other) {
    super(message);
    this.other = other;
  }
}

/** An edit that was not made because the taxonomy has changed since the page last read it. */
export class Conflict extends Error {}

/** The server or its store is out of reach, or failed. */
export class Outage extends Error {}
