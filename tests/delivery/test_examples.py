"""Runs the example applications and the demo, and checks what they print."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import os
import re
import tempfile
import unittest
from pathlib import Path

from commands import ROOT, shell

BUILD = Path(os.environ["BUILD_DIR"])


class Examples(unittest.TestCase):
    def check_embedding(self, command):
        lines = shell(command).splitlines()
        self.assertEqual([line.split(":")[0] for line in lines],
                         [f"kappa {15 + frame}" for frame in range(30)])
        picks = [re.findall(r"(\d+) at \((\d+), (\d+)\)", line) for line in lines]
        for frame in picks:
            values = [int(value) for value, _, _ in frame]
            self.assertEqual(len(values), 3)
            self.assertEqual(values, sorted(values, reverse=True))
        self.assertNotEqual(picks[0], picks[-1], "the picks follow the moving ball")

    def test_embedding_from_c(self):
        self.check_embedding(f"'{BUILD}/docs/examples/embed'")

    def test_embedding_from_python(self):
        self.check_embedding(f"'{ROOT}/docs/examples/embed.py'")

    def test_matrix_returns_the_best_records(self):
        self.assertEqual(shell(f"'{BUILD}/docs/examples/matrix'").splitlines(), [
            f"({62 - rank}, 63) matches ({63 - rank}, 63), difference {2 + rank}"
            for rank in range(12)])

    def test_demo_records_without_a_display(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        output = shell(f"""unset DISPLAY WAYLAND_DISPLAY
            gst-launch-1.0 -q videotestsrc num-buffers=10 pattern=red ! \\
                video/x-raw,width=720,height=528 ! jpegenc ! avimux ! filesink location=in
            '{ROOT}/run' demo in""", folder)
        self.assertRegex(output, r"Device: \S.*\nFrame rate: [\d.]+ frames/s over 10 frames.*\n$")
        for label, signature in ("Video", b"\x1a\x45\xdf\xa3"), ("Picture", b"\x89PNG"):
            written = Path(re.search(f"{label}: (.*)", output)[1])
            self.assertEqual(written.read_bytes()[:4], signature)

        # At the panels' width this picture's height would be odd.
        shell(f"gst-launch-1.0 -q filesrc location='{written}' ! pngdec ! videoconvert ! "
              "video/x-raw,format=RGB ! filesink location=rgb", folder)
        red, green, _ = (folder / "rgb").read_bytes()[-3 * 1920:][:3]
        self.assertGreater(red, green + 200, "the last row is not the picture's")
