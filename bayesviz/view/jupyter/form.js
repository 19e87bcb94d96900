// Joins Controls to their widget (form.py).

import { Controls } from "../browser/controls.js";
import { create } from "../browser/dom.js";
import { Outbox } from "../browser/outbox.js";
import { whenKernelEnds } from "./kernel.js";
import { keepKeys } from "./keys.js";

const UNTIL_LET_GO = 60_000; // milliseconds; each change fits a new model

function render({ model, el }) {
  const words = model.get("words"), outbox = new Outbox((message) => model.send(message));
  const controls = new Controls(words, {
    set: (name, value) => outbox.add(["set", name, value], UNTIL_LET_GO),
    rest: () => outbox.hurry(),
  });
  function show() {
    const view = model.get("view");
    outbox.acknowledge(view);
    controls.show(view.controls, (name) => outbox.isAnswered(name));
  }
  const status = create("div", { class: "bv-status", role: "alert" });
  const stopWatching = whenKernelEnds(model, () => {
    outbox.close();
    controls.node.disabled = true;
    status.textContent = words.panel_asleep;
  });
  el.classList.add("bv-form");
  el.lang = words.language;
  el.append(status, controls.node);
  keepKeys(el);
  model.on("change:view", show);
  show();
  return () => {
    model.off("change:view", show);
    stopWatching();
  };
}

export default { render };
