"""Runs shell commands for the delivery tests."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def shell(command, folder=None, environment=None):
    """Returns what the command printed; fails the test with that text if the command fails."""
    result = subprocess.run(["timeout", "600", "bash", "-ec", command], cwd=folder, env=environment,
                            stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True)
    assert result.returncode == 0, f"{command}\nexited with {result.returncode}:\n{result.stdout}"
    return result.stdout
