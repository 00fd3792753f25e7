"""Reads each of fxtlint's report formats back with a parser that is not ours."""

import argparse
import json
import os
import re
import struct
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any
from urllib.parse import unquote, unquote_to_bytes
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[3]
SKIPPED = 77
Json = dict[str, Any]
Argument = str | bytes | Path
TEXTS = [
    b"::error::a\n::set-env name=A::b\r::stop-commands::c",
    b"%0A::error::d%25,title=e,line=9",
    b"\"'\\ <b>::c&amp;]]><!--<testcase name='f'>",
    b"\x1b[2J\x1b]0;g\x07\x01\xc2\x9b\xe2\x80\xae\xe2\x80\xa8\xef\xbf\xbf\xff",
    b"##[error]h ##vso[i] [link](j) {0} ?k#l",
    b"  ::warning::m",
    b"\xc2\xa0 \xe3\x80\x80::error::n",
]
MISSING = b'none\n::error::<&"%0A,\x1b'
UNSAFE = re.compile("[\0-\x09\x0b-\x1f\x7f-\x9f\u2028-\u202e\uffff]|##(vso|teamcity)?\\[")


def require(condition: object, problem: object) -> None:
    if not condition:
        raise SystemExit(f"check_reports: {problem!r:.2000}")


def hostile_trace(text: bytes) -> bytes:
    """Seven begins without an end, named `text`, each with a blob argument of the same name."""
    padded = text + bytes(-len(text) % 8)
    words, name = len(padded) // 8, 0x8000 | len(text)
    argument = struct.pack("<Q", 10 | (1 + words) << 4 | name << 16) + padded
    header = 4 | (5 + 2 * words) << 4 | 2 << 16 | 1 << 20 | name << 48
    event = struct.pack("<4Q", header, 1, 1, 2) + padded + argument
    return struct.pack("<Q", 0x0016547846040010) + 7 * event


def lint(fxtlint: str, report_format: str, *arguments: Argument) -> str:
    command = [fxtlint, "--format", report_format, *arguments]
    done = subprocess.run(command, capture_output=True, check=False)
    require(done.returncode in (0, 1, 2) and done.stdout, done.stderr)
    for stream in (done.stdout, done.stderr):
        require(not UNSAFE.search(stream.decode()), f"{report_format} has a control: {stream!r}")
    require(not commands_in(done.stderr.decode()), done.stderr)
    output = done.stdout.decode()
    require(report_format == "github" or not commands_in(output), output)
    return output


def commands_in(log: str) -> list[str]:
    """The lines that the runner of GitHub Actions would obey."""
    return [line.lstrip() for line in log.split("\n") if line.lstrip().startswith("::")]


def path_of(file: Json) -> bytes:
    return bytes.fromhex(file["path_hex"]) if "path_hex" in file else file["path"].encode()


def sarif_plain_text(message: Json) -> str:
    """What a viewer shows. There must be no link and no placeholder."""
    escape = r"\\[\\\[\]]|\{\{|\}\}"
    require(not re.search(r"[\[\]{}\\]", re.sub(escape, "", message["text"])), message)
    return re.sub(escape, lambda found: found[0][1], message["text"])


def check_sarif(output: str, files: list[Json]) -> None:
    (run,) = json.loads(output)["runs"]
    rules = {rule["id"] for rule in run["tool"]["driver"]["rules"]}

    def uri(item: Json) -> bytes:
        text = item["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
        require(re.fullmatch(r"[\w.~/%-]+", text, re.ASCII), text)
        return unquote_to_bytes(text)

    results = [result for result in run["results"] if "occurrenceCount" not in result]
    wanted = [(path_of(file), finding) for file in files for finding in file["findings"]]
    require(len(results) == len(wanted), "SARIF has other findings than JSON")
    for result, (path, finding) in zip(results, wanted, strict=True):
        require((uri(result), result["ruleId"]) == (path, finding["rule"]), result)
        require(result["ruleId"] in rules and result["level"] == finding["severity"], result)
        text = sarif_plain_text(result["message"])
        require(finding["message"] in text and finding.get("subject", "") in text, text)
    prints = {result["partialFingerprints"]["primaryLocationLineHash"] for result in run["results"]}
    require(len(prints) == len(run["results"]), "two results share a fingerprint")
    total = sum(result.get("occurrenceCount", 1) for result in run["results"])
    require(total == sum(sum(file["counts"].values()) for file in files), "SARIF's counts differ")
    (invocation,) = run["invocations"]
    require(not invocation["executionSuccessful"], invocation)
    require(list(map(uri, invocation["toolExecutionNotifications"])) == [MISSING], invocation)


def check_junit(output: str, files: list[Json]) -> None:
    suites = ElementTree.fromstring(output)
    require(len(suites) == len(files), "JUnit has other files than JSON")
    for suite, file in zip(suites, files, strict=True):
        ((result,),) = suite
        require(result.tag == ["system-out", "failure", "error"][file["status"]], result.tag)
        require(len(result) == 0 and set(suite[0].attrib) == {"classname", "name"}, output)
        for finding in file["findings"]:
            inert = finding["message"].replace("##", "\\x23#")
            require(inert in (result.text or ""), result.text)
    require(suites[2][0].get("name") == TEXTS[2].decode(), suites[2][0].attrib)


def check_github(output: str, files: list[Json]) -> None:
    wanted = []
    for file in files:
        wanted += [(finding["severity"], finding["message"]) for finding in file["findings"]]
        wanted += [("error", file["failure"])] if "failure" in file else []
    commands = commands_in(output)
    for severity in ("error", "warning"):
        count = sum(command.startswith(f"::{severity} ") for command in commands)
        require(count == min(10, sum(each == severity for each, _ in wanted)), commands)
    names = set()
    for command in commands:
        parts = re.fullmatch(r"::(\w+) file=([^,:]*),title=fxtlint [a-z0-9 -]+::(.*)", command)
        if not parts:
            raise SystemExit(f"check_reports: {command!r:.2000}")
        messages = [text.replace("##", "\\x23#") for each, text in wanted if each == parts[1]]
        require(any(message in unquote(parts[3]) for message in messages), command)
        require(not commands_in(unquote(parts[3])), command)
        names.add(unquote(parts[2]))
    require(TEXTS[1].decode() in names and len(names) == len(files), names)


def check_summary(summary: str, files: list[Json]) -> None:
    require(not UNSAFE.search(summary), summary)
    rows = [line for line in summary.splitlines() if line.startswith("| `")]
    for row in rows:
        ours = re.sub("`[^`|]+`|<br>", "", row)
        require(re.fullmatch(r"(\|[a-z0-9 :()-]*){4}\|", ours), row)
    findings = sum(len(file["findings"]) for file in files)
    require(sum("| byte " in row for row in rows) == findings, "the summary lacks findings")


def hostile_arguments() -> list[Argument]:
    for text in TEXTS:
        Path(os.fsdecode(text)).write_bytes(hostile_trace(text))
    return ["--target=perfetto,fuchsia-cpp", "--", *TEXTS, MISSING]


def check_formats(fxtlint: str) -> None:
    arguments = hostile_arguments()
    files = json.loads(lint(fxtlint, "json", *arguments))["files"]
    require(list(map(path_of, files)) == [*TEXTS, MISSING], files)
    require(all(file["counts"]["perfetto-blob-argument"] == 7 for file in files[:-1]), files)
    lint(fxtlint, "text", *arguments)
    check_sarif(lint(fxtlint, "sarif", *arguments), files)
    check_junit(lint(fxtlint, "junit", *arguments), files)
    os.environ["GITHUB_STEP_SUMMARY"] = "summary.md"
    check_github(lint(fxtlint, "github", *arguments), files)
    check_summary(Path("summary.md").read_text(), files)


def close_objects(schema: Json) -> Json:
    """The published schema allows new keys; here each key must be in it."""
    for definition in schema["$defs"].values():
        if "properties" in definition:
            definition["additionalProperties"] = False
    return schema


def check_schema(fxtlint: str, report_format: str, schema: Json) -> None:
    try:
        import jsonschema  # type: ignore[import-untyped]
    except ImportError:
        print("skipped: Python's jsonschema is not installed")
        sys.exit(SKIPPED)
    everything: list[Argument] = [
        "--notes",
        "--target=perfetto,fuchsia-cpp,fuchsia-rust",
        ROOT / "corpus",
    ]
    runs: list[list[Argument]] = [
        hostile_arguments(),
        everything,
        [ROOT / "golden/archives/magic-only.fxt"],
    ]
    runs += [[f"none-{number}" for number in range(150)]]
    runs += [["--list-rules"], ["--explain=truncated"]] if report_format == "json" else []
    for arguments in runs:
        jsonschema.validate(json.loads(lint(fxtlint, report_format, *arguments)), schema)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("fxtlint", type=os.path.abspath)
    parser.add_argument("checks", nargs="+", choices=["formats", "json-schema"])
    parser.add_argument("--sarif-schema", type=lambda path: json.loads(Path(path).read_bytes()))
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        if "formats" in options.checks:
            check_formats(options.fxtlint)
            print("ok: hostile text stays inert in every format")
        if "json-schema" in options.checks:
            ours = json.loads((ROOT / "tools/fxtlint/report.schema.json").read_bytes())
            check_schema(options.fxtlint, "json", close_objects(ours))
            print("ok: JSON fits its schema")
        if options.sarif_schema:
            check_schema(options.fxtlint, "sarif", options.sarif_schema)
            print("ok: SARIF fits its schema")


if __name__ == "__main__":
    main()
