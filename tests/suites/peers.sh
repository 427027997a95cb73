#!/usr/bin/env bash
# Compares the elements with OpenCV, NumPy and MedPy on real photographs.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck source=../../scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

need_packages opencv-doc python3-venv python3-gst-1.0 gir1.2-gst-plugins-base-1.0
build
use_built_plugin

# The system's packages provide GStreamer's bindings; the peers come from PyPI.
venv=$BUILD_DIR/peers-venv
[[ -x $venv/bin/pip ]] || "$PYTHON" -m venv --system-site-packages "$venv"
quietly "$venv/bin/pip" install --no-compile --requirement "$ROOT/tests/peers/requirements.txt"

cd "$ROOT/tests/peers"
G_DEBUG=fatal-warnings POCL_SIGFPE_HANDLER=0 "$venv/bin/python" -m unittest --verbose
