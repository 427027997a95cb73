#!/usr/bin/env bash
# Fails every OpenCL call and command in turn.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck source=../../scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

need_packages gstreamer1.0-plugins-good
build

# A call that the layer lets through would be neither failed nor counted. The loader answers
# clGetPlatformIDs by itself.
for call in $(nm -D --undefined-only "$BUILD_DIR/gst/libgstgpufilters.so" | grep -oP ' \Kcl[A-Z]\w+'); do
  [[ $call == clGetPlatformIDs ]] || grep -qa "wrap_$call" "$BUILD_DIR/tests/layer/libclprobe.so" ||
    die "tests/layer/calls.c has no wrapper for $call"
done
run_tests --suite faults
