"""Slider or handle to picture in real JupyterLab, against `interact` with inline matplotlib."""

import asyncio
import sys
import threading
from pathlib import Path
from statistics import median

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent / "tools"))

from baseline import COVARIANCES, MEANS  # noqa: E402
from lab_driver import HOST, close, free_port, running_lab  # noqa: E402

STOPWATCH = (HERE / "stopwatch.js").read_text()
EXPLORER = f"import bayesviz as bv\nbv.explore(bv.GaussianBayes({MEANS}, {COVARIANCES}))"
TEN_CLASSES = """import numpy as np, bayesviz as bv
random = np.random.default_rng(0)
roots = random.normal(0, 0.6, (10, 2, 2))
bv.explore(bv.GaussianBayes(random.uniform(-4, 4, (10, 2)), roots @ roots.mT + 0.2 * np.eye(2)))"""
ROUND_TRIP_MS = 100
SLIDERS = ":is(.noUi-target, [type=range])"

# How a figure is moved: see stopwatch.js.
POINTED = {"afresh": True, "pointMs": 500}
DRAWN = {"pointMs": 4000}
FIRST = {"afresh": True}
HANDLE = {"handle": "mean 1"}
WORK = [  # with the figure, the way, and the target
    ("Slider, three classes, half a second after pointing", "three", POINTED, 15),
    ("The same, 100 ms away", "far", POINTED, 15),
    ("Slider, ten classes, once drawn ahead", "ten", DRAWN, 12),
    ("Handle, three classes", "three", HANDLE, 6),
    ("The same, 100 ms away", "far", HANDLE, 1),
    ("First move, three classes, with nothing drawn ahead", "three", FIRST, 4.3),
    ("The same, 100 ms away", "far", FIRST, 1.4),
    ("First move, ten classes", "ten", FIRST, 3.4),
]
HURRIED = [row for row in WORK if row[1] == "three" and row[2] is not POINTED]


def slow_relay(target):
    """A loopback port that passes traffic on to `target`, half a round trip late each way."""

    async def carry(reader, writer):
        loop, delay = asyncio.get_running_loop(), ROUND_TRIP_MS / 2000
        while chunk := await reader.read(2**20):
            loop.call_later(delay, writer.write, chunk)
        loop.call_later(delay, writer.close)

    async def join(browser_in, browser_out):
        server_in, server_out = await asyncio.open_connection(HOST, target)
        both_ways = carry(browser_in, server_out), carry(server_in, browser_out)
        await asyncio.gather(*both_ways, return_exceptions=True)

    port, loop = free_port(), asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, daemon=True).start()
    asyncio.run_coroutine_threadsafe(asyncio.start_server(join, HOST, port), loop).result()
    return port


def figures(page):
    page.wait_for_selector(f".jp-Cell-outputArea {SLIDERS}", state="attached")
    page.wait_for_timeout(2000)
    return page.locator(f".jp-Cell-outputArea:has({SLIDERS})").all()


def timed(figure, steps=8, drag_ms=2000, **way):
    figure.evaluate("node => node.scrollIntoView()")
    figure.page.wait_for_timeout(500)
    return figure.evaluate(STOPWATCH, {"steps": steps, "dragMs": drag_ms, "quietMs": 300} | way)


def summary(rounds):
    latencies = [ms for one in rounds for ms in one["latencies"]]
    fps, rest = (median(one[name] for one in rounds) for name in ("fps", "rest"))
    return median(latencies), max(latencies), fps, rest


def ratio(peer, figure):
    """The peer is timed again beside each figure, since a machine's speed drifts."""
    ours = timed(figure, 8, 0, pointMs=500)
    return median(timed(peer, 3, 0)["latencies"]) / median(ours["latencies"])


def open_peer(lab):
    return figures(lab.open(lab.write((HERE / "baseline.py").read_text())))[0]


def explorers(lab, server, work):
    peer = open_peer(lab)
    outputs = {
        "three": figures(lab.open(lab.write(EXPLORER)))[0],
        "ten": figures(lab.open(lab.write(TEN_CLASSES)))[0],
        "far": figures(lab.open(lab.write(EXPLORER), port=slow_relay(lab.port)))[0],
    }
    rounds = [
        [timed(peer), *(timed(outputs[figure], **way) for _, figure, way, _ in work)]
        for _ in range(3)
    ]
    for output in peer, *outputs.values():
        close(output.page)
    (theirs, _, their_fps, _), *ours = map(summary, zip(*rounds, strict=True))
    for (name, *_, target), (ms, slowest, fps, rest) in zip(work, ours, strict=True):
        figure = f"{theirs / ms:.1f}× ({ms:.0f} ms, {theirs:.0f} ms); slowest {slowest:.0f} ms"
        figure += f"; {fps:.0f} frames a second ({their_fps:.1f}); at rest in {rest:.0f} ms"
        yield f"{server}. {name}", figure, f"{target}×", theirs / ms >= target


def lesson_figures(lab, lessons):
    peer = open_peer(lab)
    for lesson in sorted(lab.folder.glob(f"{lessons}_*.ipynb")):
        page = lab.open(lesson.name)
        live = [figure for figure in figures(page) if figure.locator(".bv-canvas").count()]
        ratios = [ratio(peer, figure) for figure in live]
        close(page)
        each = ", ".join(f"{times:.1f}×" for times in ratios)
        yield f"Lesson {lesson.name[:2]}, each figure", each, "3×", min(ratios) >= 3


def run(part=""):
    """`part` is "explorer", or a pattern of lesson numbers such as "03" or "1[1-4]"."""
    if part in ("", "explorer"):
        with running_lab(plain=True) as lab:
            yield from explorers(lab, "Plain server", WORK)
        with running_lab() as lab:
            yield from explorers(lab, "With the extension", HURRIED)
    if part != "explorer":
        with running_lab(plain=True) as lab:
            yield from lesson_figures(lab, part or "[0-9][0-9]")


if __name__ == "__main__":
    for row in run(*sys.argv[1:]):
        print(*row, sep="\t", flush=True)
