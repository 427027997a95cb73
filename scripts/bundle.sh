#!/usr/bin/env bash
# Builds everything and packs it for a machine without GStreamer; prints the archive's path.
# SPDX-License-Identifier: LGPL-2.1-or-later
source "$(dirname "$0")/common.sh"

need_packages gstreamer1.0-plugins-good
build
"$PYTHON" "$ROOT/scripts/bundle.py" "$BUILD_DIR"
