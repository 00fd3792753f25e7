#include "provider/rules.h"

/* clang-format off */
const struct fxtlint_rule fxl_buffer_rules[BUFFER_RULE_COUNT] = {
    [BUFFER_HEADER] = {
        .id = "buffer-header",
        .severity = FXTLINT_ERROR,
        .summary = "a buffer's magic, version or mode is not known",
        .check = "A buffer's header has the magic, version 0 and a mode from 0 to 2.",
        .harm = "The manager leaves the provider out of the trace.",
        .fix = "Write version 0, and 0 for oneshot, 1 for circular or 2 for streaming. The "
               "controller's numbers are one higher.",
    },
    [BUFFER_LAYOUT] = {
        .id = "buffer-layout",
        .severity = FXTLINT_ERROR,
        .summary = "a buffer's regions do not make up its size",
        .check = "The sizes are multiples of 8, and the total is the image's, up to 4 GiB. In "
                 "oneshot mode one region follows the header. Otherwise a durable region and two "
                 "larger halves fill the rest.",
        .harm = "The manager leaves the provider out of the trace.",
        .fix = "Count the header's 128 bytes in the total, and give the size of one half, not of "
               "both.",
    },
    [BUFFER_DATA_END] = {
        .id = "buffer-data-end",
        .severity = FXTLINT_ERROR,
        .summary = "a data end lies outside its region, or inside a word",
        .check = "Each data end is a multiple of 8, and at most its region's size.",
        .harm = "The manager leaves the provider out of the trace.",
        .fix = "Count in bytes from the start of the region, and leave out what did not fit.",
    },
    [BUFFER_REGION_OVERRUN] = {
        .id = "buffer-region-overrun",
        .severity = FXTLINT_ERROR,
        .summary = "a record passes the end of its region's data",
        .check = "Every record ends at or before its region's data end, and has at most 262144 "
                 "bytes.",
        .harm = "The manager copies a part of it, and readers take what follows for the rest.",
        .fix = "Move a record that does not fit to the other half, or drop it. Publish an end "
               "only between records.",
    },
    [BUFFER_METADATA] = {
        .id = "buffer-metadata",
        .severity = FXTLINT_ERROR,
        .summary = "a provider wrote a metadata record",
        .check = "A buffer holds no provider info, provider section or other metadata record. "
                 "A magic record is allowed, as Fuchsia's kernel provider writes one.",
        .harm = "Fuchsia's manager copies it, so the records after it can pass for another "
                "provider's.",
        .fix = "Leave metadata to the manager. A buffer starts with an initialization record.",
    },
    [BUFFER_UNFINISHED_RECORD] = {
        .id = "buffer-unfinished-record",
        .severity = FXTLINT_ERROR,
        .summary = "a writer left a hole or a torn record",
        .check = "In a buffer that was not stopped, all space that writers took is filled in. "
                 "Chunked buffers have no such state.",
        .harm = "Fuchsia's manager stops at a hole and loses the records behind it. It passes a "
                "torn record on as if it were good.",
        .fix = "`fxttool recover` keeps the finished records. To prevent it, write a chunked "
               "buffer.",
    },
    [BUFFER_UNUSED_FIELD] = {
        .id = "buffer-unused-field",
        .severity = FXTLINT_WARNING,
        .summary = "an unused field of a buffer's header is not zero",
        .check = "The reserved bytes are 0. In oneshot mode, so are the wrap count and the second "
                 "half's end.",
        .harm = "A later version may give the field a meaning.",
        .fix = "Zero all 128 bytes before filling in the header.",
    },
    [BUFFER_UNPUBLISHED_RECORDS] = {
        .id = "buffer-unpublished-records",
        .severity = FXTLINT_NOTE,
        .summary = "records lie past the end that the header gives",
        .check = "The header covers every record. Fuchsia's provider brings it up to date only "
                 "when it stops.",
        .harm = "After a crash, Fuchsia's manager can lose these records.",
        .fix = "`fxttool recover` keeps them.",
    },
    [BUFFER_STALE_BYTES] = {
        .id = "buffer-stale-bytes",
        .severity = FXTLINT_NOTE,
        .summary = "bytes after the last record are taken for stale",
        .check = "Where the end of the records has to be found, only zeros follow it. Bytes that "
                 "are older than the records, or are no records, are not checked.",
        .harm = "After a crash, Fuchsia's manager can take them for records.",
        .fix = "Nothing, if the region was used before. Otherwise the record at this offset is "
               "faulty.",
    },
    [BUFFER_TRUNCATED] = {.id = "truncated", .severity = FXTLINT_ERROR},
    [BUFFER_CORRUPT_COMPRESSION] = {.id = "corrupt-compression", .severity = FXTLINT_ERROR},
    [BUFFER_ZERO_SIZE] = {.id = "zero-size", .severity = FXTLINT_ERROR},
    [BUFFER_ZERO_WORDS] = {.id = "zero-words", .severity = FXTLINT_ERROR},
    [BUFFER_FULL] = {.id = "buffer-full", .severity = FXTLINT_WARNING},
};

const struct fxtlint_rule fxl_fifo_rules[FIFO_RULE_COUNT] = {
    [FIFO_TRANSCRIPT_ENTRY] = {
        .id = "fifo-transcript-entry",
        .severity = FXTLINT_ERROR,
        .summary = "a transcript's entry makes no sense",
        .check = "Each entry is of a known kind, and a command has a known mode or disposition "
                 "and a possible size.",
        .harm = "The packets that depend on it cannot be judged.",
        .fix = "Write the entries as docs/provider-checks.md gives them.",
    },
    [FIFO_COMMAND_ORDER] = {
        .id = "fifo-command-order",
        .severity = FXTLINT_ERROR,
        .summary = "an entry comes while the provider has no FIFO",
        .check = "A provider's packets, and its start, come after it is initialized and before "
                 "its FIFO closes.",
        .harm = "A provider without a buffer cannot start, and a packet without a FIFO is in the "
                "wrong place.",
        .fix = "Initialize first, and read the queued packets before noting the close.",
    },
    [FIFO_PACKET_SIZE] = {
        .id = "fifo-packet-size",
        .severity = FXTLINT_ERROR,
        .summary = "a message is not one packet",
        .check = "Each message on the FIFO has 16 bytes.",
        .harm = "The other side ends the provider's trace.",
        .fix = "Send each packet whole, in a call of its own.",
    },
    [FIFO_UNKNOWN_REQUEST] = {
        .id = "fifo-unknown-request",
        .severity = FXTLINT_ERROR,
        .summary = "a request is unknown, or comes from the wrong side",
        .check = "A provider sends STARTED, SAVE_BUFFER, STOPPED and ALERT. The manager sends "
                 "BUFFER_SAVED.",
        .harm = "The other side ends the provider's trace.",
        .fix = "Use 1 to 4 from the provider and 0x100 from the manager, in the machine's byte "
               "order.",
    },
    [FIFO_UNUSED_FIELD] = {
        .id = "fifo-unused-field",
        .severity = FXTLINT_ERROR,
        .summary = "an unused field of a packet is not zero",
        .check = "`data16` is 0 except in ALERT, and so are `data64` in STARTED and all of "
                 "STOPPED.",
        .harm = "The other side ends the provider's trace.",
        .fix = "Zero the packet before filling it in.",
    },
    [FIFO_VERSION] = {
        .id = "fifo-version",
        .severity = FXTLINT_ERROR,
        .summary = "STARTED names an unknown version",
        .check = "`data32` in STARTED is 1.",
        .harm = "The manager ends the provider's trace.",
        .fix = "Send the protocol's version, 1. The buffer's version is another number.",
    },
    [FIFO_UNEXPECTED_STARTED] = {
        .id = "fifo-unexpected-started",
        .severity = FXTLINT_ERROR,
        .summary = "STARTED answers no start",
        .check = "Each STARTED answers one start, after the STOPPED of the run before.",
        .harm = "The manager ignores it, and the two sides disagree on whether tracing is on.",
        .fix = "Send it once for each start, and ignore a start while started.",
    },
    [FIFO_UNEXPECTED_STOPPED] = {
        .id = "fifo-unexpected-stopped",
        .severity = FXTLINT_ERROR,
        .summary = "STOPPED answers no stop",
        .check = "Each STOPPED follows a STARTED, and answers a stop or a terminate.",
        .harm = "The manager ignores it, and may later wait for another until its timeout.",
        .fix = "Send it once for each run, when told to stop. Ignore a stop while stopped.",
    },
    [FIFO_UNEXPECTED_SAVE] = {
        .id = "fifo-unexpected-save",
        .severity = FXTLINT_ERROR,
        .summary = "SAVE_BUFFER comes outside a streaming run",
        .check = "SAVE_BUFFER is sent only in streaming mode, between a start and its STOPPED.",
        .harm = "The manager does not reply, so the half is never freed.",
        .fix = "Ask for saves only while streaming. The manager takes what is left after STOPPED "
               "by itself.",
    },
    [FIFO_SAVE_OUTSTANDING] = {
        .id = "fifo-save-outstanding",
        .severity = FXTLINT_ERROR,
        .summary = "SAVE_BUFFER comes before the reply to the last",
        .check = "One save is outstanding at a time.",
        .harm = "The provider has switched to a half that is not saved yet, and overwrites it. "
                "Fuchsia's manager does not notice.",
        .fix = "Drop records until BUFFER_SAVED frees the other half.",
    },
    [FIFO_SAVE_COUNT] = {
        .id = "fifo-save-count",
        .severity = FXTLINT_ERROR,
        .summary = "SAVE_BUFFER's wrap count is out of sequence",
        .check = "The counts are 0, 1, 2 and so on, and start again after either clear.",
        .harm = "The manager saves the wrong half, or ends the provider's trace.",
        .fix = "Send the count from before the switch.",
    },
    [FIFO_SAVE_DURABLE_END] = {
        .id = "fifo-save-durable-end",
        .severity = FXTLINT_ERROR,
        .summary = "SAVE_BUFFER's durable end is impossible",
        .check = "The durable end is a multiple of 8, from 16 to the region's size. It falls only "
                 "when all is cleared.",
        .harm = "The manager ends the provider's trace.",
        .fix = "Send the bytes used in the durable region, which starts with an initialization "
               "record.",
    },
    [FIFO_WRONG_REPLY] = {
        .id = "fifo-wrong-reply",
        .severity = FXTLINT_ERROR,
        .summary = "BUFFER_SAVED does not match a request",
        .check = "Each BUFFER_SAVED answers one SAVE_BUFFER, and repeats its `data32` and "
                 "`data64`.",
        .harm = "The provider keeps dropping records, or frees a half that is not saved.",
        .fix = "Reply once, with the request's values.",
    },
    [FIFO_ALERT_PADDING] = {
        .id = "fifo-alert-padding",
        .severity = FXTLINT_WARNING,
        .summary = "an alert's name is followed by more than zeros",
        .check = "After the first zero of an alert's name, all of its 14 bytes are 0.",
        .harm = "The manager reads to the first zero, so the name is cut or stale memory leaks.",
        .fix = "Zero the packet before copying the name in.",
    },
    [FIFO_CLOSED_EARLY] = {
        .id = "fifo-closed-early",
        .severity = FXTLINT_NOTE,
        .summary = "a provider left without STOPPED",
        .check = "A provider's FIFO closes only once each start has had its STARTED and its "
                 "STOPPED.",
        .harm = "Unless its buffer is chunked, the header is out of date.",
        .fix = "Nothing, if the program exited or was killed. On terminate, send STOPPED before "
               "closing.",
    },
    [FIFO_TRUNCATED] = {.id = "truncated", .severity = FXTLINT_ERROR},
    [FIFO_CORRUPT_COMPRESSION] = {.id = "corrupt-compression", .severity = FXTLINT_ERROR},
};
/* clang-format on */
