#!/usr/bin/env bash
# Checks the format and style of all code, and reports every tool's findings before it fails.
# SPDX-License-Identifier: LGPL-2.1-or-later
source "$(dirname "$0")/common.sh"

need_packages clang-format clang-tidy shellcheck flake8 mypy python3-numpy
BUILD_DIR=$BUILD_DIR/lint
cd "$ROOT"
shopt -s globstar nullglob

status=0
check() {
  say "$1"
  if "${@:2}"; then passed "$1"; else status=1; fi
}

# shellcheck disable=SC2317 # check calls it.
tidy() {
  printf '%s\0' "$@" | xargs -0 -n 1 -P "$(nproc)" clang-tidy --quiet -p "$BUILD_DIR" \
    --header-filter="^(\.\./|$ROOT/)" 2>&1 | sed '/ warnings\? generated/d'
}

# Such a GStreamer lacks the functions that the macros would otherwise call.
# shellcheck disable=SC2317 # check calls it.
build_without_logging() {
  local BUILD_DIR=$BUILD_DIR-no-logging
  build -Dwerror=true -Dbuildtype=plain -Dauto_features=disabled \
    -Dc_args="-include $ROOT/tests/checks/no-logging.h" &&
    ! nm -D --undefined-only "$BUILD_DIR/gst/libgstgpufilters.so" | grep gst_debug
}

check clang-format clang-format --dry-run --Werror {gst,kernels,tests,docs}/**/*.{c,h,cl}
check shellcheck shellcheck run .ci/run {scripts,tests}/**/*.sh
check flake8 "$PYTHON" -m flake8 scripts tests docs kernels
for folder in scripts docs kernels; do
  check "mypy $folder" "$PYTHON" -m mypy --cache-dir "$BUILD_DIR/mypy" "$folder"/**/*.py
done
check "compiler warnings" build -Dwerror=true -Ddebug=false
check "a GStreamer without debug logging" build_without_logging
check clang-tidy tidy {gst,tests,docs}/**/*.c
exit "$status"
