"""The ABI of the shared libraries, by libabigail."""

import subprocess
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from headers import GROWING
from installation import Installation, output_of

ABIDW_OPTIONS = (
    "--drop-private-types",
    "--exported-interfaces-only",
    "--drop-undefined-syms",
    "--no-show-locs",
    "--short-locs",
    "--no-corpus-path",
    "--no-comp-dir-path",
    "--no-elf-needed",
)
# This can hide other changes to these structures; headers.py holds each of their members in place.
APPENDED_MEMBERS = f"""[suppress_type]
name_regexp = ^({"|".join(GROWING)})$
has_data_member_inserted_at = end
"""


def describe(installation: Installation, name: str) -> str:
    library = installation.libraries / f"{name}.so"
    return output_of("abidw", *ABIDW_OPTIONS, "--headers-dir", installation.include, library)


def record(baseline: Path, installation: Installation) -> None:
    for library in installation.libraries.glob("libfxt*.so"):
        text = describe(installation, library.stem)
        (baseline / f"{library.stem}.abi").write_text(text, encoding="utf-8")


def symbols_of(abi: ElementTree.Element) -> set[tuple[str, str]]:
    return {(node.attrib["name"], node.get("version", "")) for node in abi.iter("elf-symbol")}


def compare_types(released: Path, present: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "present.abi").write_text(present, encoding="utf-8")
        Path(folder, "allowed").write_text(APPENDED_MEMBERS, encoding="utf-8")
        options = ["--no-default-suppression", "--no-added-syms", "--suppressions", "allowed"]
        result = subprocess.run(
            ["abidiff", *options, str(released), "present.abi"],
            cwd=folder,
            capture_output=True,
            text=True,
            check=False,
        )
    return [f"abidiff says:\n{result.stdout}{result.stderr}"] if result.returncode else []


def compare(released: Path, installation: Installation) -> list[str]:
    present = describe(installation, released.stem)
    old, new = ElementTree.parse(released).getroot(), ElementTree.fromstring(present)
    before, now = symbols_of(old), symbols_of(new)
    closed = {version for _, version in before}
    problems = [f"{name}@{version} is not exported" for name, version in sorted(before - now)]
    problems += [
        f"{name} is new, so it belongs in a new block of the version script, not in {version}"
        for name, version in sorted(now - before)
        if version in closed
    ]
    if old.get("soname") != new.get("soname"):
        problems.append(f"the soname is no longer {old.get('soname')}")
    if new.find(".//function-decl") is None:
        problems.append("it has no debug information, so its types cannot be compared")
    elif old.get("architecture") == new.get("architecture"):
        problems += compare_types(released, present)
    else:
        print(f"no abidiff: {released.name} is for {old.get('architecture')}", file=sys.stderr)
    return problems


def check(baseline: Path, installation: Installation) -> list[str]:
    return [
        f"{released.stem}: {problem}"
        for released in sorted(baseline.glob("*.abi"))
        for problem in compare(released, installation)
    ]
