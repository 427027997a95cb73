"""Unpacks the bundle away from the checkout, and reads the reports that it writes."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import os
import tempfile
import unittest
from pathlib import Path

from commands import ROOT, shell


class Bundle(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        archive = shell(f"'{ROOT}/run' bundle").splitlines()[-1]
        shell(f"tar xf '{archive}'", folder)
        cls.folder = folder / "gpufilters-bundle"

    def report(self, command):
        """The command prints its exit status."""
        status = shell(f"{command} >/dev/null && echo 0 || echo $?", self.folder, os.environ)
        return int(status.split()[-1]), (self.folder / "report.md").read_text()

    def test_without_opencl_it_says_what_it_looked_for(self):
        status, report = self.report("OCL_ICD_VENDORS=/no/such/driver.so ./run")
        self.assertNotEqual(status, 0)
        for part in ("OpenCL did not run", "/no/such/driver.so", "/etc/OpenCL/vendors", "/dev/dri",
                     "NPP", "PyTorch", "CuPy"):
            self.assertIn(part, report)

    def test_it_tries_nvidias_library_beside_the_listed_drivers(self):
        output = shell("env -u OCL_ICD_VENDORS LD_DEBUG=libs ./run devices 2>&1", self.folder)
        self.assertIn("find library=libnvidia-opencl.so.1", output)
        self.assertIn("device=auto takes", output)

    def test_it_has_the_stock_elements_that_its_tests_use(self):
        self.assertIn("1 passed, 0 failed", shell("./run test metas", self.folder))

    def test_each_test_has_its_verdict_and_time_runs_out(self):
        shell("""grep -E '^(caps|metas) ' tests.txt >few.txt
            echo 'broken accuracy echo a wrong sample; false' >>few.txt
            echo 'slow accuracy sleep 1000' >>few.txt
            mv few.txt tests.txt""", self.folder)
        status, report = self.report("./run report 12")
        self.assertNotEqual(status, 0)
        for part in ("| broken | FAILED |", "a wrong sample", "| slow | out of time |"):
            self.assertIn(part, report)
        self.assertIn("1 passed, 0 failed", shell("./run test caps", self.folder))
