#!/usr/bin/env bash
# Runs the manual's pipelines, the examples and the demo, and checks the tables and links.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck source=../../scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

need_packages gstreamer1.0-plugins-{good,bad,ugly} gstreamer1.0-libav python3-gst-1.0
build
use_built_plugin
cd "$ROOT/tests/delivery"
PYTHONPATH=$ROOT/scripts "$PYTHON" -m unittest --verbose test_manual test_examples
