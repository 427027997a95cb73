# Sourced by the suites that run the accuracy tests on an OpenCL driver from conda-forge.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash
# shellcheck source=../../scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/common.sh"

# test_conda_driver NAME PACKAGE: installs the package in $BUILD_DIR/NAME and runs the tests on it.
test_conda_driver() {
  local prefix=$BUILD_DIR/$1
  command -v micromamba >/dev/null || die "this suite needs micromamba on the PATH"
  build
  if [[ ! -d $prefix/etc/OpenCL/vendors ]]; then
    say "Installing $2 in $prefix"
    quietly micromamba create --yes --prefix "$prefix" --override-channels -c conda-forge "$2"
  fi
  # The driver needs a newer C++ library than the system's, which would otherwise load first.
  run_tests --suite accuracy --wrapper \
    "env OCL_ICD_VENDORS='$prefix/etc/OpenCL/vendors' LD_PRELOAD='$prefix/lib/libstdc++.so.6'"
}
