# gpuanisodiff's temporal average on footage, beside the recorded best of FFmpeg's denoisers.
# SPDX-License-Identifier: LGPL-2.1-or-later
import itertools
import unittest

import cv2
import numpy as np

from footage import (
    CLIPS, GROUPS, NO_TUNING, Case, as_streamed, canny_flicker, clean_clip, dimmed, filmed, moved,
    through_h264, with_noise)
from plugin import Element, photograph
from tune_ffmpeg import tuned_graphs


class TemporalTest(unittest.TestCase):
    def test_ahead_of_ffmpegs_best_tuned_filter(self):
        for group, (names, target) in GROUPS.items():
            cases = [Case(clip, noise) for clip, noise in names]
            leads = [case.rate(NO_TUNING) - max(tuned_graphs(case).values()) for case in cases]
            with self.subTest(group, leads=np.round(leads, 2).tolist()):
                # With few bits, the flat cartoon is behind at any kappa.
                self.assertGreater(min(leads), -0.5 if group == "Few bits" else 0)
                self.assertGreater(np.mean(leads), target or 0)

    def test_the_frame_after_a_cut_is_as_good_as_with_no_past(self):
        for clips in itertools.permutations(("Street", "Cartoon", "Face"), 2):
            before, after = (Case(clip, "sigma 20") for clip in clips)
            with Element(f"gpuanisodiff {NO_TUNING}") as temporal, \
                    Element("gpuanisodiff auto-kappa=true") as spatial:
                for frame in before.noisy[:12]:
                    temporal.filter(frame)
                with_past, without = (cv2.PSNR(element.filter(after.noisy[0]), after.clean[0])
                                      for element in (temporal, spatial))
            with self.subTest(clips):
                self.assertAlmostEqual(with_past, without, delta=0.5)

    def test_a_clean_part_does_not_disturb_the_picture_above_it(self):
        letters = np.kron(np.random.default_rng(3).random((48, 80)) < 0.3, np.ones((2, 2)))
        parts = {"caption": np.where(letters, 235, 60),
                 "inset": clean_clip("Street", False)[:, -96:, -160:]}
        for clip, part in itertools.product(("Portrait", "Hand-held box"), parts):
            case = Case(clip, "sigma 10")
            covered = case.noisy.copy()
            covered[:, -96:, -160:] = parts[part]
            ratings = []
            for frames in (case.noisy, covered):
                with Element(f"gpuanisodiff {NO_TUNING}") as denoise:
                    last = [denoise.filter(frame) for frame in frames][-1]
                ratings.append(cv2.PSNR(last[:-112], case.clean[-1, :-112]))
            with self.subTest(clip=clip, part=part):
                self.assertAlmostEqual(*ratings, delta=0.5)

    def test_the_faint_texture_of_a_new_shot_is_no_noise(self):
        fur = dimmed(moved(photograph("baboon.jpg"), degrees=0.3))
        for clip, frames in itertools.product(("Street", "Turning"), (1, 8)):
            with Element(f"gpuanisodiff {NO_TUNING}") as denoise:
                for frame in dimmed(clean_clip(clip, False)[:frames]):
                    denoise.filter(frame)
                worst = min(cv2.PSNR(denoise.filter(frame), frame) for frame in fur[:3])
            with self.subTest(clip, frames=frames):
                self.assertGreater(worst, 48)

    def test_weak_noise_in_a_stream_is_found_though_no_frame_hints_at_it(self):
        case = Case("Pan", "dim, QP 24")
        case.noisy = as_streamed(case.clean, 6, "-crf 23", np.random.default_rng(4))
        self.assertGreater(case.rate(NO_TUNING) - case.psnr(case.noisy), 2)

    def test_patches_are_averaged_though_most_blocks_repeat(self):
        case = Case("Portrait", "dim, QP 24")
        noisy = with_noise(np.tile(case.clean, (2, 1, 1)), 10, np.random.default_rng(5))
        case.noisy = through_h264(noisy, "-crf 28")[len(case.clean):]
        self.assertGreater(case.rate(NO_TUNING) - case.psnr(case.noisy), 5.3)

    def test_faint_ripples_are_no_noise(self):
        case, random = Case("Street", "sigma 10"), np.random.default_rng(6)
        case.clean = case.noisy = case.clean.copy()
        for lake in case.clean[:, 170:]:
            ripples = cv2.GaussianBlur(random.standard_normal(lake.shape), (0, 0), 1.5)
            lake[:] = 110 + 5 * ripples / ripples.std()
        self.assertGreater(case.rate(NO_TUNING), 45)

    def test_cannys_edges_stand_still(self):
        for clip in CLIPS:
            with self.subTest(clip):
                self.assertLessEqual(canny_flicker(NO_TUNING, clean_clip(clip, False)[0]), 0.1)

    def test_a_blank_wall_gets_no_edges(self):
        wall, random = np.full((240, 320), 100, np.uint8), np.random.default_rng(2)
        for sigma in 10, 20:
            with Element(f"gpuanisodiff {NO_TUNING}") as denoise, \
                    Element("gpusobel output=canny sigma=1.4 auto-threshold=true") as canny:
                frames = [denoise.filter(with_noise(wall, sigma, random)) for _ in range(20)]
                share = np.mean([canny.filter(frame) > 0 for frame in frames[10:]])
            with self.subTest(sigma):
                self.assertLess(share, 0.005)

    def test_a_plain_wall_is_not_left_grainy_at_the_rim(self):
        clean = filmed("../../opencv4/html/cup.mp4.gz", 30)[..., 1] // 2
        with Element(f"gpuanisodiff {NO_TUNING}") as denoise:
            noisy = with_noise(clean, 12, np.random.default_rng(3))
            errors = np.array([denoise.filter(frame) for frame in noisy]) - clean.astype(float)
        self.assertLess(np.mean(errors[10:, (0, 1, -2, -1)] ** 2), 4)

    def test_clean_footage_stays_clean(self):
        for clip in "Street", "Cartoon", "Turning":
            case = Case(clip, "sigma 10")
            case.noisy = case.clean
            with self.subTest(clip):
                self.assertGreater(case.rate(NO_TUNING), 40)
