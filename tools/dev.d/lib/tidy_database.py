"""Writes BUILD/tidy/compile_commands.json, and prints its sources, each ended by NUL.

clang-tidy analyses a source once for each command that compiles it, so of the commands that give it
the same macros and language only one is kept. Generated sources are left out. The largest come
first, so that no processor waits for one of them at the end.
"""

import json
import shlex
import sys
from pathlib import Path

folder = Path(sys.argv[1]).resolve()
distinct = {}
for command in json.loads((folder / "compile_commands.json").read_text(encoding="utf-8")):
    source = (folder / command["file"]).resolve()
    words = shlex.split(command["command"])
    meaning = frozenset(word for word in words if word.startswith(("-D", "-U", "-std", "-fsan")))
    if folder not in source.parents:
        distinct[source, meaning] = command

(folder / "tidy").mkdir(exist_ok=True)
(folder / "tidy/compile_commands.json").write_text(json.dumps([*distinct.values()]), "utf-8")
for source in sorted({source for source, _ in distinct}, key=lambda path: -path.stat().st_size):
    print(source, end="\0")
