#!/usr/bin/env bash
# Delivers the committed tree in every supported way, and runs a pipeline from each.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck source=../../scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

need_toolchain
need_packages git xz-utils binutils build-essential debhelper
build
cd "$ROOT/tests/delivery"
"$PYTHON" -B -m unittest --verbose test_install test_bundle
