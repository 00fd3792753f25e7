"""Prints each source that a build folder compiles and did not generate, ended by NUL."""

import json
import sys
from pathlib import Path

folder = Path(sys.argv[1]).resolve()
commands = json.loads((folder / "compile_commands.json").read_text(encoding="utf-8"))
for source in sorted({(folder / command["file"]).resolve() for command in commands}):
    if folder not in source.parents:
        print(source, end="\0")
