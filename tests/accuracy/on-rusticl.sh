# Sourced by the suites that run accuracy tests on Mesa's Rusticl.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash
# shellcheck source=../../scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/common.sh"

# test_on_rusticl MESON_TEST_ARGUMENT...
test_on_rusticl() {
  need_packages mesa-opencl-icd
  build
  # Rusticl alone: the package also registers Clover.
  export OCL_ICD_VENDORS=/etc/OpenCL/vendors/rusticl.icd RUSTICL_ENABLE=llvmpipe
  # Nearly all the time goes into compiling, and this saves a quarter of it.
  export GALLIVM_PERF=nopt
  meson test -C "$BUILD_DIR" --print-errorlogs "$@"
}
