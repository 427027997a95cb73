#!/usr/bin/env bash
# Runs accuracy tests on Mesa's Rusticl.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck source=../../scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

need_packages mesa-opencl-icd
build
# Rusticl alone: the package also registers Clover.
export OCL_ICD_VENDORS=/etc/OpenCL/vendors/rusticl.icd RUSTICL_ENABLE=llvmpipe
# Nearly all the time goes into compiling, and this saves a quarter of it.
export GALLIVM_PERF=nopt
# LLVM 15's SPIR-V translator reads freed memory, and crashes if meson fills that with 1, 2 or 3.
export MALLOC_PERTURB_=165
# A struct with padding stays in memory, with all its copies, and may take minutes to compile.
export CL_PROBE_MOST_PRIVATE_BYTES=1024
# Its compiler is slow, so CI runs every kernel once, and the tests that need few programs.
if [[ -n ${ALL_ACCURACY_TESTS:-} ]]; then
  run_tests --timeout-multiplier 2 --suite accuracy
else
  run_tests --timeout-multiplier 2 kernels sobel hysteresis sobel-embedded sobel-measures bayer \
    gpuanisodiff auto-kappa holes pick matrix peaks reports
  # Each launch is slow too. These few cases reach the noise's bands, lens and patches, cuts and lag.
  cases=(a_cut_drops_all noise_may_grow patches_of_noise the_average_does_not_lag_behind_a)
  GST_CHECKS=$(printf 'test_%s*,' "${cases[@]}") run_tests --timeout-multiplier 2 changes
fi
