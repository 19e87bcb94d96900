// A prediction with options: the reader commits to one, and only then does its answer open.
//
// The options are a list of **A.**, **B.** and so on, and the next answer starts with the right letter.

import { button, element } from "./python.js";
import settings from "./settings.js";

const { words } = settings;
const ALPHABET = "ABCDEFGHIJ";

// The bold capital with which a paragraph or an item starts.
function letterOf(node) {
  const bold = node?.querySelector("strong"), text = bold?.textContent ?? "";
  return /^[A-Z]\.$/.test(text) && node.textContent.trimStart().startsWith(text) ? text[0] : null;
}

const isLettered = (list) => list.children.length > 1 && [...list.children].every((item, k) => letterOf(item) === ALPHABET[k]);

function startPrediction(list, answer, right) {
  const summary = answer.querySelector("summary"), remark = element("span", { className: "bv-foresight", role: "status" });
  let chosen = null, isSettled = false;

  const options = [...list.children].map((item, k) => {
    const option = button("", () => choose(ALPHABET[k]));
    Object.assign(option, { className: "bv-prediction", value: ALPHABET[k], ariaPressed: "false" });
    option.append(...(item.querySelector(":scope > p:only-child") ?? item).childNodes);
    item.replaceChildren(option);
    return option;
  });

  function choose(letter) {
    if (isSettled) return;
    chosen = letter;
    remark.textContent = "";
    for (const option of options) option.ariaPressed = String(option.value === letter);
  }

  function settle() {
    isSettled = true;
    remark.textContent = words[chosen === right ? "foreseen" : "unforeseen"].replace("{letter}", chosen);
    for (const option of options) {
      option.ariaDisabled = "true";
      if (option.value === right || option.value === chosen) option.dataset.mark = option.value === right ? "✓" : "✗";
    }
  }

  list.classList.add("bv-predictions");
  summary.append(remark);
  // Only a click is held back. A slide opens its answer by itself, after the show of hands.
  summary.addEventListener("click", (event) => {
    if (chosen || answer.open) return;
    event.preventDefault();
    remark.textContent = words.choose_first;
  });
  answer.addEventListener("toggle", () => answer.open && chosen && settle());
}

export function startPredictions(article) {
  let list = null;
  for (const node of article.querySelectorAll("section > :is(ul, details)")) {
    if (node.matches("ul")) {
      if (isLettered(node)) list = node;
    } else if (list) {
      const right = letterOf(node.querySelector("summary + p"));
      if (right && ALPHABET.indexOf(right) < list.children.length) startPrediction(list, node, right);
      list = null;
    }
  }
}
