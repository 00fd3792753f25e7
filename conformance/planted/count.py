"""Counts the planted bugs that fxtconform's fixed cases catch, or that its fuzzer finds.

One sound run of each case tells which bugs the case reaches. A bug is then tried on those cases
alone, the smallest first, until fxtconform fails one.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

SIDES = {"reader": "fxt", "writer": "jsonl"}  # with the suffix of an exported input
LEAST_PERCENT = 97
LEAST_PERCENT_BY_FUZZING = 90
FUZZING_SECONDS = 20
MOST_CASES_A_RUN = 512
MOST_CAUSES = 4
MOST_REPORT_LINES = 70


@dataclass(frozen=True)
class Bug:
    name: str
    batch: int
    description: str


def give_up(message: str) -> NoReturn:
    print(f"planted: {message}", file=sys.stderr)
    sys.exit(2)


def run(command: list[str]) -> str:
    """Status 1 is a verdict, not trouble."""
    done = subprocess.run(
        command, capture_output=True, encoding="utf-8", errors="replace", check=False
    )
    if done.returncode not in (0, 1):
        give_up(f"{' '.join(command[:2])} failed: {done.stderr.strip()}")
    return done.stdout


@dataclass(frozen=True)
class Subject:
    side: str
    runner: str
    adapter: str
    selection: list[str]  # options of the runner that select the cases

    def bugs(self) -> list[Bug]:
        rows = (line.split("\t") for line in run([self.adapter, "--list"]).splitlines())
        return [Bug(name, int(batch), description) for name, batch, description in rows]

    def grade(self, options: list[str], bug: Bug | None = None) -> tuple[Any, str]:
        """Returns the JSON report and the text one."""
        with tempfile.TemporaryDirectory() as folder:
            report = Path(folder, "report.json")
            text = run(
                [self.runner, self.side, "--format", "json", "-o", str(report), *options]
                + ["--", self.adapter, *(["--bug", bug.name] if bug else [])]
            )
            return json.loads(report.read_bytes()), text

    def failures(self, options: list[str], bug: Bug | None = None) -> list[str]:
        report, _ = self.grade(options, bug)
        return [case["name"] for case in report["cases"] if case["verdict"] == "fail"]

    def reached_by(self, path: Path) -> list[str]:
        """The names come with the reason for a refusal, if there is one."""
        with path.open("rb") as source:
            return subprocess.run(
                [self.adapter, "--reached"],
                stdin=source,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                encoding="utf-8",
                check=False,
            ).stderr.splitlines()

    def survey(self, pool: ThreadPoolExecutor) -> dict[str, list[str]]:
        """Returns the cases that reach each bug, the smallest first."""
        cases = defaultdict(list)
        with tempfile.TemporaryDirectory() as folder:
            run([self.runner, self.side, "--export", folder, *self.selection])
            index = Path(folder, self.side, "index.tsv")
            names = [row.split("\t")[0] for row in index.read_text("utf-8").splitlines()[1:]]
            paths = {name: index.parent / f"{name}.{SIDES[self.side]}" for name in names}
            names.sort(key=lambda name: paths[name].stat().st_size)
            reached = pool.map(self.reached_by, (paths[name] for name in names))
            for name, bugs in zip(names, reached, strict=True):
                for bug in bugs:
                    cases[bug].append(name)
        return cases

    def catches(self, bug: Bug, cases: list[str]) -> bool:
        start, count = 0, 2
        while start < len(cases):
            options = [word for name in cases[start : start + count] for word in ("--case", name)]
            if self.failures(["--jobs", "2", *options], bug):
                return True
            start, count = start + count, min(4 * count, MOST_CASES_A_RUN)
        return False


def count_caught(subject: Subject, bugs: list[Bug]) -> bool:
    """Prints the survivors and the counts, and returns whether enough were caught."""
    unsound = subject.failures(subject.selection)
    if unsound:
        give_up(f"without a bug, the {subject.side} fails: {' '.join(unsound[:10])}")
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        cases = subject.survey(pool)
        caught = list(pool.map(lambda bug: subject.catches(bug, cases[bug.name]), bugs))
    for bug, was_caught in zip(bugs, caught, strict=True):
        if not was_caught:
            print(
                f"survived: {subject.side} {bug.name}: {bug.description}"
                f" (cases that reach it: {len(cases[bug.name])})"
            )
    percent = 100 * sum(caught) / len(bugs)
    print(f"{subject.side}: {sum(caught)} of {len(bugs)} caught ({percent:.1f}%)", flush=True)
    return percent >= LEAST_PERCENT


def count_causes(subject: Subject, bugs: list[Bug]) -> bool:
    """Prints the size of each bug's report, and returns whether all are short enough."""
    short = most_causes = most_lines = 0
    for bug in bugs:
        report, text = subject.grade(subject.selection, bug)
        causes, lines = len(report["causes"]), text.count("\n")
        fits = causes <= MOST_CAUSES and lines <= MOST_REPORT_LINES
        short += fits
        most_causes, most_lines = max(most_causes, causes), max(most_lines, lines)
        print(
            f"{subject.side} {bug.name}: failures {report['totals']['fail']}, causes {causes},"
            f" lines {lines}{'' if fits else ' (too long)'}",
            flush=True,
        )
    print(
        f"{subject.side}: {short} of {len(bugs)} reports have at most {MOST_CAUSES} causes"
        f" and {MOST_REPORT_LINES} lines; the worst have {most_causes} and {most_lines}"
    )
    return short == len(bugs)


def processor_seconds(session: int) -> float:
    """Of the processes in a session, and of those that they have waited for."""
    ticks = 0
    for path in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            fields = path.read_bytes().rpartition(b")")[2].split()
            ticks += sum(map(int, fields[11:15])) if int(fields[3]) == session else 0
    return ticks / os.sysconf("SC_CLK_TCK")


def fuzz_for_a_while(command: list[str]) -> bytes:
    """Processor time, unlike the clock, gives a busy host the same search."""
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, start_new_session=True) as job:
        while job.poll() is None and processor_seconds(job.pid) < FUZZING_SECONDS:
            with suppress(subprocess.TimeoutExpired):
                job.communicate(timeout=0.5)
        job.terminate()
        output, errors = job.communicate()
    if job.returncode not in (0, 1):
        give_up(f"the fuzzer failed: {errors.decode(errors='replace').strip()}")
    return output


def count_found(subject: Subject, bugs: list[Bug], seed: int, runs: int | None) -> bool:
    """Fuzzes each bug until its first cause, and returns whether enough were found."""
    limit = ["--runs", str(runs)] if runs else ["--time", "0"]

    def fuzz(bug: Bug) -> Any:
        with tempfile.TemporaryDirectory() as folder:
            return json.loads(
                fuzz_for_a_while(
                    [subject.runner, "fuzz", subject.side, *limit]
                    + ["--seed", str(seed), "--jobs", "1", "--stop-at-first"]
                    + ["--data", folder, "--format", "json"]
                    + ["--", subject.adapter, "--bug", bug.name]
                )
            )

    found = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for bug, report in zip(bugs, pool.map(fuzz, bugs), strict=True):
            causes = report["causes"]
            found += bool(causes)
            print(
                f"{'found' if causes else 'survived'}: {subject.side} {bug.name}:"
                f" {causes[0]['key'] if causes else bug.description}"
                f" (inputs: {sum(report['inputs'].values())})",
                flush=True,
            )
    percent = 100 * found / len(bugs)
    print(f"{subject.side}: {found} of {len(bugs)} found by fuzzing ({percent:.1f}%)", flush=True)
    return percent >= LEAST_PERCENT_BY_FUZZING


def main() -> int:
    parser = argparse.ArgumentParser(
        prog="tools/dev planted",
        usage="%(prog)s [OPTION...] [reader|writer] [NAME...]",
        description=f"Prints the bugs that no case catches. Fails under {LEAST_PERCENT}% caught.",
    )
    parser.add_argument("names", nargs="*", help=argparse.SUPPRESS)
    parser.add_argument("--batch", type=int, metavar="N", help="only the bugs of this batch")
    parser.add_argument(
        "--case", action="append", default=[], metavar="PATTERN", help="only these cases"
    )
    parser.add_argument(
        "--causes",
        action="store_true",
        help="run every case for each bug, and count its report's causes and lines instead",
    )
    parser.add_argument(
        "--fuzz",
        action="store_true",
        help=f"fuzz each bug for up to {FUZZING_SECONDS} CPU-seconds instead;"
        f" fails under {LEAST_PERCENT_BY_FUZZING}%% found",
    )
    parser.add_argument("--runs", type=int, metavar="N", help="stop fuzzing after N inputs")
    parser.add_argument("--sample", type=int, metavar="N", help="only N bugs of each side")
    parser.add_argument(
        "--seed", type=int, default=1, metavar="S", help="of the sample, and of fuzzing"
    )
    parser.add_argument("--runner", required=True, metavar="FILE", help="another fxtconform")
    parser.add_argument("--adapters", required=True, help=argparse.SUPPRESS)
    options = parser.parse_intermixed_args()

    sides = [side for side in SIDES if side in options.names] or list(SIDES)
    names = set(options.names) - set(SIDES)
    selection = [word for pattern in options.case for word in ("--case", pattern)]
    unknown = set(names)
    work = []
    for side in sides:
        subject = Subject(side, options.runner, f"{options.adapters}/plain-{side}", selection)
        bugs = subject.bugs()
        unknown -= {bug.name for bug in bugs}
        bugs = [bug for bug in bugs if not names or bug.name in names]
        bugs = [bug for bug in bugs if options.batch in (None, bug.batch)]
        if options.sample is not None and 0 <= options.sample < len(bugs):
            bugs = random.Random(options.seed).sample(bugs, options.sample)
        if bugs:
            work.append((subject, bugs))
    if unknown:
        give_up(f"no bug is named {', '.join(sorted(unknown))}")
    if not work:
        give_up("no bug is selected")
    count = count_causes if options.causes else count_caught
    enough = [
        count_found(subject, bugs, options.seed, options.runs)
        if options.fuzz
        else count(subject, bugs)
        for subject, bugs in work
    ]
    return 0 if all(enough) else 1


if __name__ == "__main__":
    sys.exit(main())
