#!/usr/bin/env bash
# Runs a command on Oclgrind's simulated device, and fails if that reports anything.
# SPDX-License-Identifier: LGPL-2.1-or-later
set -euo pipefail

export OCL_ICD_VENDORS=/usr/lib/oclgrind/liboclgrind-rt-icd.so
export OCLGRIND_CHECK_API=1 OCLGRIND_DATA_RACES=1 OCLGRIND_MAX_ERRORS=5
export OCLGRIND_NUM_THREADS=1
# Oclgrind does not know an intrinsic that inlining leaves behind.
export OCLGRIND_BUILD_OPTIONS="-cl-opt-disable -Dalways_inline=noinline"
# Its search for uninitialised reads is slow and cannot follow images: the small device has none.
[[ ${CL_PROBE_DEVICE:-} != *small* ]] || export OCLGRIND_UNINITIALIZED=1

# Oclgrind leaves the exit status alone, and each new context would truncate an OCLGRIND_LOG.
status=0
{ reports=$("$@" 2>&1 >&3) || status=$?; } 3>&1
if grep -v 'warnings\? generated\|^$' <<<"$reports" >&2; then
  exit 1
fi
exit "$status"
