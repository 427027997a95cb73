"""Draws the manual's picture of the temporal average, from a noisy pan over a photograph."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import shlex
import subprocess
from importlib.resources import files

import numpy as np
from PIL import Image

from doc_pictures import PANEL, save_sheet

FRAMES = 24
STEP = 2.3, 0.7
SIGMA = 20


def noisy_pan(name: str) -> bytes:
    with (files("skimage") / "data" / name).open("rb") as file:
        picture = Image.open(file).convert("RGB")
    views = [(1, 0, 60 + STEP[0] * frame, 0, 1, 30 + STEP[1] * frame) for frame in range(FRAMES)]
    clean = np.array([np.asarray(picture.transform(PANEL, Image.AFFINE, view, Image.BICUBIC))
                      for view in views])
    noisy = clean + np.random.default_rng(1).normal(0, SIGMA, clean.shape)
    return bytes(noisy.round().clip(0, 255).astype(np.uint8))


def last_frame(frames: bytes, element: str) -> Image.Image:
    width, height = PANEL
    pipeline = (f"fdsrc ! rawvideoparse format=rgb width={width} height={height}"
                f" ! {element} ! fdsink sync=false")
    samples = subprocess.run(["gst-launch-1.0", "-q", *shlex.split(pipeline)], check=True,
                             input=frames, stdout=subprocess.PIPE).stdout
    return Image.frombytes("RGB", PANEL, samples[-3 * width * height:])


def main() -> None:
    frames = noisy_pan("coffee.png")
    save_sheet("temporal", {"noisy pan": last_frame(frames, "identity")} | {
        settings: last_frame(frames, f"gpuanisodiff {settings}")
        for settings in ("auto-kappa=true", "auto-kappa=true temporal=16")})


if __name__ == "__main__":
    main()
