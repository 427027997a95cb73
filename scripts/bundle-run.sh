#!/usr/bin/env bash
# The bundle's own ./run: starts its programs on its own copy of GStreamer.
# SPDX-License-Identifier: LGPL-2.1-or-later
set -euo pipefail
cd "$(dirname "$0")"

# shellcheck disable=SC2034 # report.sh gives it back to the machine's own programs.
own_library_path=${LD_LIBRARY_PATH:-}
export LD_LIBRARY_PATH=$PWD/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export GST_PLUGIN_PATH_1_0=$PWD/gst GST_PLUGIN_SYSTEM_PATH_1_0=$PWD/plugins
export GST_REGISTRY_1_0=$PWD/registry.bin GST_REGISTRY_FORK=no

# Containers often get NVIDIA's library without the .icd file that names it.
if [[ -z ${OCL_ICD_VENDORS:-} ]] && ! grep -qs nvidia /etc/OpenCL/vendors/*.icd; then
  OCL_ICD_VENDORS=$(mktemp -d)
  export OCL_ICD_VENDORS
  trap 'rm -r "$OCL_ICD_VENDORS"' EXIT
  echo libnvidia-opencl.so.1 >"$OCL_ICD_VENDORS/nvidia.icd"
  cp /etc/OpenCL/vendors/*.icd "$OCL_ICD_VENDORS" 2>/dev/null || true
fi

# run_tests [NAME...]: runs the named tests, or all of them.
run_tests() {
  local name command passed=0 failed=0
  while read -r name _ command; do
    (($# == 0)) || [[ " $* " == *" $name "* ]] || continue
    echo "==> $name"
    if bash -c "$command" </dev/null; then
      passed=$((passed + 1))
    else
      echo "FAILED: $name"
      failed=$((failed + 1))
    fi
  done <tests.txt
  echo "$passed passed, $failed failed"
  ((passed > 0 && failed == 0))
}

case ${1:-report} in
  report)
    # shellcheck source=bundle-report.sh
    source ./report.sh
    write_report "${2:-450}" 2>&1 | tee report.md
    ;;
  devices) gst/tools/gst-gpufilters-devices ;;
  test) run_tests "${@:2}" ;;
  bench) tests/bench/gpufilters-bench "${@:2}" ;;
  *)
    echo "Usage: $0 [report [SECONDS]] | devices | bench [SECTION...] | test [NAME...]" >&2
    echo "Tests: $(cut -d ' ' -f 1 tests.txt | xargs)" >&2
    exit 2
    ;;
esac
