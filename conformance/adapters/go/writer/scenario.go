package main

import (
	"encoding/hex"
	"encoding/json"
	"math"
	"strconv"
	"strings"

	"github.com/richiesams/fxt"
)

// One line of the text form.
type line struct {
	Type           string
	Provider       uint32
	Event          fxt.ProviderEventType
	TicksPerSecond uint64             `json:"ticks_per_second,string"`
	TS             uint64             `json:"ts,string"`
	End            uint64             `json:"end,string"`
	ID             uint64             `json:"id,string"`
	Pointer        uintptr            `json:"pointer,string"`
	PID            fxt.KernelObjectID `json:"pid,string"`
	TID            fxt.KernelObjectID `json:"tid,string"`
	KOID           fxt.KernelObjectID `json:"koid,string"`
	OutgoingTID    fxt.KernelObjectID `json:"outgoing_tid,string"`
	IncomingTID    fxt.KernelObjectID `json:"incoming_tid,string"`
	OutgoingState  uint8              `json:"outgoing_state"`
	ObjectType     uint8              `json:"object_type"`
	BlobType       fxt.BlobType       `json:"blob_type"`
	CPU            uint16
	Category, Name text
	Payload        string
	Args           []argument
}

type argument struct {
	Name  text
	Type  string
	Value json.RawMessage
}

// A JSON string, or {"hex": ...} for bytes that are not UTF-8.
type text string

func (t *text) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return json.Unmarshal(data, (*string)(t))
	}
	*t = text(must(hex.DecodeString(parse[struct{ Hex string }](data).Hex)))
	return nil
}

// must is for the adapter's own failures, which may not pass for a refusal by the library.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse[T any](data []byte) T {
	var value T
	err := json.Unmarshal(data, &value)
	return must(value, err)
}

func double(digits string) float64 {
	if strings.HasPrefix(digits, "NaN:") {
		return math.Float64frombits(must(strconv.ParseUint(digits[len("NaN:"):], 16, 64)))
	}
	return must(strconv.ParseFloat(digits, 64))
}

// The library tells an argument's type from the Go type of its value.
func (a argument) value() (any, error) {
	bare := []byte(strings.Trim(string(a.Value), `"`))
	switch a.Type {
	case "null":
		return nil, nil
	case "bool":
		return parse[bool](bare), nil
	case "int32":
		return parse[int32](bare), nil
	case "uint32":
		return parse[uint32](bare), nil
	case "int64":
		return parse[int64](bare), nil
	case "uint64":
		return parse[uint64](bare), nil
	case "pointer":
		return parse[uintptr](bare), nil
	case "koid":
		return parse[fxt.KernelObjectID](bare), nil
	case "double":
		return double(string(bare)), nil
	case "string":
		return string(parse[text](a.Value)), nil
	}
	return nil, unsupportedError("an argument of type " + a.Type)
}

func (l line) arguments() (map[string]any, error) {
	args := map[string]any{}
	for _, a := range l.Args {
		value, err := a.value()
		if err != nil {
			return nil, err
		}
		args[string(a.Name)] = value
	}
	if len(args) != len(l.Args) {
		return nil, unsupportedError("two arguments of one name")
	}
	return args, nil
}
