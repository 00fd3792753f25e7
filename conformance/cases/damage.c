/* Traces that are cut or faulty, and those on which the format is silent. */
#include <string.h>

#include "cases/catalog.h"
#include "format/layout.h"

/* A whole instant, then the victim: a sample, or the definition of a string or thread. */
static void put_victim(struct scenario *scenario, const char *type) {
    put_instant(scenario);
    if (strcmp(type, "string") == 0) {
        define_string(scenario, 1, "a string of three words");
    } else if (strcmp(type, "thread") == 0) {
        define_thread(scenario, 1, 10, 11);
    } else {
        put_silent(scenario, sample(scenario, type));
    }
}

enum cut {
    IN_HEADER,
    AFTER_HEADER,
    LAST_WORD,
    LAST_BYTE
};

static void build_cut(struct scenario *scenario, const struct test_case *test) {
    if (type_named(test->type)) {
        need(scenario, test->type, NULL);
    }
    put_victim(scenario, test->type);
    size_t start = scenario->last_record;
    size_t end = scenario->input.length;
    const size_t lengths[] = {[IN_HEADER] = start + 3,
                              [AFTER_HEADER] = start + FXT_WORD_BYTES,
                              [LAST_WORD] = end - FXT_WORD_BYTES,
                              [LAST_BYTE] = end - 1};
    scenario->input.length = lengths[test->variant];
}

static const struct family cut = {READERS, GRADE_CUT, build_cut, yields_whole_records};

enum size_fault {
    SIZE_ZERO,
    SIZE_OF_HEADER,
    SIZE_ONE_SHORT,
    SIZE_MAX_VALUE
};

static void build_size(struct scenario *scenario, const struct test_case *test) {
    put_victim(scenario, test->type);
    enum fxt_field field = fxl_size_field(read_field(scenario, 0, FXT_F_WORD));
    const uint64_t sizes[] = {[SIZE_ZERO] = 0,
                              [SIZE_OF_HEADER] = 1,
                              [SIZE_ONE_SHORT] = read_field(scenario, 0, field) - 1,
                              [SIZE_MAX_VALUE] = fxt_field_max(field)};
    uint64_t size = sizes[test->variant];
    patch_field(scenario, 0, field, size);
    if (test->variant == SIZE_OF_HEADER || test->variant == SIZE_ONE_SHORT) {
        scenario->input.length = scenario->last_record + (size_t)size * FXT_WORD_BYTES;
    }
    put_instant(scenario);
}

static const struct family wrong_size = {
    READERS, GRADE_SURVIVE, build_size,
    "A record whose size is 0, or does not fit its content, causes no crash and no hang."};

/* A field of one word, overwritten. `argument` is the type of one to add, or -1. */
struct patch {
    const char *name;
    const char *type;
    int argument;
    unsigned word;
    enum fxt_field field;
    uint64_t value;
};

/* An instant's first argument follows its header, time, thread, category and name. */
#define ARGUMENT_WORD 7

static const struct patch patches[] = {
    {"event/name-overruns", "instant", -1, 0, FXT_F_EVENT_NAME, 0xffff},
    {"event/arguments-missing", "instant", -1, 0, FXT_F_EVENT_ARGUMENT_COUNT, 15},
    {"event/name-not-utf8", "instant", -1, 5, FXT_F_WORD, UINT64_C(0xc0c0eda080f8fffe)},
    {"event/padding-not-zero", "instant", -1, 4, FXT_F_WORD, UINT64_C(0x6161616161616161)},
    {"argument/size-zero", "instant", FXT_ARG_INT32, ARGUMENT_WORD, FXT_F_ARG_SIZE, 0},
    {"argument/size-max", "instant", FXT_ARG_INT32, ARGUMENT_WORD, FXT_F_ARG_SIZE, 4095},
    {"argument/size-without-value", "instant", FXT_ARG_INT64, ARGUMENT_WORD, FXT_F_ARG_SIZE, 2},
    {"argument/name-overruns", "instant", FXT_ARG_INT32, ARGUMENT_WORD, FXT_F_ARG_NAME, 0xffff},
    {"argument/string-overruns", "instant", FXT_ARG_STRING, ARGUMENT_WORD, FXT_F_ARG_STRING,
     0xffff},
    {"argument/blob-overruns", "instant", FXT_ARG_BLOB, ARGUMENT_WORD, FXT_F_ARG_BLOB_LENGTH,
     UINT32_MAX},
    {"argument/reserved-bits", "instant", FXT_ARG_BOOL, ARGUMENT_WORD, FXT_F_ARG_VALUE, UINT32_MAX},
    {"argument/unknown-size-zero", "instant", FXT_ARG_BLOB + 1, ARGUMENT_WORD, FXT_F_ARG_SIZE, 0},
    {"argument/unknown-size-max", "instant", FXT_ARG_BLOB + 1, ARGUMENT_WORD, FXT_F_ARG_SIZE, 4095},
    {"string/text-overruns", "string", -1, 0, FXT_F_STRING_LENGTH, 0x7fff},
    {"string/not-utf8", "string", -1, 1, FXT_F_WORD, UINT64_MAX},
    {"blob/payload-overruns", "blob", -1, 0, FXT_F_BLOB_LENGTH, 0x7fff},
    {"log/message-overruns", "log", -1, 0, FXT_F_LOG_LENGTH, 0x7fff},
    {"kernel_object/arguments-missing", "kernel_object", -1, 0, FXT_F_OBJECT_ARGUMENT_COUNT, 15},
    {"thread_wakeup/arguments-missing", "thread_wakeup", -1, 0, FXT_F_SCHEDULING_ARGUMENT_COUNT,
     15},
    {"legacy_context_switch/outgoing-running", "legacy_context_switch", -1, 0,
     FXT_F_LEGACY_OUTGOING_STATE, FXT_STATE_RUNNING},
    {"profiler_module/build-id-overruns", "profiler_module", -1, 0, FXT_F_MODULE_BUILD_ID_LENGTH,
     255},
    {"profiler_backtrace/frames-missing", "profiler_backtrace", -1, 0, FXT_F_BACKTRACE_FRAME_COUNT,
     255},
    {"large_blob/length-wraps", "large_blob", -1, 8, FXT_F_WORD, UINT64_MAX},
    {"bare_large_blob/length-wraps", "bare_large_blob", -1, 5, FXT_F_WORD, UINT64_MAX - 3},
    {"bare_large_blob/length-of-a-terabyte", "bare_large_blob", -1, 5, FXT_F_WORD,
     UINT64_C(1) << 40},
};

/* In records whose references are all indexes, so that nothing else moves. */
static const struct patch dangling[] = {
    {"event/undefined-category", "instant", -1, 0, FXT_F_EVENT_CATEGORY, 9},
    {"event/undefined-name", "instant", -1, 0, FXT_F_EVENT_NAME, FXT_MAX_STRING_INDEX},
    {"event/undefined-thread", "instant", -1, 0, FXT_F_EVENT_THREAD, FXT_MAX_THREAD_INDEX},
    {"argument/undefined-name", "instant", FXT_ARG_INT32, 2, FXT_F_ARG_NAME, 9},
    {"argument/undefined-string", "instant", FXT_ARG_STRING, 2, FXT_F_ARG_STRING, 9},
    {"log/undefined-thread", "log", -1, 0, FXT_F_LOG_THREAD, 9},
};

static const struct patch open_questions[] = {
    {"time-past-63-bits", "instant", -1, 1, FXT_F_WORD, UINT64_MAX},
    {"nul-in-name", "instant", -1, 5, FXT_F_WORD, UINT64_C(0x6161616100616161)},
    {"end-before-start", "duration_complete", -1, 7, FXT_F_WORD, 1},
    {"end-without-begin", "instant", -1, 0, FXT_F_EVENT_TYPE, FXT_EVENT_DURATION_END},
    {"begin-without-end", "instant", -1, 0, FXT_F_EVENT_TYPE, FXT_EVENT_DURATION_BEGIN},
    {"flow-end-alone", "flow_begin", -1, 0, FXT_F_EVENT_TYPE, FXT_EVENT_FLOW_END},
    {"async-end-alone", "async_begin", -1, 0, FXT_F_EVENT_TYPE, FXT_EVENT_ASYNC_END},
    {"counter-without-a-number", "counter", FXT_ARG_INT64, ARGUMENT_WORD, FXT_F_ARG_TYPE,
     FXT_ARG_KOID},
    {"unassigned-blob-type", "blob", -1, 0, FXT_F_BLOB_TYPE, 200},
    {"unassigned-thread-state", "context_switch", -1, 0, FXT_F_SWITCH_OUTGOING_STATE, 15},
    {"mapping-without-module", "profiler_mmap", -1, 0, FXT_F_MODULE_ID, 9},
};

static void put_patched(struct scenario *scenario, const struct patch *patch) {
    if (patch->argument < 0) {
        put_victim(scenario, patch->type);
    } else {
        put_instant(scenario);
        struct fxt_record record = sample(scenario, patch->type);
        record.argument_count = 0;
        add_argument(scenario, &record, sample_argument(scenario, (unsigned)patch->argument, 1));
        put_silent(scenario, record);
    }
    patch_field(scenario, patch->word, patch->field, patch->value);
    put_instant(scenario);
}

static void build_patch(struct scenario *scenario, const struct test_case *test) {
    put_patched(scenario, &patches[test->variant]);
}

static void build_dangling(struct scenario *scenario, const struct test_case *test) {
    scenario->encoding = INDEX_ALL;
    put_patched(scenario, &dangling[test->variant]);
}

static void build_open_question(struct scenario *scenario, const struct test_case *test) {
    put_patched(scenario, &open_questions[test->variant]);
}

static const struct family wrong_field = {
    READERS, GRADE_SURVIVE, build_patch,
    "A wrong length or count, or bytes that the format forbids, cause no crash and no hang."};
static const struct family undefined = {
    READERS, GRADE_SURVIVE, build_dangling,
    "An index that was never defined causes no crash and no hang."};
static const struct family open_question = {READERS, GRADE_OBSERVE, build_open_question, is_silent};

static void build_start(struct scenario *scenario, const struct test_case *test) {
    put_instant(scenario);
    scenario->input.length = test->variant;
}

static void build_magic(struct scenario *scenario, const struct test_case *test) {
    put_instant(scenario);
    scenario->last_record = 0;
    patch_field(scenario, 0, FXT_F_WORD, test->number);
}

static void build_stray_words(struct scenario *scenario, const struct test_case *test) {
    put_instant(scenario);
    for (unsigned i = 0; i < test->variant; i++) {
        put_word(scenario, test->number);
    }
    put_instant(scenario);
}

static void build_setting(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record record = {.kind = (enum fxt_kind)test->variant};
    if (record.kind == FXT_KIND_INITIALIZATION) {
        record.as.initialization.ticks_per_second = test->number;
    } else {
        record.as.provider.id = (uint32_t)test->number;
    }
    put_instant(scenario);
    put_silent(scenario, record);
    put_instant(scenario);
}

static void build_same_names(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record event = sample(scenario, "instant");
    struct fxt_argument second = plain_argument(scenario, 2);
    (void)test;
    add_argument(scenario, &event, plain_argument(scenario, 1));
    second.name = event.arguments->name;
    add_argument(scenario, &event, second);
    put(scenario, event);
}

static void build_two_word_process(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record object = sample(scenario, "userspace_object");
    (void)test;
    object.as.userspace_object.inline_tid = true;
    object.thread.tid = 11;
    put_and_go_on(scenario, object);
}

static void build_long_string(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record event = sample(scenario, "instant");
    (void)test;
    event.name = repeated(scenario, "long ", FXT_MAX_STRING_BYTES + 1);
    put_and_go_on(scenario, event);
}

static const struct single singles[] = {
    {"unspecified/arguments-of-one-name", {BOTH, GRADE_OBSERVE, build_same_names, is_silent}},
    {"unspecified/two-word-process", {READERS, GRADE_OBSERVE, build_two_word_process, is_silent}},
    {"unspecified/string-of-32001-bytes", {READERS, GRADE_OBSERVE, build_long_string, is_silent}},
};

static void add_whole_file_cases(struct catalog *catalog) {
    static const char no_trace[] = "A file that is no sound trace causes no crash and no hang.";
    static const struct family start = {READERS, GRADE_SURVIVE, build_start, no_trace};
    static const struct family magic = {READERS, GRADE_SURVIVE, build_magic, no_trace};
    static const struct family stray = {READERS, GRADE_SURVIVE, build_stray_words, no_trace};
    static const struct family wrong = {READERS, GRADE_SURVIVE, build_setting, no_trace};
    static const struct family odd = {READERS, GRADE_OBSERVE, build_setting, is_silent};
    static const struct family odd_start = {READERS, GRADE_OBSERVE, build_start, is_silent};
    add_case(catalog, CASE(start, .variant = 0), "faulty/file/empty");
    add_case(catalog, CASE(start, .variant = 5), "faulty/file/half-a-magic");
    add_case(catalog, CASE(magic, .number = FXT_MAGIC ^ 1 << 30), "faulty/file/wrong-magic");
    add_case(catalog, CASE(magic, .number = UINT64_C(0x6563617274227b5b)), "faulty/file/text");
    add_case(catalog, CASE(magic, .number = fxt_field_put(FXT_F_RECORD_SIZE, 1)),
             "faulty/file/no-magic");
    add_case(catalog, CASE(stray, .variant = 1, .number = FXT_MAGIC ^ 1 << 30),
             "faulty/file/wrong-second-magic");
    add_case(catalog,
             CASE(stray, .variant = 1, .number = fxl_with_field(FXT_MAGIC, FXT_F_RECORD_SIZE, 0)),
             "faulty/file/magic-of-size-zero");
    add_case(catalog, CASE(stray, .variant = 1), "faulty/file/zero-word");
    add_case(catalog, CASE(stray, .variant = 8192), "faulty/file/zero-pages");
    add_case(catalog, CASE(stray, .variant = 4, .number = UINT64_MAX), "faulty/file/all-ones");
    add_case(catalog, CASE(wrong, .variant = FXT_KIND_INITIALIZATION), "faulty/file/tick-rate-0");
    add_case(catalog, CASE(wrong, .variant = FXT_KIND_PROVIDER_SECTION, .number = 9),
             "faulty/file/undeclared-provider");
    add_case(catalog, CASE(wrong, .variant = FXT_KIND_PROVIDER_SECTION, .number = UINT32_MAX),
             "faulty/file/undeclared-last-provider");
    add_case(catalog, CASE(odd_start, .variant = FXT_WORD_BYTES), "unspecified/magic-alone");
    add_case(catalog, CASE(odd, .variant = FXT_KIND_INITIALIZATION, .number = 1000),
             "unspecified/rate-changes");
    add_case(catalog,
             CASE(odd, .variant = FXT_KIND_PROVIDER_INFO, .number = 1, .encoding = INDEX_ALL),
             "unspecified/provider-declared-twice");
    add_case(catalog, CASE(odd, .variant = FXT_KIND_PROVIDER_EVENT, .number = 9),
             "unspecified/event-of-undeclared-provider");
}

static void add_victim(struct catalog *catalog, const char *type) {
    static const char *const cuts[] = {"in-header", "after-header", "last-word", "last-byte"};
    static const char *const sizes[] = {"zero", "of-header", "one-short", "max"};
    /* Events are framed alike: one without a word after its arguments and one with are enough. */
    const struct text_type *layout = type_named(type);
    bool in_full = !layout || layout->kind != FXT_KIND_EVENT || layout->number <= FXT_EVENT_COUNTER;
    for (unsigned i = 0; i < COUNT_OF(cuts); i++) {
        if (in_full || i == LAST_WORD) {
            add_case(catalog, CASE(cut, .type = type, .variant = i), "cut/%s/%s", type, cuts[i]);
        }
        if (in_full || i == SIZE_ONE_SHORT) {
            add_case(catalog, CASE(wrong_size, .type = type, .variant = i), "faulty/%s/size-%s",
                     type, sizes[i]);
        }
    }
}

void add_damage_cases(struct catalog *catalog) {
    for (const char *const *type = record_types; *type; type++) {
        add_victim(catalog, *type);
    }
    add_victim(catalog, "string");
    add_victim(catalog, "thread");
    for (unsigned i = 0; i < COUNT_OF(patches); i++) {
        add_case(catalog, CASE(wrong_field, .variant = i), "faulty/%s", patches[i].name);
    }
    for (unsigned i = 0; i < COUNT_OF(dangling); i++) {
        add_case(catalog, CASE(undefined, .variant = i), "faulty/%s", dangling[i].name);
    }
    add_whole_file_cases(catalog);
    for (unsigned i = 0; i < COUNT_OF(open_questions); i++) {
        add_case(catalog, CASE(open_question, .variant = i), "unspecified/%s",
                 open_questions[i].name);
    }
    add_singles(catalog, singles, COUNT_OF(singles));
}
