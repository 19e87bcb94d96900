// The reader's first try at each variant of an exercise, and what follows from those: mastered, missed or neither.
//
// A variant has a record of its own (see store.js), so two tabs never write the same one by chance. Besides the work:
//   numbers   a digest, which is the same for variants with the same numbers
//   drawn     when the reader was given it
//   first     { outcome, at }: "right", "wrong", or "helped" by a hint or the solution. It never changes.
// The record of the lesson's own numbers has `first` too, and `variant`, the seed of the one that is open below it.

import { keysFrom, read, update } from "./store.js";

export const VARIANTS = "bayesviz-variant ";
export const NEEDED = 3; // right in a row
const AVOIDED = 6; // of the latest variants, whose numbers the next should not have
const MOST_WITH_WORK = 300; // older variants keep only their first try, or storage would fill up

// An exercise is { lesson, name }.
export const ownKey = ({ lesson, name }) => `bayesviz ${lesson} ${name}`;
export const variantKey = ({ lesson, name }, seed) => `${VARIANTS}${lesson} ${name} ${seed}`;

const byDrawing = (one, other) => (one.drawn ?? 0) - (other.drawn ?? 0);

function variantsOf(exercise, keys = keysFrom(VARIANTS)) {
  const start = variantKey(exercise, "");
  return keys.filter((key) => key.startsWith(start)).map(read).sort(byDrawing);
}

// Oldest first. The lesson's own numbers may be known by heart, so only a miss on them counts.
function triesAt(exercise, variants) {
  const own = read(ownKey(exercise));
  const first = own.first ?? (own.status === "wrong" ? { outcome: "wrong", at: 0 } : undefined); // of an earlier book
  const tries = variants.filter((record) => record.first).map(({ first, numbers }) => ({ ...first, numbers }));
  return [...(first && first.outcome !== "right" ? [first] : []), ...tries].sort((one, other) => one.at - other.at);
}

export function standing(exercise, keys) {
  const variants = variantsOf(exercise, keys), tries = triesAt(exercise, variants);
  const run = tries.slice(tries.findLastIndex(({ outcome }) => outcome !== "right") + 1);
  const streak = Math.min(new Set(run.map(({ numbers }) => numbers)).size, NEEDED);
  const state = streak === NEEDED ? "mastered" : streak ? "begun" : tries.length ? "missed" : "new";
  return { exercise, state, streak, drawn: variants.at(-1)?.drawn ?? 0 };
}

export function standings(exercises) {
  const keys = keysFrom(VARIANTS);
  return exercises.map((exercise) => standing(exercise, keys));
}

export const usedSeeds = (exercise) => keysFrom(variantKey(exercise, "")).map((key) => Number(key.split(" ").at(-1)));
export const latestNumbers = (exercise) => variantsOf(exercise).slice(-AVOIDED).map(({ numbers }) => numbers);

export function noteDrawn(exercise, { seed, numbers }) {
  update(variantKey(exercise, seed), { numbers, drawn: Date.now() });
  const all = keysFrom(VARIANTS).map((key) => ({ ...read(key), key })).sort(byDrawing);
  for (const { key, format, status, numbers, drawn, first, ...work } of all.slice(0, -MOST_WITH_WORK)) {
    const names = Object.keys(work);
    if (names.length) update(key, Object.fromEntries(names.map((name) => [name, undefined])));
  }
}

// An answer that could not be read, or working that is right so far, is not yet a try.
export function outcomeOf({ status, steps }) {
  return steps?.length ? "helped" : { correct: "right", wrong: "wrong" }[status];
}

export function noteTry(exercise, key, outcome) {
  const { first, status } = read(key);
  if (!outcome || first || status === "correct") return;
  // It comes after all the others, even after those from a device whose clock is fast.
  const at = Math.max(Date.now(), (triesAt(exercise, variantsOf(exercise)).at(-1)?.at ?? 0) + 1);
  update(key, { first: status === "wrong" ? { outcome: "wrong", at: 0 } : { outcome, at } });
}
