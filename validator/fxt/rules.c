#include "fxt/rules.h"

#include <string.h>

/* clang-format off */
const struct fxtlint_rule fxl_rules[RULE_COUNT] = {
    [RULE_NOT_A_TRACE] = {
        .id = "not-a-trace",
        .severity = FXTLINT_ERROR,
        .summary = "the file is empty, or is not FXT",
        .check = "The input starts with the magic record, or has a run of records in "
                 "its first MiB.",
        .harm = "No FXT reader opens it.",
        .fix = "Pass the FXT file itself. The finding says what this one appears to be.",
    },
    [RULE_MISSING_MAGIC] = {
        .id = "missing-magic",
        .severity = FXTLINT_ERROR,
        .summary = "the trace does not start with the magic record",
        .check = "The first 8 bytes are the magic record, in either byte order. The records "
                 "of a file without it are still checked.",
        .harm = "Perfetto, trace2json and Fuchsia's Rust reader all refuse the file.",
        .fix = "Write the word 0x0016547846040010 before anything else.",
    },
    [RULE_BAD_MAGIC] = {
        .id = "bad-magic",
        .severity = FXTLINT_ERROR,
        .summary = "a magic record has the wrong value",
        .check = "A magic record is exactly the one word 0x0016547846040010.",
        .harm = "Readers tell the format by these 8 bytes, and refuse the file.",
        .fix = "Write the constant as one 64-bit word, in the byte order of the rest.",
    },
    [RULE_TRUNCATED] = {
        .id = "truncated",
        .severity = FXTLINT_ERROR,
        .summary = "the trace ends inside a record",
        .check = "The input ends at the end of a record, or of what its format has in place "
                 "of one, and compressed data is complete. Spans that the cut leaves "
                 "open are not listed separately.",
        .harm = "The last record is lost, and with it whatever should have followed. "
                "Perfetto does not say so; trace2json fails.",
        .fix = "Flush and close the file before exit. For a trace that is still being "
               "written, use --ignore truncated.",
    },
    [RULE_CORRUPT_COMPRESSION] = {
        .id = "corrupt-compression",
        .severity = FXTLINT_ERROR,
        .summary = "the compressed data is damaged",
        .check = "Compressed data decodes, matches its checksum and has nothing after "
                 "it. The sound parts are still checked.",
        .harm = "The damaged part is lost or wrong, and most readers stop there.",
        .fix = "Copy or compress the file again.",
    },
    [RULE_ZERO_SIZE] = {
        .id = "zero-size",
        .severity = FXTLINT_ERROR,
        .summary = "a record's size is 0",
        .check = "A record's size is at least 1, since it counts the header.",
        .harm = "Perfetto refuses the whole file, Fuchsia's readers stop, and a careless "
                "reader loops for ever.",
        .fix = "Set the size to the number of words in the record. A record of exactly "
               "4096 words wraps to 0.",
    },
    [RULE_ZERO_WORDS] = {
        .id = "zero-words",
        .severity = FXTLINT_ERROR,
        .summary = "zeros stand where a record should start",
        .check = "No all-zero word stands between records or after the last. One finding "
                 "covers a run of them.",
        .harm = "Perfetto refuses the whole file, and Fuchsia's Rust reader stops.",
        .fix = "Cut a preallocated file to the bytes written, and cover unused space with "
               "a nameless blob.",
    },
    [RULE_LOST_FRAMING] = {
        .id = "lost-framing",
        .severity = FXTLINT_ERROR,
        .summary = "a record's size does not lead to the next record",
        .check = "What follows each record is a run of valid records. The finding names the "
                 "record suspected of the wrong size, and checking goes on at the next run.",
        .harm = "Readers take payload for records, so that the rest of the trace is lost or "
                "misread.",
        .fix = "Compute the size from the content, in words, with the header. Refuse or "
               "split what exceeds 4095 words.",
    },
    [RULE_RECORD_OVERRUN] = {
        .id = "record-overrun",
        .severity = FXTLINT_ERROR,
        .summary = "a record's content does not fit its size",
        .check = "The fixed words, inline threads, byte runs and arguments that a header "
                 "announces all lie inside the record.",
        .harm = "Perfetto and Fuchsia's C++ reader drop the record; the Rust reader can "
                "stop without an error.",
        .fix = "Count every part in the size. Lengths are in bytes, and sizes in "
               "words.",
    },
    [RULE_ARGUMENT_OVERRUN] = {
        .id = "argument-overrun",
        .severity = FXTLINT_ERROR,
        .summary = "an argument's content does not fit its size",
        .check = "An argument's size covers its header, its inline name and its value.",
        .harm = "Readers drop the record, or read the rest of it from the wrong place.",
        .fix = "Set the size to 1, plus the words of an inline name, plus those of the "
               "value. Write a counter's id after its arguments.",
    },
    [RULE_RESERVED_BITS] = {
        .id = "reserved-bits",
        .severity = FXTLINT_ERROR,
        .summary = "a reserved bit is set",
        .check = "Every bit that no field uses is 0, in record headers, argument headers and "
                 "large blob format words.",
        .harm = "A later version of the format may give the bit a meaning. Usually it shows "
                "a value that was shifted wrongly or outgrew its field.",
        .fix = "Build the word from 0, and check that each value fits its field.",
    },
    [RULE_NONZERO_PADDING] = {
        .id = "nonzero-padding",
        .severity = FXTLINT_ERROR,
        .summary = "the padding after a string or payload is not zero",
        .check = "The bytes between the end of a string or payload and the next word are 0.",
        .harm = "Either the length is wrong and readers cut the value short, or stale "
                "memory leaks into the trace.",
        .fix = "Give the length in bytes, and zero the last word before copying into it.",
    },
    [RULE_INVALID_UTF8] = {
        .id = "invalid-utf8",
        .severity = FXTLINT_ERROR,
        .summary = "a string is not valid UTF-8",
        .check = "Every string is UTF-8, without overlong forms or surrogates. A kernel "
                 "object's inline name may be any bytes.",
        .harm = "Fuchsia's Rust reader fails; others show replacement characters.",
        .fix = "Convert text before writing it, shorten it only between characters, and "
               "put binary data in a blob.",
    },
    [RULE_UNDEFINED_STRING] = {
        .id = "undefined-string",
        .severity = FXTLINT_ERROR,
        .summary = "a string index is used before it is defined",
        .check = "An earlier string record of the same provider defines each index that a "
                 "record uses.",
        .harm = "Perfetto and Fuchsia's C++ reader drop the record.",
        .fix = "Write the string record first, in each provider and in each trace, or "
               "write the string inline.",
    },
    [RULE_UNDEFINED_THREAD] = {
        .id = "undefined-thread",
        .severity = FXTLINT_ERROR,
        .summary = "a thread index is used before it is defined",
        .check = "An earlier thread record of the same provider defines each index that a "
                 "record uses.",
        .harm = "Perfetto silently puts the event on thread 0; Fuchsia's C++ reader drops "
                "it.",
        .fix = "Write the thread record first, in each provider and in each trace, or use "
               "ref 0 with inline ids.",
    },
    [RULE_UNDECLARED_PROVIDER] = {
        .id = "undeclared-provider",
        .severity = FXTLINT_ERROR,
        .summary = "a section is for a provider that is not declared",
        .check = "A provider info record precedes the sections of its provider. Provider 0 "
                 "always exists.",
        .harm = "Perfetto drops every record of the section.",
        .fix = "Start each provider with a provider info record.",
    },
    [RULE_ZERO_TICK_RATE] = {
        .id = "zero-tick-rate",
        .severity = FXTLINT_ERROR,
        .summary = "the tick rate is 0",
        .check = "An initialization record gives at least 1 tick per second.",
        .harm = "Perfetto drops the provider's events, and Fuchsia's Rust reader divides by "
                "zero.",
        .fix = "Write the rate of the clock: 1000000000 for nanoseconds.",
    },
    [RULE_OUTGOING_RUNNING] = {
        .id = "outgoing-running",
        .severity = FXTLINT_ERROR,
        .summary = "the outgoing thread of a legacy context switch is \"running\"",
        .check = "A legacy context switch gives the outgoing thread any state but 1.",
        .harm = "The thread seems to run on two CPUs, or never to stop.",
        .fix = "Use state 0 for a thread that is ready to run, or the context switch "
               "record of subtype 1.",
    },
    [RULE_TRAILING_WORDS] = {
        .id = "trailing-words",
        .severity = FXTLINT_WARNING,
        .summary = "a record or argument is longer than its content",
        .check = "The content accounts for every word of the size. Known dialects are notes "
                 "instead.",
        .harm = "Whatever the words were meant to say is lost. Fuchsia's Rust reader "
                "rejects most such records.",
        .fix = "Check the size, and the argument count: it holds at most 15.",
    },
    [RULE_UNASSIGNED_TYPE] = {
        .id = "unassigned-type",
        .severity = FXTLINT_WARNING,
        .summary = "a record, event or argument has an unassigned type",
        .check = "Every type and subtype is one that the format assigns.",
        .harm = "Readers skip it. The format has no private extensions, so the number may "
                "get another meaning.",
        .fix = "Use an assigned type. A named blob can carry private data.",
    },
    [RULE_UNASSIGNED_VALUE] = {
        .id = "unassigned-value",
        .severity = FXTLINT_WARNING,
        .summary = "a field has an unassigned value",
        .check = "Blob types, kernel object types, thread states and provider events are "
                 "ones that the format assigns.",
        .harm = "Readers ignore the record or guess at its meaning.",
        .fix = "Use an assigned value: blob type 1 is plain data.",
    },
    [RULE_REDECLARED_PROVIDER] = {
        .id = "redeclared-provider",
        .severity = FXTLINT_WARNING,
        .summary = "a provider is declared twice",
        .check = "Each provider id has one provider info record.",
        .harm = "Perfetto and Fuchsia's C++ reader clear the provider's tables, while the "
                "Rust reader keeps them.",
        .fix = "Come back to a provider with a section record.",
    },
    [RULE_STRAY_PROVIDER_EVENT] = {
        .id = "stray-provider-event",
        .severity = FXTLINT_WARNING,
        .summary = "a provider event is for an id that is never declared",
        .check = "A provider info record, anywhere in the trace, declares the id of each "
                 "provider event.",
        .harm = "Nobody can tell whose records were dropped.",
        .fix = "Use the id of the provider that the event is about.",
    },
    [RULE_LATE_INITIALIZATION] = {
        .id = "late-initialization",
        .severity = FXTLINT_WARNING,
        .summary = "the tick rate changes after timed records",
        .check = "A provider's initialization record comes before its timed records, or "
                 "repeats the rate in force.",
        .harm = "Earlier and later times are on different scales, and readers disagree on "
                "which rate applies.",
        .fix = "Write the initialization record right after the provider info record.",
    },
    [RULE_UNDEFINED_MODULE] = {
        .id = "undefined-module",
        .severity = FXTLINT_WARNING,
        .summary = "a profiler mapping comes before its module",
        .check = "An earlier module record of the same provider has the id that an mmap "
                 "record uses.",
        .harm = "Addresses in the mapping cannot be symbolized.",
        .fix = "Write each module record before its mappings.",
    },
    [RULE_INDEX_ZERO] = {
        .id = "index-zero",
        .severity = FXTLINT_WARNING,
        .summary = "a string or thread record defines index 0",
        .check = "String indexes run from 1 to 32767, and thread indexes from 1 to 255.",
        .harm = "Readers ignore the record. Ref 0 means the empty string, or an inline "
                "thread.",
        .fix = "Count from 1, and go inline when the table is full.",
    },
    [RULE_NUL_IN_STRING] = {
        .id = "nul-in-string",
        .severity = FXTLINT_WARNING,
        .summary = "a string contains NUL",
        .check = "No string has a zero byte within its length.",
        .harm = "Names that look alike do not match, and C programs cut them short.",
        .fix = "Count neither a terminator nor the padding in the length.",
    },
    [RULE_LONG_STRING] = {
        .id = "long-string",
        .severity = FXTLINT_WARNING,
        .summary = "a string is longer than 32000 bytes",
        .check = "Strings keep to the specification's limit, though the length fields hold "
                 "32767.",
        .harm = "Fuchsia's C++ reader drops a record with such an inline string.",
        .fix = "Shorten the string between characters, or write a blob.",
    },
    [RULE_TWO_WORD_PROCESS] = {
        .id = "two-word-process",
        .severity = FXTLINT_WARNING,
        .summary = "a userspace object has two words of inline process",
        .check = "With process ref 0, one word follows the pointer: the process id. "
                 "Fuchsia's serializer adds a thread id.",
        .harm = "A reader that follows the specification misreads the name and the "
                "arguments.",
        .fix = "Write the process id alone, or use a thread index.",
    },
    [RULE_BUFFER_FULL] = {
        .id = "buffer-full",
        .severity = FXTLINT_WARNING,
        .summary = "a provider dropped records",
        .check = "There is no buffer-full provider event, and no drop_stats event in the "
                 "category kernel:meta. Events that the drop may have left without a partner "
                 "are not listed separately.",
        .harm = "Events are missing, and viewers do not show it.",
        .fix = "Trace with a larger buffer, fewer categories or in streaming mode.",
    },
    [RULE_TIME_OVERFLOW] = {
        .id = "time-overflow",
        .severity = FXTLINT_WARNING,
        .summary = "a time is past 2^63 nanoseconds",
        .check = "Each timestamp and end time, at its provider's rate, fits a signed 64-bit "
                 "count of nanoseconds.",
        .harm = "Perfetto drops the event, and Fuchsia's Rust reader panics.",
        .fix = "Check the tick rate, and that no negative or unset time is written.",
    },
    [RULE_COUNTER_WITHOUT_VALUE] = {
        .id = "counter-without-value",
        .severity = FXTLINT_WARNING,
        .summary = "a counter has no numeric argument",
        .check = "A counter event has an int32, uint32, int64, uint64 or double argument.",
        .harm = "There is nothing to plot, so viewers show nothing.",
        .fix = "Pass each value as a numeric argument.",
    },
    [RULE_ARGUMENT_TYPE] = {
        .id = "argument-type",
        .severity = FXTLINT_WARNING,
        .summary = "a conventional argument has the wrong type",
        .check = "\"process\" of a thread object and \"waker\" of a wakeup are koids; the "
                 "weights of scheduling records are int32.",
        .harm = "Perfetto drops the record, so that a thread loses its name or its "
                "scheduling.",
        .fix = "Write the argument with type 8 (koid) or 1 (int32).",
    },
    [RULE_NEGATIVE_DURATION] = {
        .id = "negative-duration",
        .severity = FXTLINT_WARNING,
        .summary = "a complete event ends before it starts",
        .check = "A complete event's end time is not below its timestamp.",
        .harm = "Perfetto drops the event.",
        .fix = "Write the end time, not the length, and take both times from one monotonic "
               "clock.",
    },
    [RULE_UNMATCHED_BEGIN] = {
        .id = "unmatched-begin",
        .severity = FXTLINT_WARNING,
        .summary = "a duration never ends",
        .check = "In time order, each duration begin has an end on its thread. Names play no "
                 "part.",
        .harm = "The slice runs to the end of the trace, and later slices nest under it.",
        .fix = "End every duration on every path, on the thread that began it. "
               "For a window on a running system, use --windowed.",
    },
    [RULE_UNMATCHED_END] = {
        .id = "unmatched-end",
        .severity = FXTLINT_WARNING,
        .summary = "a duration ends that has not begun",
        .check = "In time order, a duration is open on the thread of each duration end.",
        .harm = "Viewers drop the end, and an earlier end may have closed the wrong slice.",
        .fix = "Write the begin, on the same thread and with a time that is no later. "
               "For a window on a running system, use --windowed.",
    },
    [RULE_OVERLAPPING_SLICES] = {
        .id = "overlapping-slices",
        .severity = FXTLINT_WARNING,
        .summary = "two slices of a thread overlap without nesting",
        .check = "Of two durations on a thread, one contains the other or they are apart. "
                 "Touching is no overlap.",
        .harm = "Perfetto drops or shortens one of them.",
        .fix = "Use async events for work that overlaps, and give each thread its own id.",
    },
    [RULE_UNMATCHED_ASYNC] = {
        .id = "unmatched-async",
        .severity = FXTLINT_WARNING,
        .summary = "an async event lacks its begin or its end",
        .check = "In time order, each async begin has an end with its id, and instants and "
                 "ends come while the id is open. An id may be open several times.",
        .harm = "Viewers drop the event, or draw a slice that never ends.",
        .fix = "Use one id from begin to end. For a window on a running system, use --windowed.",
    },
    [RULE_UNMATCHED_FLOW] = {
        .id = "unmatched-flow",
        .severity = FXTLINT_WARNING,
        .summary = "a flow event lacks its begin or its end",
        .check = "In time order, each flow begin has an end with its id, and steps and ends "
                 "come while the id is open. An id may be open several times.",
        .harm = "The arrow is not drawn.",
        .fix = "Use one id from begin to end. For a window on a running system, use --windowed.",
    },
    [RULE_FLOW_OUTSIDE_DURATION] = {
        .id = "flow-outside-duration",
        .severity = FXTLINT_WARNING,
        .summary = "a flow event is outside any duration",
        .check = "A duration on its thread encloses each flow event. A complete event "
                 "encloses its own start and end times.",
        .harm = "The arrow has no slice to attach to, and is dropped or attached to "
                "another.",
        .fix = "Write the flow event inside the duration that it belongs to.",
    },
    [RULE_TIMELINE_INCOMPLETE] = {
        .id = "timeline-incomplete",
        .severity = FXTLINT_WARNING,
        .summary = "the timeline rules could not be checked in full",
        .check = "The open spans, and for an unsorted trace all its paired events, fit the "
                 "timeline memory; and the input can be read a second time if that is "
                 "needed.",
        .harm = "Faults in pairing and nesting may go unreported. Every other check still "
                "stands.",
        .fix = "Raise --timeline-memory. For a pipe, point TMPDIR to a place with room, or "
               "pass a file.",
    },
    [RULE_INSTANT_SCOPE] = {
        .id = "instant-scope",
        .severity = FXTLINT_NOTE,
        .summary = "an instant event has a scope word",
        .check = "One word from 0 to 2 follows an instant's arguments, as Fuchsia's trace "
                 "engine writes it.",
        .harm = "None: readers accept both forms.",
        .fix = "Nothing needs to change.",
    },
    [RULE_LONG_INITIALIZATION] = {
        .id = "long-initialization",
        .severity = FXTLINT_NOTE,
        .summary = "an initialization record has four words",
        .check = "Two more words follow the tick rate, as Jane Street's writers put them.",
        .harm = "Fuchsia's Rust reader rejects the record; others ignore the words.",
        .fix = "Write two words if that reader matters.",
    },
    [RULE_REPEATED_MAGIC] = {
        .id = "repeated-magic",
        .severity = FXTLINT_NOTE,
        .summary = "the magic record appears again",
        .check = "A magic record stands after the start, as in Fuchsia's kernel data and in "
                 "joined files.",
        .harm = "It resets nothing, so definitions from before it stay in force.",
        .fix = "Give joined traces their own provider ids.",
    },
    [RULE_PADDING_RECORD] = {
        .id = "padding-record",
        .severity = FXTLINT_NOTE,
        .summary = "metadata type 0 is used as padding",
        .check = "A header has a size and no other bit, as older Fuchsia kernels write at "
                 "the end of a buffer.",
        .harm = "Readers skip it, some with a complaint.",
        .fix = "Prefer a nameless blob of type 1 as filler.",
    },
    [RULE_EMPTY_INLINE_STRING] = {
        .id = "empty-inline-string",
        .severity = FXTLINT_NOTE,
        .summary = "an empty string is written as ref 0x8000",
        .check = "A string ref is inline with length 0, as Fuchsia's serializer writes it.",
        .harm = "None: readers take it for the empty string.",
        .fix = "Ref 0 is the usual form.",
    },
    [RULE_EMPTY_STRING_RECORD] = {
        .id = "empty-string-record",
        .severity = FXTLINT_NOTE,
        .summary = "a string record defines the empty string",
        .check = "A string record has length 0.",
        .harm = "None, but it takes up an index.",
        .fix = "Ref 0 is the empty string, and needs no record.",
    },
    [RULE_NO_PROVIDER] = {
        .id = "no-provider",
        .severity = FXTLINT_NOTE,
        .summary = "timed records come before any provider info record",
        .check = "Records belong to the implicit provider 0, as in raw kernel and profiler "
                 "output.",
        .harm = "Fuchsia's Rust reader discards the string records there.",
        .fix = "Write a provider info record after the magic.",
    },
    [RULE_NO_INITIALIZATION] = {
        .id = "no-initialization",
        .severity = FXTLINT_NOTE,
        .summary = "timed records come before any initialization record",
        .check = "A provider has timed records and no tick rate yet, so a tick is a "
                 "nanosecond.",
        .harm = "Fuchsia's Rust reader takes a tick for a second, or uses another "
                "provider's rate.",
        .fix = "Give each provider an initialization record.",
    },
    [RULE_LOST_DEFINITION] = {
        .id = "lost-definition",
        .severity = FXTLINT_NOTE,
        .summary = "a reference is undefined after damage",
        .check = "After bytes were skipped, a string, thread, provider or module is not "
                 "defined. Its definition may have been lost, so only the first is shown, "
                 "and none is an error of its own.",
        .harm = "A reference that really is undefined goes unreported until the damage is "
                "repaired.",
        .fix = "Repair the damage, and check again.",
    },
    [RULE_COPIED_AS_TEXT] = {
        .id = "copied-as-text",
        .severity = FXTLINT_ERROR,
        .summary = "the trace was changed by a program that took it for text",
        .check = "At the first places of damage, undoing a change of line ends or a re-encoding as UTF-8 "
                 "does not give valid records. If it does, nothing after that is checked.",
        .harm = "Bytes are changed all through the file, so no reader gets past the first.",
        .fix = "Copy the original again as binary data: open files with \"rb\" and \"wb\", "
               "mark *.fxt as binary for git, and use no terminal or PowerShell redirection.",
    },
};
/* clang-format on */

const struct fxtlint_rule *fxtlint_rule_at(size_t index) {
    return index < RULE_COUNT ? &fxl_rules[index] : NULL;
}

const struct fxtlint_rule *fxtlint_rule_find(const char *id) {
    for (size_t i = 0; i < RULE_COUNT; i++) {
        if (strcmp(fxl_rules[i].id, id) == 0) {
            return &fxl_rules[i];
        }
    }
    return NULL;
}
