"""Record docs/explorer.gif, the README's animation, in real JupyterLab."""

import io
from pathlib import Path

import numpy as np
from lab_driver import running_lab
from PIL import Image

MODEL = """import bayesviz as bv
means = [[-1.5, -0.5], [1.5, 0], [0, 1.8]]
covariances = [[[1, 0.5], [0.5, 0.8]], [[0.6, -0.2], [-0.2, 1.4]], [[1.5, 0], [0, 0.4]]]
model = bv.GaussianBayes(means, covariances, labels=["ω₁", "ω₂", "ω₃"])"""
MOVES = [
    ("[type=range]", (35, 0)),
    ("[type=range]", (-16, 0)),
    ('[data-name="axis 2 0"] .bv-reach', (-35, -60)),
    ('[data-name="mean 1"] .bv-reach', (45, 65)),
]

with running_lab() as lab:
    page = lab.open(lab.write(MODEL, "bv.explore(model)"), viewport={"width": 1280, "height": 900})
    page.wait_for_selector(".bv-handle")
    cell, frames = page.locator(".jp-Cell:has(.bv-figure)").bounding_box(), []
    for selector, shift in MOVES:
        box = page.locator(selector).first.bounding_box()
        start = np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])
        page.mouse.move(*start)
        page.mouse.down()
        for fraction in np.linspace(0, 1, 10):
            page.mouse.move(*(start + fraction * np.array(shift)))
            page.wait_for_timeout(600)
            frames.append(Image.open(io.BytesIO(page.screenshot(clip=cell))).convert("RGB"))
        page.mouse.up()

palette = frames[-1].quantize(255, Image.Quantize.FASTOCTREE)
first, *rest = (frame.quantize(palette=palette, dither=Image.Dither.NONE) for frame in frames)
durations = [110] * len(rest) + [1500]
target = Path(__file__).parents[1] / "docs" / "explorer.gif"
first.save(target, save_all=True, append_images=rest, duration=durations, loop=0)
