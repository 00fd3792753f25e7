#include "apitrace/rules.h"

/* clang-format off */
const struct fxtlint_rule fxl_apitrace_rules[APITRACE_RULE_COUNT] = {
    [APITRACE_TRUNCATED] = {.id = "truncated", .severity = FXTLINT_ERROR},
    [APITRACE_CORRUPT_COMPRESSION] = {.id = "corrupt-compression", .severity = FXTLINT_ERROR},
    [APITRACE_NO_CONTAINER] = {
        .id = "apitrace-no-container",
        .severity = FXTLINT_ERROR,
        .summary = "the stream is not compressed",
        .check = "The stream is inside Snappy, gzip, zstd or Brotli. A bare stream is still "
                 "checked.",
        .harm = "apitrace does not open it.",
        .fix = "Compress it with gzip. For a stream that is piped out of its container, "
               "ignore this rule.",
    },
    [APITRACE_VERSION] = {
        .id = "apitrace-version",
        .severity = FXTLINT_ERROR,
        .summary = "the version is unknown",
        .check = "The version is at most 6, and the semantic version is at most the "
                 "version. A stream of a later version is not read further.",
        .harm = "apitrace refuses the file, or fails an assertion.",
        .fix = "Write version 6. If the trace is from a newer apitrace, use a newer "
               "fxtlint.",
    },
    [APITRACE_LONG_VARINT] = {
        .id = "apitrace-long-varint",
        .severity = FXTLINT_ERROR,
        .summary = "a variable-length integer has more than 64 bits",
        .check = "A varint has at most 10 bytes, and the tenth is 0 or 1. Checking stops "
                 "here, as the format has no marker to resume at.",
        .harm = "apitrace reads a wrong number, and the bytes are almost surely damaged.",
        .fix = "Write 7 bits in each byte, the lowest first, and clear the top bit of the "
               "last byte.",
    },
    [APITRACE_UNKNOWN_TAG] = {
        .id = "apitrace-unknown-tag",
        .severity = FXTLINT_ERROR,
        .summary = "a tag has no meaning at its place",
        .check = "The tag of each event, call detail, value and frame detail is assigned, "
                 "and each number of an enumeration has an integer's tag. Checking stops "
                 "here, as the format has no marker to resume at.",
        .harm = "apitrace prints an error and exits, so that every later call is lost.",
        .fix = "Look at what precedes the tag: a wrong count, or a signature that is left "
               "out or repeated, shifts all that follows.",
    },
    [APITRACE_OUT_OF_RANGE] = {
        .id = "apitrace-out-of-range",
        .severity = FXTLINT_ERROR,
        .summary = "a number does not fit its type",
        .check = "A thread number, a signature's id and count, a line number and a wide "
                 "character fit 32 bits, and a negative integer is at least -2^63. "
                 "Checking stops at such an id or count.",
        .harm = "apitrace wraps the number, or runs out of memory on a table of that size.",
        .fix = "Number threads and signatures from 0, and write a negative integer as its "
               "magnitude.",
    },
    [APITRACE_ARGUMENT_INDEX] = {
        .id = "apitrace-argument-index",
        .severity = FXTLINT_ERROR,
        .summary = "an argument is not in its function's signature",
        .check = "Each argument's index is less than the number of arguments that the "
                 "signature names.",
        .harm = "apitrace dump reads the name from beyond the signature, and can crash.",
        .fix = "Count arguments from 0, and give each function an id of its own.",
    },
    [APITRACE_UNMATCHED_LEAVE] = {
        .id = "apitrace-unmatched-leave",
        .severity = FXTLINT_ERROR,
        .summary = "a leave event names a call that is not open",
        .check = "The call was entered, and has not yet left. Calls are numbered from 0 in "
                 "the order of their enter events.",
        .harm = "apitrace skips the event, with its result and its output arguments.",
        .fix = "Write one leave event for each call, with the number that its enter event "
               "implied.",
    },
    [APITRACE_SECOND_TRACE] = {
        .id = "apitrace-second-trace",
        .severity = FXTLINT_ERROR,
        .summary = "another trace starts inside the file",
        .check = "No header of version 2 or later stands where an event should. If one does, "
                 "checking goes on with that trace, whose calls count from 0 again.",
        .harm = "apitrace prints an error and exits, so that the later trace is lost.",
        .fix = "Give each process a file of its own: leave TRACE_FILE unset in a program that "
               "forks, and do not join traces with cat.",
    },
    [APITRACE_OPEN_CALL] = {
        .id = "apitrace-open-call",
        .severity = FXTLINT_WARNING,
        .summary = "a call has not returned when the trace ends",
        .check = "Each enter event has a leave event, in a cut trace too. After damage "
                 "that stops the reading, this is not known and not reported.",
        .harm = "The call has no result and no outputs. The program crashed in it, "
                "another thread ended the program, or a cut took its leave event.",
        .fix = "After a crash, look at this call first. Otherwise, join the threads before "
               "exit.",
    },
    [APITRACE_BAD_NAME] = {
        .id = "apitrace-bad-name",
        .severity = FXTLINT_WARNING,
        .summary = "a name is not plain text",
        .check = "The names in signatures and of properties are UTF-8 without control "
                 "characters, and a function's name is not empty. Only the first such name "
                 "of a signature is reported.",
        .harm = "A replay does not find the function. Usually the bytes are no signature at "
                "all: an id was damaged, and reads as a new one.",
        .fix = "Write a signature after the first use of its id, and only there.",
    },
    [APITRACE_LARGE_ID] = {
        .id = "apitrace-large-id",
        .severity = FXTLINT_WARNING,
        .summary = "a signature's id is far larger than a tracer's",
        .check = "Each signature's id is below 2^24.",
        .harm = "apitrace keeps a table as long as the largest id, and aborts if it has no "
                "memory for it.",
        .fix = "Number the signatures of each kind from 0.",
    },
    [APITRACE_REPEATED_PROPERTY] = {
        .id = "apitrace-repeated-property",
        .severity = FXTLINT_WARNING,
        .summary = "a property is given twice",
        .check = "The properties in the header have different names.",
        .harm = "apitrace keeps only the last value.",
        .fix = "Write each property once.",
    },
    [APITRACE_UNKNOWN_FLAGS] = {
        .id = "apitrace-unknown-flags",
        .severity = FXTLINT_WARNING,
        .summary = "a call has flags that are not assigned",
        .check = "Of a call's flags only bit 0, for a call that the tracer invented, is "
                 "set.",
        .harm = "apitrace ignores the other bits.",
        .fix = "Clear them.",
    },
    [APITRACE_ZERO_FLAG] = {
        .id = "apitrace-zero-flag",
        .severity = FXTLINT_WARNING,
        .summary = "a bitmask's flag of 0 is not its first",
        .check = "Only the first flag in a bitmask's signature has the value 0.",
        .harm = "apitrace warns, and shows a mask of 0 without that flag's name.",
        .fix = "List the flag for no bits first.",
    },
    [APITRACE_EARLY_BACKTRACE] = {
        .id = "apitrace-early-backtrace",
        .severity = FXTLINT_WARNING,
        .summary = "a backtrace is in a trace of a version before 5",
        .check = "Backtraces came with version 5.",
        .harm = "An apitrace of the stated version exits at the first backtrace.",
        .fix = "State version 5 or later.",
    },
};
/* clang-format on */
