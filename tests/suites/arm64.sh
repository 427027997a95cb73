#!/usr/bin/env bash
# Builds for 64-bit Arm and runs the accuracy tests on its PoCL, under QEMU. Not part of CI.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck source=../checks/cross-build.sh
source "$(dirname "$0")/../checks/cross-build.sh"

need_packages qemu-user
cross_build arm64 aarch64 qemu-aarch64 -cpu cortex-a72
run_tests --timeout-multiplier 4 --suite accuracy
