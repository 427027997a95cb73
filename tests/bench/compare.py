"""Times the elements beside their peers, in alternating rounds, and prints a table of ratios."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import argparse
import re
import statistics

import cv2
import numpy as np

import contenders as by
import edge_rows
import peak_rows

ROUNDS = 7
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
    """Rows of (work, peer, least speed-up, ours, theirs); the last two make a contender."""
    bgr = by.photograph(1920, 1080)
    gray = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
    neutral = np.full_like(gray, 128)
    rgb, rgba = cv2.cvtColor(bgr, cv2.COLOR_BGR2RGB), cv2.cvtColor(bgr, cv2.COLOR_BGR2RGBA)
    deep = cv2.cvtColor(by.photograph(4096, 4096), cv2.COLOR_BGR2GRAY).astype(np.uint16) * 257
    random = np.random.default_rng(1).random((4096, 4096), np.float32)
    rising = np.arange(random.size, dtype=np.float32).reshape(random.shape)
    edges = np.empty_like(gray)

    yield (f"{L1}, GRAY8", "OpenCV: spatialGradient, convertScaleAbs, add", 4,
           by.video(L1, "GRAY8", gray), textbook_sobel(gray))
    for mask, target in (3, 5), (5, 4), (7, 4):
        work = f"gpusobel mask-size={mask}"
        yield (f"{work}, GRAY8", "OpenCV: two Sobels, magnitude, convertScaleAbs", target,
               by.video(work, "GRAY8", gray), euclidean_sobel(gray, mask))
    for name, frame in (("NV12", np.vstack([gray, neutral[:540]])),
                        ("YUY2", np.dstack([gray, neutral]))):
        yield (f"gpusobel, {name}", "itself on GRAY8", 1 / 2,
               by.video("gpusobel", name, frame, 1080), by.video("gpusobel", "GRAY8", gray))
    for name, frame, peer, elements in (
            ("RGB", rgb, "cvsobel", "cvsobel"),
            ("RGBA", rgba, "frei0r's sobel", "frei0r-filter-sobel"),
            ("RGBA", rgba, "gleffects_sobel",
             "glupload ! gleffects_sobel ! gldownload ! video/x-raw")):
        yield (f"gpusobel, {name}", peer, 1,
               by.video("gpusobel", name, frame), by.video(elements, name, frame))
    for peer, graph in (("sobel", "sobel"),
                        ("sobel_opencl", "hwupload,sobel_opencl,hwdownload,format=gray")):
        yield ("gpusobel, GRAY8", f"FFmpeg's {peer}", 8,
               by.video("gpusobel", "GRAY8", gray), by.ffmpeg(graph, gray))
    yield ("gpusobel output=canny, GRAY8", "OpenCV's Canny", 2,
           by.video("gpusobel output=canny", "GRAY8", gray),
           by.function(lambda: cv2.Canny(gray, 50, 150, edges, L2gradient=True)))
    yield from edge_rows.list_contests(gray)

    yield (f"{DIFFUSION}, GRAY8", "a plain kernel, one work-item a pixel", 16,
           by.video(DIFFUSION, "GRAY8", gray), by.plain_diffusion(gray, 15))
    yield (f"{DIFFUSION} conduction=exponential, BGR", "OpenCV's anisotropicDiffusion", 3,
           by.video(f"{DIFFUSION} conduction=exponential", "BGR", bgr),
           by.function(lambda: cv2.ximgproc.anisotropicDiffusion(bgr, 1 / 7, 30 / 255, 15)))

    yield ("gpuminpick, 12 of 4096x4096 GRAY16_LE", "OpenCV's minMaxLoc, which finds one", 1,
           by.video("gpuminpick", "GRAY16_LE", deep), by.function(lambda: cv2.minMaxLoc(deep)))
    yield ("gpuminpick, 12 of 4096x4096 F32LE", "NumPy's argmin, which finds one", 1,
           by.matrix("gpuminpick", random), by.function(random.argmin))
    for name, values in {"constant": random * 0, "rising": rising, "falling": -rising}.items():
        yield (f"gpuminpick, the same on {name} data", "itself on random data", 1 / 2,
               by.matrix("gpuminpick", values), by.matrix("gpuminpick", random))
    yield ("gpuminpick min-distance=32, GRAY8", "itself without", 1 / 3,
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
    parser.add_argument("--chart", metavar="FILE", help="also draw the speed-ups")
    options = parser.parse_args()

    print(f"OpenCV {cv2.__version__} on {cv2.getNumThreads()} threads, NumPy {np.__version__}\n")
    print("| Work | ms | Beside | ms | Speed-up | Target |\n|---|--:|---|--:|--:|--:|")
    bars = []
    for work, peer, target, ours, theirs in list_contests():
        if re.search(options.only, f"{work} {peer}"):
            our_time, their_time = race(ours, theirs)
            ratio = their_time / our_time
            verdict = "" if ratio >= target else ", missed"
            print(f"| {work} | {1e3 * our_time:.3f} | {peer} | {1e3 * their_time:.3f} "
                  f"| {ratio:.2f}x | {target:.2g}x{verdict} |", flush=True)
            if target >= 1:
                bars.append((f"{work}\n{peer}", ratio, target))
    if options.chart:
        from chart import draw
        draw(bars, options.chart)


if __name__ == "__main__":
    main()
