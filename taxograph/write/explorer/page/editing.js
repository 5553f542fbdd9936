// Sends edits to the source, one after the other, and shows their result.

import { banner, hideBanner, toast } from "./dom.js";
import { Conflict, Refusal } from "./source.js";
import { keyOf, state, whileBusy } from "./state.js";
import { refresh } from "./view.js";

let queue = Promise.resolve();
let waiting = 0;
const visited = []; // The selection before each step, for Undo to go back to.

export const isEditing = () => waiting > 0;

function inTurn(work) {
  waiting++;
  const done = whileBusy(() => queue.then(work)).finally(() => waiting--);
  queue = done.catch(() => {});
  return done;
}

/** Makes a change and shows the result. It throws if nothing was changed. */
const change = (work, after) =>
  inTurn(async () => {
    try {
      toast(await work());
    } catch (error) {
      if (error instanceof Conflict) await refresh();
      throw error;
    }
    hideBanner();
    await refresh(after()).catch((error) => banner("error", `The edit was saved. ${error.message}`));
  });

export function edit(edits, after = {}) {
  const before = state.selected;
  return change(
    () => state.source.edit(edits),
    () => {
      visited.push(before);
      // The user may have gone on to another row meanwhile.
      return keyOf(state.selected) === keyOf(before) ? after : {};
    },
  );
}

/** For actions without a dialog of their own to say it in. */
const report = (error) => (error instanceof Refusal ? toast(error.message) : banner("error", error.message));

/** A verdict is dropped while an edit is under way, since the link that it would judge is not in view yet. */
export const verdict =
  (action) =>
  (...given) =>
    isEditing() || whileBusy(() => action(...given)).catch(report);

export function undo() {
  const back = () => ({ follow: visited.pop() ?? state.selected });
  return change(async () => `Undid: ${await state.source.undo()}`, back).catch(report);
}
