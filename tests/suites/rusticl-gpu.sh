#!/usr/bin/env bash
# Checks the kernels as a newer Rusticl builds them for a GPU: their results and private memory.
# It needs Debian 13, for Mesa 25 and its mock of a Radeon. The suite debian13 runs it.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck source=../../scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

need_packages mesa-opencl-icd mesa-drm-shim python3-{gst-1.0,numpy}
build
export OCL_ICD_VENDORS=rusticl.icd

# With this option llvmpipe inlines all functions itself, as the driver of a GPU does.
RUSTICL_ENABLE=llvmpipe GALLIVM_PERF=nopt CL_PROBE_BUILD_OPTIONS=-disable-llvm-passes \
  run_tests kernels hysteresis sobel-measures changes clipping holes peaks bayer

use_built_plugin
# The scan of the other plugins must not meet the mock.
quietly gst-inspect-1.0 gpufilters
LD_PRELOAD=libamdgpu_noop_drm_shim.so RUSTICL_ENABLE=radeonsi AMDGPU_GPU_ID=navi21 \
  OPENCL_LAYERS=$BUILD_DIR/tests/layer/libclprobe.so GST_GPUFILTERS_CACHE_DIR='' \
  "$PYTHON" -B "$ROOT/tests/gpu-compile/radeonsi.py"
