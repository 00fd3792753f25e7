#include "writer/tests/calls.h"

#include <stdio.h>
#include <stdlib.h>

#include <fxtlint/parser.h>
#include <fxtwriter/events.h>

#include "writer/tests/draw.h"
#include "writer/tests/meaning.h"

enum {
    SLOTS = 3,
    SITE_ARGUMENTS = 3
};

/* A prepared event, and the record that it was made from. */
struct slot {
    struct fxtwriter_prepared prepared;
    struct fxt_record record;
    struct fxt_argument arguments[DRAW_MAX_ARGUMENTS];
};

struct run {
    struct draw draw;
    struct fxtwriter *writer;
    struct fxtlint_parser *parser;
    struct call_counts *counts;
    unsigned flags;
    unsigned fillers_left;
    uint32_t provider;
    uint64_t size; /* after the latest call */
    uint64_t accepted;
    uint64_t decoded;
    const char *failure;
    struct slot slots[SLOTS];
    struct fxtwriter_event site;
    struct fxtwriter_argument site_arguments[SITE_ARGUMENTS];
};

static void fail_if(struct run *run, bool fault, const char *failure) {
    if (fault && !run->failure) {
        run->failure = failure;
    }
}

static bool push(void *context, const uint8_t *bytes, size_t length) {
    return fxtlint_parser_push(((struct run *)context)->parser, bytes, length) == FXTLINT_OK;
}

static bool judge_finding(void *context, const struct fxtlint_finding *finding) {
    struct run *run = context;
    const struct fxtlint_rule *rule = finding->rule;
    unsigned needed =
        rule->severity == FXTLINT_NOTE ? FXTWRITER_ALLOW_UNPORTABLE : FXTWRITER_ALLOW_SUSPECT;
    bool allowed = rule->severity != FXTLINT_ERROR && run->flags & needed;
    fail_if(run, !allowed && rule != fxtlint_rule_find("buffer-full"), rule->id);
    return true;
}

static bool note_record(void *context, const struct fxt_record *record) {
    add_meaning(&((struct run *)context)->decoded, record, record->source.provider);
    return true;
}

/* Follows every call. `record` is what the call wrote if it succeeded, or NULL. */
static bool settle(struct run *run, enum fxtwriter_status status, const struct fxt_record *record) {
    uint64_t size = fxtwriter_size(run->writer);
    fail_if(run, status != FXTWRITER_OK && size != run->size, "a refused call wrote something");
    run->size = size;
    run->counts->statuses[status]++;
    if (status == FXTWRITER_OK && record) {
        if (record->kind == FXT_KIND_PROVIDER_INFO || record->kind == FXT_KIND_PROVIDER_SECTION) {
            run->provider = record->as.provider.id;
        }
        run->counts->kinds_written[record->kind]++;
        add_meaning(&run->accepted, record, run->provider);
    }
    return status == FXTWRITER_OK;
}

static void call_provider(struct run *run, uint32_t id, uint64_t rate) {
    const struct fxt_record info = {FXT_KIND_PROVIDER_INFO, .name = fxtwriter_string("p"),
                                    .as.provider.id = id};
    const struct fxt_record section = {FXT_KIND_PROVIDER_SECTION, .as.provider.id = id};
    const struct fxt_record initialization = {FXT_KIND_INITIALIZATION, .as.initialization = {rate}};
    enum fxtwriter_status status = fxtwriter_provider(run->writer, id, "p", rate);
    bool declared = fxtwriter_size(run->writer) > run->size + FXT_WORD_BYTES;
    if (settle(run, status, declared ? &info : &section) && declared) {
        settle(run, status, &initialization);
    }
}

static void call_write(struct run *run, enum fxt_kind kind) {
    struct fxt_record whole = draw_record(&run->draw, kind);
    struct fxt_record record = whole;
    size_t given = 0;
    size_t length = 0;
    if (fxl_members(kind) & 1U << FXL_PART_LARGE_PAYLOAD && draw_one_in(&run->draw, 2)) {
        length = whole.as.blob.payload.length;
        given = record.as.blob.payload.length = length * draw_below(&run->draw, 4) / 4;
    }
    bool exact = draw_one_in(&run->draw, 4);
    bool accepted = settle(
        run, (exact ? fxtwriter_write_exact : fxtwriter_write)(run->writer, &record), &whole);
    while (accepted && given < length) {
        size_t piece = (length - given + 1) / 2;
        fail_if(run, settle(run, fxtwriter_write_event(run->writer, &run->site, 0, 0), NULL),
                "an event was accepted inside a blob");
        accepted =
            settle(run, fxtwriter_append(run->writer, run->draw.filler + given, piece), NULL);
        given += piece;
    }
}

static void call_prepare(struct run *run, struct slot *slot) {
    slot->record = draw_record(&run->draw, FXT_KIND_EVENT);
    memcpy(slot->arguments, run->draw.arguments, sizeof slot->arguments);
    slot->record.arguments = slot->arguments;
    settle(run, fxtwriter_prepare(run->writer, &slot->prepared, &slot->record), NULL);
}

static union fxtwriter_data draw_value(struct run *run, struct fxt_argument *argument) {
    uint64_t value = draw_number(&run->draw);
    if (argument->type == FXT_ARG_BOOL) {
        argument->as.bool_value = value != 0;
    } else if (argument->type != FXT_ARG_STRING && argument->type < FXT_ARG_BLOB) {
        argument->as.uint_value = value;
    }
    return (union fxtwriter_data){.uint_value = value};
}

static uint64_t draw_times(struct run *run, struct fxt_record *record) {
    bool complete = record->as.event.type == FXT_EVENT_DURATION_COMPLETE;
    uint64_t data = draw_number(&run->draw);
    record->timestamp = draw_number(&run->draw);
    record->as.event.end = complete ? data : 0;
    record->as.event.id = !complete && fxt_event_has_data_word(record->as.event.type) ? data : 0;
    return data;
}

static void call_emit(struct run *run, struct slot *slot) {
    struct fxtwriter_value values[DRAW_MAX_ARGUMENTS + 1] = {{0}};
    struct fxt_record *record = &slot->record;
    for (size_t i = 0; i < record->argument_count; i++) {
        values[i].type = slot->arguments[i].type ^ (uint8_t)draw_one_in(&run->draw, 128);
        values[i].as = draw_value(run, &slot->arguments[i]);
    }
    uint64_t data = draw_times(run, record);
    unsigned type = record->as.event.type ^ (unsigned)draw_one_in(&run->draw, 32);
    size_t count = record->argument_count + draw_one_in(&run->draw, 32);
    settle(run,
           fxtwriter_emit(run->writer, &slot->prepared, (enum fxt_event_type)type,
                          record->timestamp, data, values, count),
           record);
}

/* Changes one member, so that the others keep what they remember. */
static void change_site(struct run *run) {
    struct fxtwriter_event *site = &run->site;
    struct fxtwriter_argument *argument = &site->arguments[draw_below(&run->draw, SITE_ARGUMENTS)];
    struct fxtwriter_name *names[] = {&site->category, &site->name};
    switch (draw_below(&run->draw, 12)) {
    case 0:
        site->type = (uint8_t)draw_below(&run->draw, 17);
        break;
    case 1:
        site->type = FXT_EVENT_DURATION_COMPLETE;
        break;
    case 2:
        site->thread = (struct fxtwriter_thread)FXTWRITER_THREAD(1, draw_number(&run->draw));
        break;
    case 3:
        site->argument_count = draw_below(&run->draw, SITE_ARGUMENTS + 1);
        break;
    case 4: {
        uint8_t type = (uint8_t)draw_below(&run->draw, FXT_ARG_BLOB + 1);
        *argument = (struct fxtwriter_argument)FXTWRITER_ARGUMENT(
            type, draw_words[draw_below(&run->draw, DRAW_WORDS)]);
        break;
    }
    case 5: {
        struct fxtwriter_name *name = names[draw_below(&run->draw, 2)];
        *name =
            (struct fxtwriter_name)FXTWRITER_NAME(draw_words[draw_below(&run->draw, DRAW_WORDS)]);
        break;
    }
    case 6:
        site->name = site->category;
        break;
    case 7:
        *argument = site->arguments[0];
        break;
    default:
        break;
    }
}

static void call_write_event(struct run *run) {
    struct fxtwriter_event *site = &run->site;
    struct fxt_argument arguments[SITE_ARGUMENTS];
    change_site(run);
    struct fxt_record record = {.kind = FXT_KIND_EVENT,
                                .thread = {.pid = site->thread.pid_, .tid = site->thread.tid_},
                                .category = fxtwriter_string(site->category.text_),
                                .name = fxtwriter_string(site->name.text_),
                                .arguments = arguments,
                                .argument_count = site->argument_count,
                                .as.event.type = site->type};
    for (size_t i = 0; i < SITE_ARGUMENTS; i++) {
        struct fxtwriter_argument *given = &site->arguments[i];
        arguments[i] = (struct fxt_argument){given->type_, .name = fxtwriter_string(given->name_)};
        given->as = draw_value(run, &arguments[i]);
        if (given->type_ == FXT_ARG_STRING) {
            given->as.text = draw_words[draw_below(&run->draw, DRAW_WORDS)];
            arguments[i].as.string = fxtwriter_string(given->as.text);
        }
    }
    uint64_t data = draw_times(run, &record);
    settle(run, fxtwriter_write_event(run->writer, site, record.timestamp, data), &record);
}

static void fill_tables(struct run *run, unsigned count) {
    char name[16];
    for (unsigned i = 0; i < count && run->fillers_left > 0; i++, run->fillers_left--) {
        snprintf(name, sizeof name, "%u", i);
        const struct fxt_record record = {FXT_KIND_EVENT, .thread = {.pid = 7, .tid = i},
                                          .name = fxtwriter_string(name)};
        settle(run, fxtwriter_write(run->writer, &record), &record);
    }
}

static void call_any(struct run *run) {
    struct draw *draw = &run->draw;
    unsigned call = draw_below(draw, 64);
    struct slot *slot = &run->slots[draw_below(draw, SLOTS)];
    if (call <= FXL_LAST_KIND) {
        call_write(run, (enum fxt_kind)call);
    } else if (call < 28) {
        call_write(run, FXT_KIND_EVENT);
    } else if (call < 31) {
        uint32_t id = draw_below(draw, 3);
        call_provider(run, id,
                      draw_one_in(draw, 8) ? draw_number(draw) : FXT_DEFAULT_TICKS_PER_SECOND);
    } else if (call < 34) {
        call_prepare(run, slot);
    } else if (call < 48) {
        call_emit(run, slot);
    } else if (call < 63) {
        call_write_event(run);
    } else if (draw_one_in(draw, 32)) {
        fill_tables(run, (draw_one_in(draw, 32) ? FXT_MAX_STRING_INDEX : FXT_MAX_THREAD_INDEX) + 2);
    }
}

static void write_trace(struct run *run) {
    static const size_t buffer_sizes[] = {4096, 8, 61, 100000};
    static const size_t memory_sizes[] = {8 << 20, FXTWRITER_MIN_MEMORY, 3001, 100000};
    struct fxtwriter_config config = {.flags = run->flags, .flush = push, .context = run};
    config.buffer_size = buffer_sizes[draw_below(&run->draw, 4)];
    config.memory_size = memory_sizes[draw_below(&run->draw, 4)];
    if (fxtwriter_new(&run->writer, &config) != FXTWRITER_OK) {
        run->failure = "no writer";
        return;
    }
    run->size = fxtwriter_size(run->writer);
    run->site.arguments = run->site_arguments;
    if (!(run->flags & FXTWRITER_ALLOW_UNPORTABLE)) {
        call_provider(run, 1, FXT_DEFAULT_TICKS_PER_SECOND);
    }
    while (!run->draw.ended && !run->failure) {
        call_any(run);
    }
    fail_if(run, fxtwriter_close(run->writer) != FXTWRITER_OK, "the parser stopped");
}

static bool start_parser(struct run *run) {
    run->parser = fxtlint_parser_new(judge_finding, run);
    return run->parser && fxtlint_parser_set(run->parser, FXTLINT_OPTION_NOTES, 1) == FXTLINT_OK &&
           fxtlint_parser_set(run->parser, FXTLINT_OPTION_TIMELINE, 0) == FXTLINT_OK &&
           fxtlint_parser_on_record(run->parser, note_record, NULL) == FXTLINT_OK;
}

const char *check_calls(byte_source_fn *source, void *context, unsigned most_fillers,
                        struct call_counts *counts) {
    struct run *run = calloc(1, sizeof *run);
    if (!run) {
        return "no memory";
    }
    draw_start(&run->draw, source, context);
    run->counts = counts;
    run->fillers_left = most_fillers;
    run->flags = draw_below(&run->draw, 8);
    if (!(run->flags & FXTWRITER_ALLOW_UNPORTABLE)) {
        run->flags &= ~(unsigned)FXTWRITER_BIG_ENDIAN;
    }
    fail_if(run, !start_parser(run), "no parser");
    if (!run->failure) {
        write_trace(run);
        fail_if(run, fxtlint_parser_finish(run->parser, FXTLINT_END_OF_INPUT, NULL) != FXTLINT_OK,
                "the parser stopped");
        fail_if(run, run->decoded != run->accepted, "the trace does not mean what was accepted");
    }
    const char *failure = run->failure;
    fxtlint_parser_free(run->parser);
    free(run);
    return failure;
}
