"""Shows a picture, the denoised picture and its edges with their picks, side by side."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import mimetypes
import os
import sys
import time
from pathlib import Path

import gi

gi.require_version("Gst", "1.0")
gi.require_version("GstVideo", "1.0")
from gi.repository import Gst, GstVideo  # noqa: E402

CAMERA = "/dev/video0"
PANEL_WIDTH = 640
# At an odd height, compositor leaves the last row of I420 without chroma, which is green.
PANEL_CAPS = (f"video/x-raw,format=I420,width={PANEL_WIDTH},height=[2,16384,2],"
              "pixel-aspect-ratio=1/1,interlace-mode=progressive")
RECORDED_FRAMES = 150

# A ball over sliding colour bars and a pinwheel, under a veil of noise.
SCENE = """
    videotestsrc pattern=smpte75 horizontal-speed=2 ! video/x-raw,width=640,height=480 ! scene.
    videotestsrc pattern=pinwheel foreground-color=0xffc08040 background-color=0xff203050
        num-buffers=1 ! video/x-raw,width=640,height=360 ! imagefreeze ! scene.
    videotestsrc pattern=ball background-color=0xffffff
        ! video/x-raw,format=AYUV,width=320,height=240 ! scene.
    videotestsrc pattern=snow ! video/x-raw,width=640,height=480 ! scene.
    compositor name=scene sink_2::width=640 sink_2::height=480 sink_3::alpha=0.2
        ! video/x-raw,format=AYUV"""


def source(argument: str | None) -> str:
    if argument is None:
        return source(CAMERA) if os.access(CAMERA, os.R_OK | os.W_OK) else SCENE
    if Gst.uri_is_valid(argument):
        uri = argument
    elif not os.path.exists(argument):
        sys.exit(f"error: {argument} does not exist")
    elif argument.startswith("/dev/video"):
        return f"v4l2src device={argument} ! decodebin"
    else:
        uri = Gst.filename_to_uri(argument)
    is_still = (mimetypes.guess_type(uri)[0] or "").startswith("image/")
    return f'uridecodebin uri="{uri}"' + (" ! imagefreeze" if is_still else "")


def panel(index: int, label: str) -> str:
    return (f'queue ! textoverlay text="{label}" font-desc="Sans 14" shaded-background=true'
            f" valignment=top halignment=left ! panels.sink_{index}")


def make_pipeline(argument: str | None, video: Path | None) -> Gst.Pipeline:
    if video:
        limit = f"! identity eos-after={RECORDED_FRAMES + 1}"
        sink = f"""tee name=output ! queue ! fakesink name=still
            output. ! queue ! vp8enc deadline=1 cpu-used=8 target-bitrate=8000000 ! webmmux
                ! filesink location="{video}" """
    else:
        limit = ""
        sink = "videoconvert ! autovideosink"
    return Gst.parse_launch(f"""
        {source(argument)} ! videoconvert ! deinterlace fields=top ! videoscale
            ! {PANEL_CAPS} {limit} ! tee name=input
        input. ! queue ! gpuanisodiff auto-kappa=true temporal=16 qos=false ! tee name=denoised
        input. ! {panel(0, "input")}
        denoised. ! {panel(1, "gpuanisodiff")}
        denoised. ! queue ! gpusobel mask-size=5 normalize=true qos=false
            ! gpuminpick name=picker order=largest min-distance=40 draw=true
            ! {panel(2, "gpusobel ! gpuminpick")}
        compositor name=panels sink_1::xpos={PANEL_WIDTH} sink_2::xpos={2 * PANEL_WIDTH}
            ! video/x-raw,format=I420 ! {sink}""")


def play(pipeline: Gst.Pipeline) -> list[float]:
    """Plays until the stream ends or the user stops it; returns when each frame was done."""
    times = []
    pipeline.set_state(Gst.State.PLAYING)
    try:
        while True:
            # Python handles Ctrl+C only between calls.
            message = pipeline.get_bus().timed_pop(Gst.SECOND // 10)
            if message is None:
                continue
            if message.type == Gst.MessageType.EOS:
                break
            if message.type == Gst.MessageType.ERROR:
                error, details = message.parse_error()
                if "window was closed" in (details or "") + error.message:
                    break
                sys.exit(f"error: {error.message}\n{details}")
            if message.has_name("gpuminpick"):
                times.append(time.monotonic())
    except KeyboardInterrupt:
        print()
    return times


def save_png(sample: Gst.Sample, path: Path) -> None:
    png = GstVideo.video_convert_sample(sample, Gst.Caps.from_string("image/png"), 30 * Gst.SECOND)
    path.write_bytes(png.get_buffer().extract_dup(0, png.get_buffer().get_size()))


def main(folder: str, argument: str | None = None) -> None:
    Gst.init(None)
    has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    video = None if has_display else Path(folder, "demo.webm")
    print("There is no display: recording." if video else "Close the window or press Ctrl+C.")
    pipeline = make_pipeline(argument, video)
    try:
        times = play(pipeline)
        if not times:
            sys.exit("error: no frame came through")
        if video:
            picture = video.with_suffix(".png")
            save_png(pipeline.get_by_name("still").props.last_sample, picture)
            print(f"Video: {video}\nPicture: {picture}")
        print(f"Device: {pipeline.get_by_name('picker').props.device_name}")
        if len(times) > 1:
            rate = (len(times) - 1) / (times[-1] - times[0])
            pace = "encoding included" if video else "paced by the stream"
            print(f"Frame rate: {rate:.1f} frames/s over {len(times)} frames, {pace}")
    finally:
        pipeline.set_state(Gst.State.NULL)


if __name__ == "__main__":
    main(*sys.argv[1:])
