# Noisy clips and their clean originals, made from the pictures and videos of opencv-doc.
# SPDX-License-Identifier: LGPL-2.1-or-later
import gzip
import subprocess
import tempfile
import zlib
from functools import cache

import cv2
import numpy as np
import skimage.data

from plugin import DATA, Element, photograph

WIDTH, HEIGHT, FRAMES = 384, 288, 24
NO_TUNING = "auto-kappa=true temporal=16"
# The frames before this one let a temporal filter settle, and are not rated.
FIRST_RATED = 10


def ffmpeg(arguments, data=None):
    return subprocess.run(["ffmpeg", "-v", "fatal", *arguments.split()], input=data,
                          stdout=subprocess.PIPE, check=True).stdout


def filmed(name, first):
    with tempfile.NamedTemporaryFile() as video:
        packed = (DATA / name).read_bytes()
        video.write(gzip.decompress(packed) if name.endswith(".gz") else packed)
        video.flush()
        capture = cv2.VideoCapture(video.name)
        for _ in range(first):
            capture.grab()
        return np.array([cv2.resize(capture.read()[1], (WIDTH, HEIGHT),
                                    interpolation=cv2.INTER_AREA) for _ in range(FRAMES)])


def portrait():
    """The face in scikit-image's photograph of an astronaut."""
    return cv2.resize(skimage.data.astronaut()[:250, 75:375, ::-1], None, fx=1.6, fy=1.6,
                      interpolation=cv2.INTER_LANCZOS4)


def moved(image, pan=(0, 0), degrees=0, zoom=1):
    """A camera over the middle of a photograph, with these steps from frame to frame."""
    corner = (np.array(image.shape[1::-1]) - (WIDTH, HEIGHT)) / 2
    frames = []
    for time in np.arange(FRAMES) - FRAMES / 2:
        view = cv2.getRotationMatrix2D((WIDTH / 2, HEIGHT / 2), degrees * time, zoom ** -time)
        view[:, 2] += corner + np.multiply(pan, time)
        frames.append(cv2.warpAffine(image, view, (WIDTH, HEIGHT), borderMode=cv2.BORDER_REFLECT,
                                     flags=cv2.INTER_LANCZOS4 | cv2.WARP_INVERSE_MAP))
    return np.array(frames)


CLIPS = {
    "Street": lambda: filmed("vtest.avi", 100),
    "Cartoon": lambda: filmed("Megamind.avi", 30),
    "Pan": lambda: moved(photograph("building.jpg", cv2.IMREAD_COLOR), pan=(2.3, 0.7)),
    "Fast pan": lambda: moved(photograph("aloeL.jpg", cv2.IMREAD_COLOR), pan=(9.7, 2.6)),
    "Turning": lambda: moved(photograph("leuvenB.jpg", cv2.IMREAD_COLOR), degrees=1),
    "Zooming": lambda: moved(photograph("messi5.jpg", cv2.IMREAD_COLOR), zoom=1.01),
    "Face": lambda: filmed("Megamind.avi", 210),
    "Portrait": lambda: moved(portrait(), pan=(1.3, 0.4), degrees=0.3, zoom=1.004),
    "Hand-held box": lambda: filmed("../../opencv4/html/box.mp4.gz", 200),
}
MAIN_CLIPS, OTHER_CLIPS = tuple(CLIPS)[:3], tuple(CLIPS)[3:]


@cache
def clean_clip(name, colour):
    """Grey frames, or those of I420 as OpenCV lays them out."""
    code = cv2.COLOR_BGR2YUV_I420 if colour else cv2.COLOR_BGR2GRAY
    return np.array([cv2.cvtColor(frame, code) for frame in CLIPS[name]()])


def through_jpeg(image, quality=75):
    packed = cv2.imencode(".jpg", image, (cv2.IMWRITE_JPEG_QUALITY, quality))[1]
    return cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE)


def through_codec(frames, encoder, colour=False):
    """As a camera's encoder would: with no delay. Frames are grey, or I420 if colour."""
    count, rows, width = frames.shape
    height = rows * 2 // 3 if colour else rows
    planes = np.pad(frames, ((0, 0), (0, height * 3 // 2 - rows), (0, 0)), constant_values=128)
    stream = ffmpeg(f"-f rawvideo -pix_fmt yuv420p -s {width}x{height} -i - -threads 1 "
                    f"-c:v {encoder} -tune zerolatency -f matroska -", planes.tobytes())
    decoded = ffmpeg("-i - -f rawvideo -pix_fmt yuv420p -", stream)
    return np.frombuffer(decoded, np.uint8).reshape(count, -1, width)[:, :rows]


def through_h264(frames, quality="-qp 24", colour=False):
    return through_codec(frames, f"libx264 -preset veryfast {quality}", colour)


def through_h265(frames, quality="-crf 27"):
    return through_codec(
        frames, f"libx265 -preset ultrafast -x265-params log-level=none:pools=none {quality}")


def with_noise(clean, sigma, random):
    noisy = np.rint(clean + sigma * random.standard_normal(clean.shape))
    return np.clip(noisy, 0, np.iinfo(clean.dtype).max).astype(clean.dtype)


def with_spread_noise(clean, sigma, spread, random):
    """Noise that has been through a function of pictures, which shares it among neighbours."""
    white = with_noise(np.full_like(clean, 128), sigma, random)
    noisy = clean + np.array(list(map(spread, white)), int) - 128
    return np.clip(noisy, 0, 255).astype(np.uint8)


def demosaiced(mosaic):
    return cv2.cvtColor(mosaic, cv2.COLOR_BayerBG2GRAY)


def enlarged(image):
    return cv2.resize(image[:HEIGHT // 2, :WIDTH // 2], (WIDTH, HEIGHT))


def back_and_forth(frames):
    return np.concatenate([frames[::-1], frames])


def as_streamed(clean, sigma, quality, random):
    """Demosaiced noise through H.264, long after a keyframe."""
    noisy = with_spread_noise(back_and_forth(clean), sigma, demosaiced, random)
    return through_h264(noisy, quality)[len(clean):]


def dimmed(clean):
    return np.rint(16 + 0.3 * clean).astype(np.uint8)


def in_a_spotlight(clean):
    """In linear light, as a sensor has it, on a dark ground of level 6."""
    y, x = np.ogrid[-HEIGHT / 2:HEIGHT / 2, -WIDTH / 2:WIDTH / 2]
    return 6 + 200 * (clean / 255) ** 2.2 * np.exp(-((x / 110) ** 2 + (y / 90) ** 2) ** 2)


def with_deep_shadows(clean):
    """In the limited range."""
    return 16 + 130 * (clean / 255) ** 2.2


def lens_gains():
    """From 1 in the middle to 2.5 in the corners."""
    y, x = np.ogrid[-HEIGHT / 2:HEIGHT / 2, -WIDTH / 2:WIDTH / 2]
    return 1 + 1.5 * (x * x + y * y) * 4 / (WIDTH ** 2 + HEIGHT ** 2)


NOISES = {
    "sigma 10": lambda clean, random: with_noise(clean, 10, random),
    "sigma 20": lambda clean, random: with_noise(clean, 20, random),
    "colour": lambda clean, random: with_noise(clean, 10, random),
    # Sigma grows from 2 in black to 18 in white.
    "sensor": lambda clean, random: with_noise(clean, np.sqrt(4 + 1.2 * clean), random),
    "lens": lambda clean, random: with_noise(clean, 7 * lens_gains(), random),
    "MJPEG": lambda clean, random: np.array(list(map(through_jpeg, with_noise(clean, 10, random)))),
    "H.264": lambda clean, random: through_h264(with_noise(clean, 10, random)),
    "CRF 28": lambda clean, random: through_h264(with_noise(clean, 10, random), "-crf 28"),
    "H.265": lambda clean, random: through_h265(with_noise(clean, 10, random)),
    "demosaiced": lambda clean, random: with_spread_noise(clean, 15, demosaiced, random),
    "enlarged": lambda clean, random: with_spread_noise(clean, 15, enlarged, random),
    "dim, QP 24": lambda clean, random: as_streamed(clean, 15, "-qp 24", random),
    "dim, CRF 26": lambda clean, random: as_streamed(clean, 20, "-crf 26", random),
    "night": lambda clean, random: np.maximum(with_noise(clean, 10, random), 16),
    "linear": lambda clean, random: with_noise(clean, np.sqrt(clean - 5.0), random),
}
# What becomes of a clip before the noises whose names begin so.
LIGHTINGS = {"dim": dimmed, "night": with_deep_shadows, "linear": in_a_spotlight}


class Case:
    """A clip under one kind of noise. Of colour, only the chroma is rated."""

    def __init__(self, clip, noise):
        self.name = f"{clip}, {noise}"
        self.colour = noise == "colour"
        self.clean = clean_clip(clip, self.colour)
        if lighting := LIGHTINGS.get(noise.split(",")[0]):
            self.clean = np.rint(lighting(self.clean)).astype(np.uint8)
        self.noisy = NOISES[noise](self.clean, np.random.default_rng(zlib.crc32(clip.encode())))

    def rated_part(self, frames):
        """U above V, or the grey frames as they are."""
        return frames[:, HEIGHT:].reshape(-1, HEIGHT, WIDTH // 2) if self.colour else frames

    def psnr(self, rated_part):
        """Takes all frames, or only the last."""
        frames = rated_part[FIRST_RATED - FRAMES:]
        errors = frames - self.rated_part(self.clean)[-len(frames):].astype(float)
        return 10 * np.log10(255 ** 2 / np.mean(errors ** 2))

    def rate(self, settings):
        with Element(f"gpuanisodiff {settings}") as element:
            run = element.filter_i420 if self.colour else element.filter
            return self.psnr(self.rated_part(np.array([run(frame) for frame in self.noisy])))

    def rate_ffmpeg(self, graph, frames=FRAMES):
        noisy = self.rated_part(self.noisy)[-frames:]
        output = ffmpeg(f"-f rawvideo -pix_fmt gray -s {noisy.shape[2]}x{noisy.shape[1]} -i - "
                        f"-vf {graph} -f rawvideo -pix_fmt gray -", noisy.tobytes())
        return self.psnr(np.frombuffer(output, np.uint8).reshape(noisy.shape))


def canny_flicker(settings, scene):
    """The pixels that gain or lose an edge from frame to frame, as a share of the edge pixels."""
    random = np.random.default_rng(1)
    with Element(f"gpuanisodiff {settings}") as denoise, Element("gpusobel output=canny") as canny:
        frames = [denoise.filter(with_noise(scene, 8, random)) for _ in range(FRAMES)]
        edges = np.array([canny.filter(frame) > 0 for frame in frames[FIRST_RATED:]])
    return np.sum(edges[1:] ^ edges[:-1]) / np.sum(edges[1:])


# Each group's cases, and by how many dB gpuanisodiff is to lead FFmpeg's best on their average.
GROUPS = {
    "Main": ([(clip, f"sigma {sigma}") for clip in MAIN_CLIPS for sigma in (10, 20)], 2),
    "Other motion": ([(clip, f"sigma {sigma}") for clip in OTHER_CLIPS for sigma in (10, 20)], 1.5),
    "Colour": ([(clip, "colour") for clip in MAIN_CLIPS], None),
    "Other noise": ([(clip, noise) for noise in ("sensor", "lens", "MJPEG", "H.264")
                     for clip in MAIN_CLIPS], None),
    "Coarse noise": ([(clip, noise) for noise in ("demosaiced", "enlarged")
                      for clip in MAIN_CLIPS], None),
    "Dim light": ([(clip, noise) for noise in ("dim, QP 24", "dim, CRF 26")
                   for clip in ("Street", "Face", "Portrait")], None),
    "Dark scenes": ([(clip, noise) for noise in ("night", "linear")
                     for clip in ("Street", "Face", "Portrait")], None),
    "Few bits": ([(clip, noise) for noise in ("CRF 28", "H.265") for clip in MAIN_CLIPS], None),
}
