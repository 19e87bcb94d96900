// A notebook takes keys as commands: an arrow to change cell, or "x" to cut it. Only saving gets through.
export function keepKeys(node) {
  node.addEventListener("keydown", (event) => {
    const isSave = (event.ctrlKey || event.metaKey) && event.key === "s";
    if (!isSave) event.stopPropagation();
  });
}
