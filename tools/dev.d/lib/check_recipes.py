"""Runs the action's steps and the recipes of docs/ci.md: check_recipes.py FOLDER_OF_FXTLINT"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import yaml  # type: ignore[import-untyped]
from check_reports import ROOT, require

CLEAN = ROOT / "golden/archives/showcase.fxt"
EMPTY = ROOT / "golden/archives/magic-only.fxt"
FAULTY = ROOT / "corpus/targets/warning-perfetto-large-record.fxt"
WINDOW = ROOT / "corpus/fxt/warning-unmatched-end.fxt"
RULES_BROKEN = {CLEAN: [], EMPTY: ["missing-event"], FAULTY: ["perfetto-large-record"]}
# Stands for the reader's program, which writes a trace to the path that it is given.
PROGRAM = """#include <stdio.h>
int main(int argc, char **argv) {
    FILE *in = fopen(%s, "rb"), *out = fopen(argv[argc - 1], "wb");
    for (int byte; (byte = getc(in)) != EOF;) putc(byte, out);
    return fclose(out);
}
"""


def run(command: str | list[str], **options: Any) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, check=False, **options)


def recipes(language: str) -> list[str]:
    return re.findall(f"```{language}\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)


def run_action(**given: str) -> subprocess.CompletedProcess[str]:
    """As the runner does: inputs reach a step only through its `env`."""
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    inputs = {name: spec.get("default", "") for name, spec in action["inputs"].items()}
    inputs.update({name.replace("_", "-"): value for name, value in given.items()})
    (step,) = action["runs"]["steps"]
    require("${{" not in step["run"], "an expression is interpolated into the shell")
    env = {**os.environ, "GITHUB_ACTION_PATH": str(ROOT), "GITHUB_STEP_SUMMARY": "summary.md"}
    values = {f"inputs.{name}": value for name, value in inputs.items()}
    # An action in the job's own checkout has neither a repository nor a ref, so it builds.
    values |= {f"github.{name}": "" for name in ("server_url", "action_repository", "action_ref")}
    for name, expression in step["env"].items():
        env[name] = values[expression.removeprefix("${{ ").removesuffix(" }}")]
    return run(["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]], env=env)


def check_action() -> None:
    odd = "--version $(touch ran) `touch ran`; *.fxt"
    two_rules = "truncated\nperfetto-large-record , reserved-bits\n"
    shutil.copy(FAULTY, odd)
    for status, part, inputs in [
        (0, "ok: 1 record", {"paths": str(EMPTY)}),
        (1, "no event matches", {"paths": str(EMPTY), "require": "*"}),
        (0, " 0 errors", {"paths": str(CLEAN), "require": "frame\r\n\n*\n", "forbid": "a, frame"}),
        (1, "forbidden-event", {"paths": str(CLEAN), "forbid": "$(touch ran)\nfr?me"}),
        (1, "slow-slice", {"paths": str(CLEAN), "max_duration": "*=1s\nframe=17ms"}),
        (1, "--windowed", {"paths": str(WINDOW), "strict": "true"}),
        (0, " 0 warnings", {"paths": str(WINDOW), "strict": "true", "windowed": "true"}),
        (0, "::warning file=", {"paths": f"{CLEAN}\r\n\n{odd}\n", "target": "perfetto"}),
        (1, "::error file=", {"paths": odd, "error": "perfetto-large-record"}),
        (0, " 0 warnings", {"paths": odd, "target": "perfetto", "ignore": two_rules}),
        (2, "'paths' must name", {"paths": "\n"}),
        (2, "--target takes", {"paths": odd, "target": "perfetto --help; touch ran"}),
        (2, "true or false", {"paths": odd, "strict": "yes"}),
        (2, "Is a directory", {"paths": str(CLEAN), "sarif_file": "."}),
    ]:
        done = run_action(**inputs)
        require(done.returncode == status and part in done.stdout + done.stderr, done)
    Path("summary.md").unlink()
    done = run_action(paths=odd, target="perfetto", strict="True", sarif_file="a/s", junit_file="j")
    require(done.returncode == 1 and not Path("ran").exists(), done)
    require(len(json.loads(Path("a/s").read_text())["runs"][0]["results"]) == 1, "no SARIF result")
    require(ElementTree.parse("j").find(".//failure") is not None, "no JUnit failure")
    require(Path("summary.md").read_text().count("### fxtlint: failed") == 1, "not one summary")


def require_verdict(done: subprocess.CompletedProcess[str], trace: Path) -> None:
    require((done.returncode != 0) == (trace != CLEAN), done)
    require(all(rule in done.stdout for rule in RULES_BROKEN[trace]), done)


def check_gitlab() -> None:
    job = yaml.safe_load(recipes("yaml")[-1])["fxtlint"]
    os.symlink(ROOT, ".fxtlint")  # in place of the clone in before_script
    os.mkdir("traces")
    for trace in RULES_BROKEN:
        shutil.copy(trace, "traces/app.fxt")
        done = run(["sh", "-ec", "\n".join(job["script"])])
        report = ElementTree.parse(job["artifacts"]["reports"]["junit"])
        require(done.returncode == len(report.findall(".//failure")), done)
        require_verdict(done, trace)


def check_build_system(language: str, file: str, preamble: str, build: str, test: str) -> None:
    for trace in RULES_BROKEN:
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "app.c").write_text(PROGRAM % json.dumps(str(trace)))
            Path(folder, file).write_text(preamble + recipes(language)[0])
            done = run(build, shell=True, cwd=folder)
            require(done.returncode == 0, done)
            require_verdict(run(test, shell=True, cwd=folder), trace)


def main() -> None:
    os.environ["PATH"] = os.path.abspath(sys.argv[1]) + os.pathsep + os.environ["PATH"]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        check_action()
        check_gitlab()
        check_build_system(
            "meson",
            "meson.build",
            "project('app', 'c')\napp = executable('app', 'app.c')\n",
            "meson setup build",
            "meson test -C build --print-errorlogs",
        )
        check_build_system(
            "cmake",
            "CMakeLists.txt",
            "cmake_minimum_required(VERSION 3.18)\nproject(app C)\nadd_executable(app app.c)\n",
            "cmake -B build && cmake --build build",
            "cd build && ctest --output-on-failure --no-tests=error",
        )
    print("ok: the action and the recipes pass a clean trace and fail a faulty or empty one")


if __name__ == "__main__":
    main()
