"""What a caller's compiler takes from the headers, as one fact a line.

abidiff sees only the types that exported functions reach. This also covers macros, enumerations,
inline functions and the structures that only those use. Both sets of headers are compiled here, so
it works on any architecture.
"""

import json
import re
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from installation import lost, output_of

# The library allocates these and the headers say that they may grow, so their size is no promise.
GROWING = (
    "fxtlint_rule",
    "fxtlint_finding",
    "fxtlint_change",
    "fxtmanager_provider",
    "fxtmanager_stats",
    "fxtmanager_event",
)

Node = dict[str, Any]


def is_private(name: str) -> bool:
    return name.endswith("_")


def type_of(node: Node) -> str:
    return re.sub(r"\(unnamed[^)]*\)", "(unnamed)", node["type"]["qualType"])


def show(label: str, value: str | None = None) -> str:
    """A C statement that prints a fact."""
    if value is None:
        return f"puts({json.dumps(label)});"
    return f'printf("%s %lld\\n", {json.dumps(label)}, (long long)({value}));'


def show_members(record: Node, owner: str, path: str = "") -> Iterator[str]:
    inner: Node = {}
    position = 0
    for node in record.get("inner", []):
        if node["kind"] == "RecordDecl":
            inner = node
        elif node["kind"] == "FieldDecl":
            name, kind = path + node["name"], type_of(node)
            # Initializers without names depend on the order, which equal offsets do not prove.
            place = position if record["tagUsed"] == "struct" or position == 0 else "any"
            label = f"{owner}, member {place}: {kind} {name}, at byte"
            yield show(label, f"offsetof({owner}, {name})")
            if "(unnamed)" in kind:
                yield from show_members(inner, owner, name + ".")
            position += 1


def show_declaration(node: Node) -> Iterator[str]:
    kind, name = node["kind"], node.get("name", "")
    if kind == "EnumDecl":
        for constant in node.get("inner", []):
            if constant.get("name", "").startswith("FXT"):
                yield show(f"enum {name or '(unnamed)'}: {constant['name']} =", constant["name"])
    elif not name.startswith("fxt"):
        return
    elif kind == "RecordDecl" and node.get("completeDefinition"):
        owner = f"{node['tagUsed']} {name}"
        yield from show_members(node, owner)
        if name not in GROWING:
            yield show(f"{owner} has size", f"sizeof({owner})")
            yield show(f"{owner} has alignment", f"_Alignof({owner})")
    elif kind == "TypedefDecl":
        yield show(f"typedef {name}: {type_of(node)}")
    elif kind == "FunctionDecl" and not (is_private(name) and node.get("storageClass") == "static"):
        yield show(f"function {name}: {type_of(node)}")


def show_macro(line: str) -> Iterator[str]:
    match = re.fullmatch(r"#define (FXT\w*)(\([^)]*\))? ?(.*)", line)
    if not match or is_private(match[1]) or match[1].endswith("_H"):
        return
    name, parameters, body = match.groups()
    if parameters:
        yield show("macro " + name + re.sub(r"\w+", "_", parameters))
    elif body.startswith('"'):
        yield f'printf("macro {name} = \\"%s\\"\\n", {name});'
    elif body and not body.startswith("__attribute__"):
        yield show(f"macro {name} =", name)
    else:
        yield show(f"macro {name}")


def facts_of(include: Path) -> list[str]:
    headers = sorted(path.relative_to(include) for path in include.rglob("*.h"))
    source = "".join(f"#include <{header}>\n" for header in headers)
    clang = ("clang", "-std=c11", "-w", f"-I{include}", "-xc", "-")
    tree = json.loads(output_of(*clang, "-fsyntax-only", "-Xclang", "-ast-dump=json", text=source))
    statements = [show(f"header {header}") for header in headers]
    for node in tree["inner"]:
        statements += show_declaration(node)
    for line in sorted(output_of(*clang, "-E", "-dM", text=source).splitlines()):
        statements += show_macro(line)
    source += "#include <stdio.h>\nint main(void) {\n" + "\n".join(statements) + "\n}\n"
    # The destructor in fxttrace/trace.h calls this.
    source += "void fxttrace_unload_(const void *module) {}\n"
    with tempfile.TemporaryDirectory() as folder:
        output_of(*clang, "-o", f"{folder}/facts", text=source)
        return output_of(f"{folder}/facts").splitlines()


def check(baseline: Path, include: Path) -> list[str]:
    return lost(facts_of(baseline / "include"), facts_of(include))
