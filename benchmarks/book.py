"""The web book on loopback: how soon it is live, and its sliders against `interact`."""

import os
import tempfile
import time
from itertools import chain
from pathlib import Path
from statistics import median

from live import DRAWN, open_peer, slow_relay, timed

# isort: split
from book_driver import build, serving
from lab_driver import HOST, running_lab

LESSON = "00_start_here.html"


def three_classes(lab, port):
    """Lesson 00's explorer, with a third class and any covariances, and the seconds until live."""
    page = lab.browser.new_page(viewport={"width": 1280, "height": 720})
    started = time.perf_counter()
    page.goto(f"http://{HOST}:{port}/book/{LESSON}", wait_until="commit")
    page.wait_for_selector("main .bv-canvas", state="attached")
    readable = time.perf_counter() - started
    page.wait_for_selector(".bv-live", state="attached", timeout=120_000)
    live = time.perf_counter() - started
    figure = page.locator(".bv-figure", has_text="Add class").first
    figure.get_by_role("radio").nth(2).check()
    figure.get_by_role("button", name="Add class").click()
    for spread, k in ("0.6", 2), ("1.4", 1):
        figure.get_by_label("class", exact=True).select_option(index=k)
        figure.get_by_label("spread σ₂, as a number").fill(spread)
        page.keyboard.press("Enter")
    return figure, readable, live


def run():
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(os.environ.get("BAYESVIZ_BOOK") or Path(scratch, "book"))
        if not site.exists():
            build(site, "--lang", "en")
        with serving(site.parent) as server, running_lab(plain=True) as lab:
            near, readable, live = three_classes(lab, server.server_port)
            megabytes = server.sent / 1e6
            yield "Book, text and stills", f"{readable:.1f} s", "before Python", readable < live
            met = live < 10 and megabytes < 15
            yield "Book, first figure live", f"{live:.1f} s, {megabytes:.1f} MB", "10 s, 15 MB", met
            far, *_ = three_classes(lab, slow_relay(server.server_port))
            ways = {"on loopback": near, "100 ms away": far}
            peer, rounds = open_peer(lab), []
            for _ in range(3):
                ours = [timed(figure, 8, 0, **DRAWN) for figure in ways.values()]
                rounds.append([one["latencies"] for one in (timed(peer, 8, 0), *ours)])
            theirs, *ours = (median(chain(*one)) for one in zip(*rounds, strict=True))
            for where, ms in zip(ways, ours, strict=True):
                measured = f"{theirs / ms:.1f}× ({ms:.0f} ms, {theirs:.0f} ms)"
                yield f"Book, slider once drawn ahead, {where}", measured, "12×", theirs / ms >= 12
