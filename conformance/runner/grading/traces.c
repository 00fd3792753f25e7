#include "runner/grading/traces.h"

#include <string.h>

#include "common/order.h"
#include "runner/grading/meaning.h"

enum {
    LINE_BYTES = 512,   /* for the keys and numbers of a record or an argument */
    BYTES_PER_BYTE = 6, /* \u0001 */
    MOST_ANSWER_BYTES = INT32_MAX
};

static uint64_t bytes_in(const void *owner, const struct text_type *type) {
    uint64_t bytes = 0;
    FOR_EACH_KEY (key, type) {
        bytes += holds_bytes(key) ? get_value(owner, key).bytes.length : 0;
    }
    return bytes;
}

static uint64_t text_bytes(const struct fxt_record *record) {
    uint64_t bytes = bytes_in(record, fxt_text_record_type(record));
    for (size_t i = 0; i < record->argument_count; i++) {
        bytes += bytes_in(&record->arguments[i], fxt_text_argument_type(&record->arguments[i]));
    }
    return bytes;
}

static bool has_line(const struct fxt_record *record, struct fxt_bytes trace) {
    return record->source.condition != FXT_UNREADABLE &&
           record->source.offset + record->source.size <= trace.length &&
           type_named(fxt_text_record_type(record)->name);
}

struct survey {
    struct fxt_bytes trace;
    uint64_t records;
    uint64_t text_bytes;
    uint64_t end; /* of the last record with a line */
    bool cut;
    bool faulty;
};

static bool survey_finding(void *context, const struct fxtlint_finding *finding) {
    struct survey *survey = context;
    bool cut = strcmp(finding->rule->id, "truncated") == 0;
    survey->faulty = survey->faulty || (finding->rule->severity == FXTLINT_ERROR && !cut);
    survey->cut = survey->cut || cut;
    return true;
}

static bool survey_record(void *context, const struct fxt_record *record) {
    struct survey *survey = context;
    if (has_line(record, survey->trace)) {
        survey->faulty = survey->faulty || survey->cut;
        survey->records++;
        survey->end = record->source.offset + record->source.size;
        survey->text_bytes += text_bytes(record);
    }
    return survey->records <= MAX_TRACE_RECORDS &&
           survey->text_bytes <= (uint64_t)MAX_TRACE_TEXT_MIB << 20;
}

struct doubt {
    uint64_t offset; /* of its record */
    const char *rule;
};

struct reading {
    struct scenario *scenario;
    struct fxt_bytes trace;
    uint64_t *offsets; /* of each row */
    struct doubt *doubts;
    size_t doubt_count;
};

bool keeps_meaning(const char *rule) {
    return strcmp(rule, "trailing-words") == 0 || strcmp(rule, "unassigned-type") == 0 ||
           strcmp(rule, "index-zero") == 0 || strcmp(rule, "buffer-full") == 0;
}

static bool note_doubt(void *context, const struct fxtlint_finding *finding) {
    struct reading *reading = context;
    if (finding->rule->severity == FXTLINT_WARNING && !keeps_meaning(finding->rule->id)) {
        reading->doubts = pool_grow(&reading->scenario->pool, reading->doubts, reading->doubt_count,
                                    sizeof *reading->doubts);
        reading->doubts[reading->doubt_count++] =
            (struct doubt){finding->record, finding->rule->id};
    }
    return true;
}

static const char *doubt_in_arguments(const struct declaration *declaration,
                                      const struct fxt_record *record) {
    for (size_t i = 0; i < record->argument_count; i++) {
        const struct fxt_argument *argument = &record->arguments[i];
        /* Without types, such an argument cannot be told from the declared ones. */
        if (!declares_argument_type(declaration, argument->type) &&
            !declares_key(declaration, "args", "type")) {
            return "an argument of a type that is not declared";
        }
        for (size_t j = 0; j < i; j++) {
            if (compare_bytes(bytes_of(argument->name), bytes_of(record->arguments[j].name)) == 0) {
                return "two arguments of one name";
            }
        }
    }
    return NULL;
}

/* Some writers put a thread id after the process id, which gives such a record two readings. */
static bool may_hold_thread_id(const struct fxt_record *record) {
    return record->kind == FXT_KIND_USERSPACE_OBJECT && record->thread.ref == 0 &&
           record->extra.length == FXT_WORD_BYTES;
}

static bool note_row(void *context, const struct fxt_record *record) {
    struct reading *reading = context;
    struct scenario *scenario = reading->scenario;
    struct pool *pool = &scenario->pool;
    scenario->big_endian = record->source.big_endian;
    if (!has_line(record, reading->trace)) {
        return true;
    }
    struct fxt_record whole = with_whole_payload(record, reading->trace);
    struct row row = {.record = copy_meaning(pool, &whole), .type = fxt_text_record_type(record)};
    row.doubt = may_hold_thread_id(record) ? "an extra word that may be a thread id"
                                           : doubt_in_arguments(scenario->declaration, &row.record);
    reading->offsets[scenario->row_count] = record->source.offset;
    scenario->rows[scenario->row_count++] = row;
    return true;
}

static size_t first_row_from(const struct reading *reading, uint64_t offset) {
    size_t low = 0;
    for (size_t high = reading->scenario->row_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (reading->offsets[middle] < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

/* A doubt about a definition or a setting reaches every record after it. */
static void mark_doubts(const struct reading *reading) {
    struct row *rows = reading->scenario->rows;
    size_t all_from = reading->scenario->row_count;
    for (size_t i = 0; i < reading->doubt_count; i++) {
        const struct doubt *doubt = &reading->doubts[i];
        size_t at = first_row_from(reading, doubt->offset);
        if (at < all_from && reading->offsets[at] == doubt->offset && !is_setting(rows[at].type)) {
            rows[at].doubt = doubt->rule;
            continue;
        }
        while (all_from > at) {
            rows[--all_from].doubt = doubt->rule;
        }
    }
}

/* As in the built-in cases, providers and rates are compared where they decide something. */
static bool settings_matter(const struct scenario *scenario) {
    size_t providers = 0;
    for (size_t i = 0; i < scenario->row_count; i++) {
        const struct fxt_record *record = &scenario->rows[i].record;
        providers += record->kind == FXT_KIND_PROVIDER_INFO;
        if (providers > 1 || (record->source.ticks_per_second != FXT_DEFAULT_TICKS_PER_SECOND &&
                              !scenario->declaration->nanoseconds)) {
            return true;
        }
    }
    return false;
}

static void build_trace(struct scenario *scenario, const struct test_case *test) {
    struct pool *pool = &scenario->pool;
    struct fxt_bytes trace = {(const uint8_t *)test->text, (size_t)test->number};
    struct survey survey = {.trace = trace};
    parse_trace(pool, trace, &(struct listener){.on_record = survey_record, .context = &survey});
    struct reading reading = {.scenario = scenario,
                              .trace = trace,
                              .offsets =
                                  pool_take(pool, (size_t)survey.records * sizeof(uint64_t))};
    scenario->rows = pool_take(pool, (size_t)survey.records * sizeof *scenario->rows);
    buffer_add(&scenario->input, trace.data, trace.length);
    parse_trace(pool, trace,
                &(struct listener){.on_finding = note_doubt,
                                   .on_record = note_row,
                                   .context = &reading,
                                   .every_finding = true,
                                   .timeline = scenario->declaration->paired});
    /* The parser excuses an event whose partner a cut has taken, but a library cannot pair it. */
    if (scenario->declaration->paired && test->family->grading == GRADE_CUT) {
        parse_trace(pool, (struct fxt_bytes){trace.data, (size_t)survey.end},
                    &(struct listener){.on_finding = note_doubt,
                                       .context = &reading,
                                       .every_finding = true,
                                       .timeline = true});
    }
    mark_doubts(&reading);
    scenario->about_settings = settings_matter(scenario);
}

static const struct family sound = {READERS, GRADE_EXACT, build_trace,
                                    "A valid trace means what the reference parser reads in it."};
static const struct family cut = {
    READERS, GRADE_CUT, build_trace,
    "A trace that is cut short yields the whole records that the reference parser reads in it."};
static const struct family faulty = {READERS, GRADE_SURVIVE, build_trace,
                                     "A trace with errors causes no crash and no hang."};

const struct family *family_of_trace(struct fxt_bytes trace, struct pool *pool,
                                     const char **problem) {
    struct survey survey = {.trace = trace};
    *problem = parse_trace(pool, trace,
                           &(struct listener){.on_finding = survey_finding,
                                              .on_record = survey_record,
                                              .context = &survey});
    if (survey.records > MAX_TRACE_RECORDS) {
        *problem = pool_format(pool, "it has more than %d records", MAX_TRACE_RECORDS);
    } else if (survey.text_bytes > (uint64_t)MAX_TRACE_TEXT_MIB << 20) {
        *problem =
            pool_format(pool, "its records hold more than %d MiB of text", MAX_TRACE_TEXT_MIB);
    }
    if (*problem) {
        return NULL;
    }
    if (survey.faulty) {
        return &faulty;
    }
    return survey.cut ? &cut : &sound;
}

struct test_case trace_case(const struct family *family, struct fxt_bytes trace) {
    return (struct test_case){
        .family = family, .text = (const char *)trace.data, .number = trace.length};
}

bool is_trace(const struct test_case *test) {
    return test->family == &sound || test->family == &cut || test->family == &faulty;
}

size_t longest_answer(const struct scenario *scenario) {
    /* A reader may also find records in what the reference takes for damage. */
    uint64_t bytes = (uint64_t)scenario->input.length * BYTES_PER_BYTE;
    for (size_t i = 0; i < scenario->row_count; i++) {
        const struct fxt_record *record = &scenario->rows[i].record;
        bytes += LINE_BYTES * (1 + record->argument_count) + BYTES_PER_BYTE * text_bytes(record);
    }
    return (size_t)(bytes < MOST_ANSWER_BYTES ? bytes : MOST_ANSWER_BYTES);
}

const char *undeclared_content(struct scenario *scenario) {
    scenario->unsupported = scenario->big_endian
                                ? declared_exception(scenario->declaration, "byte-order/instant")
                                : NULL;
    for (size_t i = 0; i < scenario->row_count && !scenario->unsupported; i++) {
        if (!is_setting(scenario->rows[i].type)) {
            need_record(scenario, &scenario->rows[i].record);
        }
    }
    const char *reason = scenario->unsupported;
    scenario->unsupported = NULL;
    return reason;
}

const char *first_doubt(const struct scenario *scenario) {
    for (size_t i = 0; i < scenario->row_count; i++) {
        if (scenario->rows[i].doubt) {
            return scenario->rows[i].doubt;
        }
    }
    return NULL;
}
