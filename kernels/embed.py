#!/usr/bin/env python3
# Turns OpenCL C programs into C strings: embed.py OUT.c OUT.h OUT.d PROGRAM.cl...
# SPDX-License-Identifier: LGPL-2.1-or-later
import re
import sys
from pathlib import Path

PROLOGUE = Path(__file__).resolve().parent / "common/prologue.cl"


def expand(path: Path, seen: set[Path]) -> str:
    """Inlines each #include once, with #line so that build logs name the real file."""
    if path in seen:
        return ""
    seen.add(path)
    text = f'#line 1 "{path.name}"\n'
    for number, line in enumerate(path.read_text("utf-8").splitlines(), 1):
        if include := re.fullmatch(r'#include "(.+)"', line):
            text += expand((path.parent / include[1]).resolve(), seen)
            text += f'#line {number + 1} "{path.name}"\n'
        else:
            text += line + "\n"
    return text


def assemble(program: Path, seen: set[Path]) -> str:
    text = expand(PROLOGUE, seen) + expand(program, seen)
    return re.sub(r"^kernel void\b[^{]*\{", r"\g<0> BEGIN_KERNEL", text, flags=re.MULTILINE)


def main() -> None:
    source_path, header_path, dependencies_path, *programs = map(Path, sys.argv[1:])
    header = "#pragma once\n"
    source = f'#include "{header_path.name}"\n'
    dependencies: set[Path] = set()
    for program in programs:
        seen: set[Path] = set()
        name = f"const char gpu_source_{program.stem}[]"
        octets = ",".join(map(str, assemble(program.resolve(), seen).encode("ascii")))
        dependencies |= seen
        header += f"extern {name};\n"
        source += f"{name} = {{{octets},0}};\n"
    header_path.write_text(header, "utf-8")
    source_path.write_text(source, "utf-8")
    names = (str(path).replace(" ", r"\ ") for path in sorted(dependencies))
    dependencies_path.write_text(f"{source_path}: {' '.join(names)}\n", "utf-8")


if __name__ == "__main__":
    main()
