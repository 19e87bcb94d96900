// Ties an exercise's field to the handle of its figure, so that each follows the other.

import { element } from "./python.js";
import settings from "./settings.js";

export function tieHandle(place, cell) {
  if (cell.typed?.fields?.length !== 1) return;
  const said = element("span", { className: "visually-hidden", role: "status" });
  let shown = "", filling; // the answer at which the handle stands

  async function fill() {
    shown = await place.source.ask("dragged");
    cell.fill([shown]);
    said.textContent = settings.words.dragged.replace("{answer}", shown);
  }
  function follow() {
    const [text] = cell.typed.work.texts;
    if (text !== shown && place.figure.isLive) place.source.ask("typed", (shown = text)).catch(() => {});
  }
  place.onDrag = () => (filling = fill().catch(() => {})); // the figure itself says if Python has failed
  place.onLive = cell.onDraw = follow;
  // The end of a drag may still be on its way, and a check must be of where the handle is.
  cell.settled = () => (place.figure.outbox.sendAll(), filling);
  place.node.addEventListener("keydown", ({ key, target }) => key === "Enter" && target.matches(".bv-handle") && cell.run());
  place.node.append(said);
}
