"""Scenes with known answers for gpuminpick's recipes, and a way to run a recipe on one."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import re
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Places = list[tuple[float, float]]

RECIPES = Path(__file__).resolve().parent.parent / "docs" / "recipes.md"
TELEMETRY_ROWS = 4


def recipe(heading: str) -> str:
    """The first command under a heading of the recipes."""
    section = RECIPES.read_text("utf-8").split(f"## {heading}\n")[1]
    return re.sub(r"\s*\\\n\s*", " ", section.split("```sh\n")[1].split("```")[0])


def run(command: str, data: bytes, camera: str = "") -> Array:
    """Gives data to a recipe as its file or its camera, and returns the CSV file's columns."""
    command = re.sub(r"filesrc location=\S+", "filesrc location=input", command)
    command = command.replace("v4l2src", f"filesrc location=input ! rawvideoparse {camera}")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "input").write_bytes(data)
        subprocess.run(shlex.split(command), cwd=folder, check=True, stdout=subprocess.DEVNULL)
        rows: Array = np.genfromtxt(next(folder.glob("*.csv")), delimiter=",", names=True)
    return np.atleast_1d(rows)


def distances(shape: tuple[int, int], place: tuple[float, float]) -> Array:
    y, x = np.indices(shape)
    result: Array = np.hypot(x - place[0], y - place[1])
    return result


def blob(shape: tuple[int, int], place: tuple[float, float], sigma: float) -> Array:
    result: Array = np.exp(-(distances(shape, place) / sigma) ** 2 / 2)
    return result


def sensed(scene: Array, sigma: float, sample: type, seed: int = 1) -> Array:
    noisy = scene + np.random.default_rng(seed).normal(0, sigma, scene.shape)
    result: Array = noisy.round().clip(0, np.iinfo(sample).max).astype(sample)
    return result


def laser_spots(count: int) -> tuple[Array, Places]:
    """Frames of one spot, four times too bright for the sensor, so flat over 10 pixels."""
    places = [(x, y) for x, y in np.random.default_rng(1).uniform(25, (95, 55), (count, 2))]
    frames = [20 + 1000 * blob((80, 120), place, 3) for place in places]
    return sensed(np.array(frames), 6, np.uint8), places


def depth_map() -> tuple[Array, Places]:
    """Three balls over a floor, in millimetres, with shadows and scattered holes that read 0."""
    shape = (480, 640)
    balls = {(170.0, 230.0): (1200, 90), (480.0, 150.0): (2100, 50), (370.0, 300.0): (2600, 35)}
    depth = np.minimum(5000, 240_000 / np.maximum(np.indices(shape)[0] - 280, 1))
    for (x, y), (nearest, radius) in balls.items():
        depth[distances(shape, (x - 8, y)) < radius] = 0
        across = distances(shape, (x, y)) / radius
        depth[across < 1] = nearest + 200 * (1 - np.sqrt(1 - across[across < 1] ** 2))
    is_hole = (depth == 0) | (np.random.default_rng(2).random(shape) < 0.05)
    return np.where(is_hole, 0, sensed(depth, 12, np.uint16)).astype("<u2"), list(balls)


def cost_matrix() -> tuple[Array, Places]:
    """Records whose last field has three valleys. The best is broad, and hides the others."""
    shape = (512, 512)
    valleys = {(140.0, 300.0): (9000, 40), (400.0, 90.0): (6000, 8), (330.0, 420.0): (5000, 12)}
    cost = 10000 - sum(depth * blob(shape, place, sigma)
                       for place, (depth, sigma) in valleys.items())
    records = np.zeros((*shape, 5), "<i4")
    records[..., 4] = sensed(np.asarray(cost), 5, np.int32)
    return records, list(valleys)


def thermal_frame() -> tuple[Array, Places]:
    """Three warm things in 64ths of a kelvin, one just above rows of larger numbers."""
    shape = (192, 256)
    things = {(70.0, 80.0): (3000, 14), (200.0, 186.0): (1500, 3), (180.0, 40.0): (600, 4)}
    scene = 18800 + sum(heat * blob(shape, place, sigma)
                        for place, (heat, sigma) in things.items())
    telemetry = np.random.default_rng(2).integers(0, 65536, (TELEMETRY_ROWS, shape[1]))
    frame = np.vstack([sensed(np.asarray(scene), 4, np.uint16), telemetry])
    return frame.astype("<u2"), list(things)
