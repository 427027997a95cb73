#!/usr/bin/env bash
# Builds for 32-bit x86 and runs the accuracy tests on its PoCL. Not part of CI.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck source=../checks/cross-build.sh
source "$(dirname "$0")/../checks/cross-build.sh"

need_packages libc6-i386
cross_build i386 x86
# This PoCL keeps floats in wider registers, so two variants may round differently.
GST_CHECKS_IGNORE='test_every_mode_gives_the_same_bytes*,test_no_reach_shows_a_seam' \
  run_tests --suite accuracy
