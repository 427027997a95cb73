"""Draws the pictures of docs/recipes-edges.md."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import re
import shlex
import subprocess

import numpy as np
from PIL import Image, ImageDraw, ImageFilter

from doc_pictures import PANEL, filtered, photograph, save_sheet, with_noise

CANNY = "gpusobel output=canny auto-threshold=true"


def launch(frames: bytes, pixel_format: str, elements: str, option: str = "-q") -> bytes:
    pipeline = (f"fdsrc ! rawvideoparse format={pixel_format} width={PANEL[0]} height={PANEL[1]}"
                f" ! {elements}")
    return subprocess.run(["gst-launch-1.0", option, *shlex.split(pipeline)], check=True,
                          input=frames, stdout=subprocess.PIPE).stdout


def last_picture(frames: bytes, pixel_format: str, elements: str) -> Image.Image:
    samples = launch(
        frames, pixel_format, f"{elements} ! video/x-raw,format=GRAY8 ! fdsink sync=false")
    return Image.frombytes("L", PANEL, samples[-PANEL[0] * PANEL[1]:])


def draw_webcam(scene: Image.Image) -> None:
    noise = np.random.default_rng(1).normal(0, 3, (24, PANEL[1], PANEL[0]))
    frames = (np.asarray(scene) / 4 + noise).round().clip(0, 255).astype(np.uint8)
    recipe = f"gpuanisodiff auto-kappa=true temporal=16 ! {CANNY} sigma=1"
    save_sheet("edges-webcam", {
        "a quarter of the light, with noise": Image.fromarray(frames[-1]),
        "output=canny": last_picture(frames.tobytes(), "gray8", "gpusobel output=canny"),
        "the recipe": last_picture(frames.tobytes(), "gray8", recipe)})


def draw_twelve_bits(scene: Image.Image) -> None:
    frame = (np.asarray(scene).astype("<u2") * 16).tobytes()
    save_sheet("edges-12-bits", {
        "the frame as GRAY16": Image.fromarray(np.asarray(scene) // 16),
        "output=canny": last_picture(frame, "gray16-le", "gpusobel output=canny"),
        "the recipe": last_picture(frame, "gray16-le", f"{CANNY} sigma=1")})


def draw_colours() -> None:
    picture = Image.new("RGB", PANEL, (0, 130, 0))
    ImageDraw.Draw(picture).ellipse((40, 50, 180, 190), (255, 0, 0))
    ImageDraw.Draw(picture).rectangle((220, 70, 320, 170), "white")
    save_sheet("edges-colour", {"input": picture} | {
        setting: filtered(picture, f"{CANNY} sigma=1 {setting}")
        for setting in ("components=luma", "components=all")})


def draw_thermal(scene: Image.Image) -> None:
    frame = np.asarray(scene).astype("<u2") + 29000
    frame[60, 300] = 0
    save_sheet("edges-dead-pixel", {"the scene, in 256 of 65536 levels": scene} | {
        setting: last_picture(frame.tobytes(), "gray16-le", f"gpusobel normalize=true {setting}")
        for setting in ("normalize-clip=0", "normalize-clip=0.01")})


def draw_focus(scene: Image.Image) -> None:
    frames = [with_noise(scene.filter(ImageFilter.GaussianBlur(blur)), 10) for blur in (4, 1.5, 0)]
    log = launch(b"".join(frame.tobytes() for frame in frames), "gray8",
                 "gpusobel sigma=1 post-messages=true region-x=110 region-y=60 region-width=160 "
                 "region-height=120 ! fakesink", "-m")
    for frame in frames:
        ImageDraw.Draw(frame).rectangle((110, 60, 269, 179), outline="white")
    measures = map(float, re.findall(rb"rms-gradient=\(double\)([\d.]+)", log))
    save_sheet("edges-focus", {
        f"rms-gradient={measure:.1f}": frame for measure, frame in zip(measures, frames)})


def main() -> None:
    scene = photograph("coffee.png").convert("L")
    draw_webcam(scene)
    draw_twelve_bits(scene)
    draw_colours()
    draw_thermal(scene)
    draw_focus(scene)


if __name__ == "__main__":
    main()
