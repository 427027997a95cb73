#!/usr/bin/env bash
# Compares the elements with OpenCV, NumPy and MedPy on real photographs.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck source=../../scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

need_packages python3-gst-1.0 gir1.2-gst-plugins-base-1.0 gstreamer1.0-plugins-good locales ffmpeg
build
use_built_plugin
use_peers

cd "$ROOT/tests/peers"
# Where Clover is installed, it crashes after NumPy and GStreamer: see docs/drivers.md.
export LD_PRELOAD=libgcc_s.so.1
G_DEBUG=fatal-warnings POCL_SIGFPE_HANDLER=0 "$PYTHON" -m unittest --verbose
