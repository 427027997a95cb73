#!/usr/bin/env bash
# Runs the tests of the host code under GStreamer's leaks tracer, ASan, LSan, UBSan and TSan.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck source=../../scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

need_packages gstreamer1.0-plugins-good
tests=(buffers refusals matrix reports kernels context failure properties residency stream)
threaded=test_pipelines_start_at_once,test_a_frame_sees_one_value
threaded+=,test_all_properties_change_on_every_frame,test_buffer_outlives_its_pipeline,test_tee,test_seeks

run_tests() {
  meson test -C "$BUILD_DIR" --print-errorlogs "$@"
}

# This also fills the driver's kernel cache: its compiler would leak under LeakSanitizer.
build
GST_TRACERS=leaks run_tests "${tests[@]}"

(
  BUILD_DIR=$BUILD_DIR/asan
  build -Db_sanitize=address,undefined -Db_lundef=false -Dbenchmark=disabled
  export G_SLICE=always-malloc UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1 GST_REGISTRY_FORK=no
  run_tests "${tests[@]}"
)

(
  BUILD_DIR=$BUILD_DIR/tsan
  build -Db_sanitize=thread -Db_lundef=false -Dbenchmark=disabled
  export G_SLICE=always-malloc TSAN_OPTIONS=ignore_noninstrumented_modules=1:halt_on_error=1 GST_REGISTRY_FORK=no
  GST_CHECKS=$threaded run_tests --suite load --suite pipeline load stream
)
