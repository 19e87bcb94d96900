// The buttons that save the reader's progress to a file, and load it again.

import { Refusal, loadProgress, progressAsText } from "./progress-file.js";
import { button, element, filled } from "./python.js";
import settings from "./settings.js";

const { words } = settings;

export function startKeeping(node) {
  const message = element("p", { role: "status" });
  const picker = element("input", { type: "file", accept: ".json,application/json", hidden: true });

  function save() {
    const href = URL.createObjectURL(new Blob([progressAsText()], { type: "application/json" }));
    const file = `bayesviz-progress-${new Date().toLocaleDateString("sv")}.json`; // Swedish dates are ISO's
    element("a", { href, download: file }).click();
    say(filled(words.file_saved, { file }));
  }

  function say(text, isRefusal = false) {
    message.textContent = text;
    message.classList.toggle("bv-refusal", isRefusal);
  }

  picker.onchange = async () => {
    const [file] = picker.files;
    picker.value = ""; // so that the same file can be chosen again
    if (!file) return;
    say("");
    try {
      say((await loadProgress(file)) ? words.file_loaded : words.file_known);
    } catch (error) {
      return say(words[error instanceof Refusal ? error.message : "file_damaged"], true);
    }
    dispatchEvent(new Event("storage")); // which a browser sends only to the other tabs
  };
  const buttons = [button(words.save, save), button(words.load, () => picker.click())];
  node.append(element("div", { className: "bv-actions" }, ...buttons), picker, message);
}
