"""Resolves the source of an archive without encoding it: a second opinion on its dump.

Values must be spelled as `fxttool dump` prints them, or with "repeat".
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

Json = dict[str, Any]
EMPTY_REFERENCES = (0, 0x8000)
UNPRINTED = {"raw", "magic", "padding", "provider_section", "string", "thread"}
WITHOUT_ARGUMENTS = {
    "provider_info",
    "provider_event",
    "initialization",
    "blob",
    "bare_large_blob",
    "log",
    "unknown",
    "legacy_context_switch",
    "profiler_module",
    "profiler_mmap",
    "profiler_backtrace",
}
THREAD_PREFIXES = {"thread_ref": "", "outgoing_ref": "outgoing_", "incoming_ref": "incoming_"}


class Tables:
    def __init__(self) -> None:
        self.strings = dict.fromkeys(EMPTY_REFERENCES, "")
        self.threads: dict[int, tuple[str, str]] = {}

    def define(self, line: Json) -> None:
        first: int = line["index"]
        for index in range(first, line.get("through", first) + 1):
            if line["type"] == "thread":
                self.threads[index] = (line["pid"], str(int(line["tid"]) + index - first))
            else:
                self.strings[index] = (
                    line["text"] + str(index) if "through" in line else line["text"]
                )

    def expand(self, value: Any, is_binary: bool) -> Any:
        if isinstance(value, dict) and "ref" in value:
            return self.strings[value["ref"]]
        if isinstance(value, dict) and "repeat" in value:
            length = value["length"] * (2 if is_binary else 1)
            return (value["repeat"] * length)[:length]
        return value

    def resolve(self, item: Json) -> Json:
        """A line or an argument, without references, repeats or comments."""
        resolved: Json = {}
        for key, value in item.items():
            if key in THREAD_PREFIXES:
                prefix = THREAD_PREFIXES[key]
                resolved[prefix + "pid"], resolved[prefix + "tid"] = self.threads[value]
            elif key == "args":
                resolved[key] = [self.resolve(argument) for argument in value]
            elif not key.startswith("#"):
                is_blob = key == "value" and item["type"] == "blob"
                resolved[key] = self.expand(value, is_blob or key in ("payload", "build_id"))
        return resolved


def meaning_of(lines: Iterable[Json]) -> Iterator[Json]:
    provider = 0
    tables: defaultdict[int, Tables] = defaultdict(Tables)
    for line in (line for line in lines if "type" in line):
        kind = line["type"]
        if kind != "provider_event":
            provider = line.get("provider", provider)
        if kind == "provider_info":
            tables[provider] = Tables()
        line = {"provider": provider, **tables[provider].resolve(line)}
        if kind in ("string", "thread"):
            tables[provider].define(line)
        if kind == "userspace_object":
            line.pop("tid", None)
        if kind not in WITHOUT_ARGUMENTS:
            line.setdefault("args", [])
        if kind not in UNPRINTED:
            yield line
