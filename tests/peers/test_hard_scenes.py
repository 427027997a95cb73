# Scenes that could mislead the temporal average, and what it must gain on each.
# SPDX-License-Identifier: LGPL-2.1-or-later
import unittest
from itertools import accumulate

import cv2
import numpy as np

from footage import (
    FIRST_RATED, FRAMES, HEIGHT, NO_TUNING, WIDTH, Case, back_and_forth, clean_clip, demosaiced,
    dimmed, in_a_spotlight, moved, through_h264, through_h265, through_jpeg, with_noise,
    with_spread_noise)
from plugin import Element, photograph

SHAPE = FRAMES, HEIGHT, WIDTH
TIME, Y, X = np.ogrid[:FRAMES, :HEIGHT, :WIDTH]


def clip(name):
    return clean_clip(name, False).astype(np.float32)


def still(name):
    return np.repeat(clip(name)[:1], FRAMES, 0)


def white(seed=1):
    return np.random.default_rng(seed).standard_normal(SHAPE, np.float32)


def grain(size, seed=2):
    """A new texture in each frame, with a standard deviation of 1."""
    frames = np.array([cv2.GaussianBlur(frame, (0, 0), size) for frame in white(seed)])
    return frames / frames.std()


def lingering(frames, old, new):
    """Mixes each frame with the mix before it, by these weights."""
    return np.array(list(accumulate(frames, lambda last, frame: old * last + new * frame)))


def dots(share, shape=SHAPE):
    return np.random.default_rng(3).random(shape) < share


def flakes():
    return dots(0.023, (FRAMES, HEIGHT // 2, WIDTH // 2)).repeat(2, 1).repeat(2, 2)


def cut(before, after):
    return np.concatenate([before[:FIRST_RATED], after[FIRST_RATED:]])


def at_night(name):
    """A clip in I420, dim and pale."""
    frames = clean_clip(name, True).astype(np.float32)
    return 0.3 * frames + np.where(np.arange(frames.shape[1])[:, None] < HEIGHT, 22, 0.7 * 128)


def to_bytes(frames):
    return np.clip(np.rint(frames), 0, 255).astype(np.uint8)


class HardSceneTest(unittest.TestCase):
    def assert_gain(self, least, clean, noise, rated=np.s_[FIRST_RATED:], colour=False):
        """least is in dB over temporal=0."""
        noisy, errors = to_bytes(clean + noise), []
        for settings in "auto-kappa=true", NO_TUNING:
            with Element(f"gpuanisodiff {settings}") as denoise:
                process = denoise.filter_i420 if colour else denoise.filter
                output = np.array([process(frame) for frame in noisy])
            errors.append(np.mean((output - np.clip(clean, 0, 255))[rated] ** 2))
        self.assertGreater(10 * np.log10(errors[0] / errors[1]), least)


class NoNoiseTest(HardSceneTest):
    def test_spray_in_a_clean_soft_picture(self):
        soft = cv2.GaussianBlur(clip("Street")[0], (0, 0), 3)
        self.assert_gain(-1, np.where(Y < 170, soft, 110 + 6 * grain(0.5)), 0)

    def test_strong_spray_over_most_of_the_picture(self):
        self.assert_gain(-1, np.where(Y < 120, still("Street"), 120 + 20 * grain(0.7)), 2 * white())

    def test_strong_ripples_that_fill_the_picture(self):
        self.assert_gain(-2.5, 120 + 14 * grain(0.7), 2 * white())

    def test_uneven_shimmer_all_over(self):
        shimmer = 8 * grain(0.7) * np.exp(0.8 * grain(25, seed=4))
        self.assert_gain(-2, still("Street") + shimmer, 2 * white())

    def test_waves_with_ripples(self):
        waves = 110 + 3 * grain(0.6) + 8 * grain(8, seed=4)
        self.assert_gain(0.5, np.where(Y < 170, still("Street"), waves), 0.5 * white())

    def test_rain_on_scattered_puddles(self):
        puddles = grain(9, seed=5)[0] > 1.2
        self.assert_gain(-3, np.where(puddles, 110 + 6 * grain(0.6), clip("Street")), 0)

    def test_a_wake_on_calm_water(self):
        wake = 10 * grain(0.6) * ((Y > 180) & (abs(X - 16 * TIME) < 24))
        self.assert_gain(-3, np.where(Y > 160, 110 + wake, still("Street")), 0)

    def test_clean_smoke(self):
        smoke = lingering(grain(12), 0.97, 0.24)
        self.assert_gain(-1, 80 + 10 * smoke, 0)

    def test_a_faint_cut_in_a_clean_stream(self):
        shots = (clip(name) - clip(name).mean() for name in ("Pan", "Hand-held box"))
        clean = np.rint(110 + 0.12 * cut(*shots))
        self.assert_gain(-0.7, clean, through_h264(to_bytes(clean), "-crf 20") - clean,
                         np.s_[FIRST_RATED:16])

    def test_a_cut_that_changes_the_colour_faintly(self):
        clean = cut(at_night("Pan"), at_night("Street"))
        clean[:, HEIGHT:] = 2 * clean[:, HEIGHT:] - 128
        clean = np.rint(clean)
        self.assert_gain(-1, clean, through_h264(to_bytes(clean), "-crf 16", colour=True) - clean,
                         np.s_[FIRST_RATED:16, HEIGHT:], colour=True)

    def test_snow(self):
        scenes = {"at dusk": dimmed(clip("Street")) + 25 * flakes(),
                  "at night": 10 + 0.05 * clip("Street") + 90 * flakes()}
        for name, scene in scenes.items():
            with self.subTest(name):
                self.assert_gain(-1, scene, 2 * white())

    def test_fur_after_a_cut_from_a_noisy_shot(self):
        scene = 16 + 0.3 * cut(clip("Face"), moved(photograph("baboon.jpg"), pan=(0.5, 0.5)))
        self.assert_gain(-3, scene, 12 * white() * (TIME < FIRST_RATED))


class UnevenNoiseTest(HardSceneTest):
    def test_most_of_the_picture_is_burnt_out_or_black(self):
        face = clip("Portrait")
        scenes = {"burnt out": 280 + 1.5 * (face - np.quantile(face, 0.25)),
                  "black": -25 + 1.5 * (face - np.quantile(face, 0.6))}
        for name, scene in scenes.items():
            with self.subTest(name):
                self.assert_gain(6, scene, 8 * white())

    def test_beside_a_white_sky(self):
        scene = np.where(X < 230, 400, 170 + 0.3 * clip("Portrait"))
        self.assert_gain(5, scene, 12 * white(), np.s_[FIRST_RATED:, :, 310:])

    def test_part_of_the_picture_is_far_quieter(self):
        for name, rows in ("Street", 190), ("Face", 150):
            with self.subTest(name):
                self.assert_gain(4.5, clip(name), np.where(Y > rows, 3, 10) * white())

    def test_coarse_noise_under_hot_pixels(self):
        scene = 40 + 0.1 * still("Street") + 25 * dots(0.01, SHAPE[1:])
        self.assert_gain(7, scene, 6 * grain(0.8))

    def test_a_lake_with_each_frame_twice(self):
        lake = still("Street") + 12 * grain(4) * (Y >= 170)
        self.assert_gain(2, *(np.repeat(part[:FRAMES // 2], 2, 0) for part in (lake, 4 * white())))

    def test_noise_that_ends_is_soon_forgotten(self):
        self.assert_gain(-1, clip("Zooming"), (1 + 14 * (TIME < FIRST_RATED)) * white(), np.s_[16:])


class FixedNoiseTest(HardSceneTest):
    def test_a_sensors_pattern(self):
        for name, light, least in ("Face", 1, 0.6), ("Portrait", 0.3, 1.3):
            with self.subTest(name):
                self.assert_gain(least, 20 + light * still(name), 5 * white() + 4 * white(2)[0])

    def test_a_sensors_pattern_just_over_the_studios_black(self):
        self.assert_gain(1, 24 + 0.05 * still("Face"), 3 * white() + 3 * white(2)[0])

    def test_noise_that_a_camera_has_averaged(self):
        noise = lingering(7 * white(), 0.8, 0.6)
        self.assert_gain(-1, 20 + 0.3 * still("Portrait"), noise)

    def test_clipped_noise_is_no_pattern(self):
        self.assert_gain(4.7, clip("Cartoon"), 20 * white())

    def test_sharpened_noise_is_no_pattern(self):
        noise = np.array([2 * frame - cv2.GaussianBlur(frame, (0, 0), 1) for frame in white()])
        self.assert_gain(6, 20 + 0.5 * still("Street"), 4 * noise)

    def test_noise_that_grows_with_brightness_is_no_pattern(self):
        scene = 20 + 0.5 * still("Portrait")
        self.assert_gain(7, scene, 0.1 * (scene - 15) * white())

    def test_fine_texture_is_no_pattern(self):
        fur = moved(photograph("baboon.jpg"), pan=(0, 0))
        self.assert_gain(10, fur.astype(np.float32), 5 * white())


class CodecTest(HardSceneTest):
    def test_a_few_patches_between_keyframes(self):
        for name in "Street", "Portrait":
            noisy = with_noise(to_bytes(back_and_forth(clip(name))), 15, np.random.default_rng(8))
            with self.subTest(name):
                self.assert_gain(
                    0.4, clip(name), through_h264(noisy, "-crf 30")[FRAMES:] - clip(name))

    def test_strong_night_noise(self):
        for name, sigma, least in ("Street", 45, 3.5), ("Portrait", 45, 5.5), ("Fast pan", 35, 2.5):
            noisy = with_spread_noise(to_bytes(clip(name)), sigma, demosaiced,
                                      np.random.default_rng(8))
            with self.subTest(name):
                self.assert_gain(least, clip(name), through_h264(noisy, "-crf 30") - clip(name))

    def test_h265_leaves_its_blocks_unevenly_noisy(self):
        clean = clip("Portrait")
        self.assert_gain(4, clean, through_h265(to_bytes(clean + 10 * white())) - clean)

    def test_h265_hides_a_walls_noise_between_keyframes(self):
        wall = np.full((2 * FRAMES, HEIGHT, WIDTH), 46, np.uint8)
        noisy = with_spread_noise(wall, 12, demosaiced, np.random.default_rng(8))
        self.assert_gain(15.5, wall.astype(np.float32), through_h265(noisy, "-crf 26 -g 20") - 46.0)

    def test_a_starved_codec_smears_night_noise(self):
        for name, rate, least in ("Portrait", "100k", 1.3), ("Hand-held box", "200k", 2.5):
            clean = dimmed(back_and_forth(clip(name)))
            noisy = with_spread_noise(clean, 12, demosaiced, np.random.default_rng(8))
            coded = through_h264(noisy, f"-b:v {rate} -g 20").astype(np.float32)
            with self.subTest(name):
                self.assert_gain(least, clean.astype(np.float32), coded - clean, np.s_[FRAMES:])

    def test_a_starved_codec_smears_colour_noise(self):
        clean = back_and_forth(at_night("Cartoon"))
        mosaics = with_noise(np.full((len(clean), HEIGHT, WIDTH), 128, np.uint8), 14,
                             np.random.default_rng(8))
        noise = np.array([cv2.cvtColor(cv2.cvtColor(mosaic, cv2.COLOR_BayerBG2BGR),
                                       cv2.COLOR_BGR2YUV_I420) for mosaic in mosaics], np.float32)
        coded = through_h264(to_bytes(clean + noise - noise.mean((0, 2), keepdims=True)),
                             "-b:v 110k -g 20", colour=True)
        self.assert_gain(2, clean, coded - clean, np.s_[FRAMES:, HEIGHT:], colour=True)


class MosquitoTest(HardSceneTest):
    def assert_gain_after_jpeg(self, least, clean, quality=85):
        coded = [through_jpeg(frame, quality) for frame in to_bytes(clean + 3 * white())]
        self.assert_gain(least, clean, np.array(coded) - clean.astype(np.float32))

    def test_jpeg_leaves_faint_noise_only_around_detail(self):
        for name, quality, least in ("baboon.jpg", 85, 7), ("home.jpg", 50, 4):
            with self.subTest(name):
                self.assert_gain_after_jpeg(least, moved(photograph(name), pan=(0, 0)), quality)

    def test_detail_that_moves_has_none(self):
        self.assert_gain_after_jpeg(1.6, moved(photograph("baboon.jpg"), pan=(0.5, 0.5)))

    def test_ripples_are_none(self):
        self.assert_gain_after_jpeg(1, still("Street") + 8 * grain(1) * (Y > 190))

    def test_without_jpeg_a_shimmer_on_detail_is_none(self):
        fur = moved(photograph("baboon.jpg"), pan=(0, 0))
        self.assert_gain(3, fur + 4 * grain(0.7) * (Y > 190), 2 * white())


class ClippingTest(HardSceneTest):
    def setUp(self):
        self.night = 130 * (clip("Face") / 255) ** 1.5

    def test_jpeg_scatters_the_blacks(self):
        noisy = np.array(list(map(through_jpeg, to_bytes(self.night + 12 * white()))))
        self.assert_gain(4.4, self.night, noisy - self.night)

    def test_h264_scatters_the_studios_black(self):
        noisy = through_h264(16 + to_bytes(self.night + 12 * white()), "-qp 22")
        self.assert_gain(3.6, 16 + self.night, noisy - (16 + self.night))


class ShotNoiseTest(HardSceneTest):
    def setUp(self):
        self.scene = in_a_spotlight(clip("Street"))
        self.noise = np.sqrt(self.scene - 5) * white()

    def test_between_bars(self):
        inside = abs(X - 190) < 140
        self.assert_gain(7.3, (self.scene + 14) * inside, self.noise * inside)

    def test_beside_a_clean_caption(self):
        caption = (Y > 250) & (X > 200)
        letters = np.where(dots(0.5, SHAPE[1:]), 230, 10)
        self.assert_gain(5, np.where(caption, letters, self.scene), self.noise * ~caption)

    def test_with_a_sensors_pattern(self):
        dim = 6 + (self.scene - 6) / 8
        self.assert_gain(1, dim, np.sqrt(dim - 5) * white() + 1.5 * white(2)[0])

    def test_a_ground_just_over_the_studios_black_is_not_clipped(self):
        self.assert_gain(6.3, self.scene + 11, self.noise)

    def test_a_dot_leaves_no_trail_on_the_dark_ground(self):
        dot = (Y == 22) & (X == 40 + 7 * TIME)
        scene = self.scene + 40 * dot
        with Element(f"gpuanisodiff {NO_TUNING}") as denoise:
            output = np.array(list(map(
                denoise.filter, to_bytes(scene + np.sqrt(scene - 5) * white()))))
        added = (output - self.scene)[FIRST_RATED:]
        self.assertGreater(added[dot[FIRST_RATED:]].mean(), 33)
        self.assertLess(added[dot[FIRST_RATED - 1:-1]].mean(), 2)

    def test_it_ends_at_a_cut(self):
        scene = cut(self.scene, in_a_spotlight(clip("Turning")))
        self.assert_gain(0.6, scene, cut(self.noise, 0.7 * white()), np.s_[FIRST_RATED:14])

    def test_a_shimmer_that_grows_with_brightness_is_none(self):
        shimmer = 1 + 0.08 * grain(1)
        self.assert_gain(-5, 6 + (self.scene - 6) * shimmer, 0)


class LightTest(HardSceneTest):
    def test_more_gain_at_night_is_no_cut(self):
        noise = np.where(TIME < 12, 4, 8) * grain(1)
        self.assert_gain(9, 46 + 0.06 * clip("Portrait"), noise)

    def test_strong_flicker_under_faint_noise(self):
        self.assert_gain(3, 0.8 * clip("Portrait") * (1 + 0.1 * np.sin(2 * TIME)), 3 * white())

    def test_flicker_under_a_white_sky(self):
        scene = np.where(Y < 60, 400, 0.7 * clip("Street") * (1 + 0.15 * np.sin(2 * TIME)))
        self.assert_gain(3, scene, 8 * white(), np.s_[FIRST_RATED:, 68:])

    def test_a_beam_comes_on(self):
        scene = 0.8 * clip("Street") * (1 + 0.15 * np.sin(X / 40 + Y / 50) * (TIME >= 12))
        self.assert_gain(3, scene, 5 * white(), np.s_[12:16])

    def test_a_lamp_goes_out(self):
        scene = cut(clip("Portrait"), 0.6 * clip("Portrait"))
        self.assert_gain(4, scene, 15 * white(), np.s_[FIRST_RATED:14])

    def test_a_cut_to_a_brighter_wall_under_hot_pixels(self):
        scene = cut(20 + 0.1 * clip("Street"), 70 + 0.1 * clip("Portrait"))
        self.assert_gain(-0.5, scene + 150 * dots(0.02, SHAPE[1:]), 3 * white(),
                         np.s_[FIRST_RATED:14])


class ColourTest(unittest.TestCase):
    def test_pale_colour_is_not_left_grainy(self):
        case = Case("Pan", "colour")
        case.clean = case.clean.copy()
        case.clean[:, HEIGHT:] = to_bytes(128 + 0.3 * (case.clean[:, HEIGHT:] - 128.0))
        case.noisy = with_noise(case.clean, 12, np.random.default_rng(5))
        self.assertGreater(case.rate(NO_TUNING), 48)
