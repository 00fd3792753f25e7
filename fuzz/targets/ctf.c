/* The decoder of CTF streams.
 *
 * An input that starts with "/" is metadata, a NUL and a stream. Any other is the seed of a random
 * trace in two bytes, and then edits to its stream in four bytes each. */
#include <string.h>

#include "ctf/tests/reading.h"
#include "harness/harness.h"

enum {
    MEMORY = 1 << 20,
    SEED_BYTES = 2,
    EDIT_BYTES = 4,
    MOST_EDITS = 16,
    EVENTS = 12
};

static struct fxt_bytes view(struct ctf_bytes bytes) {
    return (struct fxt_bytes){bytes.data, bytes.length};
}

/* Leaves the reference decoder's results in `reference`. */
static void compare_decoders(struct ctf_reading *reference, struct choices *choices) {
    reference->memory = MEMORY;
    struct ctf_reading other = *reference;
    reference->without_accept_path = true;
    other.only_checks = choose_one_in(choices, 2);
    other.window_bytes = choose_one_in(choices, 2) ? 1 + choose_below(choices, 100) : 0;
    ctf_read(reference);
    ctf_read(&other);
    REQUIRE(reference->leaked == 0 && other.leaked == 0, "all memory is given back");
    require_plain_text(view(reference->findings), "findings are plain text");
    if (reference->failure.length == 0 && other.failure.length == 0) {
        require_same_lines(view(reference->findings), view(other.findings),
                           "findings depend neither on the accept path nor on the window");
        REQUIRE(reference->events == other.events, "nor does the number of events");
        if (!other.only_checks) {
            require_same_lines(view(reference->meaning), view(other.meaning), "nor do the values");
        }
    }
    ctf_reading_free(&other);
}

/* Returns the offset of the first byte that it changes. */
static size_t apply_edit(struct ctf_bytes *stream, const uint8_t *edit) {
    size_t at = (size_t)(edit[1] << 8 | edit[2]) % stream->length;
    size_t left = stream->length - at;
    size_t length = edit[3] < left ? edit[3] : left;
    switch (edit[0] % 8) {
    case 0:
        memset(stream->data + at, 0, length);
        break;
    case 1:
        memmove(stream->data + at, stream->data + at + length, left - length);
        stream->length -= length;
        break;
    case 2:
        memmove(stream->data + at, stream->data, length);
        break;
    case 3:
        stream->length = at;
        break;
    default:
        stream->data[at] ^= edit[3];
    }
    return at;
}

static void check_generated(struct fxt_bytes input, struct choices *choices) {
    struct ctf_generated trace;
    ctf_generate(&trace, (uint64_t)input.data[0] << 8 | input.data[1], EVENTS);
    size_t whole_length = trace.stream.length;
    size_t intact = whole_length;
    size_t edits = (input.length - SEED_BYTES) / EDIT_BYTES;
    for (size_t i = 0; i < edits && i < MOST_EDITS && trace.stream.length > 0; i++) {
        size_t at = apply_edit(&trace.stream, input.data + SEED_BYTES + i * EDIT_BYTES);
        intact = at < intact ? at : intact;
    }
    struct ctf_reading reading = {.metadata = trace.metadata.data,
                                  .metadata_length = trace.metadata.length,
                                  .stream = trace.stream.data,
                                  .stream_length = trace.stream.length};
    compare_decoders(&reading, choices);
    REQUIRE(reading.failure.length == 0, "damage is no reason to give up");
    size_t kept = 0;
    for (size_t i = 0; i < EVENTS && trace.events[i].end <= intact; i++) {
        kept = trace.events[i].meaning_end;
    }
    bool is_prefix = intact == trace.stream.length;
    size_t compared = is_prefix || reading.meaning.length < kept ? reading.meaning.length : kept;
    require_same_lines(first_bytes(view(trace.meaning), kept),
                       first_bytes(view(reading.meaning), compared),
                       "the events before the damage are kept, and a cut adds none");
    REQUIRE(intact < whole_length || reading.findings.length == 0, "a valid trace has no finding");
    ctf_reading_free(&reading);
    ctf_generated_free(&trace);
}

void check_input(struct fxt_bytes input, struct choices *choices) {
    if (input.length < SEED_BYTES) {
        return;
    }
    if (input.data[0] != '/') {
        check_generated(input, choices);
        return;
    }
    size_t length = strnlen((const char *)input.data, input.length);
    size_t stream_at = length < input.length ? length + 1 : length;
    struct ctf_reading reading = {.metadata = input.data,
                                  .metadata_length = length,
                                  .stream = input.data + stream_at,
                                  .stream_length = input.length - stream_at};
    compare_decoders(&reading, choices);
    ctf_reading_free(&reading);
}
