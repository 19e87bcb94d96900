// A notebook takes keys as commands: an arrow to change cell, or "x" to cut it. Only saving gets through.
const isSave = (event) => (event.ctrlKey || event.metaKey) && event.key === "s";

export function keepKeys(node) {
  node.dataset.bvKeepsKeys = "";
  node.addEventListener("keydown", (event) => {
    if (!isSave(event)) event.stopPropagation();
  });
}

// Notebook 7 takes keys on their way down, before `node` sees them, unless their target has this attribute.
window.bvMarksKeys ??= (event) => {
  const isOurs = event.target.closest?.("[data-bv-keeps-keys]");
  if (isOurs) event.target.toggleAttribute("data-lm-suppress-shortcuts", !isSave(event));
};
window.addEventListener("keydown", window.bvMarksKeys, true); // once, however many widgets load this
