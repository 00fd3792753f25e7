/* What the format forbids: a reader must survive it, and a writer must not write it. */
#include "cases/boundaries/slots.h"
#include "format/layout.h"

static const struct {
    const char *label;
    const char *text;
} bad_texts[] = {
    {"latin-1", "caf\xe9 noir"},           {"no-first-byte", "\x80"},
    {"unused-bytes", "\xff\xfe"},          {"overlong-2", "\xc0\x80"},
    {"overlong-3", "\xe0\x9f\xbf"},        {"overlong-4", "\xf0\x8f\xbf\xbf"},
    {"surrogate", "\xed\xa0\x80"},         {"surrogate-pair", "\xed\xa0\xbc\xed\xbe\xa8"},
    {"past-the-last", "\xf4\x90\x80\x80"}, {"5-bytes", "\xf8\x88\x80\x80\x80"},
    {"bad-last-byte", "\xf0\x9f\x8e."},    {"cut-2", "caf\xc3"},
    {"cut-3", "sixsix\xe2\x82"},           {"cut-4", "\xf0\x9f\x8e"},
};

static const char is_utf8[] =
    "Text is UTF-8, but for the inline name of a kernel object. Other bytes cause no crash and no "
    "hang, and a writer refuses, repairs or drops them.";

static void build_bad_place(struct scenario *scenario, const struct test_case *test) {
    for (size_t i = 0; i < COUNT_OF(bad_texts); i++) {
        put_in_context(scenario, sample_for(scenario, test, text_of(bad_texts[i].text)));
    }
}

/* One at a time, as a refusal ends the case. `number` bytes of good text come first. */
static void build_bad_text(struct scenario *scenario, const struct test_case *test) {
    const char *start = repeated(scenario, "text ", (size_t)test->number).text;
    put_named(scenario, text_of(pool_format(&scenario->pool, "%s%s", start, test->text)));
}

/* The bytes are legal in the first record, and so may have got into a table or a cache. */
static void build_bad_after_object(struct scenario *scenario, const struct test_case *test) {
    struct fxt_string name = text_of(bad_texts->text);
    (void)test;
    put(scenario, sample_with(scenario, "kernel_object", "name", bytes_of(name)));
    put_named(scenario, name);
}

static const struct family bad_place = {BOTH, GRADE_SURVIVE, build_bad_place, is_utf8};
static const struct family bad_text = {BOTH, GRADE_SURVIVE, build_bad_text, is_utf8};
static const struct family raw_name = {WRITERS, GRADE_SURVIVE, build_bad_place, is_utf8};

static void add_bad_places(struct catalog *catalog, const char *type) {
    struct slots slots = slots_of(type);
    const struct text_type *layout = type_named(type);
    for (const struct slot *slot = slots.items; slot < slots.items + slots.count; slot++) {
        bool raw = layout->kind == FXT_KIND_KERNEL_OBJECT && slot == slots.items;
        if (slot->is_text) {
            add_case(catalog, CASE(*(raw ? &raw_name : &bad_place), .type = type, .key = slot->key),
                     "faulty/%s/%s-not-utf8", type, slot->label);
        }
    }
}

/* `variant` says whether a sound rate comes first. */
static void build_rate_zero(struct scenario *scenario, const struct test_case *test) {
    if (test->variant) {
        put_provider(scenario, 1, FXT_DEFAULT_TICKS_PER_SECOND);
        put_instant(scenario);
        put_provider(scenario, 2, 0);
    }
    put(scenario, initialization(0));
    /* The scenario's own times must not be divided by it. */
    scenario->ticks_per_second = FXT_DEFAULT_TICKS_PER_SECOND;
    put_instant(scenario);
}

static const struct family rate_zero = {WRITERS, GRADE_SURVIVE, build_rate_zero,
                                        "A writer does not write a tick rate of 0."};

static void build_running(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record record = sample(scenario, "legacy_context_switch");
    (void)test;
    need(scenario, "legacy_context_switch", "outgoing_state");
    record.as.scheduling.outgoing_state = FXT_STATE_RUNNING;
    put(scenario, record);
}

static void put_setting(struct scenario *scenario, enum fxt_kind kind) {
    struct fxt_record record = {.kind = kind, .name = text_of("a name of 3 words")};
    if (kind == FXT_KIND_INITIALIZATION) {
        record = initialization(FXT_DEFAULT_TICKS_PER_SECOND);
    } else if (kind == FXT_KIND_STRING || kind == FXT_KIND_THREAD) {
        record.as.definition.index = 1;
    } else {
        record.as.provider.id = 1;
    }
    put_instant(scenario);
    put_silent(scenario, record);
}

/* `variant` is the kind of record, and `number` the bits that are set in its header. */
static void build_wrong_header(struct scenario *scenario, const struct test_case *test) {
    put_setting(scenario, (enum fxt_kind)test->variant);
    patch_field(scenario, 0, FXT_F_WORD, read_field(scenario, 0, FXT_F_WORD) | test->number);
    scenario->encoding = INDEX_ALL;
    put_instant(scenario);
}

/* Its header ends the file, so that what overruns it leaves the file too. `number` is its size. */
static void build_short_setting(struct scenario *scenario, const struct test_case *test) {
    put_setting(scenario, (enum fxt_kind)test->variant);
    patch_field(scenario, 0, FXT_F_RECORD_SIZE, test->number);
    scenario->input.length = scenario->last_record + FXT_WORD_BYTES;
}

static const char any_header[] =
    "No size, length or reserved bit of a setting or a definition causes a crash or a hang.";
static const struct family wrong_header = {READERS, GRADE_SURVIVE, build_wrong_header, any_header};
static const struct family short_setting = {READERS, GRADE_SURVIVE, build_short_setting,
                                            any_header};

static void add_setting(struct catalog *catalog, enum fxt_kind kind) {
    const char *name = fxt_text_record_type(&(struct fxt_record){.kind = kind})->name;
    struct test_case test = CASE(wrong_header, .variant = kind);
    test.number = fxl_layouts[kind].reserved;
    add_case(catalog, test, "faulty/%s/reserved-bits", name);
    /* Definitions have their wrong sizes with the records. */
    if (kind == FXT_KIND_STRING || kind == FXT_KIND_THREAD) {
        return;
    }
    test.number = fxl_field_mask(FXT_F_RECORD_SIZE);
    add_case(catalog, test, "faulty/%s/size-max", name);
    add_case(catalog, CASE(short_setting, .variant = kind), "faulty/%s/size-zero", name);
    if (kind == FXT_KIND_PROVIDER_INFO || kind == FXT_KIND_INITIALIZATION) {
        add_case(catalog, CASE(short_setting, .variant = kind, .number = 1),
                 "faulty/%s/size-of-header", name);
    }
}

/* `variant` is where the entries are defined: in another provider, or around those in use. */
static void build_not_defined_here(struct scenario *scenario, const struct test_case *test) {
    struct fxt_record event = sample(scenario, "instant");
    event.name = define_string(scenario, 3, "defined");
    event.thread = define_thread(scenario, 3, 10, 11);
    put(scenario, event);
    if (test->variant) {
        put_provider(scenario, 2, FXT_DEFAULT_TICKS_PER_SECOND);
    } else {
        event.name.ref = event.thread.ref = 2;
    }
    put_silent(scenario, event);
}

static const struct family not_defined_here = {
    READERS, GRADE_SURVIVE, build_not_defined_here,
    "An index that its provider has not defined causes no crash and no hang."};

static const struct single singles[] = {
    {"faulty/text/as-in-kernel-object", {WRITERS, GRADE_SURVIVE, build_bad_after_object, is_utf8}},
    {"faulty/legacy_context_switch/outgoing-running",
     {WRITERS, GRADE_SURVIVE, build_running,
      "A writer does not write a legacy switch whose outgoing thread is running."}},
};

void add_forbidden_cases(struct catalog *catalog) {
    static const enum fxt_kind settings[] = {FXT_KIND_PROVIDER_INFO,  FXT_KIND_PROVIDER_SECTION,
                                             FXT_KIND_PROVIDER_EVENT, FXT_KIND_INITIALIZATION,
                                             FXT_KIND_STRING,         FXT_KIND_THREAD};
    for (const char *const *type = record_types; *type; type++) {
        add_bad_places(catalog, *type);
    }
    add_bad_places(catalog, "provider_info");
    for (size_t i = 0; i < COUNT_OF(bad_texts); i++) {
        add_case(catalog, CASE(bad_text, .text = bad_texts[i].text), "faulty/text/%s",
                 bad_texts[i].label);
    }
    add_case(catalog, CASE(bad_text, .text = "\xff", .number = FXT_MAX_STRING_BYTES - 1),
             "faulty/text/last-of-32000-bytes");
    add_case(catalog, CASE(rate_zero, .variant = 0), "faulty/file/tick-rate-0");
    add_case(catalog, CASE(rate_zero, .variant = 1), "faulty/file/second-tick-rate-0");
    add_singles(catalog, singles, COUNT_OF(singles));
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        add_setting(catalog, settings[i]);
    }
    add_case(catalog,
             CASE(wrong_header, .variant = FXT_KIND_PROVIDER_INFO,
                  .number = fxl_field_mask(FXT_F_PROVIDER_NAME_LENGTH)),
             "faulty/provider_info/name-past-the-end");
    add_case(catalog, CASE(not_defined_here, .variant = 0), "faulty/event/undefined-below-defined");
    add_case(catalog, CASE(not_defined_here, .variant = 1), "faulty/event/defined-by-another");
}
