#!/usr/bin/env bash
# Runs the accuracy tests on PoCL 7. Needs micromamba; not part of CI.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck source=../checks/conda-driver.sh
source "$(dirname "$0")/../checks/conda-driver.sh"

test_conda_driver pocl7 'pocl-cpu=7'
