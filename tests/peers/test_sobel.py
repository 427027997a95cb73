# gpusobel beside OpenCV's Sobel, Scharr, Canny, blur and corner measure.
# SPDX-License-Identifier: LGPL-2.1-or-later
import itertools
import math
import unittest

import cv2
import numpy as np

from plugin import PHOTOGRAPHS, VARIANTS, Element, deepened, differences, photograph

SOBEL_VARIANTS = VARIANTS + ("image",)
BORDERS = {"clamp": cv2.BORDER_REPLICATE, "mirror": cv2.BORDER_REFLECT_101,
           "zero": cv2.BORDER_CONSTANT}
# The property, OpenCV's ksize, and the mask's sum.
MASKS = (("mask-size=3", 3, 4), ("mask-size=5", 5, 48), ("mask-size=7", 7, 640),
         ("operator=scharr", cv2.FILTER_SCHARR, 16))


def gradient(image, ksize=3, total=4, border="clamp"):
    return [cv2.Sobel(image.astype(np.float64), cv2.CV_64F, dx, 1 - dx, ksize=ksize,
                      borderType=BORDERS[border]) / total for dx in (1, 0)]


class SobelTest(unittest.TestCase):
    def test_magnitude_is_within_1_of_opencv(self):
        for m, (mask, ksize, total) in enumerate(MASKS):
            for v, variant in enumerate(SOBEL_VARIANTS):
                border = list(BORDERS)[(m + v) % 3]
                with Element(f"gpusobel kernel-variant={variant} {mask} border={border}") as sobel:
                    for name in PHOTOGRAPHS:
                        image = deepened(photograph(name)) if ksize == 5 else photograph(name)
                        expected = np.hypot(*gradient(image, ksize, total, border))
                        with self.subTest(mask=mask, variant=variant, name=name):
                            self.assertLessEqual(
                                differences(sobel.filter(image), expected).max(), 1)

    def test_l1_at_gain_4_is_exactly_opencvs_usual_recipe(self):
        for variant in SOBEL_VARIANTS:
            with Element(f"gpusobel kernel-variant={variant} norm=l1 gain=4") as sobel:
                for name in PHOTOGRAPHS:
                    image = photograph(name)
                    gx, gy = gradient(image, total=1)
                    expected = cv2.add(cv2.convertScaleAbs(gx), cv2.convertScaleAbs(gy))
                    np.testing.assert_array_equal(sobel.filter(image), expected)

    def test_signed_outputs_and_direction(self):
        image = photograph("building.jpg")
        gx, gy = gradient(image)
        expected = {"x": (255 + gx) / 2, "y": (255 + gy) / 2,
                    "direction": 255 * (np.arctan2(gy + 0.0, gx + 0.0) / (2 * np.pi) % 1)}
        for output, picture in expected.items():
            with self.subTest(output=output), Element(f"gpusobel output={output}") as sobel:
                self.assertLessEqual(differences(sobel.filter(image), picture).max(), 1)

    def test_colour_is_within_1_of_opencvs_grey(self):
        image = photograph("fruits.jpg", cv2.IMREAD_COLOR)
        expected = np.hypot(*gradient(cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)))
        with Element("gpusobel") as sobel:
            self.assertLessEqual(differences(sobel.filter(image), expected[..., None]).max(), 1)

    def test_normalize_and_the_message(self):
        image = photograph("home.jpg").astype(np.uint16) + 29000
        size = np.hypot(*gradient(image))
        with Element("gpusobel normalize=true post-messages=true") as sobel:
            output = sobel.filter(image)
            message = sobel.message()
        self.assertLessEqual(differences(output, 65535 * size / size.max()).max(), 1)
        np.testing.assert_allclose([message["max-gradient"], message["mean-gradient"]],
                                   [size.max(), size.mean()], rtol=1e-4)

    def test_canny_agrees_with_opencv_on_999_pixels_in_1000(self):
        for variant, norm in itertools.product(SOBEL_VARIANTS, ("l1", "l2")):
            with Element(f"gpusobel kernel-variant={variant} output=canny norm={norm}") as canny:
                for name, (low, high) in itertools.product(PHOTOGRAPHS, ((12.5, 37.5), (4, 50))):
                    image = photograph(name)
                    expected = cv2.Canny(image, 4 * low, 4 * high, L2gradient=norm == "l2")
                    canny.set("canny-low", low)
                    canny.set("canny-high", high)
                    with self.subTest(variant=variant, norm=norm, name=name, low=low):
                        self.assertGreaterEqual(np.mean(canny.filter(image) == expected), 0.999)

    def test_sigma_is_within_1_of_opencvs_gaussian_blur(self):
        image = deepened(photograph("building.jpg"))
        for sigma, border in (0.5, "zero"), (1.4, "clamp"), (8, "mirror"):
            size = 2 * math.ceil(3 * sigma) + 1
            blurred = cv2.GaussianBlur(image.astype(np.float64), (size, size), sigma,
                                       borderType=BORDERS[border])
            expected = 4 * np.hypot(*gradient(blurred, border=border))
            with self.subTest(sigma=sigma), Element(
                    f"gpusobel sigma={sigma} border={border} gain=4") as sobel:
                self.assertLessEqual(differences(sobel.filter(image), expected).max(), 1)

    def test_corners_are_the_root_of_opencvs_smaller_eigenvalue(self):
        image = photograph("building.jpg")
        for window in 3, 5, 15:
            eigenvalue = cv2.cornerMinEigenVal(image, window, borderType=cv2.BORDER_REFLECT_101)
            expected = 4 * 255 * np.sqrt(eigenvalue.clip(0))
            settings = f"output=corners corner-window={window} border=mirror gain=4"
            with self.subTest(window=window), Element(f"gpusobel {settings}") as sobel:
                self.assertLessEqual(differences(sobel.filter(image), expected).max(), 1)
