#!/usr/bin/env bash
# Builds the plugin and starts the demo.
# SPDX-License-Identifier: LGPL-2.1-or-later
source "$(dirname "$0")/common.sh"

(($# <= 1)) || die "usage: ./run demo [FILE|URI|/dev/videoN]"

packages=(python3-gi gir1.2-gst-plugins-base-1.0 gstreamer1.0-{plugins-good,x} fonts-dejavu-core)
if (($#)) && [[ $1 != /dev/video* ]]; then
  packages+=(gstreamer1.0-{libav,plugins-bad})
fi
need_packages "${packages[@]}"
build_plugin
use_built_plugin
exec "$PYTHON" "$ROOT/scripts/demo.py" "$BUILD_DIR" "$@"
