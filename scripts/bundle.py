"""Packs a build's plugin, C tests and benchmark with GStreamer and the libraries that they load."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import json
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
NAME = "gpufilters-bundle"
STOCK_PLUGINS = ["app", "coreelements", "debug", "compositor", "videobox", "videoconvertscale",
                 "videocrop", "videofilter", "videotestsrc"]
# They need real codecs and OpenGL, which are many times the size of everything else.
LEFT_OUT_TESTS = {"decoders", "neighbours"}
# The C library must be the other machine's, since its OpenCL driver is built for that one.
C_LIBRARY = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|resolv))\.so")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def copy(source: Path, target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    shutil.copy(source, target)


def add_tests(build: Path, bundle: Path) -> None:
    """Copies the files that meson's tests name, and writes their commands to tests.txt."""
    def relocated(word: str) -> str:
        path = Path(word).resolve()
        for folder in build, ROOT:
            if word.startswith("/") and path.is_relative_to(folder):
                relative = path.relative_to(folder)
                if path.is_file() and relative.name != "registry.bin":
                    copy(path, bundle / relative)
                return f'"$PWD"/{relative}'
        return shlex.quote(word)

    with open(bundle / "tests.txt", "w", encoding="utf-8") as commands:
        for test in json.loads(output_of("meson", "introspect", "--tests", build)):
            if test["name"] not in LEFT_OUT_TESTS:
                settings = [f"{name}={relocated(value)}" for name, value in test["env"].items()
                            if name != "LD_LIBRARY_PATH"]
                print(test["name"], ",".join(test["suite"]), *settings,
                      *map(relocated, test["cmd"]), file=commands)


def add_libraries(bundle: Path) -> None:
    binaries = [path for path in bundle.rglob("*")
                if path.is_file() and path.read_bytes().startswith(b"\x7fELF")]
    output_of("strip", "--strip-debug", *binaries)
    for name, path in set(re.findall(r"(\S+) => (/.*) \(", output_of("ldd", *binaries))):
        if not C_LIBRARY.match(name) and not Path(path).is_relative_to(bundle):
            copy(Path(path), bundle / "lib" / name)


def main(build: Path) -> None:
    stock = Path(output_of("pkg-config", "--variable=pluginsdir", "gstreamer-1.0").strip())
    with tempfile.TemporaryDirectory() as folder:
        bundle = Path(folder, NAME)
        for name in ("gst/libgstgpufilters.so", "gst/tools/gst-gpufilters-devices",
                     "tests/bench/gpufilters-bench"):
            copy(build / name, bundle / name)
        for name in STOCK_PLUGINS:
            copy(stock / f"libgst{name}.so", bundle / "plugins" / f"libgst{name}.so")
        copy(ROOT / "scripts/bundle-run.sh", bundle / "run")
        copy(ROOT / "scripts/bundle-report.sh", bundle / "report.sh")
        copy(ROOT / "tests/bench/gpu_peers.py", bundle / "gpu_peers.py")
        version = json.loads(output_of("meson", "introspect", "--projectinfo", build))["version"]
        (bundle / "version.txt").write_text(f"{version}\n", encoding="utf-8")
        copy(ROOT / "COPYING", bundle / "COPYING")
        add_tests(build, bundle)
        add_libraries(bundle)
        print(shutil.make_archive(str(build / NAME), "gztar", folder, NAME))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
