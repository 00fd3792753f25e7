"""The reader adapter for the PyPI package fxt."""

import dataclasses
import json
import math
import os
import sys
import traceback
from typing import BinaryIO, TextIO

from fxt import models
from fxt.reader import FxtParseError, parse_records

REFUSED = 1

TYPES: dict[type, str] = {
    models.InstantEventRecord: "instant",
    models.CounterEventRecord: "counter",
    models.DurationBeginEventRecord: "duration_begin",
    models.DurationEndEventRecord: "duration_end",
    models.DurationCompleteEventRecord: "duration_complete",
    models.AsyncBeginEventRecord: "async_begin",
    models.AsyncInstantEventRecord: "async_instant",
    models.AsyncEndEventRecord: "async_end",
    models.FlowBeginEventRecord: "flow_begin",
    models.FlowStepEventRecord: "flow_step",
    models.FlowEndEventRecord: "flow_end",
    models.BlobRecord: "blob",
    models.UserspaceObjectRecord: "userspace_object",
    models.KernelObjectRecord: "kernel_object",
    models.ContextSwitchRecord: "context_switch",
    models.ThreadWakeupRecord: "thread_wakeup",
    models.LogRecord: "log",
    models.LargeBlobWithMetadataRecord: "large_blob",
    models.LargeBlobNoMetadataRecord: "bare_large_blob",
}

# The library's fields that the text form calls something else.
KEYS = {
    "timestamp_ns": "ts",
    "counter_id": "id",
    "correlation_id": "id",
    "id": "koid",
    "process_id": "pid",
    "cpu_id": "cpu",
    "outgoing_thread_id": "outgoing_tid",
    "outgoing_thread_state": "outgoing_state",
    "incoming_thread_id": "incoming_tid",
    "waking_thread_id": "tid",
}


def argument(name: str, value: object) -> dict[str, object]:
    if isinstance(value, float) and not math.isfinite(value):
        value = json.dumps(value)
    return {"name": name, "value": value}


def describe(record: models.Record) -> dict[str, object]:
    line: dict[str, object] = {"type": TYPES[type(record)]}
    for field in dataclasses.fields(record):
        value = getattr(record, field.name)
        match field.name:
            case "thread":
                line.update(pid=value.process_id, tid=value.thread_id)
            case "args":
                line["args"] = [argument(*pair) for pair in value.items()]
            case "payload":
                line["payload"] = value.hex()
            case "type":
                line["blob_type" if line["type"] == "blob" else "object_type"] = value
            case "duration_ns":
                line["end"] = line["ts"] + value
            case other:
                line[KEYS.get(other, other)] = value
    return line


def read(trace: BinaryIO, output: TextIO) -> int:
    try:
        result = parse_records(trace)
    except FxtParseError as error:
        print(error, file=sys.stderr)
        return REFUSED
    for provider, state in result.records_by_provider.items():
        lines: list[dict[str, object]] = [{"type": "provider_info", "name": state.name}]
        lines += map(describe, state.records)
        lines += ({"type": "provider_event", "event": event} for event in state.events)
        for line in lines:
            print(json.dumps(line | {"provider": provider}), file=output)
    if result.had_unexpected_eof:
        print(result.eof_error, file=sys.stderr)
        return REFUSED
    return 0


def main() -> int:
    if "FXTCONFORM_LONG_LIVED" not in os.environ:
        return read(sys.stdin.buffer, sys.stdout)
    print("fxtconform long-lived 1", flush=True)
    while input_path := sys.stdin.readline().rstrip("\n"):
        output_path = sys.stdin.readline().rstrip("\n")
        with open(input_path, "rb") as trace, open(output_path, "w", encoding="utf-8") as output:
            try:
                status = read(trace, output)
            except Exception:  # noqa: BLE001 - with its traceback, it still counts as a crash
                traceback.print_exc()
                status = REFUSED
        print(status, flush=True)
    return 0


if __name__ == "__main__":
    sys.exit(main())
