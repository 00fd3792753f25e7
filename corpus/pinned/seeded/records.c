#include "seeded/maker.h"

#include "format/encoder.h"
#include "format/records.h"

static const char *const names[] = {"gfx", "draw frame", "process", "caf\xc3\xa9"};

static bool is_inline(struct maker *maker) {
    return maker->style == STYLE_MIXED ? one_in(maker, 2) : maker->style != STYLE_INDEXED;
}

static uint8_t draw_index(struct maker *maker) {
    return (uint8_t)(1 + below(maker, one_in(maker, 40) ? DEFINED + 2 : DEFINED));
}

static size_t draw_length(struct maker *maker) {
    if (one_in(maker, 12)) {
        return (size_t)around(maker, ONE_OF(maker, 16, 24, 32, 64));
    }
    return below(maker, 11);
}

static struct fxt_string draw_text(struct maker *maker) {
    static const char *const special[] = {"process",         "weight",       "waker",
                                          "outgoing_weight", "\xe2\x82\xac", "a\tb"};
    const char *text = one_in(maker, 12) ? special[below(maker, COUNT_OF(special))] : NULL;
    return (struct fxt_string){.text = text ? text : letters(),
                               .length = text ? strlen(text) : draw_length(maker)};
}

static struct fxt_string draw_string(struct maker *maker) {
    if (maker->style == STYLE_NAMELESS || one_in(maker, 8)) {
        return (struct fxt_string){.text = ""};
    }
    if (!is_inline(maker)) {
        return (struct fxt_string){.text = "", .ref = draw_index(maker)};
    }
    struct fxt_string text = draw_text(maker);
    text.ref = FXT_INLINE_STRING;
    return text;
}

static struct fxt_thread draw_thread(struct maker *maker) {
    uint8_t index = draw_index(maker);
    return (struct fxt_thread){.pid = 7000, .tid = 7100U + index, is_inline(maker) ? 0 : index};
}

static struct fxt_bytes draw_bytes(struct maker *maker) {
    return (struct fxt_bytes){(const uint8_t *)letters(), draw_length(maker)};
}

struct fxt_argument draw_argument(struct maker *maker) {
    struct fxt_argument argument = {.type = (uint8_t)below(maker, FXT_ARG_BLOB + 1)};
    argument.name = draw_string(maker);
    if (argument.type == FXT_ARG_STRING) {
        argument.as.string = draw_string(maker);
    } else if (argument.type == FXT_ARG_BLOB) {
        argument.as.blob = draw_bytes(maker);
    } else if (argument.type == FXT_ARG_BOOL) {
        argument.as.bool_value = one_in(maker, 2);
    } else {
        argument.as.uint_value = any_number(maker, 31);
    }
    return argument;
}

static void draw_part(struct maker *maker, struct fxt_record *record, const struct fxl_part *part) {
    static const uint64_t frames[] = {0x401000, 0x402344, 0x7f0000001234};
    void *member = (char *)record + part->offset;
    switch (part->type) {
    case FXL_PART_NUMBER:
        fxl_set_number(member, part->size, below(maker, one_in(maker, 8) ? 8 : 4));
        break;
    case FXL_PART_WORD:
        fxl_set_number(member, part->size, any_number(maker, 48));
        break;
    case FXL_PART_TIMESTAMP:
        record->timestamp = maker->time += below(maker, (size_t)maker->longest_step + 1);
        break;
    case FXL_PART_THREAD:
    case FXL_PART_PROCESS:
        *(struct fxt_thread *)member = draw_thread(maker);
        break;
    case FXL_PART_CATEGORY:
    case FXL_PART_NAME:
        *(struct fxt_string *)member = draw_string(maker);
        break;
    case FXL_PART_TEXT:
        record->name = draw_text(maker);
        break;
    case FXL_PART_BYTES:
    case FXL_PART_PAYLOAD:
    case FXL_PART_LARGE_PAYLOAD:
        *(struct fxt_bytes *)member = draw_bytes(maker);
        break;
    case FXL_PART_FRAMES:
        record->as.backtrace.frames = frames;
        record->as.backtrace.frame_count = below(maker, COUNT_OF(frames) + 1);
        break;
    case FXL_PART_ARGUMENTS:
        record->argument_count = below(maker, maker->most_arguments + 1);
        for (size_t i = 0; i < record->argument_count; i++) {
            maker->arguments[i] = draw_argument(maker);
        }
        break;
    default:
        break;
    }
}

struct fxt_record draw_kind(struct maker *maker, enum fxt_kind kind) {
    struct fxt_record record = {.kind = kind, .arguments = maker->arguments};
    for (const struct fxl_part *part = fxl_kinds[kind].parts; part->type; part++) {
        draw_part(maker, &record, part);
    }
    if (kind == FXT_KIND_EVENT) {
        record.as.event.type = (uint8_t)below(maker, FXT_EVENT_FLOW_END + 1);
        record.as.event.end = record.timestamp + below(maker, 3);
        record.as.event.id = below(maker, 4);
    } else if (kind == FXT_KIND_INITIALIZATION && !one_in(maker, 3)) {
        record.as.initialization.ticks_per_second = FXT_DEFAULT_TICKS_PER_SECOND;
    } else if (kind == FXT_KIND_USERSPACE_OBJECT) {
        record.as.userspace_object.inline_tid = one_in(maker, 3);
    }
    return record;
}

struct fxt_record draw_event(struct maker *maker, unsigned type) {
    struct fxt_record event = draw_kind(maker, FXT_KIND_EVENT);
    event.as.event.type = (uint8_t)type;
    return event;
}

enum fxt_kind any_kind(struct maker *maker) {
    return one_in(maker, 2) ? FXT_KIND_EVENT : (enum fxt_kind)(1 + below(maker, FXL_LAST_KIND));
}

void put_record(struct maker *maker, struct fxt_record record) {
    const struct fxl_sink sink = {buffer_add, &maker->bytes, maker->big_endian};
    struct fxl_misfit misfit;
    maker->last = maker->bytes.length;
    REQUIRE(fxl_encode(&record, &sink, &misfit) == FXL_ENCODED, "a drawn record fits the format");
}

void put_argument(struct maker *maker, struct fxt_argument argument) {
    size_t last = maker->last;
    put_record(maker, (struct fxt_record){.kind = FXT_KIND_EVENT,
                                          .thread.ref = 1,
                                          .arguments = &argument,
                                          .argument_count = 1});
    uint8_t *event = maker->bytes.data + maker->last;
    maker->bytes.length -= 2 * WORD;
    memmove(event, event + 2 * WORD, maker->bytes.length - maker->last);
    maker->last = last;
}

void put_provider(struct maker *maker, uint32_t id, uint64_t rate) {
    put_record(maker, fxl_provider_record(id, "seeded"));
    put_record(maker, (struct fxt_record){.kind = FXT_KIND_INITIALIZATION,
                                          .as.initialization.ticks_per_second = rate});
    for (unsigned index = 1; index <= DEFINED; index++) {
        const char *name = names[index - 1];
        put_record(maker, fxl_string_record((uint16_t)index, name, strlen(name)));
        put_record(maker, (struct fxt_record){.kind = FXT_KIND_THREAD,
                                              .thread = {.pid = 7000, .tid = 7100U + index},
                                              .as.definition.index = (uint16_t)index});
    }
}

void put_prologue(struct maker *maker) {
    put_word(maker, FXT_MAGIC);
    if (maker->style == STYLE_INDEXED || !one_in(maker, 4)) {
        put_provider(maker, 1, FXT_DEFAULT_TICKS_PER_SECOND);
    }
}

void put_filler(struct maker *maker, size_t count) {
    for (size_t i = 0; i < count; i++) {
        put_record(maker, draw_event(maker, FXT_EVENT_INSTANT));
    }
}
