// The writer adapter for github.com/richiesams/fxt.
package main

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/richiesams/fxt"
)

const (
	refused     = 1
	unsupported = 3
)

const (
	processObject = 1
	threadObject  = 2
)

type unsupportedError string

func (what unsupportedError) Error() string {
	return "the library has no call for " + string(what)
}

func writeKernelObject(w *fxt.Writer, l line, args map[string]any) error {
	process, hasProcess := args["process"].(fxt.KernelObjectID)
	switch {
	case l.ObjectType == processObject && len(args) == 0:
		return w.SetProcessName(l.KOID, string(l.Name))
	case l.ObjectType == threadObject && len(args) == 1 && hasProcess:
		return w.SetThreadName(process, l.KOID, string(l.Name))
	}
	return unsupportedError("a kernel object that does more than name a process or a thread")
}

func write(w *fxt.Writer, l line) error {
	args, err := l.arguments()
	if err != nil {
		return err
	}
	category, name := string(l.Category), string(l.Name)
	switch l.Type {
	case "provider_info":
		return w.AddProviderInfoRecord(l.Provider, name)
	case "provider_event":
		return w.AddProviderEventRecord(l.Provider, l.Event)
	case "initialization":
		return w.AddInitializationRecord(l.TicksPerSecond)
	case "instant":
		return w.AddInstantEventWithArgs(category, name, l.PID, l.TID, l.TS, args)
	case "counter":
		return w.AddCounterEvent(category, name, l.PID, l.TID, l.TS, args, l.ID)
	case "duration_begin":
		return w.AddDurationBeginEventWithArgs(category, name, l.PID, l.TID, l.TS, args)
	case "duration_end":
		return w.AddDurationEndEventWithArgs(category, name, l.PID, l.TID, l.TS, args)
	case "duration_complete":
		return w.AddDurationCompleteEventWithArgs(category, name, l.PID, l.TID, l.TS, l.End, args)
	case "async_begin":
		return w.AddAsyncBeginEventWithArgs(category, name, l.PID, l.TID, l.TS, l.ID, args)
	case "async_instant":
		return w.AddAsyncInstantEventWithArgs(category, name, l.PID, l.TID, l.TS, l.ID, args)
	case "async_end":
		return w.AddAsyncEndEventWithArgs(category, name, l.PID, l.TID, l.TS, l.ID, args)
	case "flow_begin":
		return w.AddFlowBeginEventWithArgs(category, name, l.PID, l.TID, l.TS, l.ID, args)
	case "flow_step":
		return w.AddFlowStepEventWithArgs(category, name, l.PID, l.TID, l.TS, l.ID, args)
	case "flow_end":
		return w.AddFlowEndEventWithArgs(category, name, l.PID, l.TID, l.TS, l.ID, args)
	case "blob":
		return w.AddBlobRecord(name, must(hex.DecodeString(l.Payload)), l.BlobType)
	case "userspace_object":
		return w.AddUserspaceObjectRecord(name, l.PID, l.TID, l.Pointer, args)
	case "kernel_object":
		return writeKernelObject(w, l, args)
	case "context_switch":
		return w.AddContextSwitchRecordWithArgs(l.CPU, l.OutgoingState, l.OutgoingTID, l.IncomingTID, l.TS, args)
	case "thread_wakeup":
		return w.AddThreadWakeupRecordWithArgs(l.CPU, l.TID, l.TS, args)
	}
	return unsupportedError(l.Type)
}

// writeTrace reads lines up to the end or to "new_trace", and says whether another trace follows.
func writeTrace(path string, scenario *json.Decoder) (another bool, err error) {
	w := must(fxt.NewWriter(path))
	defer w.Close()
	provider := uint32(0)
	for err == nil && scenario.More() {
		l := line{Provider: provider}
		if err := scenario.Decode(&l); err != nil {
			panic(err)
		}
		switch {
		case l.Type == "new_trace":
			return true, nil
		case l.Type == "provider_info":
			provider = l.Provider
		case l.Type != "provider_event" && l.Provider != provider:
			provider = l.Provider
			err = w.AddProviderSectionRecord(provider)
		}
		if err == nil {
			err = write(w, l)
		}
	}
	return false, err
}

func run() (err error) {
	// The library writes to a named file only.
	file := must(os.CreateTemp("", "fxt-adapter-"))
	defer os.Remove(file.Name())
	scenario := json.NewDecoder(os.Stdin)
	for another := true; another; {
		another, err = writeTrace(file.Name(), scenario)
	}
	must(io.Copy(os.Stdout, file))
	return err
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		if errors.As(err, new(unsupportedError)) {
			os.Exit(unsupported)
		}
		os.Exit(refused)
	}
}
