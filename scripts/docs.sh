#!/usr/bin/env bash
# Regenerates the interface description from the built plugin, then the tables and the pictures.
# SPDX-License-Identifier: LGPL-2.1-or-later
source "$(dirname "$0")/common.sh"

need_packages python3-{numpy,pil,skimage} fonts-dejavu-core
build
use_built_plugin
interface=$("$BUILD_DIR/tests/delivery/describe-interface")
echo "$interface" >"$ROOT/docs/interface.ini"
"$PYTHON" "$ROOT/scripts/doc_tables.py"
"$PYTHON" "$ROOT/scripts/doc_pictures.py"
"$PYTHON" "$ROOT/scripts/edge_pictures.py"
"$PYTHON" -B "$ROOT/scripts/doc_temporal.py"
say "Updated docs/"
