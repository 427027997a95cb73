"""Draws what gpuminpick's recipes find in synthetic scenes."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import io
import re
from collections.abc import Callable

import numpy as np
from PIL import Image, ImageDraw

import pick_jobs as jobs
from pick_jobs import Array

Panels = dict[str, Image.Image]
PANEL = (360, 240)


def marked(values: Array, x: Array | None = None, y: Array | None = None) -> Image.Image:
    """The values at full contrast, fitted into a panel, with a cross on each place."""
    grey = np.interp(values, (values.min(), values.max()), (0, 255)).astype(np.uint8)
    scale = min(PANEL[0] / grey.shape[1], PANEL[1] / grey.shape[0])
    picture = Image.fromarray(grey).resize(
        (round(scale * grey.shape[1]), round(scale * grey.shape[0])),
        Image.NEAREST if scale > 2 else Image.BOX)
    panel = Image.new("RGB", PANEL, "white")
    panel.paste(picture)
    if x is not None and y is not None:
        for across, down in zip(scale * (x + 0.5), scale * (y + 0.5)):
            for dx, dy in (5, 0), (0, 5):
                ImageDraw.Draw(panel).line(
                    (across - dx, down - dy, across + dx, down + dy), "red", 2)
    return panel


def without_peaks(command: str) -> str:
    return re.sub(r"gpuanisodiff[^!]*!|center-radius=\d+", "", command).replace(
        "peak-radius", "min-distance")


def compared(heading: str, data: bytes, shown: Array, camera: str = "") -> Panels:
    command = jobs.recipe(heading)
    plain, peaks = (jobs.run(each, data, camera) for each in (without_peaks(command), command))
    return {"input": marked(shown),
            "min-distance alone": marked(shown, plain["x"], plain["y"]),
            "the recipe": marked(shown, peaks["x"], peaks["y"])}


def chessboard() -> Panels:
    """Of 10 x 7 squares, which make 86 corners, seen at an angle."""
    y, x = np.indices((960, 1440)) / 2 - np.array([240, 360])[:, None, None]
    depth = 46 * (1 + x / 1800)
    column, row = (x + 0.15 * y) / depth + 5, (y - 0.1 * x) / depth + 3.5
    is_dark = (column // 1 + row // 1) % 2 * (abs(column - 5) < 5) * (abs(row - 3.5) < 3.5)
    board = jobs.sensed((200 - 160 * is_dark).reshape(480, 2, 720, 2).mean((1, 3)), 2, np.uint8)
    file = io.BytesIO()
    Image.fromarray(board).save(file, "JPEG", quality=95)
    command = jobs.recipe("The corners of a calibration board").replace("count=300", "count=86")
    edges = jobs.run(without_peaks(command).replace("output=corners", ""), file.getvalue())
    corners = jobs.run(command, file.getvalue())
    return {"input": marked(board),
            "the 86 strongest edges": marked(board, edges["x"], edges["y"]),
            "the 86 strongest corners": marked(board, corners["centerx"], corners["centery"])}


def laser_spot() -> Panels:
    frames, _ = jobs.laser_spots(1)
    spot = jobs.run(jobs.recipe("A laser spot or a star"), frames.tobytes(),
                    "format=gray8 width=120 height=80")
    left, top = int(spot["x"][0]) - 16, int(spot["y"][0]) - 8
    shown = frames[0, top:top + 24, left:left + 36]
    return {"input, enlarged": marked(shown),
            "x, y": marked(shown, spot["x"] - left, spot["y"] - top),
            "center-x, center-y": marked(shown, spot["centerx"] - left, spot["centery"] - top)}


def save_sheets(save_sheet: Callable[[str, Panels], None]) -> None:
    save_sheet("recipe-corners", chessboard())
    save_sheet("recipe-spot", laser_spot())
    depth, _ = jobs.depth_map()
    save_sheet("recipe-depth", compared(
        "The nearest obstacles in a depth map", depth.tobytes(), depth))
    records, _ = jobs.cost_matrix()
    save_sheet("recipe-matches", compared(
        "The best matches of a cost matrix", records.tobytes(), records[..., 4]))
    frame, _ = jobs.thermal_frame()
    save_sheet("recipe-thermal", compared(
        "The hottest spots of a thermal camera", frame.tobytes(),
        frame.clip(18600, 22000), "format=yuy2 width=256 height=196"))
