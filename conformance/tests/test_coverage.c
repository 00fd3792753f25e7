/* Every bit of every part in the format's table decides a case, and every limit has a case on each
 * side. A new row or part in the table fails here until it has its cases. */
#include <stdio.h>

#include <fxtlint/parser.h>

#include "cases/catalog.h"
#include "core/words.h"
#include "format/layout.h"
#include "support/run.h"

enum {
    MAX_FACTS = 2048,
    BULK_BYTES = 10000, /* a part this long is a way to fill a record */
    LARGE_SIZE_BITS = 21
};

/* What cases have shown of one number in one type of record. The names are literals, and
 * are told apart by their addresses. */
struct fact {
    const char *type;
    const char *part;
    const char *aspect;
    uint64_t ones;
    uint64_t zeros;
};

struct census {
    struct fact facts[MAX_FACTS];
    bool for_writer;
    bool demanding; /* a visit then asks for what it would otherwise note */
    bool past_limit;
    size_t gaps;
    char first_gap[200];
    size_t errors;
    bool after_section;
};

static struct fact *fact_of(struct census *census, const char *type, const char *part,
                            const char *aspect) {
    size_t at = (size_t)((uintptr_t)type * 31 + (uintptr_t)part * 7 + (uintptr_t)aspect);
    for (size_t tries = 0;; tries++) {
        struct fact *fact = &census->facts[(at + tries) % MAX_FACTS];
        require(tries < MAX_FACTS, "too many facts");
        if (!fact->type) {
            *fact = (struct fact){.type = type, .part = part, .aspect = aspect};
        }
        if (fact->type == type && fact->part == part && fact->aspect == aspect) {
            return fact;
        }
    }
}

struct visit {
    struct census *census;
    const char *type;
    const char *part;
};

/* Each bit of `mask` must be seen set and clear, in records for which the aspect holds. */
static void see(struct visit visit, const char *aspect, bool holds, uint64_t value, uint64_t mask) {
    struct census *census = visit.census;
    if (!holds && !census->demanding) {
        return;
    }
    struct fact *fact = fact_of(census, visit.type, visit.part, aspect);
    uint64_t missing = mask & ~(fact->ones & fact->zeros);
    if (!census->demanding) {
        fact->ones |= value;
        fact->zeros |= ~value;
    } else if (missing != 0 && census->gaps++ == 0) {
        snprintf(census->first_gap, sizeof census->first_gap, "%s, %s, %s: bits %#llx", visit.type,
                 visit.part, aspect, (unsigned long long)missing);
    }
}

static void see_bits(struct visit visit, const char *aspect, uint64_t value, uint64_t mask) {
    see(visit, aspect, !visit.census->past_limit, value, mask);
}

static void see_once(struct visit visit, const char *aspect, bool holds) {
    see(visit, aspect, true, holds, 1);
}

static void see_count(struct visit visit, uint64_t count, uint64_t most) {
    see_bits(visit, "length or count", count, most);
    if (most <= UINT8_MAX) {
        see_once(visit, "at its limit", count == most && !visit.census->past_limit);
    }
    if (visit.census->for_writer) {
        /* Text of whole characters may be a byte or two past it. */
        see_once(visit, "past its limit", count > most && count <= most + 3);
    }
}

/* A definition decides a case where it is used. */
static struct visit definition(struct visit visit, const char *type) {
    return (struct visit){visit.census, type, "definition"};
}

static void see_string(struct visit visit, const struct fxt_string *string) {
    bool indexed = string->ref != 0 && string->ref < FXT_INLINE_STRING;
    see(visit, "inline length", !indexed && !visit.census->past_limit, string->length,
        fxt_field_max(FXT_F_STRING_LENGTH));
    if (!visit.census->for_writer) {
        see(visit, "index", indexed, string->ref, FXT_MAX_STRING_INDEX);
        see(definition(visit, "string"), "length", indexed, string->length,
            fxt_field_max(FXT_F_STRING_LENGTH));
    }
}

static void see_thread(struct visit visit, const struct fxt_thread *thread, bool with_tid) {
    see(visit, "process id", thread->ref == 0, thread->pid, UINT64_MAX);
    see(visit, "thread id", thread->ref == 0, thread->tid, with_tid ? UINT64_MAX : 0);
    if (!visit.census->for_writer) {
        see(visit, "index", thread->ref != 0, thread->ref, FXT_MAX_THREAD_INDEX);
        see(definition(visit, "thread"), "process id", thread->ref != 0, thread->pid, UINT64_MAX);
        see(definition(visit, "thread"), "thread id", thread->ref != 0, thread->tid, UINT64_MAX);
    }
}

static void see_argument(struct census *census, const struct fxt_argument *argument) {
    const char *type = fxt_text_argument_type(argument)->name;
    struct visit value = {census, type, "argument value"};
    see_string((struct visit){census, type, "argument name"}, &argument->name);
    if (argument->type == FXT_ARG_STRING) {
        see_string(value, &argument->as.string);
    } else if (argument->type == FXT_ARG_BLOB) {
        /* The size of an argument has no room for more. */
        see_bits(value, "length", argument->as.blob.length, fxt_field_max(FXT_F_BLOB_LENGTH));
    } else if (argument->type == FXT_ARG_BOOL) {
        see_bits(value, "number", argument->as.bool_value, 1);
    } else if (argument->type != FXT_ARG_NULL) {
        see_bits(value, "number", argument->as.uint_value,
                 fxl_is_wide(argument->type) ? UINT64_MAX : UINT32_MAX);
    }
}

/* Returns their bytes, with padding, if all is inline. */
static uint64_t see_arguments(struct census *census, const struct fxt_record *record) {
    uint64_t words = 0;
    for (size_t i = 0; i < record->argument_count; i++) {
        const struct fxt_argument *argument = &record->arguments[i];
        if (argument->type <= FXT_ARG_BLOB) {
            see_argument(census, argument);
            words += 1 + fxl_is_wide(argument->type) + fxt_words_for(argument->name.length) +
                     fxt_words_for(get_value(argument, value_key(argument)).bytes.length);
        }
    }
    return words * FXT_WORD_BYTES;
}

/* Returns its bytes after the header, if all is inline. */
static uint64_t see_part(struct visit visit, const struct fxt_record *record,
                         const struct fxl_part *part) {
    const void *member = fxl_member(record, part);
    uint64_t most = fxt_field_max(part->field);
    switch (part->type) {
    case FXL_PART_NUMBER:
        /* Each type of event is counted by itself. */
        see(visit, "number", true, fxl_get_number(member, part->size),
            record->kind == FXT_KIND_EVENT ? 0 : most);
        return 0;
    case FXL_PART_WORD:
    case FXL_PART_TIMESTAMP:
        see_bits(visit, "number", fxl_get_number(member, part->size), most);
        return FXT_WORD_BYTES;
    case FXL_PART_EVENT_DATA:
        if (!fxt_event_has_data_word(record->as.event.type)) {
            return 0;
        }
        see_bits(visit, "number",
                 is_event(record, FXT_EVENT_DURATION_COMPLETE) ? record->as.event.end
                                                               : record->as.event.id,
                 most);
        return FXT_WORD_BYTES;
    case FXL_PART_THREAD:
        see_thread(visit, member, !is_of_process(fxt_text_record_type(record)));
        return UINT64_C(2) * FXT_WORD_BYTES;
    case FXL_PART_PROCESS:
        see_thread(visit, member, false);
        return FXT_WORD_BYTES;
    case FXL_PART_CATEGORY:
    case FXL_PART_NAME:
        see_string(visit, member);
        return ((const struct fxt_string *)member)->length;
    case FXL_PART_TEXT:
        see_count(visit, record->name.length, most);
        return record->name.length;
    case FXL_PART_BYTES:
    case FXL_PART_PAYLOAD:
        see_count(visit, ((const struct fxt_bytes *)member)->length, most);
        return ((const struct fxt_bytes *)member)->length;
    case FXL_PART_LARGE_PAYLOAD:
        see_bits(visit, "length", record->as.blob.length, (UINT64_C(1) << 19) - 1);
        return FXT_WORD_BYTES + record->as.blob.length;
    case FXL_PART_FRAMES:
        see(visit, "first frame", record->as.backtrace.frame_count > 0,
            record->as.backtrace.frame_count > 0 ? record->as.backtrace.frames[0] : 0, UINT64_MAX);
        see_count(visit, record->as.backtrace.frame_count, most);
        return record->as.backtrace.frame_count * FXT_WORD_BYTES;
    case FXL_PART_ARGUMENTS:
        see_count(visit, record->argument_count, most);
        return see_arguments(visit.census, record);
    default:
        fail_msg("%s, %s: a type of part that this test does not know", visit.type, visit.part);
        return 0;
    }
}

static void see_limit(struct visit visit, const struct fxt_record *record,
                      const struct fxl_part *part, uint64_t bytes, uint64_t words) {
    struct census *census = visit.census;
    bool bulk = bytes >= BULK_BYTES;
    if (part->type != FXL_PART_ARGUMENTS &&
        (part->field == FXT_F_WORD || part->type == FXL_PART_NUMBER ||
         fxt_field_max(part->field) <= UINT8_MAX)) {
        return;
    }
    /* Writers may add a word to these two, and one string alone cannot fill a log record. */
    bool spare = census->for_writer &&
                 (is_event(record, FXT_EVENT_INSTANT) || record->kind == FXT_KIND_USERSPACE_OBJECT);
    if (record->kind != FXT_KIND_LOG) {
        see_once(visit, "fills a record",
                 bulk && !census->past_limit && words + spare == FXT_MAX_RECORD_WORDS);
    }
    if (census->for_writer) {
        see_once(visit, "one word too many", bulk && words == FXT_MAX_RECORD_WORDS + 1);
    }
}

static void see_record(struct census *census, const struct fxt_record *record) {
    const struct fxl_part *parts = fxl_kinds[record->kind].parts;
    const char *type = fxt_text_record_type(record)->name;
    bool large = fxl_size_field(fxl_kinds[record->kind].type_bits) == FXT_F_LARGE_SIZE;
    uint64_t bytes[16];
    uint64_t words = 1 + large;
    size_t count = 0;
    for (; parts[count].type != FXL_PART_END; count++) {
        assert_in_range(count, 0, COUNT_OF(bytes) - 1);
        bytes[count] =
            see_part((struct visit){census, type, parts[count].label}, record, &parts[count]);
        words += fxt_words_for(bytes[count]);
    }
    for (size_t i = 0; i < count && !large; i++) {
        see_limit((struct visit){census, type, parts[i].label}, record, &parts[i], bytes[i], words);
    }
    if (large) {
        see_bits((struct visit){census, "large record", "header"}, "size", words,
                 (UINT64_C(1) << LARGE_SIZE_BITS) - 1);
        see_once((struct visit){census, type, "header"}, "size past 20 bits", words >> 20 != 0);
    }
}

/* The records that readers print, and so can be wrong about. */
static void see_trace_record(struct census *census, const struct fxt_record *record,
                             uint64_t header) {
    const struct text_type *type = fxt_text_record_type(record);
    struct visit visit = {census, type->name, "header"};
    see((struct visit){census, "provider section", "header"}, "provider id", census->after_section,
        record->source.provider, fxt_field_max(FXT_F_PROVIDER_ID));
    see_record(census, record);
    if (!is_setting(type)) {
        see_bits(visit, "size", fxt_field_get(header, FXT_F_RECORD_SIZE), FXT_MAX_RECORD_WORDS);
        see(visit, "reserved bits", true, header, fxl_layouts[record->kind].reserved);
    }
}

static bool on_record(void *context, const struct fxt_record *record) {
    struct census *census = context;
    if (type_named(fxt_text_record_type(record)->name) &&
        record->source.condition != FXT_UNREADABLE) {
        see_trace_record(census, record,
                         fxl_load(record->source.bytes.data, record->source.big_endian));
    }
    census->after_section = record->kind == FXT_KIND_PROVIDER_SECTION;
    return true;
}

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    struct census *census = context;
    census->errors += finding->rule->severity == FXTLINT_ERROR;
    return true;
}

static void see_trace(struct census *census, const struct test_case *test,
                      const struct fxt_text_buffer *trace) {
    enum grading grading = test->family->grading;
    struct fxtlint_parser *parser = fxtlint_parser_new(on_finding, census);
    census->errors = 0;
    fxtlint_parser_set(parser, FXTLINT_OPTION_TIMELINE, 0);
    if (grading == GRADE_EXACT || grading == GRADE_LIMIT) {
        fxtlint_parser_on_record(parser, on_record, NULL);
    }
    assert_true(fxtlint_parser_push(parser, trace->data, trace->length) <= FXTLINT_ENOUGH);
    assert_int_equal(fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL), FXTLINT_OK);
    fxtlint_parser_free(parser);
    bool faulty = grading == GRADE_CUT || grading == GRADE_SURVIVE ||
                  name_matches("reserved", test->name) || name_matches("overrun", test->name);
    require(grading == GRADE_OBSERVE || faulty == (census->errors > 0), "%s has %zu errors",
            test->name, census->errors);
}

static void see_case(struct census *census, const struct test_case *test) {
    struct declaration everything = {0};
    struct scenario scenario = {.declaration = &everything, .for_writer = census->for_writer};
    build_case(&scenario, test);
    require(!scenario.unsupported, "%s %s", test->name, scenario.unsupported);
    census->past_limit = test->family->grading != GRADE_EXACT;
    if (!census->for_writer) {
        see_trace(census, test, &scenario.input);
    } else if (test->family->grading != GRADE_OBSERVE) {
        for (size_t i = 0; i < scenario.row_count; i++) {
            see_record(census, &scenario.rows[i].record);
        }
    }
    scenario_release(&scenario);
}

/* Visits a blank of each type, and so asks for all that the table says of it. */
static void demand_all(struct census *census) {
    census->demanding = true;
    for (unsigned kind = 0; kind < FXL_KIND_COUNT; kind++) {
        for (unsigned event = 0; event <= (kind == FXT_KIND_EVENT ? FXT_EVENT_FLOW_END : 0);
             event++) {
            struct fxt_record blank = {.kind = (enum fxt_kind)kind,
                                       .as.event.type = (uint8_t)event};
            if (!type_named(fxt_text_record_type(&blank)->name)) {
                continue;
            }
            if (census->for_writer) {
                see_record(census, &blank);
            } else {
                see_trace_record(census, &blank, 0);
            }
        }
    }
    for (unsigned type = 0; type <= FXT_ARG_BLOB; type++) {
        see_argument(census, &(struct fxt_argument){.type = (uint8_t)type});
    }
}

/* The first gap that the cases which match leave, or "". */
static const char *first_gap(enum side side, const char *pattern) {
    static struct census census;
    struct catalog catalog = {.side = side};
    memset(&census, 0, sizeof census);
    census.for_writer = side == WRITERS;
    catalog_fill(&catalog);
    for (size_t i = 0; i < catalog.count; i++) {
        if (name_matches(pattern, catalog.cases[i].name)) {
            see_case(&census, &catalog.cases[i]);
        }
    }
    pool_release(&catalog.pool);
    demand_all(&census);
    return census.first_gap;
}

static void reader_cases_are_what_they_claim_and_leave_no_gap(void **state) {
    (void)state;
    assert_string_equal(first_gap(READERS, "*"), "");
}

static void writer_cases_leave_no_gap(void **state) {
    (void)state;
    assert_string_equal(first_gap(WRITERS, "*"), "");
}

static void a_gap_is_named(void **state) {
    (void)state;
    assert_string_equal(first_gap(WRITERS, "provider/id-1*"),
                        "provider_info, provider id, number: bits 0xfffeee8e");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reader_cases_are_what_they_claim_and_leave_no_gap),
        cmocka_unit_test(writer_cases_leave_no_gap),
        cmocka_unit_test(a_gap_is_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
