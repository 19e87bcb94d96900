// One switch, for every lesson, that hides the code of derivations and leaves their results.

import { element } from "./python.js";
import settings from "./settings.js";
import { recall, remember } from "./store.js";

const KEY = "bayesviz-hides-derivation-code";

export function startFolding(bar) {
  if (!document.querySelector(".bv-derives")) return;
  const box = element("input", { type: "checkbox" });
  const show = (isHidden) => document.body.classList.toggle("bv-results-only", (box.checked = isHidden));
  box.onchange = () => remember(KEY, show(box.checked));
  show(recall(KEY) === true);
  bar.append(element("label", { className: "bv-hide-code" }, box, settings.words.hide_code));
}
