#!/usr/bin/env bash
# Compiles the elements' programs for NVIDIA and AMD, and holds them to their budgets.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck source=../../scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

need_packages clang-15 libclc-15 python3-{gst-1.0,numpy,pip}
quietly build_plugin
use_built_plugin
simulator=tests/gpu-compile/libgpusimulator.so
quietly flock "$BUILD_DIR" ninja -C "$BUILD_DIR" $simulator

tools=$BUILD_DIR/nvidia-tools requirements=$ROOT/tests/gpu-compile/requirements.txt
if ! cmp -s "$requirements" "$tools/requirements.txt"; then
  say "Installing NVIDIA's ptxas and nvdisasm in $tools"
  quietly "$PYTHON" -m pip install --no-deps --upgrade --target "$tools" -r "$requirements"
  cp "$requirements" "$tools"
fi

export NVIDIA_TOOLS=$tools/nvidia/cu13/bin GPU_SIMULATOR=$BUILD_DIR/$simulator \
  GPU_SIMULATOR_PROGRAMS=$BUILD_DIR/gpu-programs GST_GPUFILTERS_CACHE_DIR=
"$PYTHON" -B "$ROOT/tests/gpu-compile/main.py" "$@"
