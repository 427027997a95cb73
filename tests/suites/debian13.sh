#!/usr/bin/env bash
# Tests the last commit in a new Debian 13: PoCL 6, Mesa 25, GStreamer 1.26 and GCC 14.
# Not part of CI.
# SPDX-License-Identifier: LGPL-2.1-or-later
# shellcheck source=../../scripts/common.sh
source "$(dirname "$0")/../../scripts/common.sh"

need_packages git mmdebstrap
# shellcheck disable=SC2016 # The hooks' own shell expands these.
as_root env "SOURCE=$ROOT" mmdebstrap --variant=apt \
  --customize-hook='git -c safe.directory="*" clone --quiet "$SOURCE" "$1/source"' \
  --customize-hook='chroot "$1" env -i HOME=/root PATH=/usr/sbin:/usr/bin \
    sh -c "/source/run test && /source/run test docs install faults load rusticl-gpu"' trixie /dev/null
