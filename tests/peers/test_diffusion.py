# gpuanisodiff beside MedPy and a convolution form, and auto-kappa beside the best fixed kappa.
# SPDX-License-Identifier: LGPL-2.1-or-later
import itertools
import unittest

import cv2
import numpy as np
import skimage.data
from medpy.filter.smoothing import anisotropic_diffusion
from scipy import ndimage

from footage import clean_clip, filmed, through_h264, through_jpeg, with_noise
from plugin import PHOTOGRAPHS, VARIANTS, Element, deepened, differences, photograph

NOT_IN_THE_FIT = ("box.png", "pca_test1.jpg", "right.jpg", "leuvenB.jpg")


def convolved_diffusion(image, kappa, iterations):
    """Eight directional differences by zero-padded convolution, as MATLAB's anisodiff2D does."""
    state = image.astype(np.float64)
    for _ in range(iterations):
        flow = 0
        for dy, dx in set(itertools.product((-1, 0, 1), repeat=2)) - {(0, 0)}:
            mask = np.zeros((3, 3))
            mask[1, 1], mask[1 + dy, 1 + dx] = -1, 1
            nabla = ndimage.convolve(state, mask, mode="constant")
            flow = flow + nabla / (1 + (nabla / kappa) ** 2) / (dx * dx + dy * dy)
        state += flow / 7
    return state


def psnr(image, clean):
    return cv2.PSNR(image, clean, np.iinfo(clean.dtype).max)


def in_both_depths(name):
    """Pairs of a photograph and the size of one 8-bit level in it."""
    image = photograph(name)
    return (image, 1), (deepened(image), 257)


class DiffusionTest(unittest.TestCase):
    def assert_accurate(self, output, expected):
        share = np.mean(differences(output, expected) <= 1)
        self.assertGreaterEqual(share, 1 if output.dtype == np.uint8 else 0.999)

    def test_four_neighbours_are_medpys_diffusion(self):
        for option, conduction in enumerate(("exponential", "quadratic", "tukey"), 1):
            for image, level in in_both_depths(PHOTOGRAPHS[option]):
                expected = anisotropic_diffusion(image, 15, 20 * level, 0.25, option=option)
                for variant in VARIANTS:
                    settings = (f"kernel-variant={variant} neighbors=4 conduction={option} "
                                f"kappa={20 * level} delta-t=0.25 iterations=15")
                    with self.subTest(conduction, settings=settings), \
                            Element(f"gpuanisodiff {settings}") as diffusion:
                        self.assert_accurate(diffusion.filter(image), expected)

    def test_eight_neighbours_at_the_settings_of_matlabs_example(self):
        image = photograph("messi5.jpg", cv2.IMREAD_COLOR)
        expected = np.dstack([convolved_diffusion(plane, 30, 15) for plane in cv2.split(image)])
        for variant in VARIANTS:
            with self.subTest(variant), Element(
                    f"gpuanisodiff kernel-variant={variant} kappa=30 iterations=15 border=zero"
            ) as diffusion:
                self.assert_accurate(diffusion.filter(image), expected)


def loss_to_best_kappa(auto, fixed, noisy, clean):
    scores = []
    for kappa in np.geomspace(2, 50, 11):
        fixed.set("kappa", kappa)
        scores.append(psnr(fixed.filter(noisy), clean))
    return max(scores) - psnr(auto.filter(noisy), clean)


class AutoKappaTest(unittest.TestCase):
    def test_within_1_db_of_the_best_fixed_kappa(self):
        random = np.random.default_rng(1)
        with Element("gpuanisodiff auto-kappa=true") as auto, Element("gpuanisodiff") as fixed:
            for name, sigma in itertools.product(PHOTOGRAPHS + NOT_IN_THE_FIT, (5, 10, 20, 30)):
                for clean, level in in_both_depths(name):
                    noisy = with_noise(clean, sigma * level, random)
                    scores = []
                    for kappa in sigma * level * np.geomspace(0.125, 4, 21):
                        fixed.set("kappa", kappa)
                        scores.append(psnr(fixed.filter(noisy), clean))
                    with self.subTest(name, sigma=sigma, dtype=clean.dtype.name):
                        self.assertNotIn(np.argmax(scores), (0, len(scores) - 1))
                        self.assertLessEqual(max(scores) - psnr(auto.filter(noisy), clean), 1)

    def test_within_1_5_db_after_jpeg(self):
        random = np.random.default_rng(3)
        with Element("gpuanisodiff auto-kappa=true") as auto, Element("gpuanisodiff") as fixed:
            for name, quality in itertools.product(PHOTOGRAPHS + NOT_IN_THE_FIT, (50, 75, 90)):
                clean = photograph(name)
                noisy = through_jpeg(with_noise(clean, 10, random), quality)
                with self.subTest(name, quality=quality):
                    self.assertLessEqual(loss_to_best_kappa(auto, fixed, noisy, clean), 1.5)

    def test_within_1_5_db_when_jpeg_leaves_only_blocks(self):
        random = np.random.default_rng(5)
        with Element("gpuanisodiff auto-kappa=true") as auto, Element("gpuanisodiff") as fixed:
            for name in "stuff.jpg", "licenseplate_motion.jpg", "text_defocus.jpg":
                clean = photograph(name)
                noisy = through_jpeg(with_noise(clean, 5, random), 50)
                with self.subTest(name):
                    self.assertLessEqual(loss_to_best_kappa(auto, fixed, noisy, clean), 1.5)

    def test_within_1_5_db_when_a_fine_jpeg_leaves_noise_that_looks_like_texture(self):
        random = np.random.default_rng(7)
        with Element("gpuanisodiff auto-kappa=true") as auto, Element("gpuanisodiff") as fixed:
            for name in "fruits.jpg", "licenseplate_motion.jpg":
                clean = photograph(name)
                noisy = through_jpeg(with_noise(clean, 5, random), 90)
                with self.subTest(name):
                    self.assertLessEqual(loss_to_best_kappa(auto, fixed, noisy, clean), 1.5)

    def test_within_1_5_db_on_a_dark_scene_after_jpeg(self):
        random = np.random.default_rng(6)
        clean = cv2.cvtColor(filmed("Megamind.avi", 210)[0], cv2.COLOR_BGR2GRAY)
        with Element("gpuanisodiff auto-kappa=true") as auto, Element("gpuanisodiff") as fixed:
            for sigma in 10, 14, 20:
                noisy = through_jpeg(with_noise(clean, sigma, random))
                with self.subTest(sigma=sigma):
                    self.assertLessEqual(loss_to_best_kappa(auto, fixed, noisy, clean), 1.5)

    def test_within_1_5_db_when_h264_leaves_noise_in_patches(self):
        random = np.random.default_rng(8)
        with Element("gpuanisodiff auto-kappa=true") as auto, Element("gpuanisodiff") as fixed:
            for clip in "Cartoon", "Face", "Hand-held box":
                clean = clean_clip(clip, False)
                noisy = through_h264(with_noise(clean, 10, random), "-crf 23")
                with self.subTest(clip):
                    self.assertLessEqual(loss_to_best_kappa(auto, fixed, noisy[-1], clean[-1]), 1.5)

    def test_within_1_5_db_between_bars(self):
        random = np.random.default_rng(4)
        with Element("gpuanisodiff auto-kappa=true") as auto, Element("gpuanisodiff") as fixed:
            for width, sigma_of_bars in (608, 0), (1440, 0.5):
                clean = np.full((1080, 1920), 16, np.uint8)
                picture = np.s_[:, 960 - width // 2:960 + width // 2]
                clean[picture] = cv2.resize(photograph("messi5.jpg"), (width, 1080))
                noisy = with_noise(clean, sigma_of_bars, random)
                noisy[picture] = with_noise(clean[picture], 10, random)
                with self.subTest(width=width):
                    self.assertLessEqual(loss_to_best_kappa(auto, fixed, noisy, clean), 1.5)

    def test_fine_texture_is_no_patch_of_noise(self):
        with Element("gpuanisodiff auto-kappa=true") as auto:
            clean = cv2.resize(skimage.data.camera(), (256, 256), interpolation=cv2.INTER_AREA)
            clean[140:] = 100 + skimage.data.grass()[:464:4, ::2] // 4
            self.assertGreater(psnr(auto.filter(clean), clean), 48)

    def test_no_flicker_on_a_steady_scene(self):
        random = np.random.default_rng(2)
        with Element("gpuanisodiff auto-kappa=true post-messages=true") as auto:
            for (clean, level), sigma in itertools.product(in_both_depths("home.jpg"), (2, 5, 30)):
                kappas = []
                for _ in range(20):
                    auto.filter(with_noise(clean, sigma * level, random))
                    kappas.append(auto.message()["kappa"])
                with self.subTest(sigma=sigma, dtype=clean.dtype.name):
                    self.assertLess(np.std(kappas) / np.mean(kappas), 0.015)

    def test_a_clean_photograph_stays_clean(self):
        with Element("gpuanisodiff auto-kappa=true") as auto:
            for clean, _ in in_both_depths("fruits.jpg") + in_both_depths("building.jpg"):
                self.assertGreater(psnr(auto.filter(clean), clean), 40)
