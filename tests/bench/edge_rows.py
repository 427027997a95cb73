"""The rows for Canny with a blur, and for hysteresis on the pictures that are hardest for it."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import cv2
import numpy as np

import contenders as by

CANNY = "gpusobel output=canny"


def spiral(shape, band=4):
    """One faint band that winds to the middle, and is strong only where it starts."""
    height, width = shape
    picture = np.zeros(shape, np.uint8)
    for inset in range(band, min(shape) // 2 - 2 * band, 2 * band):
        right, bottom = width - inset, height - inset
        picture[inset:inset + band, max(inset - 2 * band, band):right] = 20
        picture[inset:bottom, right - band:right] = 20
        picture[bottom - band:bottom, inset:right] = 20
        picture[inset + 2 * band:bottom, inset:inset + band] = 20
    picture[band:2 * band, band:band + 40] = np.arange(60, 20, -1)
    return picture


def stripes(shape):
    """As many weak runs as a picture can hold, all strong only at the top."""
    height, width = shape
    contrast = np.maximum(60 - np.arange(height), 20)
    return np.outer(contrast, np.resize([0, 0.9, 1, 0.1], width)).round().astype(np.uint8)


def maze(shape):
    """Noise whose ridges are nearly all weak, and fork in every way."""
    picture = np.random.default_rng(1).integers(100, 141, shape, np.uint8)
    picture[::97, ::97] = 255
    return picture


def blur_and_canny(gray):
    """The thresholds are those that auto-threshold chooses for the benchmark's photograph."""
    blurred, edges = np.empty((2, *gray.shape), np.uint8)

    def run():
        cv2.GaussianBlur(gray, (11, 11), 1.4, blurred, borderType=cv2.BORDER_REPLICATE)
        cv2.Canny(blurred, 77, 154, edges, L2gradient=True)
    return by.function(run)


def list_contests(gray):
    work = f"{CANNY} sigma=1.4 auto-threshold=true"
    yield (f"{work}, GRAY8", "OpenCV's GaussianBlur and Canny",
           by.video(work, "GRAY8", gray), blur_and_canny(gray))
    for draw, settings in (spiral, ""), (stripes, ""), (maze, " canny-low=0"):
        yield (f"{CANNY}{settings}, hysteresis on {draw.__name__}", "itself on a photograph",
               by.video(CANNY + settings, "GRAY8", draw(gray.shape)),
               by.video(CANNY, "GRAY8", gray))
