#!/usr/bin/env bash
# Builds against GStreamer 1.28 from conda-forge and tests there. Needs micromamba; not part of CI.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck source=../../scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

command -v micromamba >/dev/null || die "this suite needs micromamba on the PATH"
need_packages libegl-mesa0 libgl1-mesa-dri pocl-opencl-icd
BUILD_DIR=$BUILD_DIR/gstreamer-1.28
prefix=$BUILD_DIR-prefix
if [[ ! -f $prefix/lib/pkgconfig/gstreamer-analytics-1.0.pc ]]; then
  say "Installing GStreamer 1.28 in $prefix"
  quietly micromamba create --yes --prefix "$prefix" --override-channels -c conda-forge \
    {gstreamer,gst-libav,gst-plugins-{base,good,bad,ugly}}=1.28
fi

build -Dpkg_config_path="$prefix/lib/pkgconfig"
# The OpenCL and EGL loaders in the prefix would look for drivers there.
export OPENCL_VENDOR_PATH=/etc/OpenCL/vendors
export __EGL_VENDOR_LIBRARY_DIRS=/usr/share/glvnd/egl_vendor.d
# libav needs a newer C++ library than the system's, which the driver would otherwise load first.
meson test -C "$BUILD_DIR" --print-errorlogs --suite={accuracy,operations,kernels,pipeline,faults,load} \
  --wrapper "env LD_PRELOAD='$prefix/lib/libstdc++.so.6'"
