/* What goes by name: category patterns, known categories and alerts. */
#include <string.h>

#include "provider/cases.h"
#include "runner/grading/show.h"

enum categories {
    GFX = 1,
    GFX_DRAW = 2,
    NET = 4
};

static void run_categories(struct trial *trial, const char *const *more, uint64_t enabled) {
    static const char *const names[] = {"gfx", "gfx.draw", "net"};
    start_with(trial, FXL_RETAIN, more);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *reason = pool_format(&trial->pool, "its category \"%s\" is off", names[i]);
        write_wish(trial, (struct wish){.count = 2,
                                        .category = names[i],
                                        .forbidden = enabled >> i & 1 ? NULL : reason});
    }
    stop(trial);
    audit(trial, EXPECT_ALL);
}

static void filters(struct trial *trial) {
    prepare(trial, (struct offer){.patterns = PATTERNS(trial->test->text)});
    run_categories(trial, NULL, trial->test->number);
}

static void takes_most_patterns(struct trial *trial) {
    const char **patterns = pool_take(&trial->pool, (FXB_MAX_CATEGORIES + 1) * sizeof *patterns);
    for (int i = 0; i < FXB_MAX_CATEGORIES; i++) {
        patterns[i] = pool_format(&trial->pool, "%0*d", FXB_MAX_NAME_BYTES, i);
    }
    patterns[0] = "gfx";
    patterns[FXB_MAX_CATEGORIES - 1] = "net";
    prepare(trial, (struct offer){.patterns = patterns});
    run_categories(trial, NULL, GFX | NET);
}

static void adds_for_one_run(struct trial *trial) {
    prepare(trial, (struct offer){.patterns = PATTERNS("gfx")});
    run_categories(trial, NULL, GFX);
    run_categories(trial, PATTERNS("n*"), GFX | NET);
    run_categories(trial, NULL, GFX);
}

static void adds_to_all(struct trial *trial) {
    prepare(trial, usual(trial));
    run_categories(trial, PATTERNS("net"), GFX | GFX_DRAW | NET);
}

static void forgets_patterns(struct trial *trial) {
    prepare(trial, (struct offer){.patterns = PATTERNS("gfx")});
    run_categories(trial, NULL, GFX);
    terminate(trial);
    forbid_all(trial, "it belongs to the earlier trace");
    initialize(trial, (struct offer){.patterns = PATTERNS("net")});
    run_categories(trial, NULL, NET);
}

static void answers_in_each_state(struct trial *trial) {
    await_registration(trial, false);
    channel_send(trial, FXB_REGISTERED, 0);
    ask_categories(trial);
    initialize(trial, usual(trial));
    ask_categories(trial);
    start(trial, FXL_CLEAR_ENTIRE);
    ask_categories(trial);
    stop(trial);
    ask_categories(trial);
    terminate(trial);
    ask_categories(trial);
}

static void lists_description(struct trial *trial) {
    await_registration(trial, false);
    channel_send(trial, FXB_REGISTERED, 0);
    trial->sought = "gfx";
    adapter_send(trial, "describe gfx Drawing");
    adapter_await(trial);
    ask_categories(trial);
    REQUIRE(trial, trial->description, "\"gfx\" is not among the %zu known categories",
            trial->categories);
    REQUIRE(trial, strcmp(trial->description, "Drawing") == 0,
            "the description of \"gfx\": expected \"Drawing\", got %s",
            show_text(&trial->pool, bytes_of(text_of(trial->description)), 0));
}

static void raise_alert(struct trial *trial, const char *name) {
    struct session *session = &trial->session;
    size_t before = session->alerts;
    char found[FXL_MAX_ALERT_BYTES + 1] = {0};
    adapter_send(trial, "alert %s", name);
    adapter_await(trial);
    AWAIT(trial, session->alerts > before, "ALERT")
    memcpy(found, (const char *)&session->last_alert + sizeof session->last_alert.request,
           FXL_MAX_ALERT_BYTES);
    REQUIRE(trial, strcmp(found, name) == 0, "ALERT: expected \"%s\", got %s", name,
            show_text(&trial->pool, bytes_of(text_of(found)), 0));
}

static void stop_after_alerts(struct trial *trial, size_t count) {
    stop(trial);
    REQUIRE(trial, trial->session.alerts == count, "%zu alerts came, not %zu",
            trial->session.alerts, count);
}

static void alerts(struct trial *trial) {
    static const char *const names[] = {"fourteen-bytes", "a", "ab", "abc", "sixsix", "seven-7"};
    begin(trial, usual(trial));
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        raise_alert(trial, names[i]);
    }
    stop_after_alerts(trial, COUNT_OF(names));
}

static void discards_long_alert(struct trial *trial) {
    begin(trial, usual(trial));
    adapter_send(trial, "alert fifteen-bytes-1");
    adapter_await(trial);
    trial_linger(trial);
    REQUIRE(trial, trial->session.alerts == 0, "an alert of 15 bytes was sent");
    raise_alert(trial, "next");
    stop_after_alerts(trial, 1);
}

static void alerts_during_save(struct trial *trial) {
    begin(trial, usual(trial));
    trial->session.withholds = true;
    write_until_saves(trial, 1);
    raise_alert(trial, "meanwhile");
    stop_after_alerts(trial, 1);
}

#define MATCHES \
    "A pattern that ends in * matches by prefix. Any other must be equal, case included."
#define ADDS "The patterns of START are added to those of INITIALIZE, for that run alone."

static const struct recipe recipes[] = {
    {"category/no-pattern", ONESHOT, PLAY(filters, "Without patterns, every category is on."),
     .number = GFX | GFX_DRAW | NET},
    {"category/equal", ONESHOT, PLAY(filters, MATCHES), .number = GFX, .text = "gfx"},
    {"category/longer", ONESHOT, PLAY(filters, MATCHES), .number = GFX_DRAW, .text = "gfx.draw"},
    {"category/prefix", ONESHOT, PLAY(filters, MATCHES), .number = GFX | GFX_DRAW, .text = "gfx*"},
    {"category/longer-prefix", ONESHOT, PLAY(filters, MATCHES), .number = GFX_DRAW,
     .text = "gfx.*"},
    {"category/star", ONESHOT, PLAY(filters, MATCHES), .number = GFX | GFX_DRAW | NET, .text = "*"},
    {"category/inner-star", ONESHOT, PLAY(filters, MATCHES), .text = "g*x"},
    {"category/upper-case", ONESHOT, PLAY(filters, MATCHES), .text = "GFX"},
    {"category/empty-pattern", ONESHOT, PLAY(filters, MATCHES), .text = ""},
    {"category/5000-patterns", ONESHOT,
     PLAY(takes_most_patterns, "A provider takes 5000 patterns of up to 100 bytes.")},
    {"category/additional", ONESHOT, PLAY(adds_for_one_run, ADDS)},
    {"category/additional-to-all", ONESHOT, PLAY(adds_to_all, ADDS)},
    {"category/next-trace", ONESHOT, PLAY(forgets_patterns, "Each trace has its own patterns.")},
    {"known/each-state", ONESHOT,
     PLAY(answers_in_each_state, "GET_CATEGORIES is answered in every state, with its number.")},
    {"known/described", ONESHOT,
     PLAY(lists_description, "A category that the program describes is among the known ones.")},
    {"alert/names", ALL_MODES,
     PLAY(alerts, "ALERT carries a name of up to 14 bytes, padded with zeros.")},
    {"alert/too-long", ONESHOT,
     PLAY(discards_long_alert, "An alert with a name of more than 14 bytes is discarded.")},
    {"alert/during-save", STREAMING,
     PLAY(alerts_during_save, "An alert does not wait for BUFFER_SAVED.")},
};

void add_name_cases(struct catalog *catalog) {
    add_recipes(catalog, recipes, COUNT_OF(recipes));
}
