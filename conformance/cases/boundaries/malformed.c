/* For readers: each reserved bit set, each length too long, each index undefined, and more cuts. */
#include <string.h>

#include "cases/boundaries/slots.h"
#include "format/layout.h"

static bool is_large(enum fxt_kind kind) {
    return fxl_size_field(fxl_kinds[kind].type_bits) == FXT_F_LARGE_SIZE;
}

/* After a doubtful record a reader may stop, so this one is optional too. */
static void put_follower(struct scenario *scenario) {
    put_aside(scenario, sample(scenario, "instant"));
    allow_loss(scenario, LOSS_RECORD);
}

/* It fixes the origin for a library that rebases time, whatever becomes of the next record. */
static void put_leader(struct scenario *scenario) {
    struct fxt_record event = sample(scenario, "instant");
    event.timestamp = 0;
    put_aside(scenario, event);
    allow_loss(scenario, LOSS_RECORD);
}

/* An instant whose arguments start at FIRST_ARGUMENT. */
enum {
    FIRST_ARGUMENT = 4
};

static struct fxt_record bare_host(struct scenario *scenario) {
    struct fxt_record record = sample(scenario, "instant");
    clear_slots(&record);
    need(scenario, "instant", "args");
    return record;
}

static void put_reserved_host(struct scenario *scenario, const struct test_case *test) {
    if (test->type) {
        put_in_context(scenario, sample(scenario, test->type));
    } else {
        struct fxt_record record = bare_host(scenario);
        add_argument(scenario, &record, sample_argument(scenario, (unsigned)test->number, 2));
        put(scenario, record);
    }
    allow_loss(scenario, test->type ? LOSS_RECORD : LOSS_PART);
}

/* `variant` is the word, and `number` the type of argument if there is no type of record. */
static void build_reserved(struct scenario *scenario, const struct test_case *test) {
    enum fxl_layout_id layout = fxl_argument_layout(test->number);
    if (test->type) {
        enum fxt_kind kind = type_named(test->type)->kind;
        layout = test->variant == 0            ? (enum fxl_layout_id)kind
                 : kind == FXT_KIND_LARGE_BLOB ? LAYOUT_LARGE_METADATA
                                               : LAYOUT_LARGE_NAMES;
    }
    put_leader(scenario);
    for (uint64_t bit = 1; bit != 0; bit <<= 1) {
        if (bit & fxl_layouts[layout].reserved) {
            put_reserved_host(scenario, test);
            patch_field(scenario, test->variant, FXT_F_WORD,
                        read_field(scenario, test->variant, FXT_F_WORD) | bit);
            put_follower(scenario);
        }
    }
}

static const struct family reserved = {
    READERS, GRADE_LIMIT, build_reserved,
    "A later version may use reserved bits. A reader may refuse or skip such a record, but takes "
    "them for no part of another field."};

static void shrink_field(struct scenario *scenario, size_t word, enum fxt_field field) {
    patch_field(scenario, word, field, read_field(scenario, word, field) - 1);
}

static void remove_word(struct scenario *scenario, size_t word) {
    struct fxt_text_buffer *trace = &scenario->input;
    size_t at = scenario->last_record + word * FXT_WORD_BYTES;
    trace->length -= FXT_WORD_BYTES;
    memmove(trace->data + at, trace->data + at + FXT_WORD_BYTES, trace->length - at);
    shrink_field(scenario, 0, fxl_size_field(read_field(scenario, 0, FXT_F_WORD)));
    allow_loss(scenario, LOSS_PART);
}

/* The last word is missing. It is 0 or the end of some bytes, so a reader that makes do without it
 * passes too. */
static void build_overrun(struct scenario *scenario, const struct test_case *test) {
    put_leader(scenario);
    struct fxt_record record = sample(scenario, test->type);
    FOR_EACH_KEY (key, type_named(test->type)) {
        if (key->max > UINT32_MAX) {
            set_value(&record, key, (struct value){0});
        }
    }
    clear_slots(&record);
    if (test->key) {
        const struct test_case where = {.type = test->type, .key = test->key};
        struct fxt_string text = distinct_text(scenario, 1, (size_t)3 * FXT_WORD_BYTES);
        struct fxt_record filled = sample_for(scenario, &where, text);
        const struct text_key *key = key_named(type_named(test->type), test->key);
        if (key) {
            set_value(&record, key, get_value(&filled, key));
        }
        record.arguments = filled.arguments;
        record.argument_count = filled.argument_count;
    }
    put(scenario, record);
    remove_word(scenario, (scenario->input.length - scenario->last_record) / FXT_WORD_BYTES - 1);
    put_follower(scenario);
}

static void build_argument_overrun(struct scenario *scenario, const struct test_case *test) {
    put_leader(scenario);
    struct fxt_record record = bare_host(scenario);
    struct fxt_argument argument = sample_argument(scenario, test->variant, 1);
    if (fxl_is_wide(argument.type)) {
        argument.as.uint_value = 0;
    }
    add_argument(scenario, &record, argument);
    add_argument(scenario, &record, plain_argument(scenario, 2));
    put(scenario, record);
    shrink_field(scenario, FIRST_ARGUMENT, FXT_F_ARG_SIZE);
    remove_word(scenario,
                FIRST_ARGUMENT + (size_t)read_field(scenario, FIRST_ARGUMENT, FXT_F_ARG_SIZE));
    put_follower(scenario);
}

static const char ends_at_size[] =
    "A record or an argument ends where its size says. If its content needs more, a reader may "
    "refuse, skip or shorten it, but takes nothing from what follows.";
static const struct family overrun = {READERS, GRADE_LIMIT, build_overrun, ends_at_size};
static const struct family argument_overrun = {READERS, GRADE_LIMIT, build_argument_overrun,
                                               ends_at_size};

/* `variant` is the part. The record is the last, so what overruns it leaves the file too. */
static void build_wrong_part(struct scenario *scenario, const struct test_case *test) {
    enum fxt_kind kind = type_named(test->type)->kind;
    scenario->encoding = INDEX_ALL;
    put_instant(scenario);
    put_silent(scenario, sample(scenario, test->type));
    patch_field(scenario, is_large(kind), fxl_kinds[kind].parts[test->variant].field, test->number);
}

static const struct family wrong_part = {
    READERS, GRADE_SURVIVE, build_wrong_part,
    "No value of a reference, a length or a count causes a crash or a hang."};

static void add_wrong_part(struct catalog *catalog, const char *type, unsigned index) {
    const struct fxl_part *part = &fxl_kinds[type_named(type)->kind].parts[index];
    struct test_case test = CASE(wrong_part, .type = type, .variant = index);
    char *label = pool_format(&catalog->pool, "%s", part->label);
    for (char *space = strchr(label, ' '); space; space = strchr(space, ' ')) {
        *space = '-';
    }
    bool thread = FXL_HAS_THREAD_REF >> part->type & 1;
    if (thread || part->type == FXL_PART_CATEGORY || part->type == FXL_PART_NAME) {
        test.number = thread ? FXT_MAX_THREAD_INDEX : FXT_MAX_STRING_INDEX;
        add_case(catalog, test, "faulty/%s/%s-undefined", type, label);
    }
    test.number = thread ? 0 : fxt_field_max(part->field);
    add_case(catalog, test, "faulty/%s/%s-past-the-end", type, label);
}

static void add_type(struct catalog *catalog, const char *type) {
    const struct text_type *keys = type_named(type);
    const struct fxl_part *parts = fxl_kinds[keys->kind].parts;
    if (fxl_layouts[keys->kind].reserved != 0) {
        add_case(catalog, CASE(reserved, .type = type), "reserved/%s/header", type);
    }
    if (is_large(keys->kind)) {
        add_case(catalog, CASE(reserved, .type = type, .variant = 1), "reserved/%s/format", type);
    }
    if (keys->kind != FXT_KIND_BLOB) {
        add_case(catalog, CASE(overrun, .type = type), "overrun/%s/last-word", type);
    }
    if (keys->kind == FXT_KIND_EVENT && keys->number != FXT_EVENT_INSTANT) {
        return;
    }
    struct slots slots = slots_of(type);
    for (const struct slot *slot = slots.items; slot < slots.items + slots.count; slot++) {
        /* Those that can be last in a record, and that a shortened name does not hide. */
        if (is_large(keys->kind) ? strcmp(slot->key, "payload") == 0
                                 : strcmp(slot->key, "args.name") != 0) {
            add_case(catalog, CASE(overrun, .type = type, .key = slot->key), "overrun/%s/%s", type,
                     slot->label);
        }
    }
    for (unsigned i = 0; parts[i].type != FXL_PART_END; i++) {
        if (parts[i].field != FXT_F_WORD && parts[i].type != FXL_PART_NUMBER) {
            add_wrong_part(catalog, type, i);
        }
    }
}

enum victim {
    LONG_PAYLOAD,
    UNKNOWN_RECORD,
    UNKNOWN_LARGE_RECORD,
    PROVIDER_INFO,
    INITIALIZATION,
    ARGUMENTS,
    AFTER_LONG_TRACE
};

static struct fxt_record victim(struct scenario *scenario, enum victim which) {
    struct fxt_record record = sample(scenario, which == LONG_PAYLOAD ? "large_blob" : "instant");
    switch (which) {
    case LONG_PAYLOAD:
        need(scenario, "large_blob", NULL);
        set_bytes(&record, "payload", distinct_bytes(scenario, 1, 200000));
        return record;
    case UNKNOWN_RECORD:
        return unknown_record(scenario, FXT_RECORD_PROFILER + 1, 9);
    case UNKNOWN_LARGE_RECORD:
        return unknown_record(scenario, FXT_RECORD_LARGE | fxt_field_put(FXT_F_LARGE_TYPE, 1), 9);
    case PROVIDER_INFO:
        return (struct fxt_record){
            .kind = FXT_KIND_PROVIDER_INFO, .name = record.name, .as.provider.id = 2};
    case INITIALIZATION:
        return initialization(FXT_DEFAULT_TICKS_PER_SECOND);
    case ARGUMENTS:
        add_argument(scenario, &record, sample_argument(scenario, FXT_ARG_STRING, 1));
        return record;
    default:
        return record;
    }
}

/* `number` bytes of the victim are left, or all but 4. */
static void build_cut(struct scenario *scenario, const struct test_case *test) {
    for (unsigned i = 0; i < (test->variant == AFTER_LONG_TRACE ? 2500 : 1); i++) {
        put_instant(scenario);
    }
    put_silent(scenario, victim(scenario, (enum victim)test->variant));
    scenario->input.length =
        test->number ? scenario->last_record + (size_t)test->number : scenario->input.length - 4;
}

static const struct family cut = {READERS, GRADE_CUT, build_cut, yields_whole_records};

/* A reader that skips these by their size stays where it is. */
static void build_unknown_size(struct scenario *scenario, const struct test_case *test) {
    put_instant(scenario);
    put_word(scenario, test->number);
    put_instant(scenario);
}

static const struct family unknown_size = {
    READERS, GRADE_SURVIVE, build_unknown_size,
    "A record of an unknown type causes no crash and no hang, whatever its size."};

static void add_cuts(struct catalog *catalog) {
    static const struct {
        const char *name;
        enum victim victim;
        unsigned left;
    } cuts[] = {
        {"large_blob/in-long-payload", LONG_PAYLOAD, 150000},
        {"unknown/last-word", UNKNOWN_RECORD, 0},
        {"unknown/large", UNKNOWN_LARGE_RECORD, 0},
        {"provider_info/last-word", PROVIDER_INFO, 0},
        {"initialization/last-word", INITIALIZATION, 0},
        {"instant/in-argument", ARGUMENTS, 0},
        {"instant/after-1-byte", ARGUMENTS, 1},
        {"instant/after-7-bytes", ARGUMENTS, 7},
        {"instant/after-2500-records", AFTER_LONG_TRACE, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cuts); i++) {
        add_case(catalog, CASE(cut, .variant = cuts[i].victim, .number = cuts[i].left), "cut/%s",
                 cuts[i].name);
    }
}

void add_malformed_cases(struct catalog *catalog) {
    for (const char *const *type = record_types; *type; type++) {
        add_type(catalog, *type);
    }
    for (unsigned type = 0; type <= FXT_ARG_BLOB; type++) {
        const char *name = fxt_text_argument_types[type].name;
        if (fxl_layouts[fxl_argument_layout(type)].reserved != 0) {
            add_case(catalog, CASE(reserved, .number = type, .variant = FIRST_ARGUMENT),
                     "reserved/argument/%s", name);
        }
        if (fxl_is_wide(type) || type == FXT_ARG_STRING || type == FXT_ARG_BLOB) {
            add_case(catalog, CASE(argument_overrun, .variant = type), "overrun/argument/%s", name);
        }
    }
    add_cuts(catalog);
    const uint64_t headers[] = {FXT_RECORD_PROFILER + 1,
                                FXT_RECORD_LARGE | fxt_field_put(FXT_F_LARGE_TYPE, 1),
                                fxt_field_put(FXT_F_METADATA_TYPE, 9)};
    static const char *const labels[] = {"unknown", "unknown-large", "unknown-metadata"};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        add_case(catalog, CASE(unknown_size, .number = headers[i]), "faulty/%s/size-zero",
                 labels[i]);
        add_case(
            catalog,
            CASE(unknown_size, .number = headers[i] | fxl_field_mask(fxl_size_field(headers[i]))),
            "faulty/%s/size-max", labels[i]);
    }
}
