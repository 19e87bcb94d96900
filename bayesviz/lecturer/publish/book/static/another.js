// "Another like this", below the solution of a lesson's exercise. The lesson's own numbers stay above it.

import { button, element } from "./python.js";
import settings from "./settings.js";
import { update } from "./store.js";
import { VariantView, varyingExercises } from "./variant.js";

const { words } = settings;

function solutionOf(node) {
  let next = node.nextElementSibling;
  while (next && !next.matches(".bv-cell, details:has(pre)")) next = next.nextElementSibling;
  return next?.matches("details") ? next : node;
}

export function offerAnother(cell) {
  const view = new VariantView({ heading: "h3" });
  const more = button(words.another, () => view.request || show({ takesFocus: true }));
  const back = Object.assign(button(words.own_numbers, close), { hidden: true });
  const node = element("div", { className: "bv-another" }, view.node, element("div", { className: "bv-actions" }, more, back));
  node.dataset.another = cell.exercise;
  solutionOf(cell.node).after(node);

  async function show(how) {
    const all = await varyingExercises().catch(() => []);
    const seed = await view.show(all.find(({ lesson, name }) => lesson === cell.lesson && name === cell.exercise), how);
    if (!seed) return;
    back.hidden = false;
    update(cell.key, { variant: seed });
  }

  function close() {
    view.clear();
    back.hidden = true;
    update(cell.key, { variant: undefined });
    more.focus({ preventScroll: true });
    cell.node.scrollIntoView({ block: "center", behavior: "instant" });
  }

  // The variant that was open comes back, but Python need not load until the reader is near it.
  const seed = cell.record.variant;
  const sight = new IntersectionObserver((sights) => {
    if (!sights.some(({ isIntersecting }) => isIntersecting)) return;
    sight.disconnect();
    if (!view.request && !view.cell) show({ seed });
  });
  if (seed) sight.observe(node);
}
