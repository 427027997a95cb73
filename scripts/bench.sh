#!/usr/bin/env bash
# Times the elements beside their peers and, unless some rows are asked for, beside the hardware.
# SPDX-License-Identifier: LGPL-2.1-or-later
source "$(dirname "$0")/common.sh"

need_packages ffmpeg frei0r-plugins gstreamer1.0-{plugins-bad,opencv,gl} libegl-mesa0 libgl1-mesa-dri \
  python3-gst-1.0
build
use_built_plugin
use_peers 'matplotlib>=3.9' 'halide==21.*' 'ipp==2026.1.*; platform_machine == "x86_64"'

# IPP loads its code for the processor by names that its package has no links for.
libraries=$BUILD_DIR/peers-venv/lib
find "$libraries" -maxdepth 1 -name 'libipp*.so.12' -exec ln -sf {} {}.1 ';'
# OpenGL with no display.
LD_LIBRARY_PATH=$libraries${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} \
  GST_GL_PLATFORM=egl GST_GL_WINDOW=egl-device "$PYTHON" "$ROOT/tests/bench/compare.py" "$@"
if [[ $* != *--only* ]]; then
  echo
  # Where Clover is installed, it crashes after NumPy and GStreamer: see docs/drivers.md.
  LD_PRELOAD=libgcc_s.so.1 "$PYTHON" -B "$ROOT/tests/bench/denoising.py"
  echo
  "$BUILD_DIR/tests/bench/gpufilters-bench"
fi
