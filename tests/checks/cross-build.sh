# Sourced by the suites that build for another processor, against its packages from Debian.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash
# shellcheck source=../../scripts/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../../scripts/common.sh"

# unpack_system ARCHITECTURE FOLDER: unpacks GStreamer and PoCL, and installs nothing.
unpack_system() {
  local link packages=(libc6-dev libgstreamer{,-plugins-base}1.0-dev ocl-icd-opencl-dev
    pocl-opencl-icd gstreamer1.0-plugins-{base,good})
  say "Unpacking Debian for $1 in $2"
  rm -rf "$2.new"
  quietly mmdebstrap --variant=extract --skip=check/qemu --architectures="$1" \
    --include="${packages[*]}" bookworm "$2.new"
  # An emulator would look there first.
  rm -rf "$2.new"/{dev,tmp}
  find "$2.new" -type l -lname '/*' | while read -r link; do
    ln -sfn "$2$(readlink "$link")" "$link"
  done
  mv "$2.new" "$2"
}

# cross_build ARCHITECTURE MESON_FAMILY [EMULATOR...]: builds in a $BUILD_DIR of its own, for run_tests.
cross_build() {
  local architecture=$1 family=$2 triplet multiarch system wrapper
  shift 2
  need_packages dpkg-dev mmdebstrap "crossbuild-essential-$architecture"
  triplet=$(dpkg-architecture -a"$architecture" -qDEB_HOST_GNU_TYPE 2>/dev/null)
  multiarch=$(dpkg-architecture -a"$architecture" -qDEB_HOST_MULTIARCH 2>/dev/null)
  BUILD_DIR=$BUILD_DIR/$architecture
  system=$BUILD_DIR-system
  [[ -d $system ]] || unpack_system "$architecture" "$system"

  local libraries=$system/usr/lib/$multiarch
  printf -v wrapper "'%s', " env "QEMU_LD_PREFIX=$system" \
    "LD_LIBRARY_PATH=$system/lib/$multiarch:$libraries:$libraries/pulseaudio" "$@"
  cat >"$system/cross.ini" <<END
[binaries]
c = ['$triplet-gcc', '--sysroot=$system']
ar = '$triplet-ar'
pkgconfig = 'pkgconf'
exe_wrapper = [$wrapper]
[properties]
needs_exe_wrapper = true
sys_root = '$system'
pkg_config_libdir = ['$libraries/pkgconfig', '$system/usr/share/pkgconfig']
[host_machine]
system = 'linux'
cpu_family = '$family'
cpu = '$family'
endian = 'little'
END
  # PoCL links each kernel with the ld on COMPILER_PATH.
  cat >"$system/ld" <<END
#!/bin/sh
exec $triplet-ld --sysroot='$system' -L'$libraries' -L'$system/usr/lib/gcc/$triplet/12' "\$@"
END
  chmod +x "$system/ld"
  export COMPILER_PATH=$system OCL_ICD_VENDORS=pocl.icd GST_REGISTRY_FORK=no
  export GST_PLUGIN_SYSTEM_PATH_1_0=$libraries/gstreamer-1.0
  build --cross-file "$system/cross.ini" -Dwerror=true
}
