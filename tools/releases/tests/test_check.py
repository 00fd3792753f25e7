"""test_check.py PREFIX: the check must see each kind of break, and let additions pass.

Changing a copy of the baseline stands for the opposite change in the product, and needs no build.
"""

import json
import platform
import re
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1]))

import commands
import headers
import libraries
import names
from installation import Installation
from main import baselines

INSTALLED = Installation(Path(sys.argv.pop()).resolve())


class Check(unittest.TestCase):
    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.baseline = Path(shutil.copytree(baselines()[0], Path(folder.name, "baseline")))

    def edit(self, name: str, pattern: str, replacement: str) -> None:
        path = self.baseline / name
        text, count = re.subn(pattern, replacement, path.read_text("utf-8"), flags=re.DOTALL)
        self.assertGreater(count, 0, f"no {pattern} in {name}")
        path.write_text(text, "utf-8")

    def expect(self, problems: list[str], *parts: str) -> None:
        """Each part is in a problem, and each problem has a part."""
        for part in parts:
            self.assertIn(part, "\n".join(problems))
        self.assertEqual([line for line in problems if not any(map(line.count, parts))], [])

    def test_headers(self) -> None:
        writer, finding = "include/fxtwriter/writer.h", "include/fxtlint/finding.h"
        self.edit(writer, r"(void \*buffer;)(.*?)(size_t buffer_size;)", r"\3\2\1")
        self.edit(writer, "MIN_MEMORY = 512", "MIN_MEMORY = 256")
        self.edit(writer, "struct fxtwriter;", r"\g<0> void fxtwriter_gone(void);")
        self.edit(writer, r"fxtwriter_string\(const char", "fxtwriter_string(char")
        self.edit("include/fxtlint/format.h", "0x0016547846040010", "1")
        self.edit("include/fxttrace/trace.h", "FXTTRACE_KOID", "FXTTRACE_GONE")
        self.edit("include/fxtmanager/manager.h", "bool monotonic_clock;", r"\g<0> uint64_t more;")
        # Today's headers have these as additions.
        self.edit(writer, r",( /\*[^\n]*\n) *FXTWRITER_SUSPECT ", r"\1")
        self.edit(finding, r"const struct fxtlint_place \*place;", "")
        self.expect(
            headers.check(self.baseline, INSTALLED.include),
            "size_t buffer_size, at byte",
            "void * buffer, at byte",
            "FXTWRITER_MIN_MEMORY = 256",
            "function fxtwriter_gone",
            "function fxtwriter_string",
            "macro FXT_MAGIC = 1",
            "macro FXTTRACE_GONE(_,...)",
            "uint64_t more",
            "struct fxtmanager_config has size",
        )

    def test_libraries(self) -> None:
        self.edit("libfxttrace.abi", "fxttrace_alert", "fxttrace_gone")
        self.edit("libfxtwriter.abi", "offset-in-bits='448'", "offset-in-bits='456'")
        # Today's library has this as an appended member.
        self.edit("libfxtlint.abi", r"<data-member[^>]*>\s*<var-decl name='place'.*?-member>", "")
        self.edit("libfxtlint.abi", "(name='fxtlint_finding' size-in-bits=)'640'", r"\1'576'")
        parts = ["fxttrace_gone@fxttrace_0 is not exported", "fxttrace_alert is new"]
        if platform.machine() == "x86_64":
            parts += ["libfxttrace: abidiff", "libfxtwriter: abidiff"]
        self.expect(libraries.check(self.baseline, INSTALLED), *parts)

    def test_names(self) -> None:
        kinds = ("flags", "rules", "reader-cases", "writer-cases", "provider-cases")
        for kind in kinds:
            self.edit(f"{kind}.txt", r"\A[^\n]*", "old-name")
        problems = names.check(self.baseline, INSTALLED)
        self.expect(problems, *(f"{kind}: gone or changed: old-name" for kind in kinds))

    def test_commands(self) -> None:
        stored = self.baseline / "stored"
        (stored / "old").write_text(json.dumps({"a": [{"b": 1}], "c": "x"}), "utf-8")
        more = """{"a": [{"b": 1, "new": 0}], "c": "x", "new": 0}"""
        breaks = [
            "0 - - exit 1",
            """0 keys old echo '{"a": [{}], "c": "x"}'""",
            """0 keys old echo '{"a": [{"b": "1"}], "c": "x"}'""",
            "0 keys old echo text",
            """0 values old echo '{"a": [{"b": 2}], "c": "x"}'""",
            "0 records old true",
            "0 records old cat old; echo; cat old",
            "0 bytes old cat old; echo",
        ]
        additions = [f"0 {kind} old echo '{more}'" for kind in ("keys", "values", "records")]
        (stored / "commands.txt").write_text("\n".join(breaks + additions), "utf-8")
        problems = commands.check(self.baseline, INSTALLED)
        self.expect(problems, *(line.split(maxsplit=3)[3] + ": " for line in breaks))


if __name__ == "__main__":
    unittest.main()
