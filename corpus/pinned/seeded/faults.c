/* Short traces with faults, through the parser and recovery. */
#include "seeded/parts.h"

#include <string.h>

#include "seeded/session.h"

void print_mistakes(struct maker *maker) {
    put_prologue(maker);
    for (int i = 0; i < 5; i++) {
        put_mistaken_record(maker);
        put_filler(maker, 3);
    }
    struct session session = draw_plain_session(maker);
    session.timeline = one_in(maker, 4);
    print_both(maker, session);
}

void print_damage(struct maker *maker) {
    size_t starts[8];
    put_prologue(maker);
    put_filler(maker, below(maker, 3));
    put_pieces(maker, starts, 1 + below(maker, COUNT_OF(starts)));
    put_filler(maker, (size_t)ONE_OF(maker, 0, 1, 2, 3, 5, 12));
    maker->bytes.length -= one_in(maker, 6) ? below(maker, 9) : 0;
    print_both(maker, one_in(maker, 2) ? draw_session(maker) : draw_plain_session(maker));
}

enum text_copy {
    COPY_LINE_ENDS,
    COPY_REPLACEMENT,
    COPY_LATIN_1,
    COPY_CODE_PAGE
};

static void copy_as_text(struct maker *maker, enum text_copy how) {
    struct fxt_text_buffer original = maker->bytes;
    maker->bytes = (struct fxt_text_buffer){0};
    for (size_t at = 0; at < original.length; at++) {
        uint8_t byte = original.data[at];
        if (how == COPY_LINE_ENDS || byte < 0x80) {
            put_bytes(maker, "\r", how == COPY_LINE_ENDS && byte == '\n');
            put_bytes(maker, &byte, 1);
        } else if (how == COPY_REPLACEMENT) {
            put_bytes(maker, "\xef\xbf\xbd", 3);
        } else if (how == COPY_CODE_PAGE && byte < 0xa0) {
            put_bytes(maker, byte % 2 ? "\xc4\x80" : "\xe2\x82\xac", byte % 2 ? 2 : 3);
        } else {
            put_bytes(maker, (const uint8_t[]){0xc0 | byte >> 6, 0x80 | (byte & 0x3f)}, 2);
        }
    }
    buffer_free(&original);
}

/* Few bytes of it change in a copy as text. One of them may decide the size of a record. */
static void put_sparse_trace(struct maker *maker) {
    const size_t sample_bytes = 16384;
    put_word(maker, FXT_MAGIC);
    maker->time = 0x01010101;
    maker->longest_step = 0;
    maker->style = STYLE_INLINE;
    maker->most_arguments = 0;
    for (size_t left = 1 + below(maker, 4); left > 0; left--) {
        struct fxt_record event = draw_event(maker, FXT_EVENT_INSTANT);
        event.thread = (struct fxt_thread){.pid = 1, .tid = ONE_OF(maker, 2, '\n', '\r', 0xff)};
        event.name = (struct fxt_string){letters(), 10, FXT_INLINE_STRING, false};
        put_record(maker, event);
        put_record(maker, draw_kind(maker, FXT_KIND_THREAD));
        if (one_in(maker, 6)) {
            struct fxt_record blob = {.kind = FXT_KIND_BLOB, .as.blob.type = FXT_BLOB_DATA};
            blob.as.blob.payload =
                (struct fxt_bytes){(const uint8_t *)letters(), sample_bytes - below(maker, 400)};
            put_record(maker, blob);
        }
    }
}

static void harm_start(struct maker *maker) {
    uint8_t *bytes = maker->bytes.data;
    size_t lost = below(maker, maker->bytes.length);
    switch (below(maker, 4)) {
    case 0:
        for (size_t left = 1 + below(maker, 4); left > 0; left--) {
            size_t at = below(maker, WORD);
            bytes[at] ^= (uint8_t)(1 << below(maker, 8));
        }
        break;
    case 1:
        lost = one_in(maker, 2) ? lost : WORD;
        maker->bytes.length -= lost;
        memmove(bytes, bytes + lost, maker->bytes.length);
        break;
    case 2:
        maker->bytes.length = one_in(maker, 2) ? lost % 26 : lost;
        break;
    default:
        copy_as_text(maker, (enum text_copy)below(maker, COPY_CODE_PAGE + 1));
        break;
    }
}

void print_start(struct maker *maker) {
    size_t starts[3];
    bool is_sparse = one_in(maker, 5);
    if (is_sparse) {
        put_sparse_trace(maker);
    } else {
        put_pieces(maker, starts, one_in(maker, 3) ? 1 + below(maker, 2) : 0);
        put_prologue(maker);
        put_pieces(maker, starts, one_in(maker, 3) ? 1 + below(maker, 3) : 0);
    }
    put_filler(maker, below(maker, 20));
    if (is_sparse) {
        copy_as_text(maker, (enum text_copy)below(maker, COPY_CODE_PAGE + 1));
    } else {
        harm_start(maker);
    }
    print_both(maker, draw_session(maker));
}
