// A button that sends the chosen file's name and size, and its bytes if they are within `limit`.

import { whenKernelEnds } from "./kernel.js";
import { keepKeys } from "./keys.js";

function render({ model, el }) {
  keepKeys(el);
  const input = Object.assign(document.createElement("input"), { type: "file" });
  input.style.display = "none"; // Notebook 6's styles override `hidden`
  const button = Object.assign(document.createElement("button"), {
    className: "jupyter-widgets jupyter-button widget-button mod-primary",
    textContent: model.get("label"),
    onclick: () => input.click(),
  });
  input.onchange = async () => {
    const [file] = input.files;
    if (!file) return;
    const fits = file.size <= model.get("limit");
    const content = fits && (await file.arrayBuffer().catch(() => null));
    model.send({ name: file.name, size: file.size }, undefined, content ? [content] : []);
    input.value = ""; // so that the same file can be chosen again, once corrected
  };
  el.append(button, input);
  return whenKernelEnds(model, () => (button.disabled = true));
}

export default { render };
