"""Rates and times gpuanisodiff, with no tuning, beside FFmpeg's denoisers at their best."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import itertools
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

import cv2
import numpy as np

sys.path.append(str(Path(__file__).resolve().parent.parent / "peers"))
from footage import (  # noqa: E402
    CLIPS, GROUPS, NO_TUNING, Case, canny_flicker, clean_clip, with_noise)
from plugin import Element, Gst, photograph  # noqa: E402
from tune_ffmpeg import FILTERS, tuned_graphs  # noqa: E402

ROUNDS = 5
TIMED_FRAMES = 48


def print_quality():
    print(f"| PSNR in dB | Input | temporal=0 | temporal=16 | {' | '.join(FILTERS)} | Lead |")
    print("|---" + "|--:" * (4 + len(FILTERS)) + "|")
    for group, (names, _) in GROUPS.items():
        leads = []
        for case in itertools.starmap(Case, names):
            ours = case.rate(NO_TUNING)
            theirs = [case.rate_ffmpeg(graph) for graph in tuned_graphs(case)]
            figures = (case.psnr(case.rated_part(case.noisy)), case.rate("auto-kappa=true"), ours,
                       *theirs)
            leads.append(ours - max(theirs))
            print(f"| {case.name} | {' | '.join(f'{figure:.1f}' for figure in figures)} "
                  f"| {leads[-1]:+.1f} |", flush=True)

        print(f"| **{group}, mean** {'| ' * (3 + len(FILTERS))}| **{np.mean(leads):+.1f}** |")


def print_flicker():
    print("| Canny's edge pixels that change, still scene, sigma 8 | temporal=0 "
          "| temporal=16 |\n|---|--:|--:|")
    for clip in CLIPS:
        before, after = (canny_flicker(settings, clean_clip(clip, False)[0])
                         for settings in ("auto-kappa=true", NO_TUNING))
        print(f"| {clip}, first frame | {before:.0%} | {after:.1%} |", flush=True)


def moving_frames(degrees):
    """Noisy 1080p I420 of a camera that goes there and back, so that it can be looped."""
    image = photograph("building.jpg", cv2.IMREAD_COLOR)
    random, frames = np.random.default_rng(1), []
    for step in *range(6), *range(6, 0, -1):
        view = cv2.getRotationMatrix2D((960, 540), degrees * step, 1)
        view[:, 2] += 2.3 * step, 0.7 * step
        frame = cv2.warpAffine(image, view, (1920, 1080), borderMode=cv2.BORDER_REFLECT,
                               flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP)
        frames.append(with_noise(cv2.cvtColor(frame, cv2.COLOR_BGR2YUV_I420), 10, random).tobytes())
    return frames


def time_ours(element, buffers):
    source = element.pipeline.get_by_name("in")
    source.set_property("caps", Gst.Caps.from_string(
        "video/x-raw,format=I420,width=1920,height=1080,framerate=30/1"))
    seconds = []
    for buffer in itertools.islice(itertools.cycle(buffers), TIMED_FRAMES):
        start = time.perf_counter()
        source.emit("push-buffer", buffer)
        element.pull()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def time_hqdn3d(frames):
    """FFmpeg's bench filter times the filter alone, frame by frame."""
    loops = TIMED_FRAMES // len(frames) - 1
    command = ("ffmpeg -nostats -f rawvideo -pixel_format yuv420p -s 1920x1080 -i - "
               f"-vf loop={loops}:{len(frames)},bench=start,hqdn3d,bench=stop -f null -").split()
    log = subprocess.run(command, input=b"".join(frames), capture_output=True, check=True).stderr
    return statistics.median(map(float, re.findall(rb"\] t:([\d.]+)", log)))


def print_speed():
    print("| Denoising 1080p I420 | Ours, ms | hqdn3d, ms | Ours / hqdn3d |\n|---|--:|--:|--:|")
    for name, degrees in ("A pan", 0), ("A pan that turns 0.5 degrees a frame", 0.5):
        frames = moving_frames(degrees)
        buffers = [Gst.Buffer.new_wrapped(frame) for frame in frames]
        with Element(f"gpuanisodiff {NO_TUNING}") as element:
            rounds = [(time_ours(element, buffers), time_hqdn3d(frames)) for _ in range(ROUNDS)]
        ours, theirs = map(statistics.median, zip(*rounds))
        print(f"| {name} | {1e3 * ours:.1f} | {1e3 * theirs:.1f} | {ours / theirs:.2f} |",
              flush=True)


if __name__ == "__main__":
    print_speed()
    print()
    print_quality()
    print()
    print_flicker()
