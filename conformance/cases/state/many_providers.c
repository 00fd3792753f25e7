/* Providers that are in use at the same time, each with its own tables and rate. */
#include "cases/catalog.h"
#include "cases/mixture.h"

enum providers {
    ID_BITS,
    SAME_NAME,
    OWN_RATES,
    HUNDREDS
};

struct tables {
    uint32_t id;
    uint64_t rate;
    struct fxt_string own;
    struct fxt_string shared;
    struct fxt_thread threads[2];
};

static void use_tables(struct scenario *scenario, const struct tables *tables, unsigned turn) {
    struct fxt_record event = sample(scenario, "instant");
    /* In turns, so that a writer gives the shared string another index in the next provider. */
    event.category = turn % 2 ? tables->own : tables->shared;
    event.name = turn % 2 ? tables->shared : tables->own;
    event.thread = tables->threads[turn % 2];
    if (tables->rate != FXT_DEFAULT_TICKS_PER_SECOND) {
        event.timestamp *= tables->rate;
    }
    put(scenario, event);
}

static struct tables declare(struct scenario *scenario, enum providers which, uint32_t id,
                             unsigned ordinal) {
    struct tables tables = {.id = id,
                            .rate = which == OWN_RATES ? 1000 * (uint64_t)(ordinal + 1)
                                                       : FXT_DEFAULT_TICKS_PER_SECOND};
    if (which == SAME_NAME) {
        scenario->bare = true;
        put_aside(scenario, (struct fxt_record){.kind = FXT_KIND_PROVIDER_INFO,
                                                .name = text_of("app"),
                                                .as.provider.id = id});
        put_aside(scenario, initialization(tables.rate));
    } else {
        put_provider(scenario, id, tables.rate);
    }
    tables.own = kept_string(scenario, 1 + ordinal % 2, numbered(scenario, "of ", id).text);
    tables.shared = kept_string(scenario, 2 - ordinal % 2, "shared");
    tables.threads[0] = kept_thread(scenario, 1 + ordinal % 2, 10, 11);
    tables.threads[1] = kept_thread(scenario, 2 - ordinal % 2, 1000 + ordinal, 5000 + ordinal);
    use_tables(scenario, &tables, ordinal);
    return tables;
}

static void build_providers(struct scenario *scenario, const struct test_case *test) {
    enum providers which = (enum providers)test->variant;
    struct patterns ids = bit_patterns(fxt_field_max(FXT_F_PROVIDER_ID));
    /* Without 0, which a library may have taken for itself. */
    ids.items[ids.count - 2] = ids.items[ids.count - 1];
    unsigned count = (unsigned)(which == ID_BITS ? ids.count - 1 : test->number);
    struct tables *all = pool_take(&scenario->pool, count * sizeof *all);
    scenario->about_settings = exposes(scenario, "instant", "provider");
    if (scenario->for_writer) {
        need(scenario, "provider_info", NULL);
    }
    if (which == OWN_RATES) {
        need_rates(scenario, "instant");
    }
    for (unsigned i = 0; i < count; i++) {
        all[i] = declare(scenario, which, which == ID_BITS ? (uint32_t)ids.items[i] : i + 1, i);
    }
    for (unsigned i = 0; i < 2 * count; i++) {
        /* Forwards, and then backwards. */
        const struct tables *tables = &all[i < count ? i : 2 * count - 1 - i];
        switch_provider(scenario, tables->id);
        if (i < count) {
            /* A new entry must not take the index of an old one. */
            struct fxt_record event = sample(scenario, "instant");
            event.name = kept_string(scenario, 3, numbered(scenario, "late ", i).text);
            event.thread = kept_thread(scenario, 3, 12, 9000 + i);
            event.timestamp *= which == OWN_RATES ? tables->rate : 1;
            put(scenario, event);
        }
        use_tables(scenario, tables, i);
    }
}

static const struct family providers = {
    BOTH, GRADE_EXACT, build_providers,
    "Any number of providers may be in use, told apart by all 32 bits of their ids. Each has its "
    "own tables and tick rate."};

static void build_event_ids(struct scenario *scenario, const struct test_case *test) {
    struct patterns ids = bit_patterns(fxt_field_max(FXT_F_PROVIDER_ID));
    (void)test;
    scenario->about_settings = true;
    need(scenario, "provider_event", "provider");
    for (size_t i = 0; i < ids.count; i++) {
        if (ids.items[i] != 0) {
            put_provider(scenario, (uint32_t)ids.items[i], FXT_DEFAULT_TICKS_PER_SECOND);
            put(scenario, (struct fxt_record){.kind = FXT_KIND_PROVIDER_EVENT,
                                              .as.provider.id = (uint32_t)ids.items[i]});
        }
    }
}

/* Each type is the first record after a switch, with an entry that the other provider has too. */
static void build_each_type(struct scenario *scenario, const struct test_case *test) {
    unsigned number = 0;
    scenario->encoding = INDEX_ALL;
    scenario->about_settings = true;
    if (test->number != FXT_DEFAULT_TICKS_PER_SECOND) {
        need_rates(scenario, "instant");
    }
    put_provider(scenario, 1, test->number);
    put_aside(scenario, sample(scenario, "instant"));
    put_provider(scenario, 2, FXT_DEFAULT_TICKS_PER_SECOND);
    for (const char *const *type = record_types; *type; type++, number += 2) {
        for (unsigned i = 0; i < 4 && exposes(scenario, *type, NULL); i++) {
            switch_provider(scenario, 1 + i % 2);
            put_in_context(scenario, varied_sample(scenario, *type, number + (i == 1 || i == 2)));
        }
    }
}

static const struct family each_type = {
    BOTH, GRADE_EXACT, build_each_type,
    "A record of any type belongs to the current provider, and uses its tables and its rate."};

/* Both are declared before either gives its rate. */
static void build_late_rates(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    need_rates(scenario, "instant");
    scenario->about_settings = true;
    put_provider(scenario, 1, 0);
    put_provider(scenario, 2, 0);
    for (uint32_t i = 0; i < 4; i++) {
        switch_provider(scenario, 1 + i % 2);
        if (i < 2) {
            put_aside(scenario, initialization(i == 0 ? 1000 : 1000000));
        }
        put_instant(scenario);
    }
}

static void build_event_after_switch(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    scenario->about_settings = true;
    put_provider(scenario, 1, FXT_DEFAULT_TICKS_PER_SECOND);
    put_provider(scenario, 2, FXT_DEFAULT_TICKS_PER_SECOND);
    for (uint32_t i = 0; i < 3; i++) {
        switch_provider(scenario, 1);
        put(scenario, (struct fxt_record){.kind = FXT_KIND_PROVIDER_EVENT, .as.provider.id = 1});
        if (i != 1) {
            switch_provider(scenario, 2);
        }
        put_aside(scenario, sample(scenario, "instant"));
    }
}

/* A library may give the first records a provider of its own, so ids are not compared. */
static void build_back_to_zero(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    scenario->bare = true;
    scenario->encoding = INDEX_ALL;
    for (unsigned i = 0; i < 6; i++) {
        if (i == 1) {
            put_provider(scenario, 7, FXT_DEFAULT_TICKS_PER_SECOND);
        } else if (i > 1) {
            switch_provider(scenario, i % 2 ? 7 : 0);
        }
        put(scenario, varied_sample(scenario, "instant", 4 * (i % 2)));
        put(scenario, varied_sample(scenario, "instant", 4 * (i % 3)));
    }
    scenario->about_settings = false;
}

/* Unlike the case above, this one gets past a library that wants a provider record first. */
static void build_section_of_zero(struct scenario *scenario, const struct test_case *test) {
    (void)test;
    put_provider(scenario, 7, FXT_DEFAULT_TICKS_PER_SECOND);
    put(scenario, varied_sample(scenario, "instant", 0));
    switch_provider(scenario, 0);
    put_aside(scenario, initialization(FXT_DEFAULT_TICKS_PER_SECOND));
    put(scenario, varied_sample(scenario, "instant", 4));
    scenario->about_settings = false;
}

static const struct single singles[] = {
    {"bits/provider_event/provider",
     {BOTH, GRADE_EXACT, build_event_ids, "A provider event has all 32 bits of an id."}},
    {"time/rate-after-section",
     {BOTH, GRADE_EXACT, build_late_rates,
      "An initialization record gives the rate of the current provider."}},
    {"provider/buffer-full-after-section",
     {BOTH, GRADE_EXACT, build_event_after_switch, "A provider event is not a section record."}},
    {"provider/section-of-0",
     {READERS, GRADE_EXACT, build_section_of_zero,
      "Provider 0 always exists, so a section may name it without a provider info record."}},
    {"provider/back-to-0",
     {READERS, GRADE_EXACT, build_back_to_zero,
      "The records before any provider record are provider 0's. A section may return to it, and "
      "its tables still hold."}},
    {"provider/back-to-0",
     {WRITERS, GRADE_LIMIT, build_back_to_zero,
      "The records before any provider record are provider 0's. A return to it may be refused; "
      "otherwise its tables still hold."}},
};

void add_many_provider_cases(struct catalog *catalog) {
    add_case(catalog, CASE(each_type, .number = FXT_DEFAULT_TICKS_PER_SECOND),
             "provider/each-type");
    add_case(catalog, CASE(each_type, .number = 1000), "time/rate-per-provider-for-each-type");
    add_singles(catalog, singles, COUNT_OF(singles));
    add_case(catalog, CASE(providers, .variant = ID_BITS), "provider/ids-differ-in-one-bit");
    add_case(catalog, CASE(providers, .variant = SAME_NAME, .number = 3), "provider/same-name");
    add_case(catalog, CASE(providers, .variant = OWN_RATES, .number = 300),
             "provider/300-with-own-rates");
    add_case(catalog, CASE(providers, .variant = HUNDREDS, .number = 3),
             "provider/3-with-own-tables");
    add_case(catalog, CASE(providers, .variant = HUNDREDS, .number = 1100),
             "provider/1100-with-own-tables");
}
