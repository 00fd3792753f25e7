/* Configuration, categories, alerts and connections. */
#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

#include "manager/tests/rig.h"
#include "support/text.h"

#define PATTERNS(...)                                                                            \
    (struct fxtmanager_patterns) {                                                               \
        (const char *const[]){__VA_ARGS__}, sizeof(const char *[]){__VA_ARGS__} / sizeof(char *) \
    }

static const char *text_of_length(size_t length) {
    static char text[502];
    memset(text, 'x', sizeof text - 1);
    return text + sizeof text - 1 - length;
}

static struct fxtmanager_patterns many_patterns(size_t count) {
    static const char *items[FXTMANAGER_MAX_CATEGORIES + 1];
    for (size_t i = 0; i < count; i++) {
        items[i] = text_of_length(FXTMANAGER_MAX_NAME_BYTES);
    }
    return (struct fxtmanager_patterns){items, count};
}

static void defaults(void **state) {
    struct rig *rig = *state;
    struct mock *mock = join(rig, "a");
    rig->config = (struct fxtmanager_config){.on_output = take_output, .context = rig};
    begin(rig, 0);
    assert_int_equal(mock->size, 4 << 20);
    assert_int_equal(mock->initialize.value, FXL_MODE_ONESHOT);
    assert_int_equal(mock->initialize.flags, 0);
    assert_int_equal(mock->patterns.count, 0);
    assert_int_equal(ftruncate(mock->buffer, 0), -1);
}

static void specs_give_sizes_and_categories(void **state) {
    struct rig *rig = *state;
    const struct fxtmanager_spec specs[] = {{"a", 1 << 20, PATTERNS("lost")},
                                            {NULL, 1 << 20, PATTERNS("nameless")},
                                            {"a", 8193, PATTERNS("own", "more*")},
                                            {"b", 0, PATTERNS("other")}};
    rig->config.categories = PATTERNS("all");
    rig->config.specs = specs;
    rig->config.spec_count = 4;
    rig->config.version = &(struct fxtmanager_version){1, 0};
    begin(rig, FXTMANAGER_CIRCULAR);
    assert_string_equal(join(rig, "a")->patterns.text, "all,own,more*,");
    assert_string_equal(join(rig, "b")->patterns.text, "all,other,");
    assert_string_equal(join(rig, "ab")->patterns.text, "all,");
    assert_int_equal(rig->mocks[0].size, 3 * 4096);
    assert_int_equal(rig->mocks[1].size, 4096);
    assert_int_equal(rig->mocks[0].initialize.clock.ticks_per_second, 0);
}

static void additional_categories_last_one_run_and_stop_at_the_limit(void **state) {
    struct rig *rig = *state;
    struct mock *early = join(rig, "early");
    rig->config.categories = many_patterns(FXTMANAGER_MAX_CATEGORIES - 2);
    ok(fxtmanager_initialize(rig->manager, &rig->config));
    ok(fxtmanager_start(rig->manager, 0, &PATTERNS("one", "two", "three")));
    assert_string_equal(join(rig, "late")->run_patterns.text, "one,two,");
    assert_string_equal(early->run_patterns.text, "one,two,");
    assert_int_equal(early->patterns.count, FXTMANAGER_MAX_CATEGORIES - 2);
    stop(rig, false);
    start(rig, 0);
    assert_int_equal(early->run_patterns.count, 0);
}

static void expect_refusal(struct rig *rig, struct fxtmanager_config config, const char *reason) {
    config.on_output = strstr(reason, "output") ? NULL : take_output;
    assert_int_equal(fxtmanager_initialize(rig->manager, &config), FXTMANAGER_ERROR_INVALID);
    assert_contains(fxtmanager_failure(rig->manager), reason);
    assert_string_equal(rig->states, "");
}

static void each_limit_has_two_sides(void **state) {
    typedef struct fxtmanager_config config;
    struct rig *rig = *state;
    struct fxtmanager_spec specs[FXTMANAGER_MAX_SPECS + 1] = {{.name = text_of_length(101)}};
    expect_refusal(rig, (config){0}, "no output");
    expect_refusal(rig, (config){.buffering_mode = FXTMANAGER_STREAMING + 1}, "mode");
    expect_refusal(rig, (config){.buffer_bytes = FXL_MAX_BUFFER_BYTES + 1}, "4 GiB");
    expect_refusal(rig, (config){.version = &(struct fxtmanager_version){0, 0}}, "0.1");
    expect_refusal(rig, (config){.categories = PATTERNS(text_of_length(101))}, "100 bytes");
    expect_refusal(rig, (config){.categories = PATTERNS(NULL)}, "NULL");
    expect_refusal(rig, (config){.categories = many_patterns(5001)}, "5000");
    expect_refusal(rig, (config){.spec_count = 1}, "NULL");
    expect_refusal(rig, (config){.specs = specs, .spec_count = 101}, "100 provider specs");
    expect_refusal(rig, (config){.specs = specs, .spec_count = 1}, "name is longer");
    specs[0] = (struct fxtmanager_spec){text_of_length(100), 0, many_patterns(5000)};
    expect_refusal(rig, (config){.specs = specs, .spec_count = 1, .categories = PATTERNS("a")},
                   "5000");

    rig->config.specs = specs;
    rig->config.spec_count = FXTMANAGER_MAX_SPECS;
    rig->config.buffer_bytes = FXL_MAX_BUFFER_BYTES;
    rig->config.version = &(struct fxtmanager_version){0, 1};
    ok(fxtmanager_initialize(rig->manager, &rig->config));
    assert_int_equal(fxtmanager_start(rig->manager, FXTMANAGER_RETAIN + 1, NULL),
                     FXTMANAGER_ERROR_INVALID);
    assert_int_equal(fxtmanager_start(rig->manager, 0, &PATTERNS(text_of_length(101))),
                     FXTMANAGER_ERROR_INVALID);
    assert_string_equal(rig->states, "2");
}

static void alert(struct rig *rig, const char *name) {
    struct fxl_packet packet = {.request = FXL_PACKET_ALERT};
    memcpy((char *)&packet + sizeof packet.request, name, strnlen(name, FXL_MAX_ALERT_BYTES));
    assert_true(mock_send(&rig->mocks[0], packet));
    settle(rig);
}

static void alerts_and_watchers_both_queue(void **state) {
    struct rig *rig = *state;
    join(rig, "a");
    assert_int_equal(fxtmanager_watch_alert(rig->manager), FXTMANAGER_ERROR_NOT_INITIALIZED);
    ok(fxtmanager_initialize(rig->manager, &rig->config));
    ok(fxtmanager_watch_alert(rig->manager));
    ok(fxtmanager_watch_alert(rig->manager));
    settle(rig);
    alert(rig, "fourteen-bytes");
    start(rig, 0);
    alert(rig, "");
    stop(rig, true);
    alert(rig, "queued");
    alert(rig, "forgotten");
    assert_string_equal(rig->alerts, "fourteen-bytes\n\n");
    ok(fxtmanager_watch_alert(rig->manager));
    finish(rig);
    begin(rig, 0);
    ok(fxtmanager_watch_alert(rig->manager));
    assert_string_equal(rig->alerts, "fourteen-bytes\n\nqueued\n");
    assert_string_equal(rig->faults, "");
}

static void watch_again(struct rig *rig, const struct fxtmanager_event *event) {
    if (event->kind == FXTMANAGER_EVENT_ALERT) {
        ok(fxtmanager_watch_alert(rig->manager));
    }
}

static void a_full_queue_loses_its_oldest_alert(void **state) {
    struct rig *rig = *state;
    join(rig, "a");
    begin(rig, 0);
    for (int i = 0; i < 16 + 2; i++) { /* two more than the queue holds */
        alert(rig, (char[]){(char)('a' + i), '\0'});
    }
    rig->on_event = watch_again;
    ok(fxtmanager_watch_alert(rig->manager));
    assert_string_equal(rig->alerts, "c\nd\ne\nf\ng\nh\ni\nj\nk\nl\nm\nn\no\np\nq\nr\n");
}

static void list_provider(void *log, const struct fxtmanager_provider *provider) {
    assert_int_equal(provider->pid, getpid());
    add_text(log, (char[]){(char)('0' + provider->id), '\0'}, "=");
    add_text(log, provider->name, " ");
}

static void expect_providers(const struct rig *rig, const char *expected) {
    char log[LOG_BYTES] = "";
    fxtmanager_get_providers(rig->manager, list_provider, log);
    assert_string_equal(log, expected);
}

static void providers_are_numbered_as_they_register(void **state) {
    struct rig *rig = *state;
    struct mock *shy = join(rig, NULL);
    struct mock *first = join(rig, "first");
    expect_providers(rig, "1=first ");
    mock_tell(shy, FXB_REGISTER, FXB_VERSION, "\xc3\xa9\xff\0z", 5);
    begin(rig, 0);
    expect_providers(rig, "1=first 2=\xc3\xa9??z ");
    mock_close(first);
    mock_write(shy, 1);
    finish(rig);
    expect_providers(rig, "2=\xc3\xa9??z ");
    expect_events(rig, "\xc3\xa9??z", 1, 1);
}

static void a_wrong_registration_is_turned_away(void **state) {
    struct rig *rig = *state;
    mock_tell(join(rig, NULL), FXB_STOP, FXB_VERSION, "", 0);
    mock_tell(join(rig, NULL), FXB_REGISTER, FXB_VERSION + 1, "", 0);
    assert_int_equal(write(join(rig, NULL)->channel, "hi", 2), 2);
    join(rig, text_of_length(101));
    for (size_t i = 0; i < rig->mock_count; i++) {
        assert_string_equal(rig->mocks[i].log, "X ");
    }
    assert_contains(rig->faults, "not REGISTER");
    assert_contains(rig->faults, "unknown version");
    assert_contains(rig->faults, "wrong size");
    assert_contains(rig->faults, "longer than 100");
    assert_string_equal(join(rig, text_of_length(100))->log, "R0 ");
}

static void another_user_cannot_connect(void **state) {
    struct rig *rig = *state;
    struct mock *stranger = &rig->mocks[0];
    begin(rig, 0);
    if (geteuid() != 0 || seteuid(65534) != 0) {
        skip();
    }
    rig->mock_count = 1;
    bool is_connected = mock_connect(stranger, fxtmanager_address(rig->manager), "stranger", 1);
    assert_int_equal(seteuid(0), 0);
    assert_true(is_connected);
    settle(rig);
    assert_string_equal(stranger->log, "X ");
    expect_providers(rig, "");
    assert_contains(rig->failures, "different user");
}

/* The session ends before the manager has had a turn to accept or to read. */
static void a_provider_that_gives_up_is_reported_once(void **state) {
    struct rig *rig = *state;
    struct mock *mock = &rig->mocks[0];
    begin(rig, 0);
    rig->mock_count = 1;
    assert_true(mock_connect(mock, fxtmanager_address(rig->manager), "poor", 1));
    for (int i = 0; i < 2; i++) {
        assert_true(mock_tell(mock, FXB_LEFT_OUT, ENOMEM, "no \xff", 4));
    }
    mock_close(mock);
    ok(fxtmanager_terminate(rig->manager));
    assert_int_equal(occurrences(rig->failures, "it is left out: no ?: Cannot allocate memory"), 1);
}

static void a_path_is_taken_once_and_removed(void **state) {
    struct rig *rig = *state;
    fxtmanager_free(rig->manager);
    rig->manager = fxtmanager_new("socket", NULL, NULL);
    assert_null(fxtmanager_new("socket", NULL, NULL));
    assert_int_equal(errno, EADDRINUSE);
    assert_null(fxtmanager_new(text_of_length(108), NULL, NULL));
    assert_int_equal(errno, EINVAL);
    assert_string_equal(join(rig, "a")->log, "R0 ");
    rig_renew(rig);
    assert_int_equal(count_entries("."), 0);
}

static void a_lack_of_descriptors_costs_only_the_newcomer(void **state) {
    struct rig *rig = *state;
    struct rlimit limit;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &limit), 0);
    for (rlim_t room = 0; room <= 5; room++) {
        rig_renew(rig);
        begin(rig, 0);
        mock_write(join(rig, "a"), 2);
        struct mock *newcomer = &rig->mocks[rig->mock_count++];
        assert_true(mock_connect(newcomer, fxtmanager_address(rig->manager), "new", 2));
        int spares[6];
        for (size_t i = 0; i < 6; i++) {
            spares[i] = dup(STDERR_FILENO);
        }
        for (size_t i = 0; i < 6; i++) {
            close(spares[i]);
        }
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){(rlim_t)spares[room], limit.rlim_max});
        serve_all(rig->manager);
        setrlimit(RLIMIT_NOFILE, &limit);
        mock_obey(newcomer);
        assert_string_equal(newcomer->log, room == 0 ? "X " : room < 5 ? "R0 " : "R1 I S1 ");
        assert_true((strstr(rig->failures, strerror(EMFILE)) != NULL) == (room < 5));
        finish(rig);
        expect_events(rig, "a", 1, 2);
    }
}

static void list_category(void *log, const struct fxtmanager_category *category) {
    add_text(log, category->name, "=");
    add_text(log, category->description, " ");
}

static void await_request(struct mock *mock) {
    while (mock->category_request == 0) {
        mock_step(mock);
        usleep(100);
    }
}

static void *answer_categories(void *context) {
    struct mock *mocks = context;
    await_request(&mocks[0]);
    await_request(&mocks[1]);
    uint32_t number = mocks[0].category_request;
    mock_tell(&mocks[0], FXB_CATEGORY, number + 1, "stale", 5);
    mock_tell(&mocks[0], FXB_CATEGORY, number, "net\0sockets", 11);
    mock_tell(&mocks[0], FXB_CATEGORY, number, "gfx", 3);
    mock_tell(&mocks[0], FXB_CATEGORIES_END, number, "", 0);
    mock_tell(&mocks[1], FXB_CATEGORY, number, "net\0packets", 11);
    mock_tell(&mocks[1], FXB_CATEGORY, number, "gfx\0", 4);
    mock_tell(&mocks[1], FXB_CATEGORY, number, text_of_length(101), 101);
    mock_close(&mocks[2]);
    return NULL;
}

static void known_categories_are_merged(void **state) {
    const struct fxtmanager_category own[] = {{"net", "sockets"}, {"app", NULL}};
    struct rig *rig = *state;
    char log[LOG_BYTES] = "";
    pthread_t thread;
    join(rig, "a");
    join(rig, "b");
    join(rig, "dying");
    assert_int_equal(pthread_create(&thread, NULL, answer_categories, rig->mocks), 0);
    ok(fxtmanager_get_known_categories(rig->manager, own, 2, NEVER, list_category, log));
    pthread_join(thread, NULL);
    assert_string_equal(log, "app= gfx= net=packets net=sockets ");
    assert_string_equal(rig->faults, "b: its categories are too many or too long\n");

    log[0] = '\0';
    ok(fxtmanager_get_known_categories(rig->manager, own, 1, 1, list_category, log));
    assert_string_equal(log, "net=sockets ");
    assert_int_equal(fxtmanager_get_known_categories(
                         rig->manager, &(struct fxtmanager_category){"a", text_of_length(401)}, 1,
                         1, NULL, NULL),
                     FXTMANAGER_ERROR_INVALID);
}

static void a_provider_that_reads_no_commands_is_dropped(void **state) {
    struct rig *rig = *state;
    struct mock *deaf = join(rig, "deaf");
    begin(rig, 0);
    mock_write(deaf, 3);
    for (int i = 0; i < 1000000 && rig->faults[0] == '\0'; i++) {
        ok(fxtmanager_stop(rig->manager, false));
        mock_send(deaf, (struct fxl_packet){.request = FXL_PACKET_STOPPED});
        serve_all(rig->manager);
        ok(fxtmanager_start(rig->manager, 0, NULL));
    }
    assert_string_equal(rig->faults, "deaf: it does not read its commands\n");
    expect_providers(rig, "");
    expect_events(rig, "deaf", 1, 3);
}

/* Has a new provider make 12 faults, and returns how many were events. */
static size_t fault_events_of(struct rig *rig, const char *name) {
    struct mock *mock = join(rig, name);
    rig->faults[0] = '\0';
    for (int i = 0; i < 12; i++) {
        assert_true(mock_send(mock, (struct fxl_packet){.request = FXL_PACKET_SAVE_BUFFER}));
        settle(rig);
    }
    assert_int_equal(stats_of(rig, name).faults, 12);
    size_t lines = 0;
    for (const char *at = rig->faults; *at; at++) {
        lines += *at == '\n';
    }
    return lines;
}

static void options_hold_for_all_or_for_one_name(void **state) {
    const enum fxtmanager_option option = FXTMANAGER_OPTION_MAX_FAULT_EVENTS;
    struct rig *rig = *state;
    ok(fxtmanager_set_for(rig->manager, "quiet", option, 5));
    ok(fxtmanager_set_for(rig->manager, "quiet", option, 0));
    ok(fxtmanager_set_for(rig->manager, "loud", option, UINT64_MAX));
    begin(rig, FXTMANAGER_ONESHOT);
    assert_int_equal(fxtmanager_set(rig->manager, option, 1), FXTMANAGER_ERROR_ALREADY_INITIALIZED);
    assert_int_equal(fault_events_of(rig, "default"), 8);
    assert_int_equal(fault_events_of(rig, "quiet"), 0);
    finish(rig);

    ok(fxtmanager_set(rig->manager, option, 2));
    begin(rig, FXTMANAGER_ONESHOT);
    assert_int_equal(fault_events_of(rig, "other"), 2);
    assert_int_equal(fault_events_of(rig, "loud"), 12);
}

static void wrong_options_are_refused(void **state) {
    const enum fxtmanager_option option = FXTMANAGER_OPTION_MAX_FAULT_EVENTS;
    const enum fxtmanager_status invalid = FXTMANAGER_ERROR_INVALID;
    struct fxtmanager *manager = ((struct rig *)*state)->manager;
    assert_int_equal(fxtmanager_set(manager, (enum fxtmanager_option)1000, 0), invalid);
    assert_contains(fxtmanager_failure(manager), "unknown");
    assert_int_equal(fxtmanager_set_for(manager, NULL, option, 0), invalid);
    assert_int_equal(fxtmanager_set_for(manager, text_of_length(101), option, 0), invalid);
    for (size_t length = 1; length <= FXTMANAGER_MAX_SPECS; length++) {
        ok(fxtmanager_set_for(manager, text_of_length(length), option, 0));
    }
    assert_int_equal(fxtmanager_set_for(manager, "one more", option, 0), invalid);
    assert_contains(fxtmanager_failure(manager), "100 names");
    ok(fxtmanager_set_for(manager, text_of_length(1), option, 1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        rig_test(defaults),
        rig_test(specs_give_sizes_and_categories),
        rig_test(additional_categories_last_one_run_and_stop_at_the_limit),
        rig_test(each_limit_has_two_sides),
        rig_test(options_hold_for_all_or_for_one_name),
        rig_test(wrong_options_are_refused),
        rig_test(alerts_and_watchers_both_queue),
        rig_test(a_full_queue_loses_its_oldest_alert),
        rig_test(providers_are_numbered_as_they_register),
        rig_test(a_wrong_registration_is_turned_away),
        rig_test(another_user_cannot_connect),
        rig_test(a_provider_that_gives_up_is_reported_once),
        rig_test(a_path_is_taken_once_and_removed),
        rig_test(a_lack_of_descriptors_costs_only_the_newcomer),
        rig_test(known_categories_are_merged),
        rig_test(a_provider_that_reads_no_commands_is_dropped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
