#include "manager/tests/rig.h"

#include <inttypes.h>
#include <stdio.h>

#include <fxtlint/parser.h>

static void add_bytes(struct bytes *bytes, const uint8_t *data, size_t length) {
    uint8_t *grown = realloc(bytes->data, bytes->length + length);
    require(grown, "out of memory");
    memcpy(grown + bytes->length, data, length);
    *bytes = (struct bytes){grown, bytes->length + length};
}

bool take_output(void *rig, const uint8_t *bytes, size_t length) {
    struct rig *own = rig;
    if (!own->refuses_output) {
        add_bytes(&own->archive, bytes, length);
    }
    return !own->refuses_output;
}

static bool take_transcript(void *rig, const uint8_t *bytes, size_t length) {
    add_bytes(&((struct rig *)rig)->transcript, bytes, length);
    return true;
}

void add_text(char *log, const char *text, const char *ending) {
    size_t used = strlen(log);
    snprintf(log + used, LOG_BYTES - used, "%s%s", text, ending);
}

void take_event(void *rig, const struct fxtmanager_event *event) {
    struct rig *own = rig;
    char *logs[] = {own->states, own->alerts, own->faults, own->failures};
    if (event->provider) {
        add_text(logs[event->kind], event->provider->name, ": ");
    }
    if (event->kind == FXTMANAGER_EVENT_STATE) {
        add_text(own->states, (char[]){(char)('0' + event->state), '\0'}, "");
    } else {
        add_text(logs[event->kind], event->text, "\n");
    }
    if (own->on_event) {
        own->on_event(own, event);
    }
}

static void empty(struct rig *rig) {
    fxtmanager_free(rig->manager);
    for (size_t i = 0; i < rig->mock_count; i++) {
        mock_close(&rig->mocks[i]);
    }
    free(rig->archive.data);
    free(rig->transcript.data);
    *rig = (struct rig){.descriptors = rig->descriptors, .scratch = rig->scratch};
}

void rig_renew(struct rig *rig) {
    empty(rig);
    rig->manager = fxtmanager_new(NULL, take_event, rig);
    assert_non_null(rig->manager);
    rig->config = (struct fxtmanager_config){.on_output = take_output,
                                             .on_transcript = take_transcript,
                                             .context = rig,
                                             .buffer_bytes = 4096,
                                             .start_timeout_ms = NEVER,
                                             .stop_timeout_ms = NEVER,
                                             .monotonic_clock = true};
}

int rig_up(void **state) {
    struct rig *rig = calloc(1, sizeof *rig);
    require(rig, "out of memory");
    assert_int_equal(scratch_enter(&rig->scratch), 0);
    rig->descriptors = count_entries("/proc/self/fd");
    rig_renew(rig);
    *state = rig;
    return 0;
}

int rig_down(void **state) {
    struct rig *rig = *state;
    empty(rig);
    assert_int_equal(count_entries("/proc/self/fd"), rig->descriptors);
    int status = scratch_leave(&rig->scratch);
    free(rig);
    return status;
}

void settle(struct rig *rig) {
    for (bool has_acted = true; has_acted;) {
        serve_all(rig->manager);
        has_acted = false;
        for (size_t i = 0; i < rig->mock_count; i++) {
            has_acted |= mock_obey(&rig->mocks[i]);
        }
    }
}

struct mock *join(struct rig *rig, const char *name) {
    require(rig->mock_count < MOST_MOCKS, "too many mocks");
    struct mock *mock = &rig->mocks[rig->mock_count++];
    assert_true(mock_connect(mock, fxtmanager_address(rig->manager), name, rig->mock_count));
    settle(rig);
    return mock;
}

void start(struct rig *rig, enum fxtmanager_disposition disposition) {
    ok(fxtmanager_start(rig->manager, disposition, NULL));
    settle(rig);
}

void begin(struct rig *rig, enum fxtmanager_mode mode) {
    rig->config.buffering_mode = mode;
    ok(fxtmanager_initialize(rig->manager, &rig->config));
    start(rig, FXTMANAGER_RETAIN);
}

void stop(struct rig *rig, bool write_results) {
    ok(fxtmanager_stop(rig->manager, write_results));
    settle(rig);
}

void finish(struct rig *rig) {
    for (size_t i = 0; i < rig->mock_count; i++) {
        rig->mocks[i].is_mute = false;
    }
    ok(fxtmanager_terminate(rig->manager));
    settle(rig);
    assert_state(rig, FXTMANAGER_READY);
}

void stream(struct rig *rig, struct mock *mock, size_t count) {
    for (size_t i = 0; i < count; i++) {
        assert_int_equal(mock_write(mock, 1), 1);
        if (mock->is_saving) {
            settle(rig);
        }
    }
}

static bool fail_on_error(void *context, const struct fxtlint_finding *finding) {
    (void)context;
    require(finding->rule->severity != FXTLINT_ERROR, "%s", finding->message);
    return true;
}

struct tally expect_events(const struct rig *rig, const char *name, uint64_t first, uint64_t last) {
    struct fxtlint_parser *parser = fxtlint_parser_new(fail_on_error, NULL);
    assert_int_equal(fxtlint_parser_set(parser, FXTLINT_OPTION_TIMELINE, 0), FXTLINT_OK);
    assert_int_equal(fxtlint_parser_push(parser, rig->archive.data, rig->archive.length),
                     FXTLINT_OK);
    assert_int_equal(fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL), FXTLINT_OK);
    fxtlint_parser_free(parser);
    struct tally found = tally(rig->archive.data, rig->archive.length, name);
    require(found.is_framed && found.is_ordered && found.events == last + 1 - first &&
                (found.events == 0 || (found.first == first && found.last == last)),
            "%s has %" PRIu64 " events from %" PRIu64 " to %" PRIu64 ", not those from %" PRIu64
            " to %" PRIu64,
            name, found.events, found.first, found.last, first, last);
    return found;
}

struct search {
    const char *name;
    struct fxtmanager_stats found;
};

static void take_stats(void *context, const struct fxtmanager_stats *stats) {
    struct search *search = context;
    if (strcmp(stats->provider->name, search->name) == 0) {
        search->found = *stats;
    }
}

struct fxtmanager_stats stats_of(const struct rig *rig, const char *name) {
    struct search search = {.name = name};
    fxtmanager_get_stats(rig->manager, take_stats, &search);
    return search.found;
}
