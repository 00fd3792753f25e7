// The reader adapter for github.com/richiesams/fxt.
package main

import (
	"bufio"
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strconv"
	"unicode/utf8"

	"github.com/richiesams/fxt"
)

const refused = 1

type line map[string]any

func text(value string) any {
	if utf8.ValidString(value) {
		return value
	}
	return line{"hex": hex.EncodeToString([]byte(value))}
}

func double(value float64) any {
	switch {
	case math.IsNaN(value):
		return "NaN"
	case math.IsInf(value, 1):
		return "Infinity"
	case math.IsInf(value, -1):
		return "-Infinity"
	}
	return json.Number(strconv.FormatFloat(value, 'e', -1, 64))
}

func typedValue(value any) (string, any) {
	switch v := value.(type) {
	case nil:
		return "null", nil
	case bool, int32, uint32, int64, uint64:
		return fmt.Sprintf("%T", v), v
	case float64:
		return "double", double(v)
	case string:
		return "string", text(v)
	case uintptr:
		return "pointer", v
	case fxt.KernelObjectID, fxt.KernelObjectType:
		return "koid", v
	}
	return "unknown", nil
}

func arguments(args map[string]any) []line {
	list := []line{}
	for name, value := range args {
		kind, printed := typedValue(value)
		list = append(list, line{"name": text(name), "type": kind, "value": printed})
	}
	return list
}

func event(kind string, ts uint64, thread fxt.Thread, category, name string, args map[string]any) line {
	return line{"type": kind, "ts": ts, "pid": thread.ProcessID, "tid": thread.ThreadID,
		"category": text(category), "name": text(name), "args": arguments(args)}
}

func (l line) with(key string, value any) line {
	l[key] = value
	return l
}

func describe(record fxt.Record) line {
	switch r := record.(type) {
	case fxt.InstantEventRecord:
		return event("instant", r.TimestampNS, r.Thread, r.Category, r.Name, r.Args)
	case fxt.CounterEventRecord:
		return event("counter", r.TimestampNS, r.Thread, r.Category, r.Name, r.Args).with("id", r.CounterID)
	case fxt.DurationBeginEventRecord:
		return event("duration_begin", r.TimestampNS, r.Thread, r.Category, r.Name, r.Args)
	case fxt.DurationEndEventRecord:
		return event("duration_end", r.TimestampNS, r.Thread, r.Category, r.Name, r.Args)
	case fxt.DurationCompleteEventRecord:
		return event("duration_complete", r.TimestampNS, r.Thread, r.Category, r.Name, r.Args).with("end", r.TimestampNS+r.DurationNS)
	case fxt.AsyncBeginEventRecord:
		return event("async_begin", r.TimestampNS, r.Thread, r.Category, r.Name, r.Args).with("id", r.CorrelationID)
	case fxt.AsyncInstantEventRecord:
		return event("async_instant", r.TimestampNS, r.Thread, r.Category, r.Name, r.Args).with("id", r.CorrelationID)
	case fxt.AsyncEndEventRecord:
		return event("async_end", r.TimestampNS, r.Thread, r.Category, r.Name, r.Args).with("id", r.CorrelationID)
	case fxt.FlowBeginEvent:
		return event("flow_begin", r.TimestampNS, r.Thread, r.Category, r.Name, r.Args).with("id", r.CorrelationID)
	case fxt.FlowStepEvent:
		return event("flow_step", r.TimestampNS, r.Thread, r.Category, r.Name, r.Args).with("id", r.CorrelationID)
	case fxt.FlowEndEvent:
		return event("flow_end", r.TimestampNS, r.Thread, r.Category, r.Name, r.Args).with("id", r.CorrelationID)
	case fxt.LargeBlobWithMetadataRecord:
		return event("large_blob", r.TimestampNS, r.Thread, r.Category, r.Name, r.Args).with("payload", hex.EncodeToString(r.Payload))
	case fxt.LargeBlobNoMetadataRecord:
		return line{"type": "bare_large_blob", "category": text(r.Category), "name": text(r.Name),
			"payload": hex.EncodeToString(r.Payload)}
	case fxt.BlobRecord:
		return line{"type": "blob", "name": text(r.Name), "blob_type": r.Type,
			"payload": hex.EncodeToString(r.Payload)}
	case fxt.UserspaceObjectRecord:
		return line{"type": "userspace_object", "pointer": r.Pointer, "pid": r.ProcessID,
			"name": text(r.Name), "args": arguments(r.Args)}
	case fxt.KernelObjectRecord:
		return line{"type": "kernel_object", "koid": r.ID, "object_type": r.Type,
			"name": text(r.Name), "args": arguments(r.Args)}
	case fxt.ContextSwitchRecord:
		return line{"type": "context_switch", "ts": r.TimestampNS, "cpu": r.CPUID,
			"outgoing_state": r.OutgoingThreadState, "outgoing_tid": r.OutgoingThreadID,
			"incoming_tid": r.IncomingThreadID, "args": arguments(r.Args)}
	case fxt.ThreadWakeupRecord:
		return line{"type": "thread_wakeup", "ts": r.TimestampNS, "cpu": r.CPUID,
			"tid": r.WakingThreadID, "args": arguments(r.Args)}
	case fxt.LogRecord:
		return line{"type": "log", "ts": r.TimestampNS, "pid": r.Thread.ProcessID,
			"tid": r.Thread.ThreadID, "message": text(r.Message)}
	}
	return line{"type": "unknown"}
}

func emit(l line) {
	if err := json.NewEncoder(os.Stdout).Encode(l); err != nil {
		panic(err)
	}
}

func main() {
	providers, err := fxt.ParseRecords(context.Background(), bufio.NewReader(os.Stdin))
	for id, provider := range providers {
		emit(line{"type": "provider_info", "provider": id, "name": text(provider.Name)})
		for _, record := range provider.Records {
			emit(describe(record).with("provider", id))
		}
		for _, kind := range provider.Events {
			emit(line{"type": "provider_event", "provider": id, "event": kind})
		}
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(refused)
	}
}
