# Finds the best settings of FFmpeg's denoisers for each case, with the clean clip at hand.
# Run as a program, it adds the cases that ffmpeg-tuned.json lacks, in about a minute each.
# SPDX-License-Identifier: LGPL-2.1-or-later
import itertools
import json
from functools import cache
from pathlib import Path

import numpy as np

from footage import FRAMES, GROUPS, Case

TUNED = Path(__file__).with_name("ffmpeg-tuned.json")

# For each filter: its forms, and for each number in them a first guess in sigmas and the limits.
FILTERS = {
    "hqdn3d": (["{}:0:{}:0"], [(2, 0.1, 255), (2.5, 0.1, 255)]),
    "atadenoise": (["0a={}:0b={}:s=9", "0a={}:0b={}:s=25"], [(0.018, 0, 0.3), (0.03, 0, 5)]),
    "nlmeans": (["s={}:p=3:r=9", "s={}:p=5:r=9", "s={}:p=7:r=15"], [(0.65, 1, 30)]),
    "fftdnoiz": (["sigma={}:prev=1:next=1:block=8",
                  "sigma={}:prev=1:next=1:block=16"], [(3.5, 0, 100)]),
}


def climb(rate, numbers):
    """Scales one number at a time for as long as that helps."""
    for step, index in itertools.product((1.3, 1.1), range(len(numbers))):
        for factor in step, 1 / step:
            while True:
                tried = [*numbers[:index], numbers[index] * factor, *numbers[index + 1:]]
                if rate(tried) < rate(numbers) + 0.005:
                    break
                numbers = tried
    return numbers


def tune(case, name):
    forms, ranges = FILTERS[name]
    sigma = np.std(case.noisy - case.clean.astype(float))
    # nlmeans is slow and looks at one frame, so a few are enough to choose.
    rate = cache(lambda graph: case.rate_ffmpeg(graph, 3 if name == "nlmeans" else FRAMES))

    def best_of(form):
        def spell(numbers):
            return f"{name}=" + form.format(*(f"{np.clip(number, *limits):.3g}"
                                              for number, (_, *limits) in zip(numbers, ranges)))
        return spell(climb(lambda numbers: rate(spell(numbers)),
                           [sigma * guess for guess, *_ in ranges]))
    return max(map(best_of, forms), key=rate)


def tuned_graphs(case):
    """The PSNR that each filter had, by its graph."""
    return json.loads(TUNED.read_text())[case.name]


def main():
    table = json.loads(TUNED.read_text())
    for cases, _ in GROUPS.values():
        for case in itertools.starmap(Case, cases):
            if case.name in table:
                continue
            graphs = [tune(case, name) for name in FILTERS]
            table[case.name] = {graph: round(case.rate_ffmpeg(graph), 2) for graph in graphs}
            print(case.name, table[case.name], flush=True)
    TUNED.write_text(json.dumps(table, indent=1) + "\n")


if __name__ == "__main__":
    main()
