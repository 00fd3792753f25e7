#include "targets/rules.h"

/* clang-format off */
const struct fxtlint_rule fxl_target_rules[TARGET_RULE_COUNT] = {
    [PERFETTO_BIG_ENDIAN] = {
        .id = "perfetto-big-endian",
        .severity = FXTLINT_WARNING,
        .summary = "Perfetto does not open a big-endian trace",
        .check = "The trace is little-endian.",
        .harm = "Perfetto does not recognise the file.",
        .fix = "Write little-endian words, or convert the trace: `fxttool dump IN | fxttool "
               "encode - -o OUT`.",
    },
    [PERFETTO_ZSTD] = {
        .id = "perfetto-zstd",
        .severity = FXTLINT_WARNING,
        .summary = "Perfetto before release 58 does not open a trace in zstd",
        .check = "The file is not compressed with zstd.",
        .harm = "Perfetto does not recognise the file.",
        .fix = "Compress it with gzip, which every release reads, or not at all.",
    },
    [PERFETTO_LARGE_RECORD] = {
        .id = "perfetto-large-record",
        .severity = FXTLINT_WARNING,
        .summary = "Perfetto loses its place at a record of 4096 words or more",
        .check = "No large record has 4096 words (32 KiB) or more.",
        .harm = "Perfetto reads 12 bits of the size and takes the payload for records. The import"
                " fails, or shows wrong data.",
        .fix = "Split the payload over smaller records, or keep it in a file of its own.",
    },
    [PERFETTO_CPU_NUMBER] = {
        .id = "perfetto-cpu-number",
        .severity = FXTLINT_WARNING,
        .summary = "Perfetto crashes on a CPU number of 4096 or more",
        .check = "A context switch or wakeup has a CPU number below 4096, unless its threads are "
                 "idle.",
        .harm = "Perfetto aborts, and nothing of the trace is shown.",
        .fix = "Number the CPUs from 0, without gaps.",
    },
    [PERFETTO_PROTOBUF_BLOB] = {
        .id = "perfetto-protobuf-blob",
        .severity = FXTLINT_WARNING,
        .summary = "Perfetto fails on a blob of type 3 that is not protobuf",
        .check = "The payloads of all blobs of type 3, joined in file order, are a series of "
                 "protobuf fields. What the fields hold is not checked.",
        .harm = "The whole import fails.",
        .fix = "Write one whole trace packet in each blob, with its tag and length. Give other "
               "data blob type 1.",
    },
    [PERFETTO_IGNORED_RECORD] = {
        .id = "perfetto-ignored-record",
        .severity = FXTLINT_WARNING,
        .summary = "Perfetto ignores this kind of record",
        .check = "The trace has no logs, userspace objects, profiler records, provider events, "
                 "large blobs, blobs other than type 3, or kernel objects other than processes "
                 "and threads. Only the first of each kind is reported.",
        .harm = "They appear nowhere in Perfetto, which does not say that it skipped them.",
        .fix = "Write what should be seen as an event with arguments. Ignore this rule if the "
               "records are meant for another tool.",
    },
    [PERFETTO_INSTANT_SCOPE] = {
        .id = "perfetto-instant-scope",
        .severity = FXTLINT_WARNING,
        .summary = "Perfetto ignores an instant's process or global scope",
        .check = "An instant event has no scope word of 1 (process) or 2 (global). Only the first"
                 " is reported.",
        .harm = "The instant is drawn on its own thread alone.",
        .fix = "Put such instants on a thread of their own, where they are easy to find.",
    },
    [PERFETTO_BLOB_ARGUMENT] = {
        .id = "perfetto-blob-argument",
        .severity = FXTLINT_WARNING,
        .summary = "Perfetto does not show a blob argument",
        .check = "No duration, instant or async event has a blob argument.",
        .harm = "The argument's value reads `unknown`.",
        .fix = "Write the bytes as a hexadecimal string.",
    },
    [PERFETTO_LARGE_UNSIGNED] = {
        .id = "perfetto-large-unsigned",
        .severity = FXTLINT_WARNING,
        .summary = "Perfetto takes a uint64 or koid of 2^63 or more for negative",
        .check = "No duration, instant or async event has a uint64 or koid argument of 2^63 or more.",
        .harm = "Queries give the value less 2^64.",
        .fix = "Write the value as a string.",
    },
    [PERFETTO_DUPLICATE_ARGUMENT] = {
        .id = "perfetto-duplicate-argument",
        .severity = FXTLINT_WARNING,
        .summary = "Perfetto keeps one of two arguments with the same name",
        .check = "The arguments of a duration, instant or async event have different names.",
        .harm = "Only the last value is shown.",
        .fix = "Give each argument a name of its own.",
    },
    [PERFETTO_COUNTER_ARGUMENT] = {
        .id = "perfetto-counter-argument",
        .severity = FXTLINT_WARNING,
        .summary = "Perfetto drops a counter's argument that is not a number",
        .check = "Every argument of a counter is an integer or a double. Bools, pointers and "
                 "koids are not.",
        .harm = "The argument gets no track. Perfetto counts it in "
                "`fuchsia_non_numeric_counters`.",
        .fix = "Write it as an integer, or move it to an instant event.",
    },
    [PERFETTO_COUNTER_CATEGORY] = {
        .id = "perfetto-counter-category",
        .severity = FXTLINT_WARNING,
        .summary = "Perfetto merges counters that differ only in category",
        .check = "Within a process, counter values with the same name, argument name and id have "
                 "the same category. Each series is reported once.",
        .harm = "Their values are mixed on one track.",
        .fix = "Give the counters different names or ids.",
    },
    [PERFETTO_KOID_COLLISION] = {
        .id = "perfetto-koid-collision",
        .severity = FXTLINT_WARNING,
        .summary = "Perfetto merges processes or threads whose ids agree in the low 32 bits",
        .check = "Process ids differ in their low 32 bits, and so do the thread ids of one "
                 "process, and those in scheduling records. Each collision is reported once.",
        .harm = "Their events land on one track, where ends close the wrong begins.",
        .fix = "Make the ids differ in their low 32 bits.",
    },
    [PERFETTO_TIME_DRIFT] = {
        .id = "perfetto-time-drift",
        .severity = FXTLINT_WARNING,
        .summary = "Perfetto shows a time a microsecond or more early",
        .check = "Perfetto's conversion of a timestamp is within 1000 ns of the exact time. Its "
                 "error grows by up to 1 ns with every 2^32 ticks. Only the first is reported.",
        .harm = "Times are shifted against other traces, and against providers with another tick "
                "rate.",
        .fix = "Count ticks from the start of the trace, or write nanoseconds.",
    },
    [PERFETTO_DEEP_STACK] = {
        .id = "perfetto-deep-stack",
        .severity = FXTLINT_WARNING,
        .summary = "slices nest deeper than Perfetto follows",
        .check = "In time order, at most 512 slices are open on one thread or one async id, or "
                 "255 before release 49. Each thread is reported once, and not followed further.",
        .harm = "Perfetto misplaces deeper slices, or from release 58 drops them, and their ends "
                "close outer slices early.",
        .fix = "Stop tracing a recursion past some depth. If the depth is not real, look for "
               "missing ends.",
    },
    [PERFETTO_SLICE_ORDER] = {
        .id = "perfetto-slice-order",
        .severity = FXTLINT_WARNING,
        .summary = "Perfetto nests a slice under its own child",
        .check = "Of two slices that start in the same nanosecond on one thread, the longer is "
                 "written first.",
        .harm = "Perfetto breaks the tie by file order. It draws the parent below its child, cuts"
                " it short or drops it.",
        .fix = "Write the parent first, or start the child a nanosecond later.",
    },
    [PERFETTO_ASYNC_NAME] = {
        .id = "perfetto-async-name",
        .severity = FXTLINT_WARNING,
        .summary = "an async end does not repeat the category and name of its begin",
        .check = "In time order, an async end has the category and name of the innermost open "
                 "begin with its id.",
        .harm = "Perfetto pairs by all three. It ignores an end that matches no begin, so the "
                "slice never finishes. An end that matches an outer begin cuts the inner ones "
                "short.",
        .fix = "Repeat the category and name in the end. Give operations that do not nest "
               "different ids.",
    },
    [PERFETTO_ASYNC_ID] = {
        .id = "perfetto-async-id",
        .severity = FXTLINT_WARNING,
        .summary = "two processes have the same async id open",
        .check = "In time order, an async begin does not use an id whose innermost open begin is "
                 "another process's.",
        .harm = "Perfetto nests both on one track, and an end may close the other process's "
                "slice.",
        .fix = "Make async ids unique across processes.",
    },
    [PERFETTO_FLOW_ID] = {
        .id = "perfetto-flow-id",
        .severity = FXTLINT_WARNING,
        .summary = "two flows with one id are open at once",
        .check = "In time order, a flow's id is not begun again before its end. From release 57, "
                 "another process may begin it, if each step and end is then in a process that has"
                 " it open.",
        .harm = "Perfetto drops the second begin and counts `flow_duplicate_id`, so arrows are "
                "missing or join the wrong slices. From release 57 it keeps the flows of different "
                "processes apart, but silently drops a step or an end that is in none of them.",
        .fix = "Make flow ids unique across the trace.",
    },
    [PERFETTO_FLOW_SLICE] = {
        .id = "perfetto-flow-slice",
        .severity = FXTLINT_WARNING,
        .summary = "Perfetto ties a flow event to the wrong slice, or to none",
        .check = "In time order, the latest slice or instant on a flow event's thread has not "
                 "ended before it. A slice that starts in the same nanosecond as the flow event "
                 "that it encloses is written first.",
        .harm = "Perfetto ties the arrow to a slice that is over, or drops it and counts "
                "`flow_no_enclosing_slice`.",
        .fix = "Write the flow event just after its slice starts, with a later timestamp, and "
               "before any child or instant.",
    },
    [CPP_BIG_ENDIAN] = {
        .id = "fuchsia-cpp-big-endian",
        .severity = FXTLINT_WARNING,
        .summary = "Fuchsia's C++ reader does not open a big-endian trace",
        .check = "The trace is little-endian.",
        .harm = "The library reads only its host's byte order, and trace2json refuses the file.",
        .fix = "Write little-endian words, or convert the trace: `fxttool dump IN | fxttool "
               "encode - -o OUT`.",
    },
    [CPP_LARGE_RECORD] = {
        .id = "fuchsia-cpp-large-record",
        .severity = FXTLINT_WARNING,
        .summary = "Fuchsia's C++ reader stops at a record over 256 KiB",
        .check = "No large record has more than 32768 words.",
        .harm = "Reading ends there, and all later records are lost.",
        .fix = "Split the payload over smaller records.",
    },
    [CPP_USERSPACE_OBJECT] = {
        .id = "fuchsia-cpp-userspace-object",
        .severity = FXTLINT_WARNING,
        .summary = "Fuchsia's C++ reader skips userspace objects",
        .check = "The trace has no userspace object. Only the first is reported.",
        .harm = "The reader reports an error for each, and pointers get no names.",
        .fix = "Put the name in a string argument beside the pointer.",
    },
    [CPP_LONG_STRING] = {
        .id = "fuchsia-cpp-long-string",
        .severity = FXTLINT_WARNING,
        .summary = "Fuchsia's C++ reader drops a record with an inline string over 32000 bytes",
        .check = "No inline string is longer than 32000 bytes.",
        .harm = "The reader reports an error and drops the record.",
        .fix = "Shorten the string, or put it in a string record.",
    },
    [CPP_BLOB_ARGUMENT] = {
        .id = "fuchsia-cpp-blob-argument",
        .severity = FXTLINT_WARNING,
        .summary = "Fuchsia's C++ reader gives a blob argument the wrong bytes",
        .check = "A blob argument is nothing but its header and payload: no inline name, no "
                 "padding and no extra words.",
        .harm = "The reader ignores the length, and returns every word after the argument's "
                "header.",
        .fix = "Use an indexed name and a payload of whole words, or a blob record.",
    },
    [CPP_REDEFINITION] = {
        .id = "fuchsia-cpp-redefinition",
        .severity = FXTLINT_WARNING,
        .summary = "Fuchsia's C++ reader keeps the first definition of an index",
        .check = "A string or thread index that is used means what it did when its provider first"
                 " defined it. The first use after each redefinition is reported.",
        .harm = "Records silently get the old name or the old thread.",
        .fix = "Never redefine an index. Write strings and threads inline once a table is full.",
    },
    [CPP_TICK_RATE] = {
        .id = "fuchsia-cpp-tick-rate",
        .severity = FXTLINT_WARNING,
        .summary = "trace2json applies another provider's tick rate",
        .check = "A timed record's rate is that of the latest initialization record of any "
                 "provider, and a scheduling record's is that of the last in the file. Repeats of"
                 " the same two rates are left out.",
        .harm = "Times are scaled by the wrong factor.",
        .fix = "Give every provider an initialization record, all with the same rate.",
    },
    [CPP_THREAD_PROCESS] = {
        .id = "fuchsia-cpp-thread-process",
        .severity = FXTLINT_WARNING,
        .summary = "trace2json loses the name of a thread without a process",
        .check = "A thread's kernel object has a `process` argument of type koid.",
        .harm = "The thread appears without its name.",
        .fix = "Add the argument.",
    },
    [CPP_OBJECT_NAME] = {
        .id = "fuchsia-cpp-object-name",
        .severity = FXTLINT_WARNING,
        .summary = "trace2json alters a process or thread name that is not UTF-8",
        .check = "The name of a process or thread is UTF-8. The format allows any bytes there.",
        .harm = "The other bytes become U+FFFD.",
        .fix = "Cut names between characters, and escape bytes that are not text.",
    },
    [RUST_BIG_ENDIAN] = {
        .id = "fuchsia-rust-big-endian",
        .severity = FXTLINT_WARNING,
        .summary = "Fuchsia's Rust reader does not open a big-endian trace",
        .check = "The trace is little-endian.",
        .harm = "The reader returns an error and no records.",
        .fix = "Write little-endian words, or convert the trace: `fxttool dump IN | fxttool "
               "encode - -o OUT`.",
    },
    [RUST_EXTRA_WORDS] = {
        .id = "fuchsia-rust-extra-words",
        .severity = FXTLINT_WARNING,
        .summary = "Fuchsia's Rust reader refuses words after a record's or an argument's content",
        .check = "Only events, blob records and blob arguments are longer than their content, and"
                 " a userspace object's inline process is one word.",
        .harm = "The reader returns an error, and its whole-buffer call gives no records. On a "
                "profiler mmap it panics.",
        .fix = "Write exact sizes.",
    },
    [RUST_TRACE_INFO] = {
        .id = "fuchsia-rust-trace-info",
        .severity = FXTLINT_WARNING,
        .summary = "Fuchsia's Rust reader refuses an unassigned trace info type",
        .check = "Every trace info record is the magic record.",
        .harm = "The reader returns an error, and its whole-buffer call gives no records.",
        .fix = "Leave the record out, or put its data in a blob.",
    },
    [RUST_THREAD_ZERO] = {
        .id = "fuchsia-rust-thread-zero",
        .severity = FXTLINT_WARNING,
        .summary = "Fuchsia's Rust reader refuses a thread record for index 0",
        .check = "No thread record has index 0.",
        .harm = "The reader returns an error, and its whole-buffer call gives no records.",
        .fix = "Number threads from 1.",
    },
    [RUST_TIME_OVERFLOW] = {
        .id = "fuchsia-rust-time-overflow",
        .severity = FXTLINT_WARNING,
        .summary = "Fuchsia's Rust reader panics on a time of 2^63 ns or more",
        .check = "Every time is below 2^63 ns at the tick rate that this reader applies. Only the"
                 " first is reported.",
        .harm = "The reader panics.",
        .fix = "Write an initialization record first, and count ticks from a recent origin.",
    },
    [RUST_BARE_BLOB] = {
        .id = "fuchsia-rust-bare-blob",
        .severity = FXTLINT_WARNING,
        .summary = "Fuchsia's Rust reader misreads a large blob without metadata",
        .check = "No large blob has format 1.",
        .harm = "The reader expects a timestamp and a thread there. It returns wrong data or an "
                "error, or stops without one.",
        .fix = "Use format 0, with metadata.",
    },
    [RUST_NO_PROVIDER] = {
        .id = "fuchsia-rust-no-provider",
        .severity = FXTLINT_WARNING,
        .summary = "Fuchsia's Rust reader discards strings that precede any provider",
        .check = "A string that is used was defined after a provider info or section record. The "
                 "first use of each is reported.",
        .harm = "The string reads `<unknown>`.",
        .fix = "Write a provider info record after the magic.",
    },
    [RUST_SHARED_THREADS] = {
        .id = "fuchsia-rust-shared-threads",
        .severity = FXTLINT_WARNING,
        .summary = "Fuchsia's Rust reader shares one thread table among providers",
        .check = "A thread index that is used has not been defined otherwise by another provider "
                 "since. The first use after each such definition is reported.",
        .harm = "Records silently get the other provider's thread.",
        .fix = "Give each provider its own thread indexes, or write threads inline.",
    },
    [RUST_TICK_RATE] = {
        .id = "fuchsia-rust-tick-rate",
        .severity = FXTLINT_WARNING,
        .summary = "Fuchsia's Rust reader applies the wrong tick rate",
        .check = "A timed record's rate is that of the latest initialization record of any "
                 "provider, and there is one. Repeats of the same two rates are left out.",
        .harm = "Times are scaled by the wrong factor. Without an initialization record, the "
                "reader takes a tick for a second.",
        .fix = "Give every provider an initialization record, all with the same rate.",
    },
    [TARGET_INCOMPLETE] = {
        .id = "target-incomplete",
        .severity = FXTLINT_WARNING,
        .summary = "some rules of a target were not checked to the end",
        .check = "What the rules of `--target` must remember fits the memory limits, and the "
                 "input can be read again if they need that.",
        .harm = "The rules that compare records may miss findings. The others stand.",
        .fix = "Raise the limit that the finding names, or check an excerpt.",
    },
};
/* clang-format on */

const struct fxl_target *fxl_target_at(size_t index) {
    static const struct fxl_target targets[FXL_TARGET_COUNT] = {
        {"perfetto", FXL_PERFETTO_RULES, {FXL_PERFETTO_OLDEST, FXL_PERFETTO_NEWEST}},
        {"fuchsia-cpp", FXL_CPP_RULES, {0}},
        {"fuchsia-rust", FXL_RUST_RULES, {0}},
    };
    return index < FXL_TARGET_COUNT ? &targets[index] : NULL;
}

struct fxl_releases fxl_releases_of(enum fxl_target_rule rule) {
    if (rule == PERFETTO_ZSTD) {
        return (struct fxl_releases){FXL_PERFETTO_OLDEST, FXL_PERFETTO_READS_ZSTD - 1};
    }
    for (size_t i = 0; fxl_target_at(i); i++) {
        if (fxl_target_at(i)->rules & FXL_RULE_BIT(rule)) {
            return fxl_target_at(i)->releases;
        }
    }
    return (struct fxl_releases){0};
}

fxl_rule_set fxl_rules_of_release(const struct fxl_target *target, unsigned release) {
    release = release ? release : target->releases.last;
    fxl_rule_set rules = 0;
    for (unsigned rule = 0; rule < TARGET_RULE_COUNT; rule++) {
        struct fxl_releases releases = fxl_releases_of((enum fxl_target_rule)rule);
        rules |= release >= releases.first && release <= releases.last ? FXL_RULE_BIT(rule) : 0;
    }
    return rules & target->rules;
}
