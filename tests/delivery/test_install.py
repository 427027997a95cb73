"""Delivers the committed tree in every supported way, and runs a pipeline from each."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import os
import re
import shutil
import tempfile
import unittest
from pathlib import Path

from commands import ROOT, shell

# A black frame has no edges, so with invert every pixel is white and the first two win.
PIPELINE = ("videotestsrc pattern=black num-buffers=1 ! video/x-raw,format=GRAY8 ! gpuanisodiff ! "
            "gpusobel invert=true ! gpuminpick count=2 ! fakesink")
PICKS = r"x=\(uint\)< 0, 1 >, y=\(uint\)< 0, 0 >, value=\(double\)< 255, 255 >"
# Four squares, which meet at (7.5, 7.5).
RECIPE = ("videotestsrc pattern=checkers-8 num-buffers=3 ! video/x-raw,format=GRAY8,"
          "width=16,height=16 ! gpuanisodiff auto-kappa=true temporal=16 ! gpusobel output=corners "
          "! video/x-raw,format=GRAY16_LE ! gpuminpick order=largest count=1 peak-radius=8 "
          "center-radius=8 location=corners.csv ! fakesink")
SYSTEM_PLUGINS = shell("pkg-config --variable=pluginsdir gstreamer-1.0").strip()


class Install(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.environment = {name: value for name, value in os.environ.items()
                            if not name.startswith("GST_") and name != "BUILD_DIR"}
        self.environment["GST_REGISTRY"] = str(self.folder / "registry.bin")
        self.shell(f"git clone --quiet '{ROOT.as_uri()}' source")

    def shell(self, command):
        return shell(command, self.folder, self.environment)

    def check_plugin(self, folder):
        """The plugin in the folder works with its source and its build gone."""
        shutil.rmtree(self.folder / "source")
        # Scanning every plugin of the system would take longer than the rest of the test.
        self.shell(f"""mkdir stock
            ln -s {SYSTEM_PLUGINS}/libgst{{coreelements,videotestsrc}}.so stock""")
        self.environment.update(GST_PLUGIN_PATH=str(folder), GST_PLUGIN_SYSTEM_PATH="stock")
        self.assertRegex(self.shell(f"gst-launch-1.0 -m {PIPELINE}"), PICKS)
        self.shell(f"gst-launch-1.0 {RECIPE}")
        self.assertRegex((self.folder / "corners.csv").read_text(), r"\n2,.*,7\.5,7\.5\n$")
        exported = self.shell(f"nm -D --defined-only -j {folder}/libgstgpufilters.so").split()
        self.assertEqual(
            exported, ["gst_plugin_gpufilters_get_desc", "gst_plugin_gpufilters_register"])

    def install(self, options):
        return self.shell(f"""meson setup source/build source -Dauto_features=disabled {options}
            meson install -C source/build""")

    def test_clone_in_another_prefix_names_the_variable(self):
        output = self.install(f"--prefix={self.folder}/prefix")
        self.check_plugin(re.search(r"export GST_PLUGIN_PATH=([^\s']+)", output)[1])
        # The layer hides PoCL's version, since 6 is asked for no binaries.
        self.shell(f"""export OPENCL_LAYERS='{os.environ["BUILD_DIR"]}/tests/layer/libclprobe.so'
            XDG_CACHE_HOME=$PWD/cache gst-launch-1.0 videotestsrc num-buffers=1 ! \\
            video/x-raw,format=GRAY8 ! gpusobel ! fakesink""")
        self.assertTrue(list(self.folder.glob("cache/gst-gpufilters/*")))
        self.assertRegex(self.shell("prefix/bin/gst-gpufilters-devices"), r"\b0\b")

    def test_tarball_in_the_system_prefix_needs_no_variable(self):
        self.shell("""meson setup source/build source -Dauto_features=disabled
            meson dist -C source/build --no-tests
            tar xf source/build/meson-dist/*.tar.xz
            rm -rf source
            mv gst-gpufilters-* source""")
        self.environment["DESTDIR"] = str(self.folder / "root")
        self.assertNotIn("GST_PLUGIN_PATH", self.install("--prefix=/usr"))
        self.check_plugin(f"{self.folder}/root{SYSTEM_PLUGINS}")

    def test_debian_package(self):
        package = self.shell("source/run package").splitlines()[-1]
        self.assertIn("Inst gstreamer1.0-gpufilters",
                      self.shell(f"apt-get install --simulate --reinstall {package}"))
        depends = self.shell(f"dpkg-deb --field {package} Depends")
        names = {entry.split()[0].removesuffix("t64") for entry in depends.split(",")}
        # For the detection metas of GStreamer 1.24 and later.
        analytics = self.shell("pkgconf --atleast-version=1.24 gstreamer-1.0 && "
                               "echo libgstreamer-plugins-bad1.0-0 || true").split()
        self.assertCountEqual(names, analytics + [
            "libc6", "libglib2.0-0", "libgstreamer1.0-0", "libgstreamer-plugins-base1.0-0",
            "ocl-icd-libopencl1", "pocl-opencl-icd"])
        self.assertEqual(self.shell(f"dpkg-deb --field {package} Version").strip(),
                         re.search(r"\bversion: '(.*)'", self.shell("cat source/meson.build"))[1])
        self.shell(f"dpkg-deb --extract {package} root")
        self.check_plugin(f"{self.folder}/root{SYSTEM_PLUGINS}")

    def test_static_plugin_as_a_subproject(self):
        self.shell("""cp -r source/tests/delivery/parent-project parent
            mkdir parent/subprojects
            mv source parent/subprojects/gst-gpufilters
            meson setup parent/build parent -Dauto_features=disabled
            meson compile -C parent/build
            mv parent/build/app .
            rm -rf parent""")
        self.assertRegex(self.shell(f"./app {PIPELINE}"), PICKS)
