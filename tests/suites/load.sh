#!/usr/bin/env bash
# Many threads, many starts and stops, and 100,000 frames.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck source=../../scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

build
run_tests --suite load
