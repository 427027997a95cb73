# Prints what the kernels of each case take on a GPU, and holds them to their budgets.
# docs/gpu.md says how each figure is counted.
# SPDX-License-Identifier: LGPL-2.1-or-later
import argparse
import re
import sys
from collections import Counter
from pathlib import Path

import numpy as np

import compilers
import frames
from cases import CASES, MOST_SERIAL_INSTRUCTIONS, Case

# Narrow and scattered accesses may number the pixels this near to the frame's edges.
BORDER = 8
# Smaller transfers are picks or statistics.
FRAME_BYTES = 1 << 17
HEADINGS = ("Kernel", "Launches", "Registers", "Local", "Stack", "Spills", "Occupancy",
            "Load width", "Loads", "Instructions", "By warps", "Longest item")


def occupancy(registers, launch):
    """The share of an sm_90 multiprocessor's 64 warps that its registers and memory allow."""
    warps = -(-launch["group_size"] // 32)
    by_registers = 16384 // (-(-registers // 8) * 8 * 32) * 4 // warps
    by_memory = 228 * 1024 // (launch["local_bytes"] + 1024)
    return min(by_registers, by_memory, 64 // warps, 32) * warps / 64


class Kernel:
    """All that one kernel did for a frame."""

    def __init__(self, launches, pixels, asks_amd):
        self.name, self.folder = launches[0]["kernel"], Path(launches[0]["folder"])
        self.launches, self.pixels = launches, pixels
        self.usage = {"sm_90": self.compile(compilers.compile_for_nvidia)}
        if asks_amd:
            self.usage["gfx1030"] = self.compile(compilers.compile_for_amd)
        self.texts = [line[3] for line in launches[0]["profile"]]
        self.profile = sum(np.array([line[:3] for line in each["profile"]]) for each in launches)
        _, self.narrow, self.scattered = self.profile.sum(axis=0)
        self.longest = max(launch["longest_item"] for launch in launches)

    def compile(self, compile_for):
        return compilers.get_kernels(self.folder, compile_for)[self.name]

    def total(self, field):
        return sum(launch[field] for launch in self.launches)

    def describe(self, frame_bytes):
        def on_each_gpu(field):
            return "/".join(str(usage[field]) for usage in self.usage.values())

        shares = [occupancy(self.usage["sm_90"]["registers"], self.launches[0])]
        shares += [usage["waves"] / 16 for usage in self.usage.values() if "waves" in usage]
        return (self.name, len(self.launches), on_each_gpu("registers"),
                self.launches[0]["local_bytes"], on_each_gpu("stack"), on_each_gpu("spills"),
                "/".join(f"{share:.0%}" for share in shares),
                f"{self.total('loaded_bytes') / max(self.total('loads'), 1):.1f}",
                f"{self.total('loaded_bytes') / frame_bytes:.2f}",
                f"{self.total('instructions') / self.pixels:.1f}",
                f"{32 * self.total('warp_instructions') / self.pixels:.1f}", self.longest)

    def write_profile(self):
        """Returns the most frequent opcodes, and the file that has every instruction."""
        path = self.folder / f"{self.name}.profile"
        opcodes = Counter()
        with open(path, "w") as file:
            print("address  a pixel     runs  instruction", file=file)
            for i, (text, (runs, narrow, scattered)) in enumerate(zip(self.texts, self.profile)):
                opcodes[re.match(r"(@\S+ )?(\w+)", text)[2]] += runs / self.pixels
                print(f"{16 * i:#7x} {runs / self.pixels:8.4f} {runs:8}  {text}"
                      + f"  <- {narrow} narrow" * bool(narrow)
                      + f"  <- {scattered} scattered" * bool(scattered), file=file)
        return ", ".join(f"{name} {n:.1f}" for name, n in opcodes.most_common(12)), path


def find_faults_of_kernel(case, kernel):
    for gpu, usage in kernel.usage.items():
        if usage["stack"] or usage["spills"]:
            yield f"has {usage['stack']} bytes of stack and {usage['spills']} spills on {gpu}"
        if usage["divides"]:
            yield f"divides 64-bit integers on {gpu}"
    allowed = 2 * BORDER * sum(case.size) * len(kernel.launches)
    if kernel.narrow + kernel.scattered > allowed:
        yield (f"makes {kernel.narrow} narrow and {kernel.scattered} scattered accesses, "
               f"where the border accounts for {allowed}")
    if (any(part in kernel.name for part in case.serial)
            and kernel.longest > MOST_SERIAL_INSTRUCTIONS):
        yield f"runs {kernel.longest} instructions in a work-item, over {MOST_SERIAL_INSTRUCTIONS}"


def count(records, kind):
    return sum(r["kind"] == kind and r.get("bytes", FRAME_BYTES) >= FRAME_BYTES for r in records)


def find_differences(case, output, picks):
    """A simulator that went wrong would count another path than the card takes."""
    real_output, real_picks = frames.play_on_real_driver(case)
    differing = np.mean(np.abs(output.astype(float) - real_output) > 1)
    if differing:
        yield f"{differing:.4%} of the samples are not the real driver's"
    if picks != real_picks:
        yield f"the picks are {picks}, and the real driver's {real_picks}"


def print_table(rows):
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows)]
    for name, *cells in rows:
        print(f"  {name:{widths[0]}}", *(f"{cell:>{w + 1}}" for cell, w in zip(cells, widths[1:])))


def judge(case, options):
    """Prints the case's figures, and yields each way in which it is over a budget."""
    (output, picks), records, map_records = frames.simulate(case)
    pixels, frame_bytes = case.size[0] * case.size[1], frames.make_frame(case, 0)[1].nbytes
    launches = {}
    for record in records:
        if record["kind"] == "launch":
            launches.setdefault((record["folder"], record["kernel"]), []).append(record)
    kernels = [Kernel(each, pixels, not options.no_amd) for each in launches.values()]
    instructions = sum(kernel.total("instructions") for kernel in kernels) / pixels
    loads = sum(kernel.total("loaded_bytes") for kernel in kernels) / frame_bytes
    # A fill or a copy is a kernel of the driver's.
    n_launches = sum(count(records, kind) for kind in ("launch", "fill", "copy"))

    print_table([HEADINGS] + [kernel.describe(frame_bytes) for kernel in kernels])
    print(f"  In all: {instructions:.1f} instructions a pixel, loads of {loads:.2f} frames, "
          f"launches: {n_launches}, stalls: {count(records, 'stall')}")
    for kernel in kernels:
        if options.only or options.case:
            print("  {}: {}\n    {}".format(kernel.name, *kernel.write_profile()))
        yield from (f"{kernel.name} {fault}" for fault in find_faults_of_kernel(case, kernel))

    budgets = [("instructions a pixel", instructions, case.instructions),
               ("frames loaded", loads, case.loads), ("launches", n_launches, case.launches)]
    if case.launches:
        budgets += [("stalls", count(records, "stall"), 1),
                    ("uploads", count(records + map_records, "upload"), 1),
                    ("downloads", count(records + map_records, "download"), 1)]
    for what, figure, most in budgets:
        if most is not None and figure > most:
            yield f"{figure:.4g} {what}, over {most}"
    if not kernels:
        yield "no kernel ran"
    for part in case.serial:
        if not any(part in kernel.name for kernel in kernels):
            yield f"no kernel's name has \"{part}\""
    if options.compare or (case.checked and not options.only):
        yield from find_differences(case, output, picks)


def main():
    parser = argparse.ArgumentParser("tests/suites/gpu-compile.sh")
    parser.add_argument("--only", metavar="REGEX",
                        help="run the cases with this in their names, and keep their profiles")
    parser.add_argument("--case", nargs=2, metavar=("ELEMENTS", "FORMAT"), help="run this instead")
    parser.add_argument("--no-amd", action="store_true", help="compile for sm_90 alone")
    parser.add_argument("--compare", action="store_true",
                        help="compare every output with the real driver's")
    options = parser.parse_args()
    cases = [Case(*options.case)] if options.case else [
        case for case in CASES if re.search(options.only or "", str(case))]

    n_failed = 0
    for case in cases:
        print(f"\n{case}, {case.size[0]} x {case.size[1]}", flush=True)
        faults = list(judge(case, options))
        print("\n".join(f"FAILED: {case}: {fault}" for fault in faults) or f"Passed: {case}")
        n_failed += bool(faults)
    sys.exit(n_failed > 0 or not cases)


if __name__ == "__main__":
    main()
