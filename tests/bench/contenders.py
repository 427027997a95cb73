"""Things to time. Each is a context manager that gives a function: one round's seconds a frame."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import ctypes
import os
import re
import statistics
import subprocess
import time
from contextlib import contextmanager
from ctypes import c_char_p, c_double, c_int, c_size_t, c_uint, c_void_p

import cv2

# Long enough for the scheduler to spread the threads again after the other contender.
ROUND_SECONDS = 0.2
PHOTOGRAPH = "/usr/share/doc/opencv-doc/examples/data/building.jpg"

timers = ctypes.CDLL(os.path.join(os.environ["BUILD_DIR"], "tests/bench/libtimers.so"))
for name, result, *arguments in (
        ("trial_new", c_void_p, c_char_p, c_char_p, c_void_p, c_size_t, c_void_p, c_int),
        ("trial_time", c_double, c_void_p, c_uint),
        ("trial_free", None, c_void_p),
        ("yardsticks_new", c_void_p),
        ("yardsticks_get_device_name", c_char_p, c_void_p),
        ("yardsticks_time_plain_diffusion", c_double, c_void_p, c_void_p, c_int, c_int, c_int),
        ("yardsticks_free", None, c_void_p)):
    getattr(timers, name).restype, getattr(timers, name).argtypes = result, arguments


def photograph(width, height):
    """Extended by mirroring: scaling it up would leave too few edges."""
    image = cv2.imread(PHOTOGRAPH)
    return cv2.copyMakeBorder(image, 0, height - image.shape[0], 0, width - image.shape[1],
                              cv2.BORDER_REFLECT)


def in_rounds(time_frames):
    return lambda: time_frames(1 + int(ROUND_SECONDS / time_frames(1)))


@contextmanager
def pipeline(elements, caps, frame):
    """The elements read the very memory that a peer does."""
    trial = timers.trial_new(
        elements.encode(), caps.encode(), frame.ctypes.data, frame.nbytes, None, 0)
    yield in_rounds(lambda frames: timers.trial_time(trial, frames))
    timers.trial_free(trial)


def video(elements, name, frame, height=None):
    return pipeline(elements, f"video/x-raw,format={name},width={frame.shape[1]},"
                    f"height={height or frame.shape[0]},framerate=30/1", frame)


def matrix(elements, values):
    height, width = values.shape
    caps = f"application/x-gpu-matrix,format=F32LE,width={width},height={height}"
    return pipeline(elements, caps, values)


@contextmanager
def function(run):
    def time_once():
        start = time.perf_counter()
        run()
        return time.perf_counter() - start

    yield in_rounds(lambda frames: statistics.median(time_once() for _ in range(frames)))


@contextmanager
def plain_diffusion(gray, iterations):
    yardsticks = timers.yardsticks_new()
    height, width = gray.shape
    yield lambda: timers.yardsticks_time_plain_diffusion(
        yardsticks, gray.ctypes.data, width, height, iterations)
    timers.yardsticks_free(yardsticks)


@contextmanager
def ffmpeg(graph, gray):
    """FFmpeg's bench filter times the graph alone, frame by frame."""
    height, width = gray.shape
    frames = 5 if "opencl" in graph else 50
    command = (f"ffmpeg -nostats -f rawvideo -pixel_format gray -s {width}x{height} -i - "
               f"-vf loop={frames}:1,bench=start,{graph},bench=stop -f null -").split()
    if "opencl" in graph:
        yardsticks = timers.yardsticks_new()
        device = timers.yardsticks_get_device_name(yardsticks).decode().replace(",", r"\,")
        timers.yardsticks_free(yardsticks)
        command[1:1] = "-init_hw_device", f"opencl=cl:,device_name={device}"

    def time_round():
        log = subprocess.run(command, input=gray.tobytes(), capture_output=True, check=True).stderr
        return statistics.median(map(float, re.findall(rb"\] t:([\d.]+)", log)))
    yield time_round
