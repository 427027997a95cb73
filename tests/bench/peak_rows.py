"""The rows of compare.py for peaks and corners."""
# SPDX-License-Identifier: LGPL-2.1-or-later
from functools import partial

import cv2
import numpy as np
from skimage.feature import peak_local_max

import contenders as by

PICKER = "gpuminpick order=largest count=150"
CORNERS = ("gpusobel output=corners ! capsfilter caps=video/x-raw,format=GRAY16_LE ! "
           f"{PICKER} peak-radius=8 center-radius=8")


def list_contests(gray):
    yield ("150 corners with centres, GRAY8", "OpenCV's goodFeaturesToTrack",
           by.video(CORNERS, "GRAY8", gray),
           by.function(lambda: cv2.goodFeaturesToTrack(gray, 150, 0.01, 8, blockSize=5)))

    ramp = np.linspace(0, 65535, gray.size).reshape(gray.shape).astype(np.uint16)
    noise = np.random.default_rng(1).integers(0, 65536, gray.shape, np.uint16)
    for name, values in {"flat": ramp * 0, "rising": ramp, "random": noise}.items():
        def ours(radius, values=values):
            return by.video(f"{PICKER} peak-radius={radius}", "GRAY16_LE", values)

        yield (f"gpuminpick peak-radius=4, {name} GRAY16_LE", "scikit-image's peak_local_max",
               ours(4), by.function(partial(peak_local_max, values, 4, num_peaks=150)))
        yield (f"gpuminpick peak-radius=64, {name} GRAY16_LE", "itself at 4",
               ours(64), ours(4))
