#!/usr/bin/env bash
# Runs the tests of the host code under GStreamer's leaks tracer, ASan, LSan, UBSan and TSan.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck source=../../scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

need_packages gstreamer1.0-plugins-good pocl-opencl-icd
tests=(buffers refusals matrix reports kernels context failure properties residency stream)
threaded=test_pipelines_start_at_once,test_a_frame_sees_one_value
threaded+=,test_all_properties_change_on_every_frame,test_buffer_outlives_its_pipeline,test_tee,test_seeks
threaded+=,test_queries_during_a_stop

build
# Other drivers and plugins have leaks of their own.
stock=$(pkg-config --variable=pluginsdir gstreamer-1.0)
export OCL_ICD_VENDORS=pocl.icd GST_PLUGIN_SYSTEM_PATH_1_0=$BUILD_DIR/few-plugins
mkdir -p "$GST_PLUGIN_SYSTEM_PATH_1_0"
ln -sf "$stock"/libgst{app,coreelements,debug,videoconvertscale,videotestsrc}.so \
  "$GST_PLUGIN_SYSTEM_PATH_1_0"

# This also fills the driver's kernel cache: its compiler would leak under LeakSanitizer.
GST_TRACERS=leaks run_tests "${tests[@]}"

# build_sanitized FOLDER SANITIZERS
build_sanitized() {
  BUILD_DIR=$plain_build/$1
  build -Db_sanitize="$2" -Db_lundef=false -Doptimization=1 -D{benchmark,examples}=disabled
}

plain_build=$BUILD_DIR
export G_SLICE=always-malloc UBSAN_OPTIONS=halt_on_error=1:print_stacktrace=1
# LLVM installs a signal stack of its own, and LSan misreads the thread-local data of kernels.
export ASAN_OPTIONS=use_sigaltstack=0:intercept_tls_get_addr=0
export TSAN_OPTIONS=ignore_noninstrumented_modules=1:halt_on_error=1
# The stock plugin scanner cannot load a sanitized plugin.
export GST_REGISTRY_FORK=no

build_sanitized asan address,undefined
run_tests "${tests[@]}"
build_sanitized tsan thread
GST_CHECKS=$threaded run_tests --suite load --suite pipeline load stream
