"""Slider to picture in real JupyterLab, against `interact` with inline matplotlib."""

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
ONE_DOT = """import bayesviz as bv
bv.live(lambda a: bv.Scene((0, 1), (0, 1)).points(a, a), a=bv.Slider(0.5, 0, 1))"""
ROUND_TRIP_MS = 100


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
    page.wait_for_selector(".noUi-target", state="attached")
    page.wait_for_timeout(2000)
    return page.locator(".jp-Cell-outputArea:has(.noUi-target)").all()


def timed(figure, steps=8, drag_ms=2000):
    figure.evaluate("node => node.scrollIntoView()")
    figure.page.wait_for_timeout(500)
    return figure.evaluate(STOPWATCH, {"steps": steps, "dragMs": drag_ms, "quietMs": 300})


def summary(rounds):
    latency = median(ms for one in rounds for ms in one["latencies"])
    return latency, median(one["fps"] for one in rounds), median(one["rest"] for one in rounds)


def ratio(peer, figure):
    """The peer is timed again beside each figure, since a machine's speed drifts."""
    return median(timed(peer, 3, 0)["latencies"]) / median(timed(figure, 8, 0)["latencies"])


def run(lessons="[0-9][0-9]"):
    with running_lab() as lab:
        explorer = lab.write(EXPLORER)
        pages = [
            lab.open(lab.write((HERE / "baseline.py").read_text())),
            lab.open(explorer),
            lab.open(explorer, port=slow_relay(lab.port)),
            lab.open(lab.write(ONE_DOT)),
        ]
        outputs = [figures(page)[0] for page in pages]
        rounds = [[timed(output) for output in outputs] for _ in range(3)]
        peer, ours, distant, floor = map(summary, zip(*rounds, strict=True))
        for page in pages[1:]:
            close(page)
        speed, frames, extra = peer[0] / ours[0], ours[1] / peer[1], distant[0] - ROUND_TRIP_MS
        yield (
            "Explorer, slider to picture",
            f"{speed:.1f}× ({ours[0]:.0f} ms, {peer[0]:.0f} ms)",
            "8×",
            speed >= 8,
        )
        yield (
            "Explorer, frames a second",
            f"{frames:.1f}× ({ours[1]:.1f}, {peer[1]:.1f})",
            "6×",
            frames >= 6,
        )
        yield "Explorer, at rest after letting go", f"{ours[2]:.0f} ms", "200 ms", ours[2] <= 200
        yield "Explorer, on top of a 100 ms round trip", f"{extra:.0f} ms", "100 ms", extra < 100
        best = (
            f"{peer[0] / floor[0]:.1f}× ({floor[0]:.0f} ms), {floor[1] / peer[1]:.1f}× the frames"
        )
        yield "A figure of one dot: JupyterLab's own cost", best, "8×, 6×", peer[0] / floor[0] >= 8
        for lesson in sorted(lab.folder.glob(f"{lessons}_*.ipynb")):
            page = lab.open(lesson.name)
            ratios = [
                ratio(outputs[0], figure)
                for figure in figures(page)
                if figure.locator(".bv-canvas").count()
            ]
            close(page)
            each = ", ".join(f"{times:.1f}×" for times in ratios)
            yield f"Lesson {lesson.name[:2]}, each figure", each, "5×", min(ratios) >= 5


if __name__ == "__main__":
    for row in run(*sys.argv[1:]):
        print(*row, sep="\t", flush=True)
