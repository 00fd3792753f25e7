/* The input picks calls to the controller, and when honest providers join, work, answer and die.
 * A byte's low half is the step, and its high half the step's argument. */
#include "harness/linting.h"
#include "harness/managing.h"

enum {
    MOST_MOCKS = 6,
    MOST_SURVEYS = 2 /* each waits for a millisecond */
};

enum step {
    INITIALIZE,
    START,
    STOP,
    FLUSH,
    TERMINATE,
    WATCH,
    SURVEY,
    BREAK_OUTPUT,
    SERVE,
    JOIN,
    ANSWER_ONE,
    WRITE,
    WRITE_FEW,
    ALERT,
    DIE,
    SETTLE
};

struct play {
    struct stage stage;
    struct mock mocks[MOST_MOCKS];
    size_t mock_count;
    bool may_lose[MOST_MOCKS]; /* some of its events were given up on purpose */
    bool has_written_results;
    bool has_refused;
    unsigned surveys;
    uint64_t watches;
};

static void excuse_all(struct play *play) {
    for (size_t i = 0; i < play->mock_count; i++) {
        play->may_lose[i] = true;
    }
}

/* `allowed` has the states that take the request. */
static bool judge(const struct play *play, enum fxtmanager_state before, unsigned allowed,
                  enum fxtmanager_status status) {
    bool is_allowed = allowed >> before & 1;
    REQUIRE(is_allowed ? status == FXTMANAGER_OK ||
                             (status == FXTMANAGER_ERROR_ABORTED && play->has_refused)
                       : status != FXTMANAGER_OK && play->stage.state == before,
            "a request succeeds in its states, and changes nothing in the others");
    return is_allowed;
}

static void no_category(void *context, const struct fxtmanager_category *category) {
    (void)context;
    property_failed("no category comes from nowhere", category->name);
}

static void control(struct play *play, enum step step, unsigned argument) {
    struct stage *stage = &play->stage;
    enum fxtmanager_state before = stage->state;
    unsigned choice = argument % 4;
    if (step == INITIALIZE) {
        judge(play, before, STATE(READY), stage_initialize(stage, choice, argument & 4));
    } else if (step == START) {
        bool clears = choice == FXTMANAGER_CLEAR_ENTIRE || choice == FXTMANAGER_CLEAR_NONDURABLE;
        if (judge(play, before, STATE(INITIALIZED) | STATE(STOPPED),
                  fxtmanager_start(stage->manager, choice, NULL)) &&
            before == FXTMANAGER_STOPPED && clears && !play->has_written_results) {
            excuse_all(play);
        }
    } else if (step == STOP) {
        if (judge(play, before, STATE(STARTING) | STATE(STARTED),
                  fxtmanager_stop(stage->manager, argument & 1))) {
            play->has_written_results = argument & 1;
        }
    } else if (step == FLUSH) {
        judge(play, before, STATE(STARTED), fxtmanager_flush(stage->manager));
    } else if (step == TERMINATE) {
        judge(play, before, ~STATE(READY), fxtmanager_terminate(stage->manager));
    } else if (step == WATCH) {
        play->watches += judge(play, before, ~STATE(READY), fxtmanager_watch_alert(stage->manager));
    } else if (step == SURVEY && play->surveys++ < MOST_SURVEYS) {
        serve_all(stage->manager);
        fxtmanager_get_known_categories(stage->manager, NULL, 0, 1, no_category, NULL);
    } else if (step == BREAK_OUTPUT && argument == 15) {
        stage->refuses_output = play->has_refused = true;
    }
}

struct name {
    char text[2];
};

static struct name name_of(size_t index) {
    return (struct name){{(char)('a' + index), '\0'}};
}

static void act(struct play *play, enum step step, unsigned argument) {
    size_t index = argument % play->mock_count;
    struct mock *mock = &play->mocks[index];
    if (step == ANSWER_ONE) {
        mock_step(mock);
    } else if (step == WRITE || step == WRITE_FEW) {
        mock_write(mock, step == WRITE ? next_byte(&play->stage) : 1);
        play->may_lose[index] |= mock->header && mock->header->wrapped_count > 1 &&
                                 mock->header->buffering_mode == FXL_MODE_CIRCULAR;
    } else if (step == ALERT) {
        mock_send(mock, (struct fxl_packet){FXL_PACKET_ALERT, .data16 = 0x2121});
        serve_all(play->stage.manager);
    } else {
        mock_close(mock);
    }
}

static void settle(struct play *play) {
    for (bool has_acted = true; has_acted;) {
        serve_all(play->stage.manager);
        has_acted = false;
        for (size_t i = 0; i < play->mock_count; i++) {
            has_acted |= mock_obey(&play->mocks[i]);
        }
    }
}

static void take_step(struct play *play, enum step step, unsigned argument) {
    struct fxtmanager *manager = play->stage.manager;
    size_t count = play->mock_count;
    if (step < SERVE) {
        control(play, step, argument);
    } else if (step == SERVE) {
        fxtmanager_run(manager, 0);
    } else if (step == JOIN && count < MOST_MOCKS) {
        REQUIRE(mock_connect(&play->mocks[play->mock_count++], fxtmanager_address(manager),
                             name_of(count).text, count + 1),
                "a provider can connect");
    } else if (step == SETTLE) {
        const unsigned waiting = STATE(STARTING) | STATE(STOPPING) | STATE(TERMINATING);
        settle(play);
        REQUIRE(!(waiting >> play->stage.state & 1),
                "no state waits once every provider has answered");
    } else if (step != JOIN && count > 0) {
        act(play, step, argument);
    }
    REQUIRE(fxtmanager_get_state(manager) == play->stage.state, "each change of state is told");
}

static void check_archive(const struct play *play) {
    const struct fxt_text_buffer *archive = &play->stage.archive;
    const struct fxt_text_buffer *transcript = &play->stage.transcript;
    struct lint_result result = lint(bytes_of(archive), &(struct lint_setup){.no_timeline = true});
    require_no_error(&result, "the archive of honest providers has no error");
    lint_result_free(&result);
    for (size_t i = 0; i < play->mock_count; i++) {
        const struct mock *mock = &play->mocks[i];
        struct tally found = tally(archive->data, archive->length, name_of(i).text);
        REQUIRE(found.is_ordered, "no event comes twice or out of order");
        REQUIRE(play->may_lose[i] || found.events == mock->serial, "no event is lost");
        REQUIRE(mock->dropped == 0 ? found.buffer_full_events == 0
                                   : found.buffer_full_events > 0 || play->may_lose[i],
                "the archive tells of drops, and only then");
        const char *rule = broken_rule(transcript->data, transcript->length, (uint32_t)i + 1);
        if (rule) {
            property_failed("the transcript of honest providers keeps every rule", rule);
        }
    }
}

void check_input(struct fxt_bytes input, struct choices *choices) {
    struct play play = {0};
    (void)choices;
    stage_open(&play.stage, input);
    while (play.stage.script.length > 0) {
        uint8_t byte = next_byte(&play.stage);
        take_step(&play, byte & 15, byte >> 4);
    }
    fxtmanager_free(play.stage.manager);
    play.stage.manager = NULL;
    REQUIRE(play.stage.state == FXTMANAGER_READY, "freeing ends the session");
    REQUIRE(play.stage.faulty == 0, "an honest provider has no fault");
    REQUIRE(play.stage.alerts <= play.watches, "each alert answers a watch");
    if (!play.has_refused && play.stage.archive.length > 0) {
        check_archive(&play);
    }
    for (size_t i = 0; i < play.mock_count; i++) {
        mock_close(&play.mocks[i]);
    }
    stage_close(&play.stage);
}
