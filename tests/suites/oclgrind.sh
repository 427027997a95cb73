#!/usr/bin/env bash
# Runs every kernel under Oclgrind, with its own limits and with a small device's.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck source=../../scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

need_packages oclgrind
build
run_tests --suite kernels \
  --wrapper "$ROOT/tests/checks/under-oclgrind.sh"
