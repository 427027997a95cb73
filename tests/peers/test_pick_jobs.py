# gpuminpick's recipes, run as the manual prints them, on scenes with known answers.
# SPDX-License-Identifier: LGPL-2.1-or-later
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from unittest import mock

import cv2
import numpy as np

from plugin import DATA, photograph

sys.path.append(str(Path(__file__).resolve().parents[2] / "scripts"))
import pick_jobs as jobs  # noqa: E402


def places(rows, prefix=""):
    return np.column_stack([rows[prefix + "x"], rows[prefix + "y"]])


class JobTest(unittest.TestCase):
    def assert_near(self, found, expected, tolerance):
        self.assertEqual(len(found), len(expected))
        error = np.linalg.norm(found - np.array(expected), axis=1).max()
        print(f"at most {error:.3f} pixels off", end=" ", file=sys.stderr)
        self.assertLessEqual(error, tolerance)

    def test_calibration(self):
        image = photograph("left01.jpg")
        _, rough = cv2.findChessboardCorners(image, (9, 6))
        corners = cv2.cornerSubPix(image, rough, (5, 5), (-1, -1), (3, 40, 0.001)).reshape(54, 2)
        rows = jobs.run(jobs.recipe("The corners of a calibration board"),
                        (DATA / "left01.jpg").read_bytes())
        centers = places(rows, "center")
        nearest = np.linalg.norm(corners[:, None] - centers, axis=2).argmin(axis=1)
        self.assert_near(centers[nearest], corners, 0.5)

    def log_spots(self):
        frames, truth = jobs.laser_spots(50)
        rows = jobs.run(jobs.recipe("A laser spot or a star"), frames.tobytes(),
                        "format=gray8 width=120 height=80 framerate=25/1")
        self.assert_near(places(rows, "center"), truth, 0.1)
        self.assertEqual(list(rows["frame"]), list(range(50)))
        self.assertEqual(list(rows["time"]), [frame / 25 for frame in range(50)])
        self.assertEqual(set(rows["value"]), {255})

    def test_a_saturated_spot(self):
        self.log_spots()

    def test_the_same_in_a_locale_with_a_decimal_comma(self):
        folder = self.enterContext(tempfile.TemporaryDirectory())
        subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", f"{folder}/de_DE"],
                       check=True)
        with mock.patch.dict(os.environ, LOCPATH=folder, LC_ALL="de_DE"):
            self.assertEqual(subprocess.check_output(["locale", "decimal_point"]), b",\n")
            self.log_spots()

    def test_obstacles_in_a_depth_map_with_holes(self):
        depth, balls = jobs.depth_map()
        rows = jobs.run(jobs.recipe("The nearest obstacles in a depth map"), depth.tobytes())
        # The tip of the largest ball is flat to within the noise for about 20 pixels.
        self.assert_near(places(rows), balls, 20)
        # A pick is the lowest of many noisy values; this is twice the noise's sigma.
        np.testing.assert_allclose(rows["value"], [1200, 2100, 2600], atol=24)

    def test_separate_matches(self):
        records, valleys = jobs.cost_matrix()
        rows = jobs.run(jobs.recipe("The best matches of a cost matrix"), records.tobytes())
        self.assert_near(places(rows), valleys, 3)

    def test_a_thermal_camera_that_sends_yuy2(self):
        frame, things = jobs.thermal_frame()
        rows = jobs.run(jobs.recipe("The hottest spots of a thermal camera"), 2 * frame.tobytes(),
                        "format=yuy2 width=256 height=196")
        self.assert_near(places(rows), 2 * things, 1.5)
        self.assertEqual(list(rows["value"]), [frame[y, x] for x, y in places(rows).astype(int)])
