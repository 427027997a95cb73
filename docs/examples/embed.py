#!/usr/bin/python3
"""Embeds the three elements, changes kappa while playing and reads the picks from each frame."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import sys

import gi

gi.require_version("Gst", "1.0")
from gi.repository import Gst  # noqa: E402

PIPELINE = """
    videotestsrc pattern=ball is-live=true num-buffers=30 ! gpuanisodiff name=denoiser ! gpusobel
    ! gpuminpick order=largest count=3 min-distance=10 post-messages=false
    ! appsink name=sink emit-signals=true"""


def on_frame(sink: Gst.Element, denoiser: Gst.Element) -> Gst.FlowReturn:
    frame = sink.emit("pull-sample").get_buffer()
    picks = frame.get_custom_meta("GstGpuMinPickMeta").get_structure()
    print(f"kappa {denoiser.props.kappa:g}:", *(
        f"{value:g} at ({x}, {y})" for x, y, value in zip(picks["x"], picks["y"], picks["value"])))
    denoiser.props.kappa += 1
    return Gst.FlowReturn.OK


def main() -> None:
    Gst.init(None)
    pipeline = Gst.parse_launch(PIPELINE)
    pipeline.get_by_name("sink").connect("new-sample", on_frame, pipeline.get_by_name("denoiser"))
    pipeline.set_state(Gst.State.PLAYING)
    message = pipeline.get_bus().timed_pop_filtered(
        Gst.CLOCK_TIME_NONE, Gst.MessageType.EOS | Gst.MessageType.ERROR)
    pipeline.set_state(Gst.State.NULL)
    if message.type == Gst.MessageType.ERROR:
        sys.exit(message.parse_error().gerror.message)


if __name__ == "__main__":
    main()
