/* Ordinary values that invite a library to tidy them. */
#include <string.h>

#include "cases/boundaries/slots.h"

#define TEXT(literal) \
    { .text = (literal), .length = sizeof(literal) - 1 }
#define TEXTS(...)                \
    (const struct fxt_string[]) { \
        __VA_ARGS__, {            \
            0                     \
        }                         \
    }

static const struct {
    const char *label;
    const struct fxt_string *texts;
} contents[] = {
    {"byte-order-mark",
     TEXTS(TEXT("\xef\xbb\xbfmark"), TEXT("\xef\xbb\xbf"), TEXT("mark\xef\xbb\xbf"))},
    {"white-space",
     TEXTS(TEXT(" "), TEXT("line\n"), TEXT("line\r\n"), TEXT("\nline"), TEXT("one\r\ntwo\rthree"),
           TEXT("\ttab\t"), TEXT("two  spaces"), TEXT("\xc2\xa0hard\xc2\xa0"), TEXT("eight   "))},
    {"control-characters",
     TEXTS(TEXT("\x01\x02\x03\x04\x05\x06\a\b\t\n\v\f\r\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x17\x18"
                "\x19\x1a\x1b\x1c\x1d\x1e\x1f\x7f"),
           TEXT("\x1b[31mred\x1b[0m"), TEXT("\xc2\x80\xc2\x85\xc2\x9f"),
           TEXT("\xe2\x80\x8b\xe2\x80\xa8\xe2\x80\xa9\xe2\x80\xae\xe2\x80\xac"))},
    /* Both sides of each length of character and of the surrogates, and the last character. */
    {"unicode-edges",
     TEXTS(TEXT("\xc2\x80"), TEXT("\xc3\xbf"), TEXT("\xdf\xbf"), TEXT("\xe0\xa0\x80"),
           TEXT("\xed\x9f\xbf"), TEXT("\xee\x80\x80"), TEXT("\xef\xbf\xbd"), TEXT("\xef\xbf\xbe"),
           TEXT("\xef\xbf\xbf"), TEXT("\xf0\x90\x80\x80"), TEXT("\xf4\x8f\xbf\xbf"),
           TEXT("seven..\xf0\x9f\x8e\xa8"), TEXT("e\xcc\x81"), TEXT("\xc3\xa9"),
           TEXT("\xef\xac\x81\xe2\x84\xab"))},
    {"like-other-things",
     TEXTS(TEXT("007"), TEXT("-1"), TEXT("1.50"), TEXT("0x1F"), TEXT("true"), TEXT("null"),
           TEXT("NaN"), TEXT("UPPER lower"), TEXT("%s%n%%{0}$1"), TEXT("\\u0041\\n\\"),
           TEXT("\"quoted\""), TEXT("a,b;c:d=e"), TEXT("/usr/lib/../a.so"), TEXT("a%20b&amp;"),
           TEXT("name"), TEXT("type"), TEXT("process"), TEXT("__proto__"), TEXT("<unknown>"))},
    {"like-conventions",
     TEXTS(TEXT("kernel:meta"), TEXT("cpu-0"), TEXT("idle"), TEXT("thread_name"), TEXT("id"),
           TEXT("ts"), TEXT("args"), TEXT("value"), TEXT("scope"), TEXT("gfx,input"),
           TEXT("disabled-by-default-gfx"), TEXT("_ZN3gfx4drawEv"), TEXT("gfx::draw(int)"),
           TEXT("C:\\lib\\a.dll"), TEXT("a.so (deleted)"), TEXT("a.b[0]"), TEXT("{\"hex\": 1}"),
           TEXT("#draw"), TEXT("[INFO] draw"))},
    /* Last, where build_nul_in_each_place finds it. */
    {"nul", TEXTS(TEXT("one"), TEXT("one\0two"), TEXT("one\0six"), TEXT("one\0"), TEXT("\0one"))},
};

static void build_texts(struct scenario *scenario, const struct test_case *test) {
    for (const struct fxt_string *text = contents[test->number].texts; text->text; text++) {
        put(scenario, sample_for(scenario, test, *text));
        allow_loss(scenario, test->family->grading == GRADE_LIMIT ? LOSS_RECORD : LOSS_NONE);
    }
}

static const char as_it_is[] =
    "A string comes through as it is: nothing is trimmed, normalized, replaced or interpreted.";
static const struct family texts = {BOTH, GRADE_EXACT, build_texts, as_it_is};
static const char ends_at_length[] =
    "The length of a string says where it ends. One with NUL may be refused or left out, but not "
    "cut there. An adapter that cannot pass it on says that it is unsupported.";
static const struct family with_nul = {BOTH, GRADE_LIMIT, build_texts, ends_at_length};

/* The places that `text_places` leaves out may have code of their own. */
static void build_each_place(struct scenario *scenario, const struct test_case *test) {
    struct slots slots = slots_of(test->type);
    for (const struct slot *slot = slots.items; slot < slots.items + slots.count; slot++) {
        struct test_case place = {.type = test->type, .key = slot->key};
        bool exposed = strchr(slot->key, '.')
                           ? exposes_argument(scenario, test->type, FXT_ARG_STRING)
                           : exposes(scenario, test->type, slot->key);
        for (size_t i = 0; i < COUNT_OF(contents) && slot->is_text && exposed; i++) {
            for (const struct fxt_string *text = contents[i].texts;
                 text->text && strcmp(contents[i].label, "nul") != 0; text++) {
                put_in_context(scenario, sample_for(scenario, &place, *text));
            }
        }
    }
    put_in_context(scenario, sample(scenario, test->type));
}

static void build_nul_in_each_place(struct scenario *scenario, const struct test_case *test) {
    struct slots slots = slots_of(test->type);
    for (const struct slot *slot = slots.items; slot < slots.items + slots.count; slot++) {
        if (slot->is_text && !strchr(slot->key, '.')) {
            build_texts(scenario, &CASE(with_nul, .type = test->type, .key = slot->key,
                                        .number = COUNT_OF(contents) - 1));
        }
    }
}

/* Some character lies across the end of any piece, and escapes take up to six times the room. */
static void build_long_texts(struct scenario *scenario, const struct test_case *test) {
    static const char *const patterns[] = {"\xe2\x82\xac", "a\xf0\x9f\x8e\xa8\xc3\xa9", "\x01",
                                           "\"\\\n"};
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        put(scenario,
            sample_for(scenario, test, repeated(scenario, patterns[i], (size_t)test->number)));
    }
}

static const struct family each_place = {BOTH, GRADE_EXACT, build_each_place, as_it_is};
static const struct family nul_in_each_place = {BOTH, GRADE_LIMIT, build_nul_in_each_place,
                                                ends_at_length};
static const struct family long_texts = {BOTH, GRADE_EXACT, build_long_texts, as_it_is};

static void add_texts(struct catalog *catalog, const struct place *place) {
    for (size_t i = 0; i < COUNT_OF(contents); i++) {
        struct test_case test = CASE(texts, .type = place->type, .key = place->key, .number = i);
        test.family = strcmp(contents[i].label, "nul") == 0 ? &with_nul : &texts;
        add_both_encodings(
            catalog, test, place->encoding,
            pool_format(&catalog->pool, "text/%s/%s", place->label, contents[i].label));
    }
    add_case(catalog,
             CASE(long_texts, .type = place->type, .key = place->key, .number = place->most),
             "text/%s/long-and-not-plain", place->label);
}

static void build_payloads(struct scenario *scenario, const struct test_case *test) {
    static const struct fxt_string payloads[] = {
        TEXT("\0"),
        TEXT("\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"),
        TEXT("\0\0\0\0\0\0\0\0after zeros....."),
        TEXT("before zeros....\0\0\0\0\0\0\0\0"),
        TEXT("zero....\0\0\0\0\0\0\0\0between."),
        TEXT("\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff"),
        TEXT("\xef\xbb\xbf text\r\n\x1a\n \r\n\n"),
        TEXT("\x1f\x8b\x08\0\0\0\0\0"),
        /* The magic, and an initialization record. */
        TEXT("\x10\0\x04\x46\x78\x54\x16\0\x21\0\0\0\0\0\0\0\x01\0\0\0\0\0\0\0"),
    };
    for (size_t i = 0; i < COUNT_OF(payloads); i++) {
        struct fxt_bytes bytes = bytes_of(payloads[i]);
        /* Frames are whole words, at an address that suits them. */
        bytes.data = pool_copy(&scenario->pool, bytes.data, bytes.length);
        put_and_go_on(scenario, sample_with(scenario, test->type, test->key, bytes));
    }
}

static const struct family payloads = {
    BOTH, GRADE_EXACT, build_payloads,
    "Bytes come through as they are, also zeros at either end, text, and what looks like records."};

static void build_repeated(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record record = sample(scenario, test->type);
    put_in_context(scenario, record);
    put_in_context(scenario, record);
    /* Then the same but for the time. */
    record.timestamp += key_named(type_named(test->type), "ts") ? TICKS_APART : 0;
    if (is_event(&record, FXT_EVENT_DURATION_COMPLETE)) {
        record.as.event.end += TICKS_APART;
    }
    put_in_context(scenario, record);
}

static const struct family repeated_record = {BOTH, GRADE_EXACT, build_repeated,
                                              "A record that repeats the one before is a record."};

/* Every key of the same sort has the same value. */
static void build_equal_fields(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record record = sample(scenario, test->type);
    const struct text_type *type = type_named(test->type);
    FOR_EACH_KEY (key, type) {
        if (holds_text(key)) {
            set_value(&record, key, (struct value){.bytes = bytes_of(text_of("same"))});
        } else if (key->max == UINT64_MAX && !holds_bytes(key) &&
                   !(is_of_process(type) && key->value == VALUE_TID)) {
            set_value(&record, key, (struct value){.number = scenario->clock});
        }
    }
    put_and_go_on(scenario, record);
}

static const struct family equal_fields = {BOTH, GRADE_EXACT, build_equal_fields,
                                           "Fields may be equal: a start and its end, a process "
                                           "and its thread, both threads of a switch."};

static void build_empty_duration(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record event = sample(scenario, test->type);
    event.as.event.end = event.timestamp;
    put(scenario, event);
    if (test->variant) {
        event.as.event.type = (uint8_t)test->variant;
        put(scenario, event);
    }
}

static const struct family empty_duration = {BOTH, GRADE_EXACT, build_empty_duration,
                                             "A duration may end at the tick at which it starts."};

static void build_other_end(struct scenario *scenario, const struct test_case *test) {
    static const char *const names[] = {"", "another name"};
    (void)test;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        put(scenario, sample(scenario, "duration_begin"));
        struct fxt_record end = sample(scenario, "duration_end");
        end.category = end.name = text_of(names[i]);
        put(scenario, end);
    }
}

static void build_renamed(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record object = sample(scenario, test->type);
    need(scenario, test->type, "name");
    put(scenario, object);
    object.name = text_of("new");
    put(scenario, object);
}

static const struct family renamed = {BOTH, GRADE_EXACT, build_renamed,
                                      "An object may be described again, under another name."};

static void build_lone_thread(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record object = sample(scenario, "kernel_object");
    (void)test;
    object.as.kernel_object.type = FXT_OBJECT_THREAD;
    put(scenario, object);
}

static void build_raw_names(struct scenario *scenario, const struct test_case *test) {
    /* No character starts so, an overlong one, a surrogate, one past the last, and a cut one. */
    static const char *const names[] = {
        "\xff\xfe",         "\x80",        "\xc0\xaf",    "\xed\xa0\x80",
        "\xf4\x90\x80\x80", "seven..\xe2", "caf\xe9 noir"};
    (void)test;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        put(scenario, sample_with(scenario, "kernel_object", "name", bytes_of(text_of(names[i]))));
    }
}

static void build_long_message(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record log = sample_with(scenario, "log", "message", bytes_of(text_of("")));
    (void)test;
    put(scenario, sample(scenario, "log"));
    log.name = distinct_text(scenario, 1,
                             (FXT_MAX_RECORD_WORDS - inline_words(scenario, log)) * FXT_WORD_BYTES);
    put(scenario, log);
    allow_loss(scenario, LOSS_PART);
}

static void build_long_definition(struct scenario *scenario, const struct test_case *test) {
    size_t length = (size_t)(FXT_MAX_RECORD_WORDS - 1) * FXT_WORD_BYTES;
    (void)test;
    put_named(scenario, define_string(scenario, 1, distinct_text(scenario, 1, length).text));
}

/* Each type after each, under the same two names and with an equal value where they share one. */
static void build_argument_pairs(struct scenario *scenario, const struct test_case *test) {
    need(scenario, "instant", "args");
    for (unsigned i = 0; i < (FXT_ARG_BLOB + 1) * (FXT_ARG_BLOB + 1); i++) {
        unsigned first = i / (FXT_ARG_BLOB + 1);
        unsigned second = i % (FXT_ARG_BLOB + 1);
        if (exposes_argument(scenario, "instant", first) &&
            exposes_argument(scenario, "instant", second)) {
            struct fxt_record event = sample(scenario, "instant");
            struct fxt_argument other = sample_argument(scenario, second, 1);
            other.name = text_of(test->variant ? "ARG1" : "arg");
            add_argument(scenario, &event, sample_argument(scenario, first, 1));
            add_argument(scenario, &event, other);
            put(scenario, event);
        }
    }
}

static const struct family argument_pairs = {
    BOTH, GRADE_EXACT, build_argument_pairs,
    "Any type of argument may follow any other, and a name has no type beyond its record."};

static const struct single singles[] = {
    {"ordinary/duration_end/other-name",
     {BOTH, GRADE_EXACT, build_other_end, "An end need not repeat the name of its begin."}},
    {"kernel-object/name-of-any-bytes",
     {READERS, GRADE_EXACT, build_raw_names,
      "The inline name of a kernel object may be any bytes."}},
    {"size/log/message",
     {READERS, GRADE_LIMIT, build_long_message,
      "A message over 32000 bytes may be refused, left out or shortened, but is not misread."}},
    {"unspecified/string-record-of-4095-words",
     {READERS, GRADE_OBSERVE, build_long_definition, is_silent}},
    {"kernel-object/thread-without-process",
     {BOTH, GRADE_EXACT, build_lone_thread, "The argument \"process\" of a thread is optional."}},
};

void add_ordinary_cases(struct catalog *catalog) {
    for (const struct place *place = text_places; place->label; place++) {
        add_texts(catalog, place);
    }
    for (const struct place *place = payload_places; place->label; place++) {
        add_case(catalog, CASE(payloads, .type = place->type, .key = place->key),
                 "payload/%s/like-other-things", place->label);
    }
    add_case(catalog, CASE(payloads, .type = "profiler_backtrace", .key = "frames"),
             "payload/backtrace/like-other-things");
    for (const char *const *type = record_types; *type; type++) {
        add_case(catalog, CASE(repeated_record, .type = *type), "ordinary/%s/repeated", *type);
        add_case(catalog, CASE(equal_fields, .type = *type), "ordinary/%s/equal-fields", *type);
        if (key_named(type_named(*type), "name") || key_named(type_named(*type), "args")) {
            add_case(catalog, CASE(each_place, .type = *type), "ordinary/%s/texts", *type);
        }
    }
    add_case(catalog, CASE(empty_duration, .type = "duration_complete"),
             "ordinary/duration_complete/empty");
    add_case(catalog,
             CASE(empty_duration, .type = "duration_begin", .variant = FXT_EVENT_DURATION_END),
             "ordinary/duration_begin/empty");
    add_case(catalog, CASE(empty_duration, .type = "async_begin", .variant = FXT_EVENT_ASYNC_END),
             "ordinary/async_begin/empty");
    static const char *const other_places[] = {"large_blob", "bare_large_blob", "userspace_object"};
    for (size_t i = 0; i < COUNT_OF(other_places); i++) {
        add_case(catalog, CASE(nul_in_each_place, .type = other_places[i]), "text/%s/nul",
                 other_places[i]);
    }
    add_case(catalog, CASE(renamed, .type = "kernel_object"), "ordinary/kernel_object/renamed");
    add_case(catalog, CASE(renamed, .type = "userspace_object"),
             "ordinary/userspace_object/renamed");
    add_both_encodings(catalog, CASE(argument_pairs, .variant = 0), INDEX_ALL,
                       "argument/instant/each-pair");
    add_case(catalog, CASE(argument_pairs, .variant = 1), "argument/instant/names-differ-in-case");
    add_singles(catalog, singles, COUNT_OF(singles));
}
