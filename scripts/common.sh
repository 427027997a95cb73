# Sourced by every script: the project's folders, package installation and the build.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck shell=bash
set -euo pipefail

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")
BUILD_DIR=$(realpath -m "${BUILD_DIR:-$ROOT/build}")
# Debian's python3-* packages are invisible to any other Python on the PATH.
PYTHON=${PYTHON:-/usr/bin/python3}
export ROOT BUILD_DIR PYTHON

say() {
  echo "==> $*" >&2
}

die() {
  echo "error: $*" >&2
  exit 1
}

as_root() {
  if ((EUID == 0)); then
    "$@"
  elif command -v sudo >/dev/null; then
    sudo "$@"
  else
    die "sudo is missing; run this as root: $*"
  fi
}

# need_packages PACKAGE...: installs those of the Debian packages that are missing.
need_packages() {
  if ! command -v apt-get >/dev/null; then
    say "Not a Debian system; assuming that it has the equivalents of: $*"
    return
  fi
  local package missing=()
  for package; do
    [[ $(dpkg-query -W -f '${db:Status-Abbrev}' "$package" 2>/dev/null) == *ii* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0

  say "Installing ${missing[*]}"
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
  # One unreachable source fails the update, though the others may have what we need.
  as_root flock /var/lib/apt "${apt[@]}" update ||
    say "apt-get update failed; trying the package lists at hand"
  as_root flock /var/lib/apt "${apt[@]}" install --no-install-recommends "${missing[@]}" >/dev/null
}

# Installs what it takes to build the plugin and run it: PoCL only where there is no driver.
need_toolchain() {
  local driver=()
  [[ -n ${OCL_ICD_VENDORS:-} ]] || compgen -G '/etc/OpenCL/vendors/*.icd' >/dev/null ||
    driver=(pocl-opencl-icd)
  need_packages gcc libc6-dev meson ninja-build pkgconf libgstreamer1.0-dev \
    libgstreamer-plugins-base1.0-dev ocl-icd-opencl-dev gstreamer1.0-tools \
    gstreamer1.0-plugins-base "${driver[@]}"
}

# configure [MESON_OPTION...]: sets up $BUILD_DIR, or changes its options.
configure() {
  need_toolchain
  if [[ ! -f $BUILD_DIR/build.ninja ]]; then
    say "Configuring $BUILD_DIR"
    quietly meson setup "$@" "$BUILD_DIR" "$ROOT"
  elif (($#)); then
    quietly meson setup --reconfigure "$@" "$BUILD_DIR" "$ROOT"
  fi
}

# build [MESON_OPTION...]: builds everything in $BUILD_DIR.
# shellcheck disable=SC2120 # The options are optional.
build() {
  configure "$@"
  say "Building in $BUILD_DIR"
  quietly flock "$BUILD_DIR" ninja -C "$BUILD_DIR"
}

build_plugin() {
  configure
  say "Building the plugin in $BUILD_DIR"
  flock "$BUILD_DIR" ninja -C "$BUILD_DIR" --quiet gst/libgstgpufilters.so
}

# run_tests MESON_TEST_ARGUMENT...: after a build. Each suite has a log of its own.
run_tests() {
  meson test -C "$BUILD_DIR" --no-rebuild --print-errorlogs --logbase "$(basename "$0" .sh)" "$@"
}

# passed WHAT: for a check that no test runner counts.
passed() {
  echo "Passed: $*"
}

# Makes GStreamer load the plugin from $BUILD_DIR, and leaves the user's registry alone.
use_built_plugin() {
  export GST_PLUGIN_PATH=$BUILD_DIR/gst GST_REGISTRY=$BUILD_DIR/registry.bin
}

# use_peers [PIP_PACKAGE...]: points $PYTHON at the system's packages plus the peers from PyPI.
# shellcheck disable=SC2120 # The packages are optional.
use_peers() {
  local venv=$BUILD_DIR/peers-venv
  need_packages opencv-doc python3-venv
  [[ -x $venv/bin/pip ]] || "$PYTHON" -m venv --system-site-packages "$venv"
  quietly "$venv/bin/pip" install --no-compile --requirement "$ROOT/tests/peers/requirements.txt" "$@"
  PYTHON=$venv/bin/python
}

# quietly COMMAND...: shows the command's output only if it fails.
quietly() {
  local output
  output=$("$@" 2>&1) || {
    echo "$output" >&2
    return 1
  }
}
