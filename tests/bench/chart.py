"""Draws the benchmark's speed-ups."""
# SPDX-License-Identifier: LGPL-2.1-or-later
from matplotlib.figure import Figure


def draw(bars, path):
    labels, ratios, targets = zip(*reversed(bars))
    rows = range(len(bars))
    figure = Figure(figsize=(9, 0.45 * len(bars) + 0.8), layout="constrained")
    axes = figure.subplots()
    drawn = axes.barh(rows, ratios, color="#3b78b5", label="measured")
    axes.bar_label(drawn, [f"{ratio:.1f}x" for ratio in ratios], padding=6, fontsize=9)
    axes.scatter(targets, rows, marker="|", s=300, color="black", zorder=3, label="target")
    axes.set_yticks(rows, labels, fontsize=8)
    axes.set_xscale("log")
    axes.set_xlim(0.6 * min(*ratios, 1), 2 * max(ratios))
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.set_xlabel("Times as fast as the peer")
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right")
    figure.savefig(path, dpi=100)
