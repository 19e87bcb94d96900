// The practice page's account of what the reader has mastered, and of what they should go over.

import { button, element, filled, typeset } from "./python.js";
import settings from "./settings.js";
import { NEEDED, standings } from "./tries.js";
import { linkToSection } from "./variant.js";

const { words } = settings;

// Gives a function that brings it up to date, for the lessons that are chosen. Nothing is made anew, so the focus stays.
export function startMastery(page, exercises, practise) {
  const total = element("p", { className: "bv-total" }), misses = page.querySelector(".bv-misses");
  const rows = new Map(), parts = new Map();
  for (const exercise of exercises) {
    const { lesson, name, title } = exercise;
    if (!rows.has(lesson)) rows.set(lesson, element("li", {}, element("a", { href: `${lesson}.html`, innerHTML: title }), element("div")));
    const chip = Object.assign(button("", () => practise(exercise)), { title: filled(words.practise, exercise) });
    chip.append(element("strong", {}, name), " ", element("span"));
    rows.get(lesson).lastChild.append(chip);
    const again = button(filled(words.practise, exercise), () => practise(exercise));
    const miss = element("li", { className: "bv-actions" }, again, element("span", {}, `${words.taught_in} `, linkToSection(exercise)));
    misses.querySelector("ul").append(miss);
    parts.set(exercise, { chip, miss });
  }
  page.querySelector(".bv-mastery").append(total, element("ul", {}, ...rows.values()));
  for (const node of [misses, ...rows.values()]) typeset(node);

  return (chosen) => {
    const all = standings(exercises), listed = new Set(chosen);
    for (const { exercise, state, streak } of all) {
      const { chip, miss } = parts.get(exercise);
      chip.dataset.state = state;
      chip.lastChild.textContent = filled(words[`state_${state}`], { streak, needed: NEEDED });
      miss.hidden = state !== "missed";
      if (state !== "new") listed.add(exercise.lesson);
    }
    for (const [lesson, row] of rows) row.hidden = !listed.has(lesson);
    misses.hidden = !all.some(({ state }) => state === "missed");
    total.textContent = filled(words.mastered, { mastered: all.filter(({ state }) => state === "mastered").length, count: all.length });
  };
}
