# Sends a case's frames through its elements, on the simulated card or the real driver.
# SPDX-License-Identifier: LGPL-2.1-or-later
import ctypes
import json
import os
import pickle
import subprocess
import sys

import gi
import numpy as np

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402


def draw_scene(width, height, number):
    """Shaded blocks under noise, as levels of 8 bits. They drift from frame to frame."""
    y, x = np.ogrid[:height, 3 * number:width + 3 * number]
    blocks = np.random.default_rng(0).uniform(50, 180, (height // 40 + 1, width // 56 + 2))
    noise = np.random.default_rng(number).standard_normal((height, width), np.float32)
    return (blocks[y // 40, x // 56] + 20 * np.sin(x / 90) + 5 * noise).clip(0, 255)


def make_frame(case, number):
    """Returns the caps and the samples."""
    width, height = case.size
    name = case.format.split(",")[0]
    scene = np.full((height, width), 100.) if case.flat else draw_scene(width, height, number)
    caps = f"format={case.format},width={width},height={height},framerate=30/1"
    if name.endswith("32LE"):
        words = int(dict(f.split("=") for f in caps.split(",")).get("record-size", 4)) // 4
        values = (scene * 1000).astype("<f4" if name == "F32LE" else "<i4")
        return f"application/x-gpu-matrix,{caps}", values.repeat(words)
    if name == "rggb":
        return f"video/x-bayer,{caps}", scene.astype(np.uint8)
    if name == "GRAY16_LE":
        samples = (scene * 257).astype("<u2")
    elif name == "Y212_BE":
        samples = (scene * 256).astype(">u2").repeat(2)
    elif name == "v210":
        samples = (scene[:, :width * 2 // 3] * 4).astype("<u4") * 0x100401
    elif name in ("NV12", "I420"):
        samples = np.vstack([scene, scene[::2]]).astype(np.uint8)
    else:
        samples = scene.astype(np.uint8).repeat({"GRAY8": 1, "YUY2": 2, "RGBA": 4}[name])
    return f"video/x-raw,{caps}", samples


def play(case, before_frame=lambda number: None, before_map=lambda: None):
    """Returns the last frame that comes out, and its picks. Those before 0 fill the pools."""
    Gst.init(None)
    pipeline = Gst.parse_launch(
        f"appsrc name=in ! {case.elements} ! appsink name=out sync=false enable-last-sample=false")
    source, sink, bus = pipeline.get_by_name("in"), pipeline.get_by_name("out"), pipeline.get_bus()
    pipeline.set_state(Gst.State.PLAYING)
    try:
        for number in range(-3, case.frames):
            if number == -3 or number > 0:
                caps, samples = make_frame(case, max(number, 0))
                source.set_property("caps", Gst.Caps.from_string(caps))
            elif number == 0:
                # A new segment makes the elements forget the frames before.
                segment = Gst.Segment()
                segment.init(Gst.Format.TIME)
                source.get_static_pad("src").push_event(Gst.Event.new_segment(segment))
            before_frame(number)
            source.emit("push-buffer", Gst.Buffer.new_wrapped(samples.tobytes()))
            while not (sample := sink.emit("try-pull-sample", Gst.SECOND // 10)):
                if error := bus.pop_filtered(Gst.MessageType.ERROR):
                    sys.exit(f"{case}: {error.parse_error()}")
            before_map()
            output = sample.get_buffer().extract_dup(0, sample.get_buffer().get_size())
            del sample
        picks = []
        while message := bus.pop_filtered(Gst.MessageType.ELEMENT):
            if message.has_name("gpuminpick"):
                picks = message.get_structure().to_string()
        return np.frombuffer(output, samples.dtype), picks
    finally:
        pipeline.set_state(Gst.State.NULL)


def simulate(case):
    """Returns what play does, the last frame's records, and those of the map of its output."""
    simulator = ctypes.CDLL(os.environ["GPU_SIMULATOR"], ctypes.RTLD_GLOBAL)
    simulator.simulator_take_records.restype = ctypes.c_char_p
    of_frame = []

    def take_records():
        return [json.loads(line) for line in simulator.simulator_take_records().splitlines()]

    def before_frame(number):
        simulator.simulator_skip_launches(number < 0)
        take_records()

    def before_map():
        of_frame[:] = take_records()

    return play(case, before_frame, before_map), of_frame, take_records()


def play_on_real_driver(case, stderr=None):
    return pickle.loads(subprocess.run([sys.executable, __file__], input=pickle.dumps(case),
                                       stdout=subprocess.PIPE, stderr=stderr, check=True).stdout)


if __name__ == "__main__":
    pickle.dump(play(pickle.load(sys.stdin.buffer)), sys.stdout.buffer)
