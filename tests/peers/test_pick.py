# gpuminpick beside NumPy's stable sort, scikit-image's peaks and OpenCV's corners.
# SPDX-License-Identifier: LGPL-2.1-or-later
import itertools
import unittest

import cv2
import numpy as np
from skimage.feature import peak_local_max

from plugin import PHOTOGRAPHS, VARIANTS, Element, photograph


def expected_picks(values, count, order="smallest", distance=1):
    """Rows of x, y and value."""
    keys = values.astype(np.float64) * (1 if order == "smallest" else -1)
    blocked = np.zeros(values.shape, bool)
    picks = []
    for index in np.argsort(keys, axis=None, kind="stable"):
        y, x = divmod(int(index), values.shape[1])
        if not blocked[y, x]:
            picks.append((x, y, values[y, x]))
            blocked[max(y - distance + 1, 0):y + distance,
                    max(x - distance + 1, 0):x + distance] = True
        if len(picks) == count:
            break
    return picks


def reported_picks(fields):
    return list(zip(fields["x"], fields["y"], fields["value"]))


class PickTest(unittest.TestCase):
    def test_photographs(self):
        for variant, order in itertools.product(VARIANTS, ("smallest", "largest")):
            with Element(f"gpuminpick kernel-variant={variant} order={order}") as picker:
                for name, (count, distance) in itertools.product(
                        PHOTOGRAPHS, ((1024, 1), (12, 32), (200, 10))):
                    image = photograph(name)
                    picker.set("count", count)
                    picker.set("min-distance", distance)
                    picker.filter(image)
                    with self.subTest(name, variant=variant, order=order, distance=distance):
                        self.assertEqual(reported_picks(picker.message()),
                                         expected_picks(image, count, order, distance))

    def test_peaks_are_scikit_images(self):
        # No value occurs twice, because the two settle ties differently.
        small = cv2.resize(photograph("baboon.jpg"), (256, 256))
        image = small.argsort(axis=None).argsort().reshape(small.shape).astype(np.uint16)
        with Element("gpuminpick order=largest count=1024 min-value=20001") as picker:
            for radius in 1, 4, 15, 40:
                picker.set("peak-radius", radius)
                picker.filter(image)
                peaks = peak_local_max(image, radius, 20000, exclude_border=False, num_peaks=1024)
                self.assertEqual(reported_picks(picker.message()),
                                 [(x, y, image[y, x]) for y, x in peaks])

    def test_corners_are_opencvs_good_features(self):
        image = photograph("left01.jpg")
        theirs = cv2.goodFeaturesToTrack(image, 150, 0.01, 8, blockSize=5).reshape(-1, 2)
        with Element("gpusobel output=corners normalize=true ! video/x-raw,format=GRAY16_LE ! "
                     "gpuminpick order=largest count=150 peak-radius=1 min-distance=8 "
                     "min-value=6554") as picker:
            picker.push("video/x-raw,format=GRAY8,width=640,height=480,framerate=30/1",
                        image.tobytes())
            ours = {(x, y) for x, y, _ in reported_picks(picker.message())}
        # The rest differ because one keeps a square clear and the other a circle.
        self.assertGreater(len(ours & set(map(tuple, theirs))), 0.9 * len(theirs))

    def test_python_can_read_the_meta(self):
        image = photograph("home.jpg")
        with Element("gpuminpick") as picker:
            picker.filter(image)
            fields = picker.buffer.get_custom_meta("GstGpuMinPickMeta").get_structure()
            self.assertEqual(reported_picks(fields), expected_picks(image, 12))

    def test_a_cost_matrix_of_records(self):
        """The differences between every row of one photograph and every row of another."""
        left, right = (photograph(name).astype(np.int32) for name in ("left01.jpg", "right01.jpg"))
        records = np.zeros((len(left), len(right)), [("rows", "<i4", 2), ("cost", "<i4")])
        records["rows"] = np.moveaxis(np.indices(records.shape), 0, -1)
        records["cost"] = [np.abs(right - row).sum(axis=1) for row in left]
        expected = expected_picks(records["cost"], 12)
        for variant in VARIANTS:
            with self.subTest(variant), Element(f"gpuminpick kernel-variant={variant}") as picker:
                picker.push(f"application/x-gpu-matrix,format=S32LE,width={len(right)},"
                            f"height={len(left)},record-size=12,value-offset=8", records.tobytes())
                message = picker.message()
                self.assertEqual(reported_picks(message), expected)
                self.assertEqual(message["records"].extract_dup(0, 12 * 12),
                                 b"".join(records[y, x].tobytes() for x, y, _ in expected))
