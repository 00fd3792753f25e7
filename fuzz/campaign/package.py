"""Usage: package.py PROGRAMS OUT

Lays the built targets out as OSS-Fuzz expects, each with its seeds, options and dictionary.
"""

import shutil
import sys
import zipfile
from pathlib import Path

from project import MOST_SEED_BYTES, Project, Target
from store import name_for


def package(project: Project, target: Target, program: Path, out: Path) -> None:
    shutil.copy(program, out)
    with zipfile.ZipFile(out / f"{program.name}_seed_corpus.zip", "w") as archive:
        for seed in sorted(set(project.seeds(target))):
            archive.writestr(name_for(seed), seed)
    (out / f"{program.name}.options").write_text(f"[libfuzzer]\nmax_len = {MOST_SEED_BYTES}\n")
    if target.is_trace:
        shutil.copy(project.dictionary, out / f"{program.name}.dict")


def main() -> None:
    programs, out = map(Path, sys.argv[1:])
    project = Project()
    for target in project.targets().values():
        program = programs / f"fuzz-{target.name}"
        if target.libc_only or program.exists():
            package(project, target, program, out)


if __name__ == "__main__":
    main()
