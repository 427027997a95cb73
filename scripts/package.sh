#!/usr/bin/env bash
# Builds the Debian package into $BUILD_DIR/package and prints its path.
# SPDX-License-Identifier: LGPL-2.1-or-later
source "$(dirname "$0")/common.sh"

need_toolchain
need_packages build-essential debhelper
# For gpuminpick's detection metas.
if pkgconf --atleast-version=1.24 gstreamer-1.0; then
  need_packages libgstreamer-plugins-bad1.0-dev
fi

# dpkg-buildpackage writes into and beside its source tree, so it gets a copy.
output=$BUILD_DIR/package
rm -rf "$output"
mkdir -p "$output/source"
cd "$ROOT"
cp -r meson.build meson_options.txt debian docs gst kernels tests "$output/source"
cd "$output/source"
say "Building the package"
quietly dpkg-buildpackage --build=binary --no-sign
say "Install it with: sudo apt install FILE"
echo "$output"/gstreamer1.0-gpufilters_*.deb
