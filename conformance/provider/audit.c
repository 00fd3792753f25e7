#include "provider/audit.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include <fxtlint/parser.h>

#include "binding/counter.h"
#include "format/ticks.h"
#include "provider/adapter.h"
#include "provider/archive.h"
#include "runner/grading/show.h"

enum {
    CLOCK_SLACK_NS = 1000000000
};

struct tally {
    struct trial *trial;
    uint8_t *seen; /* a byte for each number */
    uint64_t now_ns;
    uint64_t kept;
    uint64_t bytes; /* of every record */
    uint64_t lowest;
    uint64_t highest;
};

static bool is_text(struct fxt_string string, const char *text) {
    return string.length == strlen(text) && memcmp(string.text, text, string.length) == 0;
}

static const struct fxt_argument *argument_named(const struct fxt_record *record,
                                                 const char *name) {
    for (size_t i = 0; i < record->argument_count; i++) {
        if (is_text(record->arguments[i].name, name)) {
            return &record->arguments[i];
        }
    }
    return NULL;
}

static int compare_with_wish(const void *key, const void *item) {
    uint64_t number = *(const uint64_t *)key;
    const struct wish *wish = item;
    return number < wish->first ? -1 : number - wish->first >= wish->count;
}

static void check_string(struct trial *trial, uint64_t number, const char *key,
                         struct fxt_string found, const char *wanted) {
    REQUIRE(
        trial, is_text(found, wanted), "event %" PRIu64 ", %s: expected \"%s\", got %s", number,
        key, wanted,
        show_text(&trial->pool, (struct fxt_bytes){(const uint8_t *)found.text, found.length}, 0));
}

static void check_text(struct trial *trial, uint64_t number, const struct fxt_record *record,
                       uint64_t length) {
    const struct fxt_argument *text = argument_named(record, "text");
    bool is_string = text && text->type == FXT_ARG_STRING;
    size_t found = is_string ? text->as.string.length : 0;
    size_t alike = 0;
    while (alike < found && text->as.string.text[alike] == 'x') {
        alike++;
    }
    REQUIRE(trial, is_string && alike == found && found <= length,
            "event %" PRIu64 " has no string argument \"text\" of %" PRIu64 " times 'x'", number,
            length);
    if (found < length) {
        trial_decide(trial, VERDICT_OBSERVED, "a text of %" PRIu64 " bytes was shortened to %zu",
                     length, found);
    }
}

static void check_event(const struct tally *tally, const struct wish *wish, uint64_t number,
                        const struct fxt_record *record) {
    struct trial *trial = tally->trial;
    unsigned type = record->as.event.type;
    size_t arguments = wish->text_length > 0 ? 2 : 1;
    uint64_t ns = fxl_ticks_to_ns(record->timestamp, record->source.ticks_per_second);
    REQUIRE(trial, !wish->forbidden, "event %" PRIu64 " is in the buffer, although %s", number,
            wish->forbidden);
    REQUIRE(trial, !tally->seen[number], "event %" PRIu64 " is there twice", number);
    REQUIRE(trial, type == wish->type, "event %" PRIu64 ": expected %s, got %s", number,
            event_type_name(wish->type), fxt_text_record_type(record)->name);
    check_string(trial, number, "category", record->category, wish->category);
    check_string(trial, number, "name", record->name, EVENT_NAME);
    REQUIRE(trial, record->argument_count == arguments,
            "event %" PRIu64 " has %zu arguments, not %zu", number, record->argument_count,
            arguments);
    if (type == FXT_EVENT_DURATION_COMPLETE) {
        REQUIRE(trial, record->as.event.end >= record->timestamp,
                "event %" PRIu64 " ends before it starts", number);
    } else if (fxt_event_has_data_word(type)) {
        REQUIRE(trial, record->as.event.id == number, "event %" PRIu64 " has the id %" PRIu64,
                number, record->as.event.id);
    }
    if (wish->text_length > 0) {
        check_text(trial, number, record, wish->text_length);
    }
    REQUIRE(trial,
            !trial->checks_time ||
                (ns <= tally->now_ns + CLOCK_SLACK_NS && ns + CLOCK_SLACK_NS >= wish->asked_ns),
            "event %" PRIu64 " has the time %" PRIu64 " ns, but was asked for at %" PRIu64
            " on CLOCK_MONOTONIC",
            number, ns, wish->asked_ns);
}

static void take_event(struct tally *tally, const struct fxt_record *record) {
    struct trial *trial = tally->trial;
    const struct fxt_argument *argument = argument_named(record, "n");
    if (!argument || argument->type != FXT_ARG_UINT64) {
        /* Any other event is the library's own affair. */
        REQUIRE(trial, !is_text(record->name, EVENT_NAME),
                "an event \"" EVENT_NAME "\" has no uint64 argument \"n\"");
        return;
    }
    uint64_t number = argument->as.uint_value;
    const struct wish *wish = trial->wishes ? bsearch(&number, trial->wishes, trial->wish_count,
                                                      sizeof *wish, compare_with_wish)
                                            : NULL;
    if (!wish) {
        FAIL(trial, "event %" PRIu64 " was never asked for", number);
        return;
    }
    check_event(tally, wish, number, record);
    tally->seen[number] = 1;
    tally->lowest = tally->kept == 0 || number < tally->lowest ? number : tally->lowest;
    tally->highest = number > tally->highest ? number : tally->highest;
    tally->kept++;
}

static bool on_record(void *context, const struct fxt_record *record) {
    struct tally *tally = context;
    REQUIRE(tally->trial,
            record->source.offset != FXT_WORD_BYTES || record->kind == FXT_KIND_INITIALIZATION,
            "the first record is no initialization record");
    tally->bytes += record->source.size;
    if (record->kind == FXT_KIND_EVENT && !tally->trial->is_decided) {
        take_event(tally, record);
    }
    return !tally->trial->is_decided;
}

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    const struct fxtlint_rule *rule = finding->rule;
    REQUIRE(((struct tally *)context)->trial,
            rule->severity != FXTLINT_ERROR && strcmp(rule->id, "trailing-words") != 0,
            "%s at byte %" PRIu64 " of the records: %s", rule->id, finding->offset - FXT_WORD_BYTES,
            finding->message);
    return true;
}

static void read_records(struct tally *tally) {
    struct fxt_text_buffer trace = {0};
    buffer_add(&trace, &(uint64_t){FXT_MAGIC}, FXT_WORD_BYTES);
    archive_collect(tally->trial, &trace);
    struct fxtlint_parser *parser = allocated(fxtlint_parser_new(on_finding, tally));
    fxtlint_parser_set(parser, FXTLINT_OPTION_TIMELINE, 0);
    fxtlint_parser_on_record(parser, on_record, NULL);
    enum fxtlint_status status = fxtlint_parser_push(parser, trace.data, trace.length);
    if (status == FXTLINT_OK || status == FXTLINT_ENOUGH) {
        status = fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL);
    }
    REQUIRE(tally->trial, status == FXTLINT_OK, "%s", fxtlint_parser_failure(parser));
    REQUIRE(tally->trial, trace.length > FXT_WORD_BYTES,
            "by its header the buffer is empty, without even an initialization record");
    fxtlint_parser_free(parser);
    free(trace.data);
}

/* The events whose calls are known to have returned. */
struct wanted {
    uint64_t count;
    uint64_t last;
    uint64_t first_missing;
    uint64_t unsure; /* more that a kill may have come before */
};

static struct wanted count_wanted(const struct tally *tally) {
    const struct trial *trial = tally->trial;
    struct wanted wanted = {0};
    for (size_t i = 0; i < trial->wish_count; i++) {
        const struct wish *wish = &trial->wishes[i];
        bool was_cut = trial->unanswered > 0 && i + 1 == trial->wish_count;
        for (uint64_t n = wish->first; !wish->forbidden && n < wish->first + wish->count; n++) {
            if (was_cut && n > tally->highest) {
                wanted.unsure = wish->first + wish->count - n;
                break;
            }
            wanted.count++;
            wanted.last = n;
            wanted.first_missing =
                wanted.first_missing || tally->seen[n] ? wanted.first_missing : n;
        }
    }
    return wanted;
}

static void check_drops(const struct tally *tally, const struct wanted *wanted, uint64_t dropped) {
    struct trial *trial = tally->trial;
    uint64_t missing = wanted->count - tally->kept;
    /* In oneshot mode, the records that define a new thread are dropped and counted too. */
    bool is_open = trial->has_threads && trial->session.mode == FXL_MODE_ONESHOT;
    uint64_t slack = is_open ? UINT64_MAX : wanted->unsure;
    REQUIRE(trial,
            dropped >= missing &&
                (dropped - missing <= slack || dropped - missing == trial->session.earlier_drops),
            "of %" PRIu64 " events %" PRIu64 " are missing, but the header counts %" PRIu64
            " as dropped",
            wanted->count, missing, dropped);
}

static void check_amount(const struct tally *tally, uint64_t room) {
    REQUIRE(tally->trial, tally->bytes >= room / 2,
            "only %" PRIu64 " bytes of records were kept, with room for %" PRIu64, tally->bytes,
            room);
}

static void check_tally(const struct tally *tally, enum expectation expectation) {
    struct trial *trial = tally->trial;
    struct fxl_buffer_header header = archive_head(trial).header;
    struct wanted wanted = count_wanted(tally);
    uint64_t dropped = header.num_records_dropped;
    trial_log(trial, "records:  %" PRIu64 " of %" PRIu64 " events, %" PRIu64 " dropped",
              tally->kept, wanted.count, dropped);
    if (expectation == EXPECT_NEWEST) {
        REQUIRE(trial, tally->highest == wanted.last, "the last event, %" PRIu64 ", is missing",
                wanted.last);
        REQUIRE(trial, tally->highest - tally->lowest + 1 == tally->kept,
                "events are missing between %" PRIu64 " and %" PRIu64, tally->lowest,
                tally->highest);
        REQUIRE(trial, dropped == 0,
                "%" PRIu64 " records count as dropped, but overwriting is no drop", dropped);
        check_amount(tally, header.rolling_buffer_size);
        return;
    }
    REQUIRE(trial, expectation != EXPECT_ALL || tally->kept == wanted.count,
            "%" PRIu64 " of %" PRIu64 " events are missing, the first being %" PRIu64,
            wanted.count - tally->kept, wanted.count, wanted.first_missing);
    if (expectation != EXPECT_SOUND) {
        check_drops(tally, &wanted, dropped);
    }
    if (expectation == EXPECT_OLDEST) {
        REQUIRE(trial, wanted.first_missing == 0 || wanted.first_missing > tally->highest,
                "event %" PRIu64 " is missing, but the later %" PRIu64 " is there",
                wanted.first_missing, tally->highest);
        if (wanted.first_missing != 0) {
            check_amount(tally, header.total_size - header.durable_buffer_size);
        }
    }
}

uint64_t audit(struct trial *trial, enum expectation expectation) {
    if (trial->is_decided) {
        return 0;
    }
    struct tally tally = {.trial = trial,
                          .seen = pool_take(&trial->pool, (size_t)trial->next_number),
                          .now_ns = fxb_monotonic()};
    read_records(&tally);
    check_tally(&tally, expectation);
    return tally.kept;
}
