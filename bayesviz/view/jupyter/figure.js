// Joins a Figure to its widget (figure.py).

import { create } from "../browser/dom.js";
import { Figure } from "../browser/figure.js";
import { whenKernelEnds } from "./kernel.js";
import { keepKeys } from "./keys.js";

function render({ model, el }) {
  const words = model.get("words"), figure = new Figure(el, words, (message) => model.send(message));
  el.append(create("style", {}, `.${model.get("name")} { display: none }`)); // see still_output.py

  // The latest view and readouts are traits, so that a page that comes later has them too.
  const take = (kind, text) => text && figure.receive(kind, JSON.parse(text));
  const listeners = Object.entries({
    "change:view": () => take("view", model.get("view")),
    "change:readouts": () => take("readouts", model.get("readouts")),
    "msg:custom": (message) => take("ahead", message?.ahead),
  });
  for (const [event, listener] of listeners) {
    model.on(event, listener);
    listener();
  }

  const stopWatching = whenKernelEnds(model, () => figure.sleep(words.asleep));

  // A user's own widgets are in the box around this one, which it joins once it has a size.
  const arrival = new ResizeObserver(() => {
    if (!el.closest(".bv-figure")) return;
    keepKeys(el.closest(".bv-figure"));
    arrival.disconnect();
  });
  arrival.observe(figure.picture.panels);

  return () => {
    for (const [event, listener] of listeners) model.off(event, listener);
    stopWatching();
    arrival.disconnect();
  };
}

export default { render };
