"""Holds an installation to every release, or records one. See docs/releases.md.

Usage: main.py check PREFIX
       main.py record PREFIX SOURCE
"""

import shutil
import sys
import tempfile
from pathlib import Path

import commands
import headers
import libraries
import names
from installation import Failed, Installation, output_of

HERE = Path(__file__).resolve().parent


def problems_of(baseline: Path, installation: Installation) -> list[str]:
    return [
        *headers.check(baseline, installation.include),
        *libraries.check(baseline, installation),
        *names.check(baseline, installation),
        *commands.check(baseline, installation),
    ]


def baselines() -> list[Path]:
    return sorted(HERE.glob("[0-9]*"))


def check(installation: Installation) -> int:
    if not baselines():
        raise Failed(f"there is no baseline in {HERE}")
    status = 0
    for baseline in baselines():
        problems = problems_of(baseline, installation)
        for problem in problems:
            print(f"release {baseline.name}: {problem}")
        print(f"release {baseline.name}: {'BROKEN, see docs/releases.md' if problems else 'kept'}")
        status |= bool(problems)
    return status


def record(installation: Installation, source: Path) -> int:
    version = output_of(installation.prefix / "bin/fxtlint", "--version").split()[-1]
    if (HERE / version).exists():
        raise Failed(f"{version} is recorded already; raise the version in meson.build and commit")
    with tempfile.TemporaryDirectory() as folder:
        baseline = Path(folder, version)
        shutil.copytree(installation.include, baseline / "include")
        libraries.record(baseline, installation)
        names.record(baseline, installation)
        commands.record(baseline, installation, source)
        shutil.move(baseline, HERE)
    print(f"recorded {HERE / version}")
    return 0


def main() -> int:
    try:
        match sys.argv[1:]:
            case ["check", prefix]:
                return check(Installation(Path(prefix).resolve()))
            case ["record", prefix, source]:
                return record(Installation(Path(prefix).resolve()), Path(source).resolve())
        raise Failed(__doc__)
    except (Failed, OSError) as error:
        print(error, file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
