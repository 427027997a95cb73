# Sourced by the bundle's ./run: measures and tests a machine, and prints that as Markdown.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash

# native COMMAND...: one of the machine's own programs, on its own libraries.
native() {
  LD_LIBRARY_PATH=${own_library_path:-} "$@"
}

describe_machine() {
  echo "# gst-gpufilters $(<version.txt)"
  echo
  echo '```'
  uname -srm
  echo "$(nproc) cores of$(grep -m 1 'model name' /proc/cpuinfo | cut -d : -f 2)"
  native nvidia-smi --query-gpu=name,driver_version,memory.total --format=csv,noheader \
    2>/dev/null || echo "nvidia-smi gives no answer"
}

describe_search() {
  local file
  echo "OpenCL did not run. This is what was looked for:"
  echo "OCL_ICD_VENDORS, which overrides the files below: ${OCL_ICD_VENDORS:-not set}"
  [[ ! -d ${OCL_ICD_VENDORS:-} ]] || echo "  its files name: $(awk 1 "$OCL_ICD_VENDORS"/*.icd | xargs)"
  echo "Files that name drivers, /etc/OpenCL/vendors/*.icd:"
  for file in /etc/OpenCL/vendors/*.icd; do
    if [[ -f $file ]]; then echo "  $file: $(<"$file")"; else echo "  none"; fi
  done
  echo "Libraries with opencl or pocl in their names, by ldconfig -p and in LD_LIBRARY_PATH:"
  {
    PATH=$PATH:/sbin ldconfig -p
    tr : '\n' <<<"${own_library_path:-}" | xargs -r ls || true
  } 2>/dev/null | grep -iE 'opencl|pocl' || echo "  none"
  echo "Devices, /dev/nvidia*, /dev/dri/render* and /dev/kfd:"
  { stat -c '  %A %G %n' /dev/nvidia* /dev/dri/render* /dev/kfd 2>/dev/null || true; } | grep . ||
    echo "  none"
}

# until_second SECOND COMMAND...: stops it when the report is that old. Its status is then 124.
until_second() {
  (($1 > SECONDS)) || return 124
  timeout --kill-after=2 $(($1 - SECONDS)) "${@:2}"
}

# measure SECOND WHAT COMMAND...
measure() {
  local status=0
  until_second "$1" "${@:3}" || status=$?
  case $status in
    0) ;;
    124) printf '\n%s ran out of time.\n' "$2" ;;
    *) printf '\n%s failed with status %d.\n' "$2" $status ;;
  esac
}

measure_peers() {
  tests/bench/gpufilters-bench --write-scene |
    native measure "$1" "The peers' script" python3 gpu_peers.py || true
}

# run_test SECOND NAME COMMAND: leaves logs/NAME.log, and a row for the table in logs/NAME.row.
run_test() {
  local start=$SECONDS status=0 verdict=FAILED
  until_second "$1" bash -c "$3" </dev/null >"logs/$2.log" 2>&1 || status=$?
  ((status != 0)) || verdict=passed
  ((status != 124)) || verdict="out of time"
  echo "| $2 | $verdict | $((SECONDS - start)) |" >"logs/$2.row"
}

# Side by side, because most of their time goes into the driver's compiler.
test_accuracy() {
  local name suites command row running=0 most
  most=$(($(nproc) < 12 ? $(nproc) : 12))
  rm -rf logs
  mkdir logs
  while read -r name suites command; do
    [[ $suites == *accuracy* ]] || continue
    ((running++ < most)) || wait -n
    run_test "$1" "$name" "$command" &
  done <tests.txt
  wait

  printf '\n| Accuracy test | Result | Seconds |\n|---|---|--:|\n'
  cat logs/*.row
  for row in logs/*.row; do
    if grep -q FAILED "$row"; then
      printf '\n%s:\n\n~~~\n%s\n~~~\n' "${row%.row}.log" "$(tail -n 8 "${row%.row}.log" | cut -c -500)"
    fi
  done
  ! grep -qv passed logs/*.row
}

# write_report SECONDS: fails unless every accuracy test has passed by then.
write_report() {
  local bench=tests/bench/gpufilters-bench status=0
  describe_machine
  if ! until_second "$1" gst/tools/gst-gpufilters-devices; then
    describe_search
    echo '```'
    measure_peers "$1"
    return 1
  fi
  echo '```'
  echo
  measure $(($1 / 6)) "The benchmark" $bench --device --rates --floors --modes
  measure $(($1 / 3)) "The sweep" $bench --sweep
  measure_peers $(($1 * 2 / 5))
  test_accuracy "$1" || status=$?
  printf '\nThis took %d s.\n' $SECONDS
  return $status
}
