"""Draws the manual's pictures by sending photographs from scikit-image through the plugin."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import shlex
import subprocess
from importlib.resources import files
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

import doc_pictures_picks

OUTPUT = Path(__file__).resolve().parent.parent / "docs" / "pictures"
FONT = ImageFont.truetype("DejaVuSansMono.ttf", 12)
PANEL = (360, 240)
COLUMNS = 3
CAPTION_HEIGHT = 24
GAP = 4


def photograph(name: str) -> Image.Image:
    with (files("skimage") / "data" / name).open("rb") as file:
        return Image.open(file).convert("RGB").resize(PANEL, Image.LANCZOS)


def with_noise(picture: Image.Image, sigma: float) -> Image.Image:
    samples = np.asarray(picture)
    noisy = samples + np.random.default_rng(1).normal(0, sigma, samples.shape)
    return Image.fromarray(noisy.round().clip(0, 255).astype(np.uint8))


def filtered(picture: Image.Image, elements: str) -> Image.Image:
    pipeline = (f"fdsrc ! rawvideoparse format=rgb width={picture.width} height={picture.height}"
                f" ! {elements} ! fdsink sync=false")
    samples = subprocess.run(["gst-launch-1.0", "-q", *shlex.split(pipeline)], check=True,
                             input=picture.tobytes(), stdout=subprocess.PIPE).stdout
    return Image.frombytes("RGB", picture.size, samples)


def save_sheet(name: str, panels: dict[str, Image.Image]) -> None:
    width, height = PANEL[0] + GAP, PANEL[1] + CAPTION_HEIGHT
    sheet = Image.new("RGB", (COLUMNS * width - GAP, len(panels) // COLUMNS * height), "white")
    for index, (caption, picture) in enumerate(panels.items()):
        x, y = index % COLUMNS * width, index // COLUMNS * height
        sheet.paste(picture, (x, y))
        ImageDraw.Draw(sheet).text((x + GAP, y + PANEL[1] + GAP), caption, "black", FONT)
    sheet.save(OUTPUT / f"{name}.jpg", quality=85, optimize=True)


def save_element_sheet(element: str, picture: Image.Image, settings: list[str]) -> None:
    save_sheet(element, {"input": picture} | {
        setting or "defaults": filtered(picture, f"{element} {setting}") for setting in settings})


def main() -> None:
    coffee = photograph("coffee.png")
    noisy = with_noise(coffee, 15)
    denoised = filtered(noisy, "gpuanisodiff auto-kappa=true iterations=10")
    edges = filtered(
        denoised, "gpusobel gain=2 ! gpuminpick order=largest min-distance=40 draw=true")
    save_sheet("overview", {
        "noisy input": noisy, "gpuanisodiff": denoised, "gpusobel ! gpuminpick": edges})

    save_element_sheet("gpusobel", coffee, [
        "", "mask-size=7 gain=2",
        "output=x gain=3", "output=y gain=3", "output=direction threshold=15",
        "threshold=40", "output=canny", "invert=true gain=3",
        "normalize=true", "overlay=true gain=2",
        "output=canny overlay=true"])
    save_element_sheet("gpuanisodiff", noisy, [
        "", "auto-kappa=true",
        "kappa=30 iterations=15 conduction=exponential", "kappa=30 iterations=15",
        "kappa=30 iterations=15 conduction=tukey"])
    save_element_sheet("gpuminpick", photograph("rocket.jpg"), [
        "draw=true order=largest min-distance=20", "draw=true order=largest peak-radius=20"])
    doc_pictures_picks.save_sheets(save_sheet)


if __name__ == "__main__":
    main()
