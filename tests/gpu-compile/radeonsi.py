# Plays each case on Rusticl's driver for AMD, whose card is a mock that runs nothing.
# The tests' layer ends a process in which a kernel has too much private memory.
# SPDX-License-Identifier: LGPL-2.1-or-later
import os
import re
import subprocess
import sys

import frames
from cases import CASES, Case


def find_fault(case):
    """Returns what the process printed if it failed, and else None."""
    os.environ["CL_PROBE_MOST_PRIVATE_BYTES"] = str(case.private_bytes)
    try:
        frames.play_on_real_driver(case, stderr=subprocess.PIPE)
    except subprocess.CalledProcessError as error:
        return f"{error.stderr.decode()}{error}"
    return None


def main():
    n_failed = 0
    for case in CASES:
        fault = find_fault(case)
        print(f"FAILED: {case}: {fault}" if fault else f"Passed: {case}", flush=True)
        n_failed += bool(fault)

    # The control: diffusion spills, so a limit of 0 must stop it.
    fault = find_fault(Case("gpuanisodiff", "GRAY8", private_bytes=0))
    if not re.search(r"anisodiff has \d+ bytes of private memory", fault or ""):
        sys.exit(f"FAILED: the layer saw no private memory: {fault}")
    sys.exit(n_failed > 0)


if __name__ == "__main__":
    main()
