"""What the parts of the check share."""

import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

TIMEOUT_SECONDS = 120


class Failed(Exception):
    """A command that had to work did not."""


@dataclass(frozen=True)
class Installation:
    """A prefix that holds the programs, headers and shared libraries."""

    prefix: Path

    @property
    def include(self) -> Path:
        return self.prefix / "include"

    @property
    def libraries(self) -> Path:
        for library in self.prefix.rglob("libfxtlint.so"):
            return library.parent
        raise Failed(f"there is no libfxtlint.so under {self.prefix}")

    def shell(self, command: str, folder: Path) -> subprocess.CompletedProcess[bytes]:
        return subprocess.run(
            ["bash", "-o", "pipefail", "-c", command],
            cwd=folder,
            env={
                **os.environ,
                "PATH": f"{self.prefix / 'bin'}:{os.environ['PATH']}",
                "LD_LIBRARY_PATH": str(self.libraries),
                "LIBRARY_PATH": str(self.libraries),
                "PREFIX": str(self.prefix),
            },
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=TIMEOUT_SECONDS,
            check=False,
        )


def output_of(*command: str | Path, text: str = "") -> str:
    result = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        raise Failed(f"{' '.join(map(str, command))} failed:\n{result.stderr}")
    return result.stdout


def lost(released: list[str], present: list[str]) -> list[str]:
    kept = set(present)
    return [f"gone or changed: {fact}" for fact in released if fact not in kept]
