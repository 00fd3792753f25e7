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
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "campaign"))

import engines  # noqa: E402
import main  # noqa: E402
import status  # noqa: E402
from project import Project, Target, from_hex  # noqa: E402
from triage import shrink  # noqa: E402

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
            subprocess.run(
                [
                    COMPILERS[engine],
                    "-g",
                    "-fsanitize=fuzzer,address",
                    HERE / "toy.c",
                    "-o",
                    self.program(engine, None),
                ],
                check=True,
            )


def is_named_by_a_process(folder):
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):
            if bytes(folder) in Path("/proc", pid, "cmdline").read_bytes():
                return True
    return False


def run_afl_for_long(project, store, piece, run_afl=engines.run_afl):
    """So that a kill cannot come too late."""
    return run_afl(project, store, replace(piece, seconds=300))


class Campaigns(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.root = Path(tempfile.mkdtemp())
        cls.addClassCleanup(shutil.rmtree, cls.root)

    def setUp(self):
        self.data = Path(tempfile.mkdtemp(dir=self.root))

    def start(self, *arguments, seconds=1, environment=None):
        command = [
            sys.executable,
            "-B",
            __file__,
            "--toy",
            self.root,
            "--data",
            self.data,
            "--jobs",
            "1",
            "--minutes",
            str(seconds / 60),
            *arguments,
        ]
        return subprocess.Popen(
            command,
            env={**os.environ, **(environment or {})},
            text=True,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
        )

    def campaign(self, expected, *arguments, **options):
        with self.start(*arguments, **options) as process:
            output = process.communicate()[0]
        self.assertEqual(process.returncode, expected, output)
        return output

    def test_groups_minimises_and_forgets_what_is_fixed(self):
        crashes = self.data / "crashes/toy"
        crashes.mkdir(parents=True)
        for name, start in enumerate([b"\x80a", b"\xffb", b"a\x80", b"b\xff"]):
            (crashes / f"afl-{name}").write_bytes(start + bytes(100))
        output = self.campaign(1, "--engine", "libfuzzer")
        self.assertCountEqual(
            re.findall("^toy: (.*)", output, re.MULTILINE),
            [
                "property failed: the first byte is ASCII",
                "heap-buffer-overflow in read_past_the_end",
            ],
        )
        self.assertEqual(re.findall(r"smallest has (\d+)", output), ["2", "2"])
        for line, readable in re.findall("reproduce: (.*)\n.*regressions: (.*)", output):
            command = shlex.split(line)
            self.assertNotEqual(
                subprocess.run(command, capture_output=True, check=False).returncode, 0
            )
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
        with self.start(seconds=3, environment={**FIXED, "TOY_LONG_AFL": "1"}) as process:
            while not list(self.data.glob("work/toy.afl.*/default/queue")):
                self.assertIsNone(process.poll())
                self.assertLess(time.monotonic(), deadline)
                time.sleep(0.01)
            process.kill()
        while is_named_by_a_process(self.data):
            self.assertLess(time.monotonic(), deadline, "an engine outlives the campaign")
            time.sleep(0.01)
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

    def test_a_log_shows_the_slice_that_is_running(self):
        output = self.campaign(
            0, "--engine", "libfuzzer", seconds=2, environment={**FIXED, "TOY_TALKATIVE": "1"}
        )
        self.assertRegex(output, r"0 of 1 slices done; toy with libfuzzer: (\d+ runs|starting)")

    def test_the_status_has_the_last_row_that_afl_wrote(self):
        # AFL++ writes its first row only after a minute.
        work = self.data / "toy.afl.0"
        (work / "default").mkdir(parents=True)
        names = "# relative_time, total_execs, edges_found\n"
        (work / "default/plot_data").write_text(names)
        self.assertEqual(status.describe(work), "toy with afl: starting")
        (work / "default/plot_data").write_text(names + "60, 500, 7\n65, 900, 8\n")
        self.assertEqual(status.describe(work), "toy with afl: 900 runs, 8 edges")

    def test_refuses_bad_usage(self):
        self.assertIn("unknown target 'lint'", self.campaign(2, "lint"))
        self.assertIn("positive number", self.campaign(2, "--jobs", "0"))
        self.assertIn("nothing but libc", self.campaign(2, "--engine", "msan"))


class Shrinking(unittest.TestCase):
    def test_a_trace_loses_whole_records(self):
        def record(words, fill):
            return (words << 4 | 4).to_bytes(8, "little") + fill * 8 * (words - 1)

        def still_fails(trace):
            while trace.startswith(other):
                trace = trace.removeprefix(other)
            return trace.startswith(faulty)

        other, faulty = record(3, b"o"), record(5, b"f")
        self.assertEqual(shrink(other * 7 + faulty + other * 9, True, still_fails), faulty)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--toy"]:
        if "TOY_LONG_AFL" in os.environ:
            engines.run_afl = run_afl_for_long
        if "TOY_TALKATIVE" in os.environ:
            status.QUIET_SECONDS = 0
        sys.exit(main.main(Toy(sys.argv[2]), sys.argv[3:]))
    unittest.main()
