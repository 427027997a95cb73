#!/usr/bin/env bash
# Runs the default tests, or the named suites of tests/suites/.
# SPDX-License-Identifier: LGPL-2.1-or-later
source "$(dirname "$0")/common.sh"

for suite; do
  [[ -f $ROOT/tests/suites/$suite.sh ]] ||
    die "no suite '$suite'; choose from: $(basename -s .sh "$ROOT"/tests/suites/*.sh | xargs)"
done

if (($#)); then
  for suite; do
    bash "$ROOT/tests/suites/$suite.sh"
  done
else
  # The pipeline tests put the elements among real decoders, encoders and OpenGL. Some need a CPU.
  need_packages gstreamer1.0-plugins-{good,bad,ugly} gstreamer1.0-{libav,gl,x} libegl-mesa0 \
    ffmpeg libgl1-mesa-dri python3-gst-1.0 gir1.2-gst-plugins-base-1.0 pocl-opencl-icd
  build
  run_tests --setup default
fi
