# Plays each case on Rusticl's driver for AMD, whose card is a mock that runs nothing.
# The tests' layer ends a process in which a kernel has too much private memory.
# SPDX-License-Identifier: LGPL-2.1-or-later
import dataclasses
import os
import subprocess
import sys

import frames
from cases import CASES


def fits(case):
    os.environ["CL_PROBE_MOST_PRIVATE_BYTES"] = str(case.private_bytes)
    try:
        frames.play_on_real_driver(case)
    except subprocess.CalledProcessError:
        return False
    return True


def main():
    n_failed = 0
    for case in CASES:
        passed = fits(case)
        print(f"{'Passed' if passed else 'FAILED'}: {case}", flush=True)
        n_failed += not passed

    print("Repacking indexes its arguments, so a limit of 0 must now stop it:", flush=True)
    repacked = next(case for case in CASES if case.format == "v210")
    if fits(dataclasses.replace(repacked, private_bytes=0)):
        sys.exit("FAILED: the layer saw no private memory")
    sys.exit(n_failed > 0)


if __name__ == "__main__":
    main()
