"""Times the elements beside their peers, in alternating rounds, and prints a table of ratios."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import argparse
import re
import statistics

import cv2
import numpy as np

import contenders as by
import edge_rows
import halide_peers
import ipp_peers
import peak_rows

ROUNDS = 5
L1 = "gpusobel norm=l1 gain=4"
DIFFUSION = "gpuanisodiff kappa=30 iterations=15"


def textbook_sobel(gray):
    dx, dy = np.empty((2, *gray.shape), np.int16)
    x, y = np.empty((2, *gray.shape), np.uint8)

    def run():
        cv2.spatialGradient(gray, dx, dy, borderType=cv2.BORDER_REPLICATE)
        cv2.add(cv2.convertScaleAbs(dx, x), cv2.convertScaleAbs(dy, y), x)
    return by.function(run)


def euclidean_sobel(gray, mask):
    dx, dy, size = np.empty((3, *gray.shape), np.float32)
    out = np.empty_like(gray)

    def run():
        cv2.Sobel(gray, cv2.CV_32F, 1, 0, dx, mask, borderType=cv2.BORDER_REPLICATE)
        cv2.Sobel(gray, cv2.CV_32F, 0, 1, dy, mask, borderType=cv2.BORDER_REPLICATE)
        cv2.convertScaleAbs(cv2.magnitude(dx, dy, size), out, 1 / {3: 4, 5: 48, 7: 640}[mask])
    return by.function(run)


def list_contests():
    """Rows of (work, peer, ours, theirs); the last two make a contender."""
    bgr = by.photograph(1920, 1080)
    gray = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
    neutral = np.full_like(gray, 128)
    rgb, rgba = cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), cv2.cvtColor(bgr, cv2.COLOR_BGR2RGBA)
    deep = cv2.cvtColor(by.photograph(4096, 4096), cv2.COLOR_BGR2GRAY).astype(np.uint16) * 257
    random = np.random.default_rng(1).random((4096, 4096), np.float32)
    rising = np.arange(random.size, dtype=np.float32).reshape(random.shape)
    edges = np.empty_like(gray)
    large = cv2.cvtColor(by.photograph(3840, 2160), cv2.COLOR_BGR2GRAY)

    for work, norm in (L1, "l1"), ("gpusobel", "l2"):
        for size, frame in ("", gray), ("4K ", large):
            yield (f"{work}, {size}GRAY8", "Halide", by.video(work, "GRAY8", frame),
                   halide_peers.sobel(frame, norm, np.empty_like(frame)))
        if ipp_peers.is_installed():
            yield (f"{work}, GRAY8", "IPP, on one thread", by.video(work, "GRAY8", gray),
                   ipp_peers.sobel(gray, norm, edges))
    yield (f"{L1}, GRAY8", "OpenCV's spatialGradient",
           by.video(L1, "GRAY8", gray), textbook_sobel(gray))
    for mask in 3, 5, 7:
        work = "gpusobel" if mask == 3 else f"gpusobel mask-size={mask}"
        yield (f"{work}, GRAY8", "OpenCV's Sobel and magnitude",
               by.video(work, "GRAY8", gray), euclidean_sobel(gray, mask))
    for name, frame in (("NV12", np.vstack([gray, neutral[:540]])),
                        ("YUY2", np.dstack([gray, neutral]))):
        yield (f"gpusobel, {name}", "itself on GRAY8",
               by.video("gpusobel", name, frame, 1080), by.video("gpusobel", "GRAY8", gray))
    for name, frame, peer, elements in (
            ("RGB", rgb, "cvsobel", "cvsobel"),
            ("RGBA", rgba, "frei0r's sobel", "frei0r-filter-sobel"),
            ("RGBA", rgba, "gleffects_sobel",
             "glupload ! gleffects_sobel ! gldownload ! video/x-raw")):
        yield (f"gpusobel, {name}", peer,
               by.video("gpusobel", name, frame), by.video(elements, name, frame))
    for peer, graph in (("sobel", "sobel"),
                        ("sobel_opencl", "hwupload,sobel_opencl,hwdownload,format=gray")):
        yield ("gpusobel, GRAY8", f"FFmpeg's {peer}",
               by.video("gpusobel", "GRAY8", gray), by.ffmpeg(graph, gray))
    yield ("gpusobel output=canny, GRAY8", "OpenCV's Canny",
           by.video("gpusobel output=canny", "GRAY8", gray),
           by.function(lambda: cv2.Canny(gray, 50, 150, edges, L2gradient=True)))
    if ipp_peers.is_installed():
        yield ("gpusobel output=canny, GRAY8", "IPP, on one thread",
               by.video("gpusobel output=canny", "GRAY8", gray), ipp_peers.canny(gray, edges))
    yield from edge_rows.list_contests(gray)

    yield (f"{DIFFUSION}, GRAY8", "Halide",
           by.video(DIFFUSION, "GRAY8", gray), halide_peers.diffusion(gray, 30, 15, edges))
    yield (f"{DIFFUSION}, GRAY8", "a plain kernel, one work-item a pixel",
           by.video(DIFFUSION, "GRAY8", gray), by.plain_diffusion(gray, 15))
    yield (f"{DIFFUSION} conduction=exponential, BGR", "OpenCV's anisotropicDiffusion",
           by.video(f"{DIFFUSION} conduction=exponential", "BGR", bgr),
           by.function(lambda: cv2.ximgproc.anisotropicDiffusion(bgr, 1 / 7, 30 / 255, 15)))

    yield ("gpuminpick, 12 of 4096x4096 GRAY16_LE", "OpenCV's minMaxLoc, which finds one",
           by.video("gpuminpick", "GRAY16_LE", deep), by.function(lambda: cv2.minMaxLoc(deep)))
    yield ("gpuminpick, 12 of 4096x4096 F32LE", "NumPy's argmin, which finds one",
           by.matrix("gpuminpick", random), by.function(random.argmin))
    for name, values in {"constant": random * 0, "rising": rising, "falling": -rising}.items():
        yield (f"gpuminpick, the same on {name} data", "itself on random data",
               by.matrix("gpuminpick", values), by.matrix("gpuminpick", random))
    yield ("gpuminpick min-distance=32, GRAY8", "itself without",
           by.video("gpuminpick min-distance=32", "GRAY8", gray),
           by.video("gpuminpick", "GRAY8", gray))
    yield from peak_rows.list_contests(gray)


def race(ours, theirs):
    """The median seconds of each."""
    with ours as time_ours, theirs as time_theirs:
        rounds = [(time_ours(), time_theirs()) for _ in range(ROUNDS)]
    return map(statistics.median, zip(*rounds))


def main():
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("--only", default="", metavar="REGEX", help="run only the rows that match")
    options = parser.parse_args()

    print(f"OpenCV {cv2.__version__} on {cv2.getNumThreads()} threads, NumPy {np.__version__}\n")
    print("| Work | Beside | Ours, ms | Theirs, ms | Speed-up |\n|---|---|--:|--:|--:|")
    for work, peer, ours, theirs in list_contests():
        if re.search(options.only, f"{work} {peer}"):
            our_time, their_time = race(ours, theirs)
            print(f"| {work} | {peer} | {1e3 * our_time:.3f} | {1e3 * their_time:.3f} "
                  f"| {their_time / our_time:.2f} |", flush=True)


if __name__ == "__main__":
    main()
