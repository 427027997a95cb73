#!/usr/bin/env bash
# Checks the checks: plants faults in a copy of the source, and requires a test to catch each.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck source=../../scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

need_packages oclgrind gstreamer1.0-plugins-good
original=$ROOT
ROOT=$BUILD_DIR/planted/source
BUILD_DIR=$BUILD_DIR/planted/build
mkdir -p "$ROOT"
cp -ru "$original"/{meson.build,meson_options.txt,docs,gst,kernels,tests} "$ROOT"
configure -Ddebug=false -Doptimization=0

# plant FAULT FILE SED_SCRIPT COMPLAINT MESON_TEST_ARGUMENT...
plant() {
  local fault=$1 file=$2 script=$3 complaint=$4 output
  sed "$script" "$original/$file" >"$ROOT/$file"
  ! cmp -s "$original/$file" "$ROOT/$file" || die "$file has changed; plant $fault anew"
  output=$(meson test -C "$BUILD_DIR" --print-errorlogs "${@:5}" 2>&1) && output=
  cp "$original/$file" "$ROOT/$file"
  grep -m 1 -- "$complaint" <<<"$output" || die "nothing caught $fault. $output"
  passed "caught $fault"
}

export GST_CHECKS=test_no_grid_at_tile_seams
plant "a short halo" gst/operations/anisodiff/gpudiffusiongrid.c \
  's/halo = diffusion->iterations/& - 1/' 'tiled.* is [0-9]*, not' diffusion

export GST_CHECKS=test_every_matrix_kernel
plant "a missing barrier" kernels/minpick/votes.cl '/^  barrier (/d' 'data race' \
  kernels --wrapper "$ROOT/tests/checks/under-oclgrind.sh"

export GST_CHECKS=test_state_changes
plant "a leaked cl_mem" gst/compute/gpuoperation.c \
  's/g_clear_pointer (&scratch->mem, clReleaseMemObject)/scratch->mem = NULL/' \
  'leaked OpenCL objects' stream
