#include "ctf/rules.h"

/* clang-format off */
const struct fxtlint_rule ctf_rules[CTF_RULE_COUNT] = {
    [CTF_RULE_METADATA_SIGNATURE] = {
        .id = "ctf-metadata-signature",
        .severity = FXTLINT_ERROR,
        .summary = "the metadata does not start as CTF 1.8 or 2 does",
        .check = "Streams have a file named `metadata` beside them. In plain text it starts with "
                 "`/* CTF 1.8`, or in CTF 2 with the byte 0x1e.",
        .harm = "Readers do not recognise the trace.",
        .fix = "Make `/* CTF 1.8 */` the first line, or put 0x1e before each fragment of CTF 2. "
               "If the file is lost, copy it from the tracer.",
    },
    [CTF_RULE_METADATA_PACKET] = {
        .id = "ctf-metadata-packet",
        .severity = FXTLINT_ERROR,
        .summary = "a packet of the metadata is malformed or cut",
        .check = "Each metadata packet is whole, and has the magic number, version 1.8 or 2.0, "
                 "sizes that fit, and the trace's UUID and byte order.",
        .harm = "The declarations from there on are lost, and with them the events that they "
                "describe.",
        .fix = "Write the 37-byte header of section 7.1, or the 44 bytes of CTF 2, with the sizes "
               "in bits.",
    },
    [CTF_RULE_SYNTAX] = {
        .id = "ctf-syntax",
        .severity = FXTLINT_ERROR,
        .summary = "the metadata breaks the grammar of TSDL or JSON",
        .check = "The metadata follows the grammar in appendix C of the specification. In CTF 2, "
                 "each fragment is one JSON object.",
        .harm = "No reader can decode the trace.",
        .fix = "Correct the text at the line and column given.",
    },
    [CTF_RULE_UNDEFINED_NAME] = {
        .id = "ctf-undefined-name",
        .severity = FXTLINT_ERROR,
        .summary = "the metadata uses a name that it has not declared",
        .check = "A type is declared before its use, in the same scope or an outer one. Each "
                 "clock and stream class that is named exists.",
        .harm = "The layout or the time of the fields is unknown.",
        .fix = "Declare it first. TSDL has no built-in type, not even `int`.",
    },
    [CTF_RULE_REDEFINITION] = {
        .id = "ctf-redefinition",
        .severity = FXTLINT_ERROR,
        .summary = "the metadata declares something twice",
        .check = "No scope has two types, fields or attributes of one name. No two clocks share a "
                 "name, and no two classes an id. There is one `trace` block or trace "
                 "class.",
        .harm = "Readers refuse the trace, or differ in which one they take.",
        .fix = "Rename or remove one of the two.",
    },
    [CTF_RULE_RESERVED_WORD] = {
        .id = "ctf-reserved-word",
        .severity = FXTLINT_ERROR,
        .summary = "a keyword is used as a name",
        .check = "No field is named by a keyword, and no type by a keyword other than those of "
                 "C's types.",
        .harm = "Readers refuse the metadata.",
        .fix = "Put an underscore before the name of a field; readers drop it.",
    },
    [CTF_RULE_ATTRIBUTE_VALUE] = {
        .id = "ctf-attribute-value",
        .severity = FXTLINT_ERROR,
        .summary = "an attribute has a value that it cannot take",
        .check = "Sizes and frequencies are positive, alignments are powers of two, UUIDs are "
                 "well formed, and numbers and words such as `true` and `le` are not quoted. "
                 "Each property of CTF 2 has its JSON type.",
        .harm = "Readers refuse the metadata, or guess the layout.",
        .fix = "Use one of the values that the finding lists.",
    },
    [CTF_RULE_MISSING_ATTRIBUTE] = {
        .id = "ctf-missing-attribute",
        .severity = FXTLINT_ERROR,
        .summary = "a required attribute or block is missing",
        .check = "There is a `trace` block with a byte order. Integers have a size, floats both "
                 "digit counts, and clocks and events a name. Classes have ids where there are "
                 "several. CTF 2 has a data stream class, and each required property.",
        .harm = "The streams cannot be decoded.",
        .fix = "Add what the finding names.",
    },
    [CTF_RULE_UNKNOWN_ATTRIBUTE] = {
        .id = "ctf-unknown-attribute",
        .severity = FXTLINT_WARNING,
        .summary = "an attribute is not one of CTF 1.8",
        .check = "Outside `env`, each attribute is one that the specification lists.",
        .harm = "Readers ignore it, so a misspelt attribute leaves its default in force.",
        .fix = "Correct the spelling, or move it to `env`.",
    },
    [CTF_RULE_VERSION] = {
        .id = "ctf-version",
        .severity = FXTLINT_WARNING,
        .summary = "the trace block does not give version 1.8",
        .check = "The `trace` block has `major = 1` and `minor = 8`.",
        .harm = "Some readers refuse the trace.",
        .fix = "State the version of CTF, not that of the tracer.",
    },
    [CTF_RULE_ENUMERATION] = {
        .id = "ctf-enumeration",
        .severity = FXTLINT_ERROR,
        .summary = "an enumeration is malformed",
        .check = "An enumeration has an integer type and at least one entry. Each value is a "
                 "number that the type can hold, and no range ends before it starts. In CTF 2, "
                 "the ranges of a mapping have its sign, and those of a flag lie within its bits.",
        .harm = "A label can never appear, or stands for another value.",
        .fix = "Widen the type, or correct the value.",
    },
    [CTF_RULE_FIELD_REFERENCE] = {
        .id = "ctf-field-reference",
        .severity = FXTLINT_ERROR,
        .summary = "a length or a tag does not name a suitable field",
        .check = "The length of a sequence is an earlier unsigned integer. The tag of a variant "
                 "is an earlier enumeration with a label for at least one option. In CTF 2, a "
                 "selector is an earlier integer, or the boolean of an optional field.",
        .harm = "The size of the field is unknown, and so is the place of all that follows.",
        .fix = "Declare the field first. Reach another scope by its prefix, as in "
               "`stream.event.header.id`.",
    },
    [CTF_RULE_IMPLICIT_SCOPE] = {
        .id = "ctf-implicit-scope",
        .severity = FXTLINT_WARNING,
        .summary = "a length or a tag is found only outside its own scope",
        .check = "A relative path names a field of a structure around its declaration (section "
                 "7.3.2).",
        .harm = "Readers that do not search other scopes refuse the metadata.",
        .fix = "Write the whole path, as in `stream.event.header.id`.",
    },
    [CTF_RULE_NAME_CLASH] = {
        .id = "ctf-name-clash",
        .severity = FXTLINT_WARNING,
        .summary = "two fields differ only by a leading underscore",
        .check = "The names of a structure's fields stay distinct when one leading underscore is "
                 "dropped.",
        .harm = "Some readers refuse the metadata. Conversion keeps the underscore.",
        .fix = "Rename one of them.",
    },
    [CTF_RULE_SPECIAL_FIELD] = {
        .id = "ctf-special-field",
        .severity = FXTLINT_ERROR,
        .summary = "a header or a context cannot do its job",
        .check = "Each scope is a structure. `magic` comes first and has 32 bits, `uuid` has 16 "
                 "bytes, and sizes and ids are integers. Where there are several classes, a "
                 "header has a field that tells them apart. In CTF 2, each role is in its own "
                 "scope, and has the clock or the UUID that it needs.",
        .harm = "Packets or events cannot be framed or identified.",
        .fix = "Declare the field as sections 5 and 6 do.",
    },
    [CTF_RULE_FRAGMENT_ORDER] = {
        .id = "ctf-fragment-order",
        .severity = FXTLINT_ERROR,
        .summary = "a fragment of CTF 2 is out of place",
        .check = "The first fragment is the preamble, and no other is. The trace class comes "
                 "before each data stream class.",
        .harm = "Readers refuse the metadata.",
        .fix = "Write the preamble, then the trace class, and each other fragment before its use.",
    },
    [CTF_RULE_UNKNOWN_PROPERTY] = {
        .id = "ctf-unknown-property",
        .severity = FXTLINT_ERROR,
        .summary = "a property is not one of CTF 2",
        .check = "Outside `attributes` and `environment`, each object has only the properties of "
                 "its type.",
        .harm = "Babeltrace refuses the metadata. Other readers leave the default of a misspelt "
                "property in force.",
        .fix = "Correct the spelling, or move it to `attributes`.",
    },
    [CTF_RULE_EXTENSION] = {
        .id = "ctf-extension",
        .severity = FXTLINT_ERROR,
        .summary = "an extension of CTF 2 is used but not declared",
        .check = "The preamble declares each extension that another object uses.",
        .harm = "An extension can change the layout, and readers look for it in the preamble.",
        .fix = "Declare it there. If readers may ignore it, move it to `attributes`.",
    },
    [CTF_RULE_SELECTOR_RANGES] = {
        .id = "ctf-selector-ranges",
        .severity = FXTLINT_ERROR,
        .summary = "the ranges that select an option of CTF 2 are malformed",
        .check = "There is at least one range, and none ends before it starts. One integer of 64 "
                 "bits can hold all the bounds of a set. No two options share a value.",
        .harm = "Readers refuse the metadata, or differ in the option that they take.",
        .fix = "Give each value of the selector to one option at most.",
    },
    [CTF_RULE_WIDE_NUMBER] = {
        .id = "ctf-wide-number",
        .severity = FXTLINT_ERROR,
        .summary = "a number of CTF 2 has more than 64 bits",
        .check = "Each fixed-length field has at most 64 bits. So has the value of each "
                 "variable-length integer, in at most 10 bytes.",
        .harm = "Babeltrace, yactfr and actf refuse it. After such a variable-length integer, the "
                "rest of the packet is lost.",
        .fix = "Use a blob, or several fields.",
    },
    [CTF_RULE_STRING_LENGTH] = {
        .id = "ctf-string-length",
        .severity = FXTLINT_ERROR,
        .summary = "the length of a string splits a code unit",
        .check = "Unless a NUL ends it sooner, a string of CTF 2 has a multiple of 2 bytes in "
                 "UTF-16, and of 4 in UTF-32.",
        .harm = "The end of the text is lost, and some readers stop.",
        .fix = "Count bytes, not characters.",
    },
    [CTF_RULE_PACKET_MAGIC] = {
        .id = "ctf-packet-magic",
        .severity = FXTLINT_ERROR,
        .summary = "a packet does not start with the magic number",
        .check = "The `magic` field of each packet is 0xc1fc1fc1.",
        .harm = "Everything up to the next valid packet is lost. Babeltrace reads nothing of the "
                "trace.",
        .fix = "Check the size of the packet before it, and the byte order. Keep other files out "
               "of the trace's folder.",
    },
    [CTF_RULE_PACKET_UUID] = {
        .id = "ctf-packet-uuid",
        .severity = FXTLINT_ERROR,
        .summary = "a packet belongs to another trace or build",
        .check = "The `uuid` field of each packet is the UUID in the metadata.",
        .harm = "The packet is decoded all the same, with declarations that may be wrong for it. "
                "Babeltrace refuses it.",
        .fix = "Keep each stream with the metadata that was generated for it.",
    },
    [CTF_RULE_STREAM_ID] = {
        .id = "ctf-stream-id",
        .severity = FXTLINT_ERROR,
        .summary = "a packet names the wrong stream",
        .check = "Each packet names a declared stream class. All packets of a file name the same "
                 "class and instance.",
        .harm = "A packet of an unknown class cannot be decoded, and readers refuse a mixed file.",
        .fix = "Write each stream to files of its own, and declare its class.",
    },
    [CTF_RULE_PACKET_SIZE] = {
        .id = "ctf-packet-size",
        .severity = FXTLINT_ERROR,
        .summary = "the sizes of a packet do not fit",
        .check = "A packet is whole bytes, holds its content, and ends before the next one "
                 "starts. The content holds the header and the context.",
        .harm = "Readers lose this packet or those after it.",
        .fix = "Give `packet_size` and `content_size` in bits, with the headers included.",
    },
    [CTF_RULE_TRUNCATED] = {
        .id = "ctf-truncated",
        .severity = FXTLINT_ERROR,
        .summary = "a stream file ends inside a packet or an event",
        .check = "Each stream file ends where a packet ends.",
        .harm = "Babeltrace reads nothing of the trace, not even its other streams.",
        .fix = "Let the tracer finish before copying. `fxttool convert` keeps every whole event.",
    },
    [CTF_RULE_EVENT_ID] = {
        .id = "ctf-event-id",
        .severity = FXTLINT_ERROR,
        .summary = "an event has an id that is not declared",
        .check = "The id in each event header belongs to an event class of the stream.",
        .harm = "The size of the event is unknown, so all up to the next run of events is lost. "
                "Other readers stop there.",
        .fix = "Use the metadata that belongs to the tracer's build. Check the fields of the "
               "event before it.",
    },
    [CTF_RULE_EVENT_OVERRUN] = {
        .id = "ctf-event-overrun",
        .severity = FXTLINT_ERROR,
        .summary = "an event runs past the content of its packet",
        .check = "Each field of an event ends within `content_size`.",
        .harm = "The event is lost, and readers stop.",
        .fix = "Compare the declared fields and alignments with what is written. Never split an "
               "event over packets.",
    },
    [CTF_RULE_EMPTY_EVENT] = {
        .id = "ctf-empty-event",
        .severity = FXTLINT_ERROR,
        .summary = "an event takes no room",
        .check = "Each event has at least one bit (section 6).",
        .harm = "A reader would find events without end.",
        .fix = "Give the stream an event header.",
    },
    [CTF_RULE_VARIANT_TAG] = {
        .id = "ctf-variant-tag",
        .severity = FXTLINT_ERROR,
        .summary = "the tag of a variant selects no option",
        .check = "Each tag in a stream has a label, and the variant has an option of that name. "
                 "In CTF 2, the ranges of an option hold it.",
        .harm = "The size of the variant is unknown, so the rest of the packet is lost.",
        .fix = "Add the option, or correct the value.",
    },
    [CTF_RULE_BYTE_ORDER] = {
        .id = "ctf-byte-order",
        .severity = FXTLINT_ERROR,
        .summary = "the byte order changes inside a byte",
        .check = "Fields that share a byte have the same byte order.",
        .harm = "The two orders fill a byte from opposite ends, so the fields overlap.",
        .fix = "Align the second field to 8 bits.",
    },
    [CTF_RULE_PACKET_TIME] = {
        .id = "ctf-packet-time",
        .severity = FXTLINT_ERROR,
        .summary = "the time bounds of a packet are out of order",
        .check = "A packet does not end before it begins, and neither bound is earlier than in "
                 "the packet before (section 5).",
        .harm = "Readers stop, or seek to the wrong packet.",
        .fix = "Take both bounds from the clock of the events, and write packets in order.",
    },
    [CTF_RULE_EVENT_TIME] = {
        .id = "ctf-event-time",
        .severity = FXTLINT_ERROR,
        .summary = "an event's time is out of order",
        .check = "Each event lies within the time bounds of its packet, and is not earlier than "
                 "the one before it in the stream.",
        .harm = "Readers that merge streams by time stop with an error.",
        .fix = "Read a monotonic clock while the stream is held. Write a full timestamp before a "
               "short one can wrap twice.",
    },
    [CTF_RULE_STRING_ENCODING] = {
        .id = "ctf-string-encoding",
        .severity = FXTLINT_WARNING,
        .summary = "a string is not valid in its encoding",
        .check = "Each NUL-terminated string is UTF-8, of which ASCII is a part. Each string "
                 "that CTF 2 declares as UTF-16 or UTF-32 is that.",
        .harm = "Readers show other characters, or fail.",
        .fix = "Write other bytes as a sequence of integers.",
    },
    [CTF_RULE_DISCARDED_EVENTS] = {
        .id = "ctf-discarded-events",
        .severity = FXTLINT_WARNING,
        .summary = "the tracer discarded events",
        .check = "The `events_discarded` counter of a stream does not grow.",
        .harm = "Events are missing, so entries and exits may not pair.",
        .fix = "Give the tracer larger buffers, or enable fewer events.",
    },
    [CTF_RULE_LOST_PACKETS] = {
        .id = "ctf-lost-packets",
        .severity = FXTLINT_WARNING,
        .summary = "packets are missing from a stream",
        .check = "The `packet_seq_num` of each packet is one more than the last, across the files "
                 "of a stream too.",
        .harm = "All the events of those packets are missing.",
        .fix = "Give the tracer more buffers, and copy every file of the stream.",
    },
    [CTF_RULE_UNSIZED_PACKET] = {
        .id = "ctf-unsized-packet",
        .severity = FXTLINT_WARNING,
        .summary = "data follows a packet that has no size",
        .check = "A stream without `packet_size` is one packet (section 5.2), with only zeros "
                 "after its content.",
        .harm = "Readers differ: some take the rest for padding, and some for more packets.",
        .fix = "Add `packet_size` to the packet context.",
    },
    [CTF_RULE_PRODUCER_FAULT] = {
        .id = "ctf-producer-fault",
        .severity = FXTLINT_WARNING,
        .summary = "the trace has a known fault of its tracer",
        .check = "The trace has none of the faults that some releases of LTTng and barectf are "
                 "known for.",
        .harm = "Readers that do not know the fault refuse the trace. No event is lost.",
        .fix = "Update the tracer.",
    },
    [CTF_RULE_TRAILING_BYTES] = {
        .id = "ctf-trailing-bytes",
        .severity = FXTLINT_WARNING,
        .summary = "zeros follow the last packet",
        .check = "Nothing follows the last packet of a stream or of the metadata. Zeros get this "
                 "warning, as does white space after the metadata.",
        .harm = "Babeltrace refuses such a stream. If a crash left the zeros, events are missing.",
        .fix = "Cut the file at the offset given.",
    },
    [CTF_RULE_STRAY_TEXT] = {
        .id = "ctf-stray-text",
        .severity = FXTLINT_ERROR,
        .summary = "text lies among the events of a stream",
        .check = "A stream without packet sizes has no banner or log line before, between or "
                 "after its events.",
        .harm = "Other readers stop there. An event that the text falls in is lost.",
        .fix = "Give the tracer a port of its own, or turn the banner and the console off.",
    },
    [CTF_RULE_LOST_FRAMING] = {
        .id = "ctf-lost-framing",
        .severity = FXTLINT_ERROR,
        .summary = "the bytes of a stream are no events",
        .check = "Each event starts where the one before it ends.",
        .harm = "The bytes up to the next run of events are dropped. Other readers stop there, "
                "or show events that never happened.",
        .fix = "Start the capture before the device, use flow control, and take the metadata "
               "from the tracer's own build.",
    },
    [CTF_RULE_WRAPPED_RING] = {
        .id = "ctf-wrapped-ring",
        .severity = FXTLINT_ERROR,
        .summary = "a stream is the dump of a ring buffer that has wrapped",
        .check = "The packets of a file are in the order of their numbers. In a ring, the last "
                 "one has the number before that of the first.",
        .harm = "Other readers stop where the time goes back. The ring has overwritten the "
                "events before its oldest packet.",
        .fix = "Move the bytes before the offset given to the end of the file. `fxttool convert` "
               "reads them in that order.",
    },
    [CTF_RULE_UNUSED_STREAM_ID] = {
        .id = "ctf-unused-stream-id",
        .severity = FXTLINT_WARNING,
        .summary = "a stream has an id that no packet can name",
        .check = "If a `stream` block has an `id`, the packet header has a `stream_id` field.",
        .harm = "Babeltrace refuses the metadata.",
        .fix = "Remove the `id` of the stream and the `stream_id` of its events, or add the field.",
    },
    [CTF_RULE_CLOCK_OFFSET] = {
        .id = "ctf-clock-offset",
        .severity = FXTLINT_WARNING,
        .summary = "the offset of a clock puts all of its times out of range",
        .check = "A clock can give a time within 292 years of 1970, as 64 bits of nanoseconds hold.",
        .harm = "Readers fail, or give all events one time. Conversion leaves the offset out.",
        .fix = "Give whole seconds in `offset_s`, and cycles in `offset`.",
    },
};
/* clang-format on */
