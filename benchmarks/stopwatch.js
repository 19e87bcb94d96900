// Moves an output's first slider or a handle, and times the frames in which its picture changes.
// With `afresh`, each move follows a Reset, which withdraws whatever was drawn ahead. The slider is
// pointed at for `pointMs` before each such move, or else before the first.
async (output, { steps, dragMs, quietMs, pointMs = 0, afresh = false, handle = "" }) => {
  const peer = output.querySelector(".noUi-target")?.noUiSlider; // ipywidgets' slider
  const track = output.querySelector("[type=range]");
  const [min, max] = ["min", "max"].map((end) => Number((peer?.options.range ?? track)[end]));
  let nudges = 0;
  function moveTo(fraction) {
    const value = min + fraction * (max - min);
    if (peer) return peer.set(value);
    if (handle) {
      const key = nudges++ % 30 < 15 ? "ArrowRight" : "ArrowLeft";
      return output.querySelector(`[data-name="${handle}"]`).dispatchEvent(new KeyboardEvent("keydown", { key }));
    }
    track.value = value;
    track.dispatchEvent(new Event("input"));
  }
  const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
  const kernel = window.jupyterapp?.shell.currentWidget.sessionContext.session.kernel ?? { status: "idle" };

  let painted = [], waiting = false;
  function changed() {
    if (waiting) return;
    waiting = true;
    // A task queued from an animation frame runs once that frame has been rendered.
    requestAnimationFrame(() => {
      waiting = false;
      scheduler.postTask(() => painted.push(performance.now()), { priority: "user-blocking" });
    });
  }
  const observer = new MutationObserver(changed);
  for (const drawing of output.querySelectorAll(".bv-canvas [role=img]")) {
    observer.observe(drawing, { subtree: true, attributes: true, childList: true });
  }
  output.addEventListener("load", changed, true);

  let written = 0; // a figure is at rest only when its readouts are too
  const readouts = new MutationObserver(() => (written = performance.now()));
  for (const notes of output.querySelectorAll(".bv-notes")) {
    readouts.observe(notes, { subtree: true, childList: true });
  }

  async function lastPaint() {
    for (let count = -1; count !== painted.length || kernel.status !== "idle"; await pause(quietMs)) {
      count = painted.length;
    }
    return painted.at(-1);
  }

  async function prepare() {
    if (afresh) {
      [...output.querySelectorAll("button")].find((button) => button.textContent === "Reset").click();
      await pause(quietMs);
      await lastPaint();
    }
    if (pointMs) track.dispatchEvent(new PointerEvent("pointermove", { bubbles: true }));
    await pause(pointMs);
  }

  const latencies = [];
  for (let step = 0; step <= steps; step++) {
    if (afresh || !step) await prepare();
    painted = [];
    await pause(17 * Math.random()); // land anywhere within a frame
    const start = performance.now();
    moveTo(0.85 - (0.7 * step) / steps);
    const end = await lastPaint();
    if (step && end) latencies.push(end - start); // the first move warms up
  }

  if (afresh && dragMs) await prepare();
  painted = [];
  const start = performance.now();
  let released = start;
  while (released - start < dragMs) {
    await pause(8); // as a mouse reports
    released = performance.now();
    moveTo(0.1 + 0.8 * Math.min(1, (released - start) / dragMs));
  }
  track?.dispatchEvent(new Event("change", { bubbles: true }));
  const rest = dragMs ? Math.max(released, await lastPaint(), written) - released : 0;
  track?.parentElement.dispatchEvent(new PointerEvent("pointerleave"));
  observer.disconnect();
  readouts.disconnect();
  output.removeEventListener("load", changed, true);
  return { latencies, rest, fps: (1000 * painted.filter((t) => t <= released).length) / dragMs };
}
