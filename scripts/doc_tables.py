"""Fills the manual's reference tables from docs/interface.ini."""
# SPDX-License-Identifier: LGPL-2.1-or-later
import configparser
import re
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
MARKED_TABLE = re.compile(r"(<!-- table: (\w+) -->\n).*?(<!-- end -->)", re.DOTALL)
# Limits that only say what the type can hold.
UNLIMITED = {"inf", "1.7976931348623157e+308", "4294967295"}
LISTED_LAST = {"kernel-variant", "post-messages"}

INTERFACE = configparser.ConfigParser(interpolation=None)
INTERFACE.read(DOCS / "interface.ini", encoding="utf-8")
ELEMENTS = [name for name in INTERFACE.sections() if " " not in name]

Property = dict[str, str]


def properties(element: str) -> dict[str, Property]:
    return {name.split()[1]: dict(INTERFACE[name])
            for name in INTERFACE.sections() if name.startswith(element + " ")}


def shared_properties() -> dict[str, Property]:
    return {name: spec for name, spec in properties(ELEMENTS[0]).items()
            if all(properties(element).get(name) == spec for element in ELEMENTS)}


def number(text: str) -> str:
    return f"{float(text):g}"


def values(spec: Property) -> str:
    nicks = [key.removeprefix("value.") for key in spec if key.startswith("value.")]
    if nicks:
        return ", ".join(f"`{nick}`" for nick in nicks)
    if "minimum" not in spec:
        return "`true`, `false`" if spec["type"] == "gboolean" else "text"
    kind = "double" if spec["type"] == "gdouble" else "uint"
    low, high = spec["minimum"], spec["maximum"]
    if high in UNLIMITED:
        return kind if float(low) < 0 else f"{kind}, {'from' if low == '0' else 'above'} 0"
    return f"{kind}, {number(low)} to {number(high)}"


def default(name: str, spec: Property) -> str:
    if spec["access"] == "read-only":
        return "read-only"
    if spec["default"] == "NULL":
        return "none"
    if name.endswith("color"):
        return f"`{int(spec['default']):#010x}`"
    return number(spec["default"]) if "minimum" in spec else f"`{spec['default']}`"


def property_table(specs: dict[str, Property]) -> str:
    return "| Property | Values | Default | Meaning |\n|---|---|---|---|\n" + "".join(
        f"| `{name}` | {values(spec)} | {default(name, spec)} | "
        + spec["description"].replace("|", r"\|") + " |\n" for name, spec in specs.items())


def format_table() -> str:
    kinds: dict[str, list[str]] = {"Grey": [], "YUV": [], "RGB": []}
    lists = re.findall(r"video/x-raw, format=\S*{ (.*?) }", INTERFACE["gpusobel"]["sink"])
    for name in sorted(", ".join(lists).split(", "), key=str.upper):
        is_rgb = name == "r210" or {"R", "G", "B"} <= set(name)
        kinds["Grey" if "GRAY" in name else "RGB" if is_rgb else "YUV"].append(name)
    return "| Kind | Formats |\n|---|---|\n" + "".join(
        f"| {kind} | {', '.join(names)} |\n" for kind, names in kinds.items())


def table(name: str) -> str:
    if name == "formats":
        return format_table()
    shared = shared_properties()
    if name == "shared":
        return property_table(shared)
    own = properties(name)
    keys = sorted((key for key in own if key not in shared), key=LISTED_LAST.__contains__)
    return property_table({key: own[key] for key in keys})


def with_fresh_tables(page: str) -> str:
    return MARKED_TABLE.sub(lambda match: match[1] + table(match[2]) + match[3], page)


if __name__ == "__main__":
    for path in DOCS.glob("*.md"):
        page = path.read_text(encoding="utf-8")
        if with_fresh_tables(page) != page:
            path.write_text(with_fresh_tables(page), encoding="utf-8")
