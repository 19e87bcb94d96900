// Which exercise the practice page asks next.

import { standings } from "./tries.js";

const least = (list, measure) => {
  const lowest = Math.min(...list.map(measure));
  return list.filter((one) => measure(one) === lowest);
};

// Every other question is one that was missed, so that a hard one neither waits long nor blocks the rest. What is
// mastered comes last. `last` is what this gave before: { exercise, wasMissed }.
export function nextOf(exercises, last) {
  const others = exercises.filter((exercise) => exercise !== last?.exercise);
  const ranks = { missed: last?.wasMissed ? 2 : 0, new: 1, begun: 1, mastered: 3 };
  let pool = least(standings(others.length ? others : exercises), ({ state }) => ranks[state]);
  pool = least(pool, ({ drawn }) => drawn);
  pool = least(pool, ({ exercise }) => Number(exercise.lesson === last?.exercise.lesson));
  const { exercise, state } = pool[Math.floor(Math.random() * pool.length)];
  return { exercise, wasMissed: state === "missed" };
}
