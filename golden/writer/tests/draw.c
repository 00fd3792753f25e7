#include "writer/tests/draw.h"

#include <string.h>

#include "core/array.h"

const char *const draw_words[DRAW_WORDS] = {
    "", "a", "process", "weight", "waker", "12345678", "gr\xc3\xbc\xc3\x9f dich", "cut \xe2\x82"};

void draw_start(struct draw *draw, byte_source_fn *source, void *context) {
    draw->source = source;
    draw->context = context;
    draw->ended = false;
    for (size_t i = 0; i < sizeof draw->filler; i++) {
        draw->filler[i] = (char)('a' + i % 23);
    }
    for (size_t i = 0; i < sizeof draw->frames / sizeof *draw->frames; i++) {
        draw->frames[i] = i * UINT64_C(0x0102030405060708);
    }
}

unsigned draw_below(struct draw *draw, unsigned bound) {
    uint8_t byte = 0;
    draw->ended = draw->ended || !draw->source(draw->context, &byte);
    return byte % bound;
}

bool draw_one_in(struct draw *draw, unsigned bound) {
    return draw_below(draw, bound) == bound - 1;
}

/* Small, or just around a power of two. */
uint64_t draw_number(struct draw *draw) {
    static const unsigned edges[] = {3, 4, 8, 12, 15, 16, 31, 32, 63, 64};
    if (!draw_one_in(draw, 6)) {
        return draw_below(draw, 6);
    }
    unsigned bits = edges[draw_below(draw, COUNT_OF(edges))];
    uint64_t number = (bits < 64 ? UINT64_C(1) << bits : 0) + draw_below(draw, 3) - 1;
    return draw_one_in(draw, 8) ? 0 - number : number;
}

static size_t draw_length(struct draw *draw) {
    static const size_t edges[] = {256, 16384, 32000, 32720, 32736, 32752, 32768};
    if (!draw_one_in(draw, 6)) {
        return draw_below(draw, 20);
    }
    size_t edge = edges[draw_below(draw, COUNT_OF(edges))];
    return edge + draw_below(draw, 3) - 1;
}

static struct fxt_bytes draw_bytes(struct draw *draw) {
    return (struct fxt_bytes){(const uint8_t *)draw->filler, draw_length(draw)};
}

static struct fxt_bytes draw_extra(struct draw *draw) {
    static const uint8_t zeros[2 * FXT_WORD_BYTES] = {0};
    return (struct fxt_bytes){zeros, draw_one_in(draw, 32) ? 4 * draw_below(draw, 5) : 0};
}

static struct fxt_string draw_text(struct draw *draw) {
    if (draw_one_in(draw, 6)) {
        const char *text = draw->filler + draw_below(draw, 23);
        return (struct fxt_string){.text = text, .length = draw_length(draw)};
    }
    if (draw_one_in(draw, 64)) {
        return (struct fxt_string){.text = "nul\0inside", .length = 10};
    }
    unsigned choices = draw_one_in(draw, 8) ? DRAW_WORDS : DRAW_WORDS - 1;
    return fxtwriter_string(draw_words[draw_below(draw, choices)]);
}

static struct fxt_string draw_string(struct draw *draw) {
    struct fxt_string string = draw_text(draw);
    if (draw_one_in(draw, 6)) {
        string.ref = draw_one_in(draw, 6) ? (uint16_t)draw_number(draw) : FXT_INLINE_STRING;
    }
    return string;
}

static struct fxt_thread draw_thread(struct draw *draw) {
    struct fxt_thread thread = {.pid = draw_below(draw, 2)};
    thread.tid = draw_number(draw);
    thread.ref = draw_one_in(draw, 16) ? (uint8_t)draw_number(draw) : 0;
    return thread;
}

/* One of the assigned numbers below `bound`, and now and then any other. */
static uint8_t draw_type(struct draw *draw, unsigned bound) {
    return (uint8_t)draw_below(draw, draw_one_in(draw, 32) ? 20 : bound);
}

static void draw_arguments(struct draw *draw, struct fxt_record *record) {
    record->arguments = draw->arguments;
    record->argument_count = draw_below(draw, draw_one_in(draw, 6) ? DRAW_MAX_ARGUMENTS + 1 : 3);
    for (size_t i = 0; i < record->argument_count; i++) {
        struct fxt_argument *argument = &draw->arguments[i];
        *argument = (struct fxt_argument){.type = draw_type(draw, FXT_ARG_BLOB + 1)};
        argument->name = draw_string(draw);
        argument->extra = draw_extra(draw);
        if (argument->type == FXT_ARG_STRING) {
            argument->as.string = draw_string(draw);
        } else if (argument->type == FXT_ARG_BLOB) {
            argument->as.blob = draw_bytes(draw);
        } else if (argument->type == FXT_ARG_BOOL) {
            argument->as.bool_value = draw_one_in(draw, 2);
        } else if (argument->type != FXT_ARG_NULL) {
            argument->as.uint_value = draw_number(draw);
        }
    }
}

static void draw_event_data(struct draw *draw, struct fxt_record *record) {
    if (record->as.event.type == FXT_EVENT_DURATION_COMPLETE) {
        record->as.event.end = record->timestamp + draw_number(draw) - 1;
    } else if (fxt_event_has_data_word(record->as.event.type)) {
        record->as.event.id = draw_number(draw);
    }
}

/* Where the writer accepts few values, most draws give one of them. */
static uint64_t draw_value(struct draw *draw, enum fxt_kind kind, enum fxt_field field) {
    if (kind == FXT_KIND_EVENT) {
        return draw_type(draw, FXT_EVENT_FLOW_END + 1);
    }
    if (kind == FXT_KIND_BLOB) {
        return draw_type(draw, FXT_BLOB_PERFETTO + 1);
    }
    if (kind == FXT_KIND_PROVIDER_EVENT && field == FXT_F_PROVIDER_EVENT) {
        return draw_type(draw, 1);
    }
    if (kind == FXT_KIND_INITIALIZATION && !draw_one_in(draw, 3)) {
        return FXT_DEFAULT_TICKS_PER_SECOND;
    }
    return draw_number(draw);
}

static void draw_part(struct draw *draw, struct fxt_record *record, const struct fxl_part *part) {
    void *member = (char *)record + part->offset;
    switch (part->type) {
    case FXL_PART_NUMBER:
    case FXL_PART_WORD:
        fxl_set_number(member, part->size, draw_value(draw, record->kind, part->field));
        break;
    case FXL_PART_TIMESTAMP:
        record->timestamp = draw_number(draw);
        break;
    case FXL_PART_PROCESS:
        record->as.userspace_object.inline_tid = draw_one_in(draw, 16);
        /* fall through */
    case FXL_PART_THREAD:
        *(struct fxt_thread *)member = draw_thread(draw);
        break;
    case FXL_PART_CATEGORY:
    case FXL_PART_NAME:
        *(struct fxt_string *)member = draw_string(draw);
        break;
    case FXL_PART_TEXT:
        record->name = draw_text(draw);
        break;
    case FXL_PART_BYTES:
        *(struct fxt_bytes *)member = draw_bytes(draw);
        break;
    case FXL_PART_PAYLOAD:
    case FXL_PART_LARGE_PAYLOAD:
        record->as.blob.payload = draw_bytes(draw);
        record->as.blob.length = record->as.blob.payload.length;
        break;
    case FXL_PART_FRAMES:
        record->as.backtrace.frames = draw->frames;
        record->as.backtrace.frame_count = (size_t)(draw_number(draw) % 259);
        break;
    case FXL_PART_ARGUMENTS:
        draw_arguments(draw, record);
        break;
    case FXL_PART_EVENT_DATA:
        draw_event_data(draw, record);
        break;
    case FXL_PART_END:
        break;
    }
}

static void draw_unknown(struct draw *draw, struct fxt_record *record) {
    uint64_t header = draw_below(draw, 16) | (1 + record->extra.length / FXT_WORD_BYTES) << 4;
    uint64_t bits = draw_below(draw, 256);
    record->as.unknown.header = header | bits << 4 * (1 + draw_below(draw, 14));
}

struct fxt_record draw_record(struct draw *draw, enum fxt_kind kind) {
    struct fxt_record record = {.kind = kind, .extra = draw_extra(draw)};
    if (kind == FXT_KIND_UNKNOWN) {
        draw_unknown(draw, &record);
        return record;
    }
    for (const struct fxl_part *part = fxl_kinds[kind].parts; part->type; part++) {
        draw_part(draw, &record, part);
    }
    return record;
}
