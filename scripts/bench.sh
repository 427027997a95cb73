#!/usr/bin/env bash
# Times the elements beside their peers and, unless some rows are asked for, beside the hardware.
# SPDX-License-Identifier: LGPL-2.1-or-later
source "$(dirname "$0")/common.sh"

need_packages ffmpeg frei0r-plugins gstreamer1.0-{plugins-bad,opencv,gl} libegl-mesa0 libgl1-mesa-dri \
  python3-gst-1.0
build
use_built_plugin
use_peers 'matplotlib>=3.9'

# OpenGL with no display.
GST_GL_PLATFORM=egl GST_GL_WINDOW=egl-device "$PYTHON" "$ROOT/tests/bench/compare.py" "$@"
if [[ $* != *--only* ]]; then
  echo
  # Where Clover is installed, it crashes after NumPy and GStreamer: see docs/drivers.md.
  LD_PRELOAD=libgcc_s.so.1 "$PYTHON" -B "$ROOT/tests/bench/denoising.py"
  echo
  "$BUILD_DIR/tests/bench/gpufilters-bench"
fi
