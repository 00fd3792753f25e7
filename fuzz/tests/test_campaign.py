"""Runs real campaigns, with the real engines, on toy.c."""
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
import unittest
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "campaign"))

import main  # noqa: E402
from project import Project, Target, from_hex  # noqa: E402

COMPILERS = {"libfuzzer": "clang", "afl": "afl-clang-fast"}
SEEDS = [b"seed %d, like every other" % number for number in range(10)]
FIXED = {"TOY_FIXED": "1"}
needs_afl = unittest.skipUnless(shutil.which("afl-fuzz"), "AFL++ is not installed")


class Toy(Project):
    def __init__(self, root):
        self.root = Path(root)

    def targets(self):
        return {"toy": Target("toy", False, False, ())}

    def seeds(self, target):
        return SEEDS

    def program(self, engine, target):
        return self.root / engine

    def build(self, engine, targets):
        if not self.program(engine, None).exists():
            subprocess.run([COMPILERS[engine], "-g", "-fsanitize=fuzzer,address", HERE / "toy.c",
                            "-o", self.program(engine, None)], check=True)


class Campaigns(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.root = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.root)

    def setUp(self):
        self.data = Path(tempfile.mkdtemp(dir=self.root))

    def start(self, *arguments, seconds=1, environment=None):
        command = [sys.executable, "-B", __file__, "--toy", self.root, "--data", self.data,
                   "--jobs", "1", "--minutes", str(seconds / 60), *arguments]
        return subprocess.Popen(command, env={**os.environ, **(environment or {})}, text=True,
                                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

    def campaign(self, status, *arguments, **options):
        with self.start(*arguments, **options) as process:
            output = process.communicate()[0]
        self.assertEqual(process.returncode, status, output)
        return output

    def test_groups_minimises_and_forgets_what_is_fixed(self):
        crashes = self.data / "crashes/toy"
        crashes.mkdir(parents=True)
        for name, start in enumerate([b"\x80a", b"\xffb", b"a\x80", b"b\xff"]):
            (crashes / f"afl-{name}").write_bytes(start + bytes(100))
        output = self.campaign(1, "--engine", "libfuzzer")
        self.assertCountEqual(re.findall("^toy: (.*)", output, re.MULTILINE),
                              ["property failed: the first byte is ASCII",
                               "heap-buffer-overflow in read_past_the_end"])
        self.assertEqual(re.findall(r"smallest has (\d+)", output), ["2", "2"])
        for line, readable in re.findall("reproduce: (.*)\n.*regressions: (.*)", output):
            command = shlex.split(line)
            self.assertNotEqual(subprocess.run(command, capture_output=True).returncode, 0)
            self.assertEqual(from_hex(Path(readable).read_text()), Path(command[-1]).read_bytes())
        self.campaign(0, "--engine", "libfuzzer", environment=FIXED)
        self.assertEqual(list(crashes.iterdir()), [])

    @needs_afl
    def test_afl_finds_a_crash_and_its_time_is_counted(self):
        output = self.campaign(1, "--engine", "afl", "--until-crash", seconds=120)
        self.assertRegex(output, "the first byte is ASCII|read_past_the_end")
        self.assertGreater(json.loads((self.data / "slices.jsonl").read_text())["cpu_seconds"], 0)

    @needs_afl
    def test_resumes_after_a_kill_and_prunes(self):
        deadline = time.monotonic() + 120
        with self.start(seconds=3, environment=FIXED) as process:
            while not list(self.data.glob("work/toy.afl.*/default/queue")):
                self.assertIsNone(process.poll())
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.01)
            process.kill()
        time.sleep(0.3)
        unharvested = self.data / "work/toy.afl.left/default/crashes"
        unharvested.mkdir(parents=True)
        (unharvested / "id:0").write_bytes(b"\x80\x80")
        output = self.campaign(0, seconds=3, environment=FIXED)
        self.assertIn("resuming after 1 of 2 slices", output)
        self.assertNotIn("toy with libfuzzer", output)
        self.assertEqual(list((self.data / "work").iterdir()), [])
        corpus = [path.read_bytes() for path in (self.data / "corpus/toy").iterdir()]
        self.assertIn(b"\x80\x80", corpus)
        self.assertLessEqual(len(set(corpus) & set(SEEDS)), 1)

    def test_refuses_bad_usage(self):
        self.assertIn("unknown target 'lint'", self.campaign(2, "lint"))
        self.assertIn("positive number", self.campaign(2, "--jobs", "0"))
        self.assertIn("nothing but libc", self.campaign(2, "--engine", "msan"))


if __name__ == "__main__":
    if sys.argv[1:2] == ["--toy"]:
        sys.exit(main.main(Toy(sys.argv[2]), sys.argv[3:]))
    unittest.main()
