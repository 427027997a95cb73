#!/usr/bin/env bash
# Checks that PoCL 3 makes each kernel's machine code once: kernels/common/prologue.cl.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck source=../../scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

need_packages pocl-opencl-icd binutils
build
use_built_plugin
POCL_CACHE_DIR=$(mktemp -d)
trap 'rm -rf "$POCL_CACHE_DIR"' EXIT
export POCL_CACHE_DIR OCL_ICD_VENDORS=pocl.icd GST_GPUFILTERS_CACHE_DIR=''

gst-launch-1.0 -q videotestsrc num-buffers=1 ! video/x-raw,format=GRAY8 ! \
  gpusobel kernel-variant=vector ! gpuminpick kernel-variant=tiled ! fakesink
symbols=$(nm --print-size --radix=d "$POCL_CACHE_DIR"/*/*/*/*/*.so)

awk '/_workgroup/ { launchers++; if ($2 > 500) copies++ } END { exit copies || !launchers }' \
  <<<"$symbols" || die "a launcher holds a copy of its kernel: $symbols"
passed "launchers only call their kernels"

[[ $symbols != *forbid_inlining* ]] || die "the call that forbids inlining was not dropped"
passed "nothing is left of the prologue"
