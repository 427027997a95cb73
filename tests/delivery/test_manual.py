"""Runs every pipeline in the manual and the elements' doc blocks, and checks tables and links."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import os
import random
import re
import struct
import tempfile
import unittest
from pathlib import Path

import doc_tables
from commands import ROOT, shell

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
TEST_SOURCE = "videotestsrc num-buffers=5"
PROPERTIES = r"(?:\s+[\w-]+=\S+)*"
STAND_INS = [
    (rf"videotestsrc({PROPERTIES})", rf"{TEST_SOURCE}\1"),
    (rf"v4l2src{PROPERTIES}(?= ! image/jpeg)", f"{TEST_SOURCE} ! jpegenc"),
    (rf"v4l2src{PROPERTIES}(?= ! video/x-raw)", TEST_SOURCE),
    (rf"v4l2src{PROPERTIES}", f"{TEST_SOURCE} ! video/x-raw,format=YUY2"),
    (rf"rtspsrc{PROPERTIES}",
     f"{TEST_SOURCE} ! video/x-raw,format=I420 ! x264enc tune=zerolatency ! rtph264pay"),
    ("autovideosink", "fakevideosink sync=false"),
]


def pipelines(path):
    text = re.sub(r"\s*\\\n[ *]*", " ", path.read_text(encoding="utf-8"))
    return re.findall(r"^[ *$]*((?:[A-Z_]+=\S+ )*gst-launch-1\.0 .*)", text, re.MULTILINE)


def with_stand_ins(command):
    for pattern, stand_in in STAND_INS:
        command = re.sub(pattern, stand_in, command)
    return command


def write_inputs(folder):
    """Makes the files that the recipes read."""
    generator = random.Random(1)
    (folder / "depth.raw").write_bytes(b"".join(
        struct.pack("<H", generator.randrange(4000)) for _ in range(640 * 480)))
    (folder / "matches.bin").write_bytes(b"".join(
        struct.pack("<5i", 1, 2, 3, 4, generator.randrange(10**6)) for _ in range(512 * 512)))
    shell(f"gst-launch-1.0 {TEST_SOURCE} ! video/x-raw,format=I420 ! x264enc ! matroskamux ! "
          "filesink location=input.mkv", folder)
    shell("gst-launch-1.0 videotestsrc num-buffers=1 pattern=checkers-8 ! video/x-raw,format=I420 "
          "! jpegenc ! filesink location=board.jpg", folder)


class Manual(unittest.TestCase):
    def test_pipelines_run(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        write_inputs(folder)
        commands = [command for path in [*PAGES, *sorted(ROOT.glob("gst/elements/*.c"))]
                    for command in pipelines(path)]
        self.assertGreater(len(commands), 15)
        for command in map(with_stand_ins, commands):
            with self.subTest(command):
                self.assertLessEqual(set(re.findall(r"\w+src\b|\w+://", command)),
                                     {"videotestsrc", "filesrc"}, "a source has no stand-in")
                environment = os.environ | {"G_DEBUG": "fatal-warnings"}
                if "device=1" in command:
                    environment["POCL_DEVICES"] = "pthread pthread"
                output = shell(command, folder, environment)
                self.assertIn("Got EOS", output)
                self.assertNotIn("WARNING", output)
                if " -m " in command:
                    self.assertRegex(output, r"\(element\): gpu")
                    self.assertNotIn("count=(uint)0", output)
                for name in re.findall(r"location=(\S+\.csv)", command):
                    self.assertGreater(len((folder / name).read_text().splitlines()), 1)

    def test_tables_follow_the_interface(self):
        for path in PAGES:
            with self.subTest(path.name):
                page = path.read_text(encoding="utf-8")
                self.assertEqual(page, doc_tables.with_fresh_tables(page), "run ./run docs")

    def test_links_lead_somewhere(self):
        for path in PAGES:
            links = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text("utf-8"))
            for name, anchor in links:
                with self.subTest(f"{path.name}: {name}#{anchor}"):
                    target = path.parent / name if name else path
                    self.assertTrue(target.exists())
                    if anchor:
                        headings = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
                        self.assertIn(anchor, [re.sub(r"[^\w -]", "", heading).replace(" ", "-")
                                               .lower() for heading in headings])
