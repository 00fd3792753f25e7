#include "runner/grading/meaning.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "common/order.h"
#include "format/ticks.h"
#include "runner/grading/symptom.h"

enum {
    SPARE_ROWS = 100,
    ADDED_ROWS_PER_ROW = 4 /* for a library that adds its own */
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

static size_t most_rows(const struct scenario *scenario) {
    size_t rows = scenario->row_count + SPARE_ROWS;
    return scenario->declaration->additions.count > 0 ? rows * (1 + ADDED_ROWS_PER_ROW) : rows;
}

static struct meaning with_room(struct scenario *scenario, size_t rows) {
    return (struct meaning){.rows = pool_take(&scenario->pool, rows * sizeof(struct row))};
}

static void add_row(struct scenario *scenario, struct meaning *meaning, struct row row) {
    if (counts(scenario, row.type)) {
        row.keys = declared_keys(scenario->declaration, row.type, scenario->about_settings);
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

/* A begin or an end. */
struct edge {
    const struct row *row;
    uint64_t ns;
    const struct edge *outer; /* the begin that was open before this one */
};

static int order_threads(const struct edge *a, const struct edge *b) {
    int order = compare_numbers(a->row->record.thread.pid, b->row->record.thread.pid);
    return order ? order : compare_numbers(a->row->record.thread.tid, b->row->record.thread.tid);
}

static int order_edges(const void *first, const void *second) {
    const struct edge *a = first;
    const struct edge *b = second;
    int order = order_threads(a, b);
    order = order ? order : compare_numbers(a->ns, b->ns);
    return order ? order : (a->row > b->row) - (a->row < b->row);
}

/* For each row, the end that closes it, or NULL. */
static const struct row **find_ends(struct scenario *scenario) {
    const struct row **ends = pool_take(&scenario->pool, scenario->row_count * sizeof(void *));
    struct edge *edges = pool_take(&scenario->pool, scenario->row_count * sizeof *edges);
    size_t count = 0;
    for (size_t i = 0; i < scenario->row_count; i++) {
        const struct fxt_record *record = &scenario->rows[i].record;
        if (is_event(record, FXT_EVENT_DURATION_BEGIN) ||
            is_event(record, FXT_EVENT_DURATION_END)) {
            edges[count++] = (struct edge){
                .row = &scenario->rows[i],
                .ns = fxl_ticks_to_ns(record->timestamp, record->source.ticks_per_second)};
        }
    }
    qsort(edges, count, sizeof *edges, order_edges);
    const struct edge *open = NULL;
    for (struct edge *edge = edges; edge < edges + count; edge++) {
        open = open && order_threads(open, edge) == 0 ? open : NULL;
        if (is_event(&edge->row->record, FXT_EVENT_DURATION_BEGIN)) {
            edge->outer = open;
            open = edge;
        } else if (open) {
            ends[open->row - scenario->rows] = edge->row;
            open = open->outer;
        }
    }
    return ends;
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
    const struct row **ends = paired ? find_ends(scenario) : NULL;
    struct meaning meaning = with_room(scenario, scenario->row_count);
    for (size_t i = 0; i < scenario->row_count; i++) {
        struct row row = scenario->rows[i];
        const struct fxt_record *end = ends && ends[i] ? &ends[i]->record : NULL;
        if (paired && is_event(&row.record, FXT_EVENT_DURATION_END)) {
            continue;
        }
        if (end) {
            row.record.as.event.type = FXT_EVENT_DURATION_COMPLETE;
            row.record.as.event.end = end->timestamp;
            row.type = fxt_text_record_type(&row.record);
            row.doubt = row.doubt ? row.doubt : ends[i]->doubt;
        }
        keep_declared_arguments(scenario, &row.record, end ? end : &nothing);
        if (!scenario->for_writer) {
            convert_times(&row, scenario->declaration->nanoseconds);
        }
        add_row(scenario, &meaning, row);
    }
    return meaning;
}

/* Of the times that count, but for those of the library's own records. */
static uint64_t earliest_time(const struct meaning *meaning, const struct additions *additions) {
    uint64_t earliest = UINT64_MAX;
    for (const struct row *row = meaning->rows; row < meaning->rows + meaning->count; row++) {
        if (shows_time(row) && row->record.timestamp < earliest &&
            !additions_allow(additions, &row->record)) {
            earliest = row->record.timestamp;
        }
    }
    return earliest;
}

/* The origin is the time of some record, and no later than any that is compared. */
static uint64_t find_origin(const struct scenario *scenario, const struct meaning *expected,
                            const struct meaning *observed) {
    const struct declaration *declaration = scenario->declaration;
    uint64_t earliest = earliest_time(expected, &(struct additions){0});
    if (!observed || scenario->for_writer) {
        return earliest;
    }
    uint64_t rate = declaration->tick_rate ? declaration->tick_rate : FXT_DEFAULT_TICKS_PER_SECOND;
    uint64_t slack = declaration->nanoseconds ? nanoseconds_per_tick(rate) : 0;
    uint64_t shown = fxl_ticks_to_ns(earliest_time(observed, &declaration->additions), rate);
    for (size_t i = 0; i < scenario->row_count && shown > 0; i++) {
        struct row row = scenario->rows[i];
        convert_times(&row, declaration->nanoseconds);
        uint64_t lead = earliest - row.record.timestamp;
        if (key_named(row.type, "ts") && row.record.timestamp < earliest &&
            (lead > shown ? lead - shown : shown - lead) <= slack) {
            return row.record.timestamp;
        }
    }
    return earliest;
}

void rebase_meaning(const struct scenario *scenario, struct meaning *expected,
                    const struct meaning *observed) {
    if (!scenario->declaration->rebased) {
        return;
    }
    uint64_t origin = find_origin(scenario, expected, observed);
    for (struct row *row = expected->rows; row < expected->rows + expected->count; row++) {
        FOR_EACH_KEY (key, row->type) {
            if (holds_time(key) && shows_time(row)) {
                uint64_t time = get_value(&row->record, key).number;
                set_value(&row->record, key, (struct value){.number = time - origin});
            }
        }
    }
}

struct meaning meaning_of_text(struct scenario *scenario, struct fxt_bytes text) {
    struct row_reader reader = {.pool = &scenario->pool,
                                .declaration = scenario->declaration,
                                .rest = text,
                                .with_settings = scenario->about_settings};
    struct meaning meaning = with_room(scenario, most_rows(scenario));
    struct row row;
    enum row_status status = ROW_RECORD;
    while (status != ROW_END && status != ROW_INVALID && meaning.count < most_rows(scenario)) {
        status = row_read(&reader, &row);
        if (status == ROW_RECORD) {
            if (scenario->declaration->tick_rate) {
                row.record.source.ticks_per_second = scenario->declaration->tick_rate;
            }
            add_row(scenario, &meaning, row);
        }
    }
    meaning.strange_type = reader.strange_type;
    if (status == ROW_INVALID) {
        meaning.problem = pool_format(&scenario->pool, "output %s", reader.problem.message);
        const char *reason = strstr(reader.problem.message, ": ");
        meaning.problem_key = pool_format(
            &scenario->pool, "unreadable output: %s%s%s",
            reader.problem.key ? reader.problem.key : "", reader.problem.key ? ": " : "",
            without_particulars(&scenario->pool, reason ? reason + 2 : ""));
        meaning.bad_line = reader.line;
    }
    return meaning;
}

struct reading {
    struct scenario *scenario;
    struct fxt_bytes trace;
    struct meaning meaning;
    uint64_t first_rate; /* of a timed record */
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

static void note_problem(struct reading *reading, const char *problem, const char *key) {
    if (!reading->meaning.problem) {
        reading->meaning.problem = problem;
        reading->meaning.problem_key = key;
    }
}

/* A writer with a clock of its own takes ticks, and must state one rate for them all. */
static void ignore_rate(struct reading *reading, struct row *row) {
    static const char changes[] = "the tick rate changes within the trace";
    uint64_t *rate = &row->record.source.ticks_per_second;
    if (key_named(row->type, "ts")) {
        reading->first_rate = reading->first_rate ? reading->first_rate : *rate;
        if (*rate != reading->first_rate) {
            note_problem(reading, changes, changes);
        }
    }
    *rate = FXT_DEFAULT_TICKS_PER_SECOND;
}

static bool on_record(void *context, const struct fxt_record *record) {
    struct reading *reading = context;
    struct scenario *scenario = reading->scenario;
    struct row row = {.type = fxt_text_record_type(record)};
    if (reading->meaning.count >= most_rows(scenario)) {
        static const char flood[] = "far more records than the scenario has";
        note_problem(reading, flood, flood);
        return false;
    }
    /* A library may declare a provider of its own before it is told of any. */
    if (record->source.condition != FXT_UNREADABLE && counts(scenario, row.type) &&
        (record->kind != FXT_KIND_PROVIDER_INFO ||
         has_provider(scenario, record->as.provider.id))) {
        struct fxt_record whole = with_whole_payload(record, reading->trace);
        row.record = copy_meaning(&scenario->pool, &whole);
        if (scenario->declaration->own_rate && !scenario->declaration->nanoseconds) {
            ignore_rate(reading, &row);
        }
        add_row(scenario, &reading->meaning, row);
    }
    return true;
}

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    struct reading *reading = context;
    struct pool *pool = &reading->scenario->pool;
    const char *rule = finding->rule->id;
    const char *text = pool_format(
        pool, "%s at byte %" PRIu64 " of the trace: %s%s%s", rule, finding->offset,
        finding->message, finding->hint ? "; hint: " : "", finding->hint ? finding->hint : "");
    if (finding->rule->severity == FXTLINT_ERROR) {
        /* Other errors are found wherever a reader happens to be once it has lost its place. */
        bool placed = finding->word && strcmp(rule, "reserved-bits") == 0;
        note_problem(reading, text,
                     pool_format(pool, "faulty trace: %s%s%s", rule, placed ? " in the " : "",
                                 placed ? finding->word->label : ""));
    } else if (strcmp(rule, "trailing-words") == 0) {
        reading->meaning.trailing_words = text;
    }
    return true;
}

static enum fxtlint_status run_pass(struct fxtlint_parser *parser, struct fxt_bytes trace) {
    enum fxtlint_status status = fxtlint_parser_push(parser, trace.data, trace.length);
    return status == FXTLINT_OK || status == FXTLINT_ENOUGH
               ? fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL)
               : status;
}

const char *parse_trace(struct pool *pool, struct fxt_bytes trace,
                        const struct listener *listener) {
    struct fxtlint_parser *parser =
        allocated(fxtlint_parser_new(listener->on_finding, listener->context));
    fxtlint_parser_set(parser, FXTLINT_OPTION_NOTES, listener->notes);
    fxtlint_parser_set(parser, FXTLINT_OPTION_TIMELINE, listener->timeline);
    fxtlint_parser_set(parser, FXTLINT_OPTION_MAX_PER_RULE, !listener->every_finding);
    fxtlint_parser_on_record(parser, listener->on_record, NULL);
    enum fxtlint_status status = run_pass(parser, trace);
    status = status == FXTLINT_AGAIN ? run_pass(parser, trace) : status;
    if (status == FXTLINT_NO_MEMORY) {
        out_of_memory();
    }
    const char *failure = status == FXTLINT_OK || status == FXTLINT_STOPPED
                              ? NULL
                              : pool_format(pool, "%s", fxtlint_parser_failure(parser));
    fxtlint_parser_free(parser);
    return failure;
}

struct meaning meaning_of_trace(struct scenario *scenario, struct fxt_bytes trace) {
    struct reading reading = {
        .scenario = scenario, .trace = trace, .meaning = with_room(scenario, most_rows(scenario))};
    const char *failure = parse_trace(
        &scenario->pool, trace,
        &(struct listener){.on_finding = on_finding, .on_record = on_record, .context = &reading});
    if (failure) {
        note_problem(&reading, failure, without_particulars(&scenario->pool, failure));
    }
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
