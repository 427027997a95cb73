#!/usr/bin/env bash
# Runs a command on Oclgrind's simulated device, and fails if that reports anything.
# SPDX-License-Identifier: LGPL-2.1-or-later
set -euo pipefail

export OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so
export OCLGRIND_CHECK_API=1 OCLGRIND_DATA_RACES=1 OCLGRIND_MAX_ERRORS=5
# The optimiser's speculative loads would count as uninitialised reads.
export OCLGRIND_UNINITIALIZED=1 OCLGRIND_BUILD_OPTIONS=-cl-opt-disable

# Oclgrind leaves the exit status alone, and each new context would truncate an OCLGRIND_LOG.
status=0
{ reports=$("$@" 2>&1 >&3) || status=$?; } 3>&1
if [[ -n $reports ]]; then
  echo "$reports" >&2
  exit 1
fi
exit "$status"
