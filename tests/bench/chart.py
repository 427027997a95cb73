"""Draws the benchmark's speed-ups."""
# SPDX-License-Identifier: LGPL-2.1-or-later
from statistics import median

from matplotlib.figure import Figure


def draw(bars, path):
    """Each bar is a label, and its speed-up in every run."""
    labels, runs = zip(*reversed(bars))
    figure = Figure(figsize=(9, 0.36 * len(bars) + 0.8), layout="constrained")
    axes = figure.subplots()
    for row, ratios in enumerate(runs):
        middle = median(ratios)
        axes.barh(row, middle - 1, left=1, color="#3b78b5" if middle >= 1 else "#c8553d")
        axes.plot([min(ratios), max(ratios)], [row, row], color="black", linewidth=1)
        axes.text(1.1 * max(*ratios, 1), row, f"{middle:.1f}x", va="center", fontsize=9)
    axes.axvline(1, color="black", linewidth=0.8)
    axes.set_yticks(range(len(bars)), labels, fontsize=8)
    axes.set_ylim(-0.6, len(bars) - 0.4)
    axes.set_xscale("log")
    axes.set_xlim(0.7 * min(1, *map(min, runs)), 2.5 * max(map(max, runs)))
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.set_xlabel("Times as fast as the peer: median and range")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=100)
