#!/usr/bin/env bash
# Runs all accuracy tests on Rusticl. Too slow for CI.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck source=../accuracy/on-rusticl.sh
source "$(dirname "$0")/../accuracy/on-rusticl.sh"

test_on_rusticl --suite accuracy
