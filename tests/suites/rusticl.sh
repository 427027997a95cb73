#!/usr/bin/env bash
# Runs every kernel on Rusticl, in as many accuracy tests as CI has time for.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck source=../accuracy/on-rusticl.sh
source "$(dirname "$0")/../accuracy/on-rusticl.sh"

test_on_rusticl kernels sobel pick auto-kappa
