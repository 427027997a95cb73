#!/usr/bin/env python3
# Compiles an OpenCL program for sm_90 and gfx1030, and reads what each kernel takes.
# The simulated driver runs it as: compilers.py SOURCE_FILE OPTIONS, and reads the folder's name.
# SPDX-License-Identifier: LGPL-2.1-or-later
import fcntl
import hashlib
import json
import os
import re
import struct
import subprocess
import sys
from pathlib import Path

TOOLS = Path(os.environ["NVIDIA_TOOLS"])
PROGRAMS = Path(os.environ["GPU_SIMULATOR_PROGRAMS"])
CLANG = Path("/usr/bin/clang-15")
NVIDIA = ("/usr/lib/clc/nvptx64--nvidiacl.bc",
          "-target nvptx64-nvidia-nvcl -march=sm_86 -Xclang -target-feature -Xclang +ptx75")
AMD = "/usr/lib/clc/amdgcn--amdhsa.bc", "-target amdgcn-amd-amdhsa -mcpu=gfx1030 -nogpulib"
# An option of NVIDIA's driver, which passes it on to ptxas.
REGISTER_LIMIT = re.compile(r"-cl-nv(-maxrregcount=\d+)")


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command[0]} failed in {folder}:\n{done.stderr}")
    return done.stdout + done.stderr


def compile_to_assembly(folder, gpu, name):
    """Returns the assembly, and the kernels that divide 64-bit integers."""
    library, target = gpu
    common = [CLANG, "-O3", "-S", *target.split()]
    run(folder, *common, "-x", "cl", "-cl-std=CL1.2", "-D__OPENCL_VERSION__=120", "-emit-llvm",
        "-Xclang", "-mlink-builtin-bitcode", "-Xclang", library,
        *REGISTER_LIMIT.sub("", (folder / "options.txt").read_text()).split(),
        "source.cl", "-o", f"{name}.ll")
    run(folder, *common, "-Xclang", "-disable-llvm-optzns", f"{name}.ll", "-o", name)
    functions = re.findall(r"^define [^@]*@(\w+)(.*?)^}", (folder / f"{name}.ll").read_text(),
                           re.M | re.S)
    dividing = {function for function, body in functions
                if re.search(r"= [su](div|rem) (<\d+ x )?i64", body)}
    return (folder / name).read_text(), dividing


def read_sections(elf):
    start, = struct.unpack_from("<Q", elf, 0x28)
    size, count, names = struct.unpack_from("<3H", elf, 0x3a)
    headers = [struct.unpack_from("<2I4Q", elf, start + i * size) for i in range(count)]
    strings = elf[headers[names][4]:]
    return {strings[name:strings.index(0, name)].decode(): elf[offset:offset + length]
            for name, _, _, _, offset, length in headers}


def list_parameters(ptx, kernel):
    """Yields the offset and the size of each."""
    end = 0
    for line in re.search(rf"\.entry {kernel}\((.*?)\)", ptx, re.S)[1].split(","):
        block = re.search(r"\.align (\d+) \.b8 \w+\[(\d+)\]", line)
        size = int(block[2]) if block else int(re.search(r"\.[a-z](\d+)", line)[1]) // 8
        alignment = int(block[1]) if block else size
        offset = -(-end // alignment) * alignment
        end = offset + size
        yield offset, size


def list_instructions(sass, kernel):
    """With each label replaced by its address."""
    text = re.search(rf"^\.text\.{kernel}:(.*?)(^//-----|\Z)", sass, re.M | re.S)[1]
    labels, instructions = {}, []
    for line in text.splitlines():
        if label := re.match(r"(\S+):", line):
            labels[label[1]] = hex(16 * len(instructions))
        elif instruction := re.match(r"\s*/\*[0-9a-f]+\*/\s*(.*?)\s*(\(\*.*)?;", line):
            instructions.append(instruction[1].replace(".reuse", ""))
    return [re.sub(r"`\((.*?)\)", lambda m: labels.get(m[1], "0x0"), i) for i in instructions]


def number_before(words, text):
    found = re.search(rf"(\d+) {words}", text)
    return int(found[1]) if found else 0


def compile_for_nvidia(folder):
    """Leaves KERNEL.listing for the simulator, and returns what each kernel takes."""
    ptx, dividing = compile_to_assembly(folder, NVIDIA, "sm_90.ptx")
    log = run(folder, TOOLS / "ptxas", "-arch=sm_90", "-v", "sm_90.ptx", "-o", "sm_90.cubin",
              *REGISTER_LIMIT.findall((folder / "options.txt").read_text()))
    sass = run(folder, TOOLS / "nvdisasm", "--print-code", "--no-dataflow", "sm_90.cubin")
    (folder / "sm_90.sass").write_text(sass)
    sections = read_sections((folder / "sm_90.cubin").read_bytes())
    kernels = {}
    for part in log.split("Compiling entry function '")[1:]:
        name = part[:part.index("'")]
        kernels[name] = {
            "registers": number_before("registers", part),
            "local": number_before("bytes smem", part),
            "stack": max(number_before("bytes stack frame", part),
                         number_before("bytes cumulative stack", part)),
            "spills": number_before("bytes spill stores", part) // 4,
            "divides": name in dividing,
        }
        lines = [f"local {kernels[name]['local']}"]
        lines += [f"parameter {offset} {size}" for offset, size in list_parameters(ptx, name)]
        lines += [f"bank {bank[1]} {data.hex()}" for section, data in sections.items()
                  if (bank := re.fullmatch(rf"\.nv\.constant([23])(\.{name})?", section))]
        lines += [f"instruction {text}" for text in list_instructions(sass, name)]
        (folder / f"{name}.listing").write_text("\n".join(lines))
    return kernels


def compile_for_amd(folder):
    assembly, dividing = compile_to_assembly(folder, AMD, "gfx1030.s")
    waves = dict(re.findall(r"\.amdhsa_kernel (\w+).*?; Occupancy: (\d+)", assembly, re.S))
    kernels = {}
    for part in assembly[assembly.index("amdhsa.kernels:"):].split("\n  - .args:")[1:]:
        fields = dict(re.findall(r"^    \.(\w+): +(\S+)", part, re.M))
        kernels[fields["name"]] = {
            "registers": int(fields["vgpr_count"]),
            "stack": int(fields["private_segment_fixed_size"]),
            "spills": int(fields["vgpr_spill_count"]) + int(fields["sgpr_spill_count"]),
            "waves": int(waves[fields["name"]]),
            "divides": fields["name"] in dividing,
        }
    return kernels


def get_kernels(folder, compile_for):
    """Compiles at most once, however many ask."""
    with open(folder / f"{compile_for.__name__}.json", "a+") as result:
        fcntl.flock(result, fcntl.LOCK_EX)
        if os.fstat(result.fileno()).st_size == 0:
            json.dump(compile_for(folder), result)
        result.seek(0)
        return json.load(result)


def make_folder(source, options):
    """Its name stands for all that decides the results, so none can be stale."""
    tools = [CLANG, NVIDIA[0], AMD[0], TOOLS / "ptxas", TOOLS / "nvdisasm"]
    key = source, options, Path(__file__).read_text(), [os.stat(t).st_mtime for t in tools]
    folder = PROGRAMS / hashlib.sha256(repr(key).encode()).hexdigest()[:12]
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in ("source.cl", source), ("options.txt", options):
        with open(folder / name, "a") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            if os.fstat(file.fileno()).st_size == 0:
                file.write(text)
    return folder


if __name__ == "__main__":
    program = make_folder(Path(sys.argv[1]).read_text(), sys.argv[2])
    get_kernels(program, compile_for_nvidia)
    print(program, end="")
