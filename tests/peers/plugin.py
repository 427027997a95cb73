# Runs NumPy arrays through the plugin, and loads the photographs to run.
# SPDX-License-Identifier: LGPL-2.1-or-later
from pathlib import Path

import cv2
import gi
import numpy as np

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

Gst.init(None)

DATA = Path("/usr/share/doc/opencv-doc/examples/data")
PHOTOGRAPHS = ("building.jpg", "fruits.jpg", "messi5.jpg", "baboon.jpg", "home.jpg")
VARIANTS = ("vector", "tiled")


def photograph(name, flags=cv2.IMREAD_GRAYSCALE):
    image = cv2.imread(str(DATA / name), flags)
    if image is None:
        raise FileNotFoundError(f"{DATA / name}: install opencv-doc")
    return image


def deepened(image):
    """The 16-bit version of an 8-bit image."""
    return image.astype(np.uint16) * 257


class Element:
    """One element between appsrc and appsink. Use it in a with statement."""

    def __init__(self, description):
        self.pipeline = Gst.parse_launch(
            f"appsrc name=in ! {description} name=element ! appsink name=out sync=false")
        self.buffer = None

    def __enter__(self):
        self.pipeline.set_state(Gst.State.PLAYING)
        return self

    def __exit__(self, *_):
        self.pipeline.set_state(Gst.State.NULL)

    def set(self, name, value):
        self.pipeline.get_by_name("element").set_property(name, value)

    def push(self, caps, data):
        """Leaves the output in self.buffer."""
        source = self.pipeline.get_by_name("in")
        source.set_property("caps", Gst.Caps.from_string(caps))
        source.emit("push-buffer", Gst.Buffer.new_wrapped(data))
        self.buffer = self.pull()

    def pull(self):
        sample = self.pipeline.get_by_name("out").emit("try-pull-sample", 120 * Gst.SECOND)
        if sample is None:
            error = self.pipeline.get_bus().pop_filtered(Gst.MessageType.ERROR)
            raise RuntimeError(error.parse_error() if error else "no output")
        return sample.get_buffer()

    def filter(self, image):
        """Takes and returns a grey or BGR image."""
        height, width = image.shape[:2]
        name = "BGR" if image.ndim == 3 else {1: "GRAY8", 2: "GRAY16_LE"}[image.itemsize]
        rows = np.ascontiguousarray(image).view(np.uint8).reshape(height, -1)
        padded = np.pad(rows, ((0, 0), (0, -rows.shape[1] % 4)))
        self.push(f"video/x-raw,format={name},width={width},height={height},framerate=30/1",
                  padded.tobytes())
        output = np.frombuffer(self.buffer.extract_dup(0, padded.size), np.uint8)
        output = output.reshape(padded.shape)[:, :rows.shape[1]].copy()
        return output.view(image.dtype).reshape(image.shape)

    def filter_i420(self, planes):
        """Takes and returns OpenCV's layout of I420. The width is a multiple of 8."""
        rows, width = planes.shape
        self.push(f"video/x-raw,format=I420,width={width},height={rows * 2 // 3},framerate=30/1",
                  planes.tobytes())
        return np.frombuffer(self.buffer.extract_dup(0, planes.size), np.uint8).reshape(rows, width)

    def message(self):
        """The fields of the oldest message that has not been read."""
        message = self.pipeline.get_bus().pop_filtered(Gst.MessageType.ELEMENT)
        return message.get_structure().copy()


def differences(output, expected):
    """How far each sample is from an unrounded expectation."""
    limit = np.iinfo(output.dtype).max
    return np.abs(output - np.rint(np.clip(expected, 0, limit)))
