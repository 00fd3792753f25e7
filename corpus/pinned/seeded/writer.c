/* Calls to the writer in each of its states: their statuses, their reasons and each flush. Memory
 * is ample or not used, since how much a definition takes depends on the host. */
#include "seeded/parts.h"

#include <inttypes.h>
#include <stdio.h>

#include <fxtwriter/events.h>

#include "seeded/session.h"
#include "writer/copy.h"
#include "writer/tests/draw.h"

enum {
    SITE_ARGUMENTS = 5
};

struct caller {
    struct maker *maker;
    struct draw draw;
    struct fxtwriter *writer;
    size_t flushes_left; /* before one fails */
    uint64_t blob_rest;
    struct fxt_record record; /* the latest */
    struct fxtwriter_prepared prepared;
    uint8_t prepared_type;
    size_t value_count;
    struct fxtwriter_value values[DRAW_MAX_ARGUMENTS + 1];
    struct fxtwriter_event site;
    struct fxtwriter_argument site_arguments[SITE_ARGUMENTS];
};

typedef enum fxtwriter_status call_fn(struct caller *caller);

static bool next_byte(void *maker, uint8_t *byte) {
    *byte = (uint8_t)below(maker, 256);
    return true;
}

static bool flush(void *context, const uint8_t *bytes, size_t length) {
    printf("flush %zu %" PRIx64 "\n", length, add_bytes_to_sum(0, bytes, length));
    return ((struct caller *)context)->flushes_left-- != 0;
}

static enum fxtwriter_status write_again(struct caller *caller) {
    size_t how = below(caller->maker, 5);
    enum fxtwriter_status status = (how == 0   ? fxtwriter_write_exact
                                    : how == 1 ? fxw_copy
                                               : fxtwriter_write)(caller->writer, &caller->record);
    if (status == FXTWRITER_OK && fxl_members(caller->record.kind) & 1U << FXL_PART_LARGE_PAYLOAD) {
        caller->blob_rest = caller->record.as.blob.length - caller->record.as.blob.payload.length;
    }
    return status;
}

static enum fxtwriter_status write_any(struct caller *caller) {
    struct maker *maker = caller->maker;
    enum fxt_kind kind = one_in(maker, 30) ? FXT_KIND_UNKNOWN : any_kind(maker);
    caller->record = draw_record(&caller->draw, kind);
    if (fxl_members(kind) & FXL_HAS_PAYLOAD && one_in(maker, 3)) {
        caller->record.as.blob.length += ONE_OF(maker, 1, 8, 256, 300);
    }
    return write_again(caller);
}

/* A string or a thread that later records may refer to, by index or by content. */
static enum fxtwriter_status define(struct caller *caller) {
    struct maker *maker = caller->maker;
    caller->record =
        draw_record(&caller->draw, one_in(maker, 3) ? FXT_KIND_THREAD : FXT_KIND_STRING);
    caller->record.as.definition.index = (uint16_t)below(maker, 6);
    return write_again(caller);
}

static enum fxtwriter_status switch_provider(struct caller *caller) {
    uint32_t id = (uint32_t)below(caller->maker, 3);
    uint64_t rate = one_in(caller->maker, 4) ? below(caller->maker, 3) : 1000000000;
    return fxtwriter_provider(caller->writer, id, "p", rate);
}

static enum fxtwriter_status prepare(struct caller *caller) {
    caller->record = draw_record(&caller->draw, FXT_KIND_EVENT);
    caller->prepared_type = caller->record.as.event.type;
    caller->value_count = caller->record.argument_count;
    for (size_t i = 0; i < caller->value_count; i++) {
        caller->values[i].type = caller->record.arguments[i].type;
    }
    if (one_in(caller->maker, 10)) {
        caller->record = draw_record(&caller->draw, FXT_KIND_LOG);
    }
    return fxtwriter_prepare(caller->writer, &caller->prepared, &caller->record);
}

static enum fxtwriter_status emit(struct caller *caller) {
    for (size_t i = 0; i < caller->value_count; i++) {
        caller->values[i].as.uint_value = draw_number(&caller->draw);
    }
    uint64_t time = draw_number(&caller->draw);
    uint64_t data = time + draw_number(&caller->draw) - 1;
    unsigned type = caller->prepared_type ^ (unsigned)one_in(caller->maker, 20);
    size_t count = caller->value_count + one_in(caller->maker, 20);
    return fxtwriter_emit(caller->writer, &caller->prepared, (enum fxt_event_type)type, time, data,
                          one_in(caller->maker, 20) ? NULL : caller->values, count);
}

static const char *draw_word(struct maker *maker) {
    return draw_words[below(maker, one_in(maker, 8) ? DRAW_WORDS : DRAW_WORDS - 1)];
}

static void change_site(struct caller *caller) {
    struct maker *maker = caller->maker;
    struct fxtwriter_event *site = &caller->site;
    site->type = (uint8_t)below(maker, FXT_EVENT_FLOW_END + 2);
    site->thread = (struct fxtwriter_thread)FXTWRITER_THREAD(1, below(maker, 3));
    site->category = (struct fxtwriter_name)FXTWRITER_NAME(draw_word(maker));
    site->name = (struct fxtwriter_name)FXTWRITER_NAME(draw_word(maker));
    site->argument_count = below(maker, SITE_ARGUMENTS + 1);
    for (size_t i = 0; i < SITE_ARGUMENTS; i++) {
        uint8_t type = (uint8_t)below(maker, FXT_ARG_BLOB + (one_in(maker, 6) ? 2 : 0));
        caller->site_arguments[i] =
            (struct fxtwriter_argument)FXTWRITER_ARGUMENT(type, draw_word(maker));
    }
}

static enum fxtwriter_status write_event(struct caller *caller) {
    struct maker *maker = caller->maker;
    if (one_in(maker, 5)) {
        change_site(caller);
    }
    caller->site.arguments = one_in(maker, 20) ? NULL : caller->site_arguments;
    for (size_t i = 0; i < SITE_ARGUMENTS; i++) {
        struct fxtwriter_argument *argument = &caller->site_arguments[i];
        if (argument->type_ == FXT_ARG_STRING) {
            argument->as.text = draw_word(maker);
        } else {
            argument->as.uint_value = draw_number(&caller->draw);
        }
    }
    uint64_t time = draw_number(&caller->draw);
    return fxtwriter_write_event(caller->writer, &caller->site, time,
                                 time + draw_number(&caller->draw) - 1);
}

static enum fxtwriter_status append(struct caller *caller) {
    uint64_t rest = caller->blob_rest;
    size_t length = (size_t)ONE_OF(caller->maker, 0, 1, rest / 2, rest, rest, rest + 1);
    enum fxtwriter_status status =
        fxtwriter_append(caller->writer, one_in(caller->maker, 10) ? NULL : letters(), length);
    caller->blob_rest -= status == FXTWRITER_OK ? length : 0;
    return status;
}

static enum fxtwriter_status flush_or_set(struct caller *caller) {
    if (one_in(caller->maker, 2)) {
        return fxtwriter_flush(caller->writer);
    }
    return fxtwriter_set(caller->writer, (enum fxtwriter_option)one_in(caller->maker, 8),
                         UINT64_MAX);
}

static void print_call(struct caller *caller, call_fn *call) {
    enum fxtwriter_status status = call(caller);
    printf("%d %" PRIu64 " %s\n", status, fxtwriter_size(caller->writer),
           status == FXTWRITER_OK ? "" : fxtwriter_reason(caller->writer));
}

void print_writer_calls(struct maker *maker) {
    static call_fn *const calls[] = {
        write_any, write_any, write_any, write_again, define,      prepare,         emit,
        emit,      emit,      append,    write_event, write_event, switch_provider, flush_or_set};
    static uint8_t memory[8 << 20];
    static uint8_t buffer[100000];
    static struct caller caller;
    struct fxtwriter_config config = {
        .buffer = buffer, .context = &caller, .memory = memory, .memory_size = sizeof memory};
    config.flags = (unsigned)ONE_OF(maker, 0, 1, 2, 3, 3, 3, 7);
    config.buffer_size = one_in(maker, 2) ? sizeof buffer : 200 + below(maker, 4000);
    config.flush = one_in(maker, 5) ? NULL : flush;
    caller = (struct caller){.maker = maker, .record.kind = FXT_KIND_MAGIC};
    caller.flushes_left = one_in(maker, 5) ? below(maker, 6) : SIZE_MAX;
    draw_start(&caller.draw, next_byte, maker);
    REQUIRE(fxtwriter_init(&caller.writer, &config) == FXTWRITER_OK, "the writer starts");
    for (size_t left = below(maker, 4); left > 0; left--) {
        print_call(&caller, one_in(maker, 2) ? write_again : flush_or_set);
    }
    if (!one_in(maker, 3)) {
        print_call(&caller, switch_provider);
    }
    for (int i = 0; i < 80; i++) {
        bool appends = caller.blob_rest && one_in(maker, 2);
        print_call(&caller, appends ? append : calls[below(maker, COUNT_OF(calls))]);
    }
    size_t kept = config.flush ? 0 : (size_t)fxtwriter_size(caller.writer);
    enum fxtwriter_status status = fxtwriter_close(caller.writer);
    printf("closed %d %" PRIx64 "\n", status, add_bytes_to_sum(0, buffer, kept));
}
