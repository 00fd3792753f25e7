#include "runner/grading/meaning.h"

#include <inttypes.h>
#include <string.h>

#include <fxtlint/parser.h>

#include "format/ticks.h"

enum {
    SPARE_ROWS = 100
};

static bool counts(const struct scenario *scenario, const struct text_type *type) {
    const struct declaration *declaration = scenario->declaration;
    /* A writer's rate, like that of a reader which converts, shows in the times. */
    if (type->kind == FXT_KIND_INITIALIZATION &&
        (scenario->for_writer || declaration->nanoseconds)) {
        return false;
    }
    return type_named(type->name) && declares_type(declaration, type->name) &&
           (scenario->about_settings || !is_setting(type));
}

static void add_row(struct scenario *scenario, struct meaning *meaning, struct row row) {
    if (meaning->count < scenario->row_count + SPARE_ROWS && counts(scenario, row.type)) {
        row.keys = declared_keys(scenario->declaration, row.type, scenario->about_settings);
        meaning->rows = pool_grow(&scenario->pool, meaning->rows, meaning->count, sizeof row);
        meaning->rows[meaning->count++] = row;
    }
}

static void keep_declared_arguments(struct scenario *scenario, struct fxt_record *record,
                                    const struct fxt_record *from) {
    struct fxt_argument *kept =
        pool_take(&scenario->pool, (record->argument_count + from->argument_count) * sizeof *kept);
    size_t count = 0;
    for (size_t i = 0; i < record->argument_count + from->argument_count; i++) {
        kept[count] = i < record->argument_count ? record->arguments[i]
                                                 : from->arguments[i - record->argument_count];
        count += declares_argument_type(scenario->declaration, kept[count].type);
    }
    record->arguments = kept;
    record->argument_count = count;
}

/* The end of the begin in this row, or NULL. */
static const struct fxt_record *end_of(const struct scenario *scenario, size_t begin) {
    const struct fxt_thread *thread = &scenario->rows[begin].record.thread;
    size_t depth = 0;
    for (size_t i = begin; i < scenario->row_count; i++) {
        const struct fxt_record *record = &scenario->rows[i].record;
        if (record->thread.pid == thread->pid && record->thread.tid == thread->tid) {
            depth += is_event(record, FXT_EVENT_DURATION_BEGIN);
            if (is_event(record, FXT_EVENT_DURATION_END) && --depth == 0) {
                return record;
            }
        }
    }
    return NULL;
}

static void convert_times(struct row *row, bool to_nanoseconds) {
    FOR_EACH_KEY (key, row->type) {
        if (to_nanoseconds && holds_time(key)) {
            uint64_t ticks = get_value(&row->record, key).number;
            uint64_t ns = fxl_ticks_to_ns(ticks, row->record.source.ticks_per_second);
            set_value(&row->record, key, (struct value){.number = ns});
        }
    }
    row->record.source.ticks_per_second = FXT_DEFAULT_TICKS_PER_SECOND;
}

struct meaning expected_meaning(struct scenario *scenario) {
    static const struct fxt_record nothing;
    bool paired = scenario->declaration->paired && !scenario->for_writer;
    struct meaning meaning = {0};
    for (size_t i = 0; i < scenario->row_count; i++) {
        struct row row = scenario->rows[i];
        const struct fxt_record *end =
            paired && is_event(&row.record, FXT_EVENT_DURATION_BEGIN) ? end_of(scenario, i) : NULL;
        if (paired && is_event(&row.record, FXT_EVENT_DURATION_END)) {
            continue;
        }
        if (end) {
            row.record.as.event.type = FXT_EVENT_DURATION_COMPLETE;
            row.record.as.event.end = end->timestamp;
            row.type = fxt_text_record_type(&row.record);
        }
        keep_declared_arguments(scenario, &row.record, end ? end : &nothing);
        if (!scenario->for_writer) {
            convert_times(&row, scenario->declaration->nanoseconds);
        }
        add_row(scenario, &meaning, row);
    }
    return meaning;
}

struct meaning meaning_of_text(struct scenario *scenario, struct fxt_bytes text) {
    struct row_reader reader = {.pool = &scenario->pool,
                                .declaration = scenario->declaration,
                                .rest = text,
                                .with_settings = scenario->about_settings};
    struct meaning meaning = {0};
    struct row row;
    enum row_status status = ROW_RECORD;
    while (status != ROW_END && status != ROW_INVALID &&
           meaning.count < scenario->row_count + SPARE_ROWS) {
        status = row_read(&reader, &row);
        if (status == ROW_RECORD) {
            add_row(scenario, &meaning, row);
        }
    }
    meaning.strange_type = reader.strange_type;
    if (status == ROW_INVALID) {
        meaning.problem = pool_format(&scenario->pool, "output %s", reader.problem.message);
        meaning.bad_line = reader.line;
    }
    return meaning;
}

struct reading {
    struct scenario *scenario;
    struct fxt_bytes trace;
    struct meaning meaning;
};

struct fxt_record with_whole_payload(const struct fxt_record *record, struct fxt_bytes trace) {
    const struct fxt_source *source = &record->source;
    struct fxt_record whole = *record;
    struct fxt_bytes *payload = &whole.as.blob.payload;
    if ((record->kind == FXT_KIND_LARGE_BLOB || record->kind == FXT_KIND_BARE_LARGE_BLOB) &&
        payload->length < record->as.blob.length && source->offset + source->size <= trace.length) {
        payload->data = trace.data + source->offset + (payload->data - source->bytes.data);
        payload->length = (size_t)record->as.blob.length;
    }
    return whole;
}

static bool has_provider(const struct scenario *scenario, uint32_t id) {
    for (size_t i = 0; i < scenario->row_count; i++) {
        if (scenario->rows[i].record.source.provider == id) {
            return true;
        }
    }
    return false;
}

static bool on_record(void *context, const struct fxt_record *record) {
    struct reading *reading = context;
    struct scenario *scenario = reading->scenario;
    struct row row = {.type = fxt_text_record_type(record)};
    if (reading->meaning.count >= scenario->row_count + SPARE_ROWS) {
        return false;
    }
    /* A library may declare a provider of its own before it is told of any. */
    if (record->source.condition != FXT_UNREADABLE && counts(scenario, row.type) &&
        (record->kind != FXT_KIND_PROVIDER_INFO ||
         has_provider(scenario, record->as.provider.id))) {
        struct fxt_record whole = with_whole_payload(record, reading->trace);
        row.record = copy_meaning(&scenario->pool, &whole);
        add_row(scenario, &reading->meaning, row);
    }
    return true;
}

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    struct reading *reading = context;
    const char **first = NULL;
    if (finding->rule->severity == FXTLINT_ERROR) {
        first = &reading->meaning.problem;
    } else if (strcmp(finding->rule->id, "trailing-words") == 0) {
        first = &reading->meaning.trailing_words;
    }
    if (first && !*first) {
        struct pool *pool = &reading->scenario->pool;
        *first = pool_format(pool, "%s at byte %" PRIu64 " of the trace: %s%s%s", finding->rule->id,
                             finding->offset, finding->message, finding->hint ? "; hint: " : "",
                             finding->hint ? finding->hint : "");
    }
    return true;
}

struct meaning meaning_of_trace(struct scenario *scenario, struct fxt_bytes trace) {
    struct reading reading = {.scenario = scenario, .trace = trace};
    struct fxtlint_parser *parser = fxtlint_parser_new(on_finding, &reading);
    if (!parser) {
        out_of_memory();
    }
    fxtlint_parser_set(parser, FXTLINT_OPTION_TIMELINE, 0);
    fxtlint_parser_set(parser, FXTLINT_OPTION_MAX_PER_RULE, 1);
    fxtlint_parser_on_record(parser, on_record, NULL);
    enum fxtlint_status status = fxtlint_parser_push(parser, trace.data, trace.length);
    if (status == FXTLINT_OK || status == FXTLINT_ENOUGH) {
        status = fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL);
    }
    if (status == FXTLINT_NO_MEMORY) {
        out_of_memory();
    }
    if (status != FXTLINT_OK && !reading.meaning.problem) {
        reading.meaning.problem =
            pool_format(&scenario->pool, "%s",
                        status == FXTLINT_STOPPED ? "far more records than the scenario has"
                                                  : fxtlint_parser_failure(parser));
    }
    fxtlint_parser_free(parser);
    return reading.meaning;
}

void print_rows(struct fxt_text_buffer *buffer, const struct meaning *meaning, size_t first,
                size_t enough) {
    struct fxt_text_printer *printer = printer_into(buffer);
    for (size_t i = first; i < meaning->count && buffer->length < enough; i++) {
        const struct row *row = &meaning->rows[i];
        if (row->line.data) {
            buffer_add(buffer, row->line.data, row->line.length);
            buffer_add_text(buffer, "\n");
        } else {
            print_record(printer, &row->record);
        }
    }
    fxt_text_printer_free(printer);
}
