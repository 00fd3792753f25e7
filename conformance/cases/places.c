/* Text and payloads in each place, at the lengths where padding and length fields go wrong. */
#include <string.h>

#include "cases/catalog.h"
#include "cases/places.h"

const struct place text_places[] = {
    {"category", "instant", "category", FXT_MAX_STRING_BYTES, INDEX_CATEGORY},
    {"name", "instant", "name", FXT_MAX_STRING_BYTES, INDEX_NAME},
    {"argument-name", "instant", "args.name", FXT_MAX_STRING_BYTES, INDEX_ARGUMENT_NAME},
    {"argument-value", "instant", "args.string", FXT_MAX_STRING_BYTES, INDEX_ARGUMENT_VALUE},
    {"blob-name", "blob", "name", FXT_MAX_STRING_BYTES, 0},
    {"object-name", "kernel_object", "name", FXT_MAX_STRING_BYTES, 0},
    {"log", "log", "message", FXT_MAX_STRING_BYTES, 0},
    {"module-name", "profiler_module", "name", 255, 0},
    {"provider-name", "provider_info", "name", 255, 0},
    {0},
};

const struct place payload_places[] = {
    {"blob", "blob", "payload", 32736, 0},
    {"argument", "instant", "args.blob", 32688, 0},
    {"build-id", "profiler_module", "build_id", 255, 0},
    {"large_blob", "large_blob", "payload", 300000, 0},
    {"bare_large_blob", "bare_large_blob", "payload", 300000, 0},
    {0},
};

static struct fxt_argument argument_with(struct scenario *scenario, const char *part,
                                         struct fxt_bytes bytes) {
    const struct text_type *type = argument_type_named(part);
    struct fxt_argument argument =
        type ? sample_argument(scenario, type->number, 1) : plain_argument(scenario, 1);
    set_value(&argument, type ? value_key(&argument) : fxt_text_argument_type(&argument)->keys,
              (struct value){.bytes = bytes});
    return argument;
}

struct fxt_record sample_with(struct scenario *scenario, const char *type, const char *key,
                              struct fxt_bytes bytes) {
    struct fxt_record record = sample(scenario, type);
    const char *dot = strchr(key, '.');
    need(scenario, type, dot ? "args" : key);
    if (dot) {
        add_argument(scenario, &record, argument_with(scenario, dot + 1, bytes));
    } else {
        set_bytes(&record, key, bytes);
    }
    if (record.kind == FXT_KIND_PROVIDER_INFO) {
        record.as.provider.id = 1;
        scenario->bare = true;
        scenario->about_settings = true;
    }
    return record;
}

static void build_text(struct scenario *scenario, const struct test_case *test) {
    struct fxt_string text = repeated(scenario, test->text, (size_t)test->number);
    struct fxt_record record = sample_with(scenario, test->type, test->key, bytes_of(text));
    put_in_context(scenario, record);
    if (record.kind == FXT_KIND_PROVIDER_INFO) {
        put_aside(scenario, initialization(FXT_DEFAULT_TICKS_PER_SECOND));
    }
    put_aside(scenario, sample(scenario, "instant"));
}

static const struct family text_length = {
    BOTH, GRADE_EXACT, build_text,
    "The length of a string counts bytes, up to 32000 or what its field holds. It has no "
    "terminator, and zeros pad it to a whole word."};
static const struct family text_content = {BOTH, GRADE_EXACT, build_text,
                                           "A string is UTF-8, and may hold any character."};

static void add_text(struct catalog *catalog, const struct place *place) {
    static const struct {
        const char *label;
        const char *text;
    } contents[] = {
        {"multibyte", "caf\xc3\xa9 \xe2\x82\xac \xf0\x9f\x8e\xa8"},
        {"punctuation", " \"a\\b\" <c>&'%s'\t\n\x01 "},
    };
    const size_t lengths[] = {0, 1, 7, 8, 9, 255, 256, 4096, FXT_MAX_STRING_BYTES};
    struct test_case test = CASE(text_length, .type = place->type, .key = place->key,
                                 .text = "abcdefghijklmnopqrstuvw");
    for (size_t i = 0; i < COUNT_OF(lengths) && lengths[i] <= place->most; i++) {
        test.number = lengths[i];
        add_both_encodings(
            catalog, test, lengths[i] > 0 ? place->encoding : 0,
            pool_format(&catalog->pool, "text/%s/%zu-bytes", place->label, lengths[i]));
    }
    test.family = &text_content;
    for (size_t i = 0; i < COUNT_OF(contents); i++) {
        test.text = contents[i].text;
        test.number = strlen(test.text);
        add_both_encodings(
            catalog, test, place->encoding,
            pool_format(&catalog->pool, "text/%s/%s", place->label, contents[i].label));
    }
}

static void build_payload(struct scenario *scenario, const struct test_case *test) {
    struct fxt_bytes bytes = noise(scenario, (size_t)test->number);
    put_and_go_on(scenario, sample_with(scenario, test->type, test->key, bytes));
}

static const struct family payload = {
    BOTH, GRADE_EXACT, build_payload,
    "A payload is any bytes. Its length counts them, and zeros pad it to a whole word."};
static const struct family large_payload = {
    BOTH, GRADE_EXACT, build_payload,
    "The size of a large record has 32 bits, so it may be over 4095 words."};

static void add_payload(struct catalog *catalog, const struct place *place) {
    const size_t lengths[] = {0, 1, 7, 8, 9, 256, 4096, 32768, 100001, place->most};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        bool large = lengths[i] > (size_t)FXT_MAX_RECORD_WORDS * FXT_WORD_BYTES;
        if (lengths[i] <= place->most) {
            add_case(catalog,
                     CASE(*(large ? &large_payload : &payload), .type = place->type,
                          .key = place->key, .number = lengths[i]),
                     "payload/%s/%zu-bytes", place->label, lengths[i]);
        }
    }
}

static void build_frames(struct scenario *scenario, const struct test_case *test) {
    size_t count = (size_t)test->number;
    put_and_go_on(scenario, sample_with(scenario, "profiler_backtrace", "frames",
                                        sample_frames(scenario, count)));
}

static const struct family frames = {BOTH, GRADE_EXACT, build_frames,
                                     "A backtrace holds up to 255 frames of one word each."};

void add_place_cases(struct catalog *catalog) {
    static const unsigned frame_counts[] = {0, 1, 255};
    for (const struct place *place = text_places; place->label; place++) {
        add_text(catalog, place);
    }
    for (const struct place *place = payload_places; place->label; place++) {
        add_payload(catalog, place);
    }
    for (size_t i = 0; i < COUNT_OF(frame_counts); i++) {
        add_case(catalog, CASE(frames, .number = frame_counts[i]), "payload/backtrace/%u-frames",
                 frame_counts[i]);
    }
}
