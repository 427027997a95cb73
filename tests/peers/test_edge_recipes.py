# The jobs of docs/recipes-edges.md, on photographs with simulated noise.
# SPDX-License-Identifier: LGPL-2.1-or-later
import unittest

import cv2
import numpy as np

from plugin import PHOTOGRAPHS, Element, photograph

CANNY = "gpusobel output=canny auto-threshold=true"


def exposed(scene, dtype=np.uint8):
    return np.rint(scene).clip(0, np.iinfo(dtype).max).astype(dtype)


def through_jpeg(image):
    data = cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, 80))[1]
    return cv2.imdecode(data, cv2.IMREAD_GRAYSCALE)


def share_near(edges, others):
    """The share of the edges that have one of the others within a pixel."""
    return np.mean(cv2.dilate(others, np.ones((3, 3)))[edges > 0] > 0)


def share_changed(before, after):
    return np.count_nonzero(before != after) / np.count_nonzero(before | after)


class EdgeRecipeTest(unittest.TestCase):
    def setUp(self):
        self.random = np.random.default_rng(1)

    def noisy(self, scene, sigma, dtype=np.uint8):
        return exposed(scene + self.random.normal(0, sigma, scene.shape), dtype)

    def report(self, text):
        print(f"\n  {text}", end=" ", flush=True)

    def test_any_light_and_any_depth_give_the_same_edges(self):
        cameras = {"a quarter of the light": lambda scene: exposed(scene / 4),
                   "10 bits": lambda scene: exposed(scene * 4.0, np.uint16),
                   "12 bits in GRAY16": lambda scene: exposed(scene * 16.0, np.uint16),
                   "a narrow band": lambda scene: exposed(scene + 29000.0, np.uint16)}
        for sigma in 0, 1.4:
            with Element(f"{CANNY} sigma={sigma}") as canny:
                scenes = [photograph(name) for name in PHOTOGRAPHS]
                usual = [canny.filter(scene) for scene in scenes]
                for edges in usual:
                    self.assertTrue(0.02 < np.mean(edges > 0) < 0.2, np.mean(edges > 0))
                for name, camera in cameras.items():
                    found = [canny.filter(camera(scene)) for scene in scenes]
                    ratios = [np.count_nonzero(a) / np.count_nonzero(b)
                              for a, b in zip(found, usual)]
                    self.report(f"sigma={sigma}, {name}: {min(ratios):.2f} to {max(ratios):.2f}")
                    np.testing.assert_allclose(ratios, 1, atol=0.2)
                    self.assertGreater(min(map(share_near, found, usual)), 0.9)

    def test_things_on_a_plain_ground_keep_their_edges_in_dim_light(self):
        with Element(CANNY) as canny:
            for scene in map(photograph, ("stuff.jpg", "pca_test1.jpg")):
                usual, dim = (np.count_nonzero(canny.filter(exposed(scene / darker)))
                              for darker in (1, 4))
                self.assertAlmostEqual(dim / usual, 1, delta=0.2)

    def test_a_covered_camera_shows_no_edges(self):
        for sigma in 0, 1.4:
            with Element(f"{CANNY} sigma={sigma}") as canny:
                frames = [self.noisy(np.full((480, 640), level), noise)
                          for level in (16, 128) for noise in (0.4, 1, 3, 6)]
                frames += [through_jpeg(self.noisy(np.full((480, 640), 128), noise))
                           for noise in (1.5, 3, 6)]
                shares = [np.mean(canny.filter(frame) > 0) for frame in frames]
                self.report(f"sigma={sigma}: at most {max(shares):.2%}")
                self.assertLess(max(shares), 0.005)

    def film(self, elements, frames):
        """The last two pictures, and the high threshold of every frame."""
        with Element(f"{elements} post-messages=true") as chain:
            pictures = [chain.filter(frame) for frame in frames]
            return pictures[-2:], np.array([chain.message()["canny-high"] for _ in frames])

    def test_a_webcam_has_steady_edges_in_bright_and_dim_light(self):
        scene = cv2.resize(photograph("home.jpg"), (384, 288), interpolation=cv2.INTER_AREA)
        canny = f"{CANNY} sigma=1"
        with Element(canny) as alone:
            clean = alone.filter(scene)
        for light, noise in (1, 6), (0.25, 3):
            frames = [through_jpeg(self.noisy(light * scene, noise)) for _ in range(24)]
            raw, raw_highs = self.film(canny, frames)
            last, highs = self.film(f"gpuanisodiff auto-kappa=true temporal=16 ! {canny}", frames)
            jump = max(np.abs(np.diff(np.log(series[10:]))).max() for series in (highs, raw_highs))
            self.report(f"light {light}: {share_changed(*last):.0%} of edge pixels change, "
                        f"{share_changed(*raw):.0%} without the denoiser; thresholds {jump:.1%}")
            self.assertTrue(0.03 < np.mean(last[1] > 0) < 0.1, np.mean(last[1] > 0))
            self.assertLess(jump, 0.05)
            self.assertLess(share_changed(*last), 0.5 * share_changed(*raw))
            self.assertGreater(share_near(last[1], clean), 0.85)
            self.assertGreater(share_near(clean, last[1]), 0.75)

    def test_rms_gradient_peaks_where_the_region_is_sharpest(self):
        def defocused(scene, step):
            return cv2.GaussianBlur(scene.astype(np.float32), (0, 0), 0.6 + 0.3 * abs(step))

        with Element("gpusobel sigma=1 post-messages=true region-x=160 region-y=120 "
                     "region-width=160 region-height=120") as sobel:
            for name in PHOTOGRAPHS:
                scene, focus = photograph(name), []
                for step in range(15):
                    # What surrounds the region is sharpest at another step.
                    frame = defocused(scene, step - 3)
                    frame[110:250, 150:330] = defocused(scene, step - 9)[110:250, 150:330]
                    sobel.filter(self.noisy(frame, 10))
                    focus.append(sobel.message()["rms-gradient"])
                self.assertEqual(np.argmax(focus), 9, name)

    def test_red_beside_green_is_an_edge_in_rgb_and_in_yuv(self):
        bgr = np.zeros((32, 64, 3), np.uint8)
        bgr[:, :32], bgr[:, 32:] = (0, 0, 255), (0, 130, 0)
        for components, edges_in_row in ("luma", 0), ("all", 1):
            with Element(f"{CANNY} components={components}") as canny:
                rgb = canny.filter(bgr)[..., 0]
                yuv = canny.filter_i420(cv2.cvtColor(bgr, cv2.COLOR_BGR2YUV_I420))[:32]
            for edges in rgb > 128, yuv > 128:
                np.testing.assert_array_equal(edges.sum(axis=1), edges_in_row)
                np.testing.assert_array_equal(edges[:, 30:33].sum(axis=1), edges_in_row)

    def test_a_dead_pixel_and_telemetry_do_not_darken_a_thermal_frame(self):
        whole = photograph("home.jpg").astype(np.uint16) + 29000
        broken = whole.copy()
        broken[100, 100] = 0
        broken[-1] = self.random.integers(0, 65536, whole.shape[1])
        for clip, (least, most) in (0, (0, 0.02)), (0.01, (0.8, 1)):
            with Element(f"gpusobel normalize=true normalize-clip={clip}") as sobel:
                ratio = np.median(sobel.filter(broken)) / np.median(sobel.filter(whole))
            self.report(f"normalize-clip={clip}: {ratio:.3f} of the brightness")
            self.assertTrue(least <= ratio <= most, ratio)
