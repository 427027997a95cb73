# What the suite runs, and the budgets that are each case's own.
# SPDX-License-Identifier: LGPL-2.1-or-later
from dataclasses import dataclass

HD = 1920, 1080
# A quarter of the pixels, for the cases that have many kernels and no count to meet.
SMALL = 1024, 512
MOST_FRAMES_LOADED = 2.5
MOST_SERIAL_INSTRUCTIONS = 3000


@dataclass
class Case:
    elements: str
    format: str  # of video, or a matrix's with its other fields
    size: tuple = HD
    instructions: int = None  # a pixel
    loads: float = None  # in frames
    serial: tuple = ()  # parts of the names of kernels whose work-items must be short
    launches: int = None  # also asks for one stall, one upload and one download
    private_bytes: int = 1280  # of a work-item on Rusticl, which spills past 128 registers
    frames: int = 1  # that are run; the last is counted
    flat: bool = False  # a picture of one level, in which every value ties
    checked: bool = False  # always compared with the real driver's output

    def __str__(self):
        return f"{self.elements} on {'flat ' * self.flat}{self.format}"


def one_pass(elements, format, **budgets):
    return Case(elements, format, loads=MOST_FRAMES_LOADED, **budgets)


CASES = [
    one_pass("gpusobel", "GRAY8", instructions=25, private_bytes=0, checked=True),
    one_pass("gpusobel mask-size=7", "GRAY8", instructions=75),
    one_pass("gpusobel", "RGBA", instructions=60, private_bytes=0),
    one_pass("gpusobel mask-size=7", "RGBA", size=SMALL),
    one_pass("gpusobel", "NV12"),
    one_pass("gpusobel mask-size=5 norm=l1", "GRAY16_LE"),
    one_pass("gpusobel output=direction", "YUY2"),
    Case("gpusobel output=x normalize=true post-messages=true", "GRAY8", SMALL),
    Case("gpusobel output=canny", "GRAY8", private_bytes=0),
    Case("gpusobel output=canny overlay=true", "NV12", SMALL),
    Case("gpusobel output=canny sigma=1.4 auto-threshold=true", "GRAY8", SMALL,
         serial=("choose_thresholds", "count_sizes")),
    one_pass("gpusobel sigma=1.4", "GRAY8", checked=True),
    Case("gpusobel sigma=1.6 mask-size=7", "RGBA", SMALL, loads=3),
    Case("gpusobel sigma=3", "GRAY8", SMALL),
    one_pass("gpusobel output=corners", "GRAY8", private_bytes=0, checked=True),
    one_pass("gpusobel output=corners corner-window=15", "GRAY16_LE"),
    one_pass("gpusobel output=corners sigma=1", "NV12", size=SMALL),
    Case("gpusobel output=corners components=all normalize=true normalize-clip=0.01", "I420",
         SMALL, serial=("choose_digit", "merge_tallies")),
    Case("gpusobel", "rggb", SMALL),
    one_pass("gpusobel", "Y212_BE", size=SMALL),
    Case("gpusobel", "v210", (960, 512)),

    one_pass("gpuanisodiff", "GRAY8", instructions=250, private_bytes=128, checked=True),
    one_pass("gpuanisodiff", "NV12"),
    one_pass("gpuanisodiff conduction=exponential", "RGBA", size=SMALL, checked=True),
    Case("gpuanisodiff conduction=tukey neighbors=4 iterations=12 min-value=1", "GRAY16_LE", SMALL),
    Case("gpuanisodiff auto-kappa=true iterations=1", "GRAY8", serial=("survey",)),
    Case("gpuanisodiff auto-kappa=true iterations=1 min-value=1", "GRAY16_LE", serial=("survey",)),
    Case("gpuanisodiff temporal=16", "NV12", SMALL, frames=2,
         serial=("judge_changes", "find_stripes")),
    Case("gpuanisodiff temporal=16 auto-kappa=true min-value=1", "GRAY16_LE", (512, 256), frames=2,
         serial=("survey", "judge_changes")),

    one_pass("gpuminpick", "GRAY8", serial=("",), launches=2, private_bytes=0, checked=True),
    one_pass("gpuminpick", "GRAY8", serial=("",), flat=True),
    one_pass("gpuminpick order=largest min-distance=32", "GRAY16_LE"),
    one_pass("gpuminpick", "RGBA", serial=("",)),
    one_pass("gpuminpick", "F32LE", serial=("",)),
    one_pass("gpuminpick", "S32LE,record-size=20,value-offset=16", serial=("",)),
    Case("gpuminpick peak-radius=8 center-radius=8 draw=true", "GRAY8", serial=("pick",)),

    Case("gpuanisodiff ! gpusobel ! gpuminpick", "NV12", launches=5),
]
