"""Merges the tables of several runs of the benchmark: each figure gets its median and range."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import argparse
import re
import statistics
from pathlib import Path

NUMBER = re.compile(r"\d+(\.\d+)?")


def read_rows(path):
    return [[cell.strip() for cell in line.strip("|").split("|")]
            for line in path.read_text().splitlines() if line.startswith("|")]


def spell(number):
    return f"{number:.0f}" if number >= 100 else f"{number:.3g}" if number >= 1 else f"{number:.2g}"


def merge(cells):
    if not all(map(NUMBER.fullmatch, cells)):
        return cells[0]
    numbers = list(map(float, cells))
    middle, low, high = (spell(pick(numbers)) for pick in (statistics.median, min, max))
    return middle if low == high else f"{middle} ({low}–{high})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("runs", nargs="+", type=Path, help="files with the output of ./run bench")
    parser.add_argument("--chart", metavar="FILE", help="also draw the speed-ups over the peers")
    options = parser.parse_args()

    rows, bars, headings = list(zip(*map(read_rows, options.runs), strict=True)), [], []
    for row, following in zip(rows, [*rows[1:], [[""]]]):
        first = row[0]
        if following[0][0] == "---":
            headings = first
            print()
        elif headings[-1] == "Speed-up" and first[0] != "---" and "itself" not in first[1]:
            bars.append((f"{first[0]}\n{first[1]}", [float(run[-1]) for run in row]))
        print(f"|{'|'.join(first)}|" if first[0] == "---" else
              f"| {' | '.join(map(merge, zip(*row)))} |")
    if options.chart:
        from chart import draw
        draw(bars, options.chart)


if __name__ == "__main__":
    main()
