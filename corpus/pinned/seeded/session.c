#include "seeded/session.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/numbers.h"
#include "core/words.h"
#include "fxt/recovery/recovery.h"
#include "fxt/state.h"

/* One of `parser` and `recovery` is NULL. */
struct run {
    const struct session *session;
    struct fxtlint_parser *parser;
    struct fxtlint_recovery *recovery;
    size_t pushed;
    size_t calls;
    uint64_t sum; /* of the records or the output */
};

uint64_t add_to_sum(uint64_t sum, uint64_t value) {
    sum = (sum ^ value) * UINT64_C(0x9e3779b97f4a7c15) + 1;
    return sum ^ sum >> 32;
}

uint64_t add_bytes_to_sum(uint64_t sum, const uint8_t *bytes, size_t length) {
    size_t at = 0;
    for (; at + WORD <= length; at += WORD) {
        sum = add_to_sum(sum, fxl_load(bytes + at, false));
    }
    for (; at < length; at++) {
        sum = add_to_sum(sum, bytes[at]);
    }
    return sum;
}

struct session draw_plain_session(struct maker *maker) {
    struct session session = {.piece = SIZE_MAX, .checksum_span = 1};
    session.timeline = one_in(maker, 2);
    session.notes = one_in(maker, 2);
    session.accept_path = !one_in(maker, 4);
    session.takes_records = one_in(maker, 2);
    session.prelude = (size_t)ONE_OF(maker, 0, 4, FXL_PRELUDE_EVENTS);
    return session;
}

struct session draw_session(struct maker *maker) {
    struct session session = draw_plain_session(maker);
    size_t length = maker->bytes.length;
    session.piece = 1 + below(maker, one_in(maker, 2) ? length + 1 : length / 16 + 1);
    session.ending = (enum fxtlint_ending)(one_in(maker, 3) ? 1 + below(maker, 2) : 0);
    session.interruption_count = one_in(maker, 3) ? 1 + below(maker, 2) : 0;
    for (size_t i = 0, at = 0; i < COUNT_OF(session.interruptions); i++) {
        struct interruption *interruption = &session.interruptions[i];
        at += below(maker, (one_in(maker, 6) ? (size_t)fxl_min(length - at, 9) : length - at) + 1);
        interruption->at = at;
        interruption->missing = ONE_OF(maker, 0, 0, 1, 8, 1000, UINT64_C(1) << 33);
        interruption->is_suspect = one_in(maker, 2);
    }
    session.checksum_span = (size_t)ONE_OF(maker, 1, 8, 64, 300, 100000);
    session.stopping_call = one_in(maker, 12) ? 1 + below(maker, 30) : 0;
    session.lost_in_second = one_in(maker, 12) ? below(maker, length / 2 + 1) : 0;
    session.declines = one_in(maker, 12);
    session.max_per_rule = one_in(maker, 8) ? 1 : 0;
    return session;
}

static bool goes_on(struct run *run) {
    return ++run->calls != run->session->stopping_call;
}

static void print_part(const char *part) {
    putchar('|');
    fputs(part ? part : "", stdout);
}

static bool print_finding(void *context, const struct fxtlint_finding *finding) {
    struct run *run = context;
    const struct fxtlint_word *word = finding->word;
    printf("after %zu: %s in %" PRIu64 " at %" PRIu64, run->pushed, finding->rule->id,
           finding->record, finding->offset);
    print_part(finding->message);
    print_part(finding->subject);
    print_part(finding->expected);
    print_part(finding->found);
    /* The hint on foreign data depends on the optional libraries. */
    print_part(finding->rule == &fxl_rules[RULE_NOT_A_TRACE] ? NULL : finding->hint);
    if (word) {
        printf("|%s %" PRIx64 " %" PRIx64 " %zu %s", word->label, word->value, word->bad_bits,
               word->field_count, word->fields[0].label);
        uint64_t sum = 0;
        for (size_t i = 0; i < word->field_count; i++) {
            sum = add_to_sum(sum, word->fields[i].low * 256U + word->fields[i].high);
        }
        printf(" %" PRIx64, sum);
    }
    putchar('\n');
    return goes_on(run);
}

static bool print_change(void *context, const struct fxtlint_change *change) {
    printf("change %d of %" PRIu64 "+%" PRIu64 " for %s: %s\n", change->kind, change->offset,
           change->length, change->cause->id, change->message);
    return goes_on(context);
}

static bool take_record(void *context, const struct fxt_record *record) {
    struct run *run = context;
    const struct fxt_source *source = &record->source;
    const uint64_t members[] = {source->offset,    source->size,       source->bytes.length,
                                source->condition, source->big_endian, source->ticks_per_second,
                                record->kind,      run->pushed};
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        run->sum = add_to_sum(run->sum, members[i]);
    }
    return goes_on(run);
}

static bool take_bytes(void *context, const uint8_t *bytes, size_t length) {
    struct run *run = context;
    run->sum = add_bytes_to_sum(run->sum, bytes, length);
    return goes_on(run);
}

static enum fxtlint_status push(struct run *run, struct fxt_bytes trace, size_t end,
                                uint64_t missing) {
    size_t start = run->pushed;
    enum fxtlint_status status = FXTLINT_OK;
    while (run->pushed < end && status == FXTLINT_OK) {
        size_t at = run->pushed;
        size_t length = (size_t)fxl_min(run->session->piece, end - at);
        run->pushed += length;
        if (run->parser) {
            status = fxtlint_parser_push(run->parser, trace.data + at, length);
        } else {
            fxl_recovery_doubt_from(run->recovery,
                                    missing + at - (at - start) % run->session->checksum_span);
            status = fxtlint_recovery_push(run->recovery, trace.data + at, length);
        }
    }
    return status;
}

static enum fxtlint_status run_pass(struct run *run, struct fxt_bytes trace) {
    const struct session *session = run->session;
    enum fxtlint_status status = FXTLINT_OK;
    uint64_t missing = 0;
    run->pushed = 0;
    for (size_t i = 0; i <= session->interruption_count && status == FXTLINT_OK; i++) {
        const struct interruption *next = &session->interruptions[i];
        bool is_last = i == session->interruption_count;
        status = push(run, trace, is_last ? trace.length : (size_t)fxl_min(next->at, trace.length),
                      missing);
        if (run->recovery && (!is_last || session->ending == FXTLINT_END_CORRUPT)) {
            fxl_recovery_note_damage(run->recovery, next->is_suspect, next->missing);
        }
        if (!is_last && status == FXTLINT_OK) {
            status = run->parser ? fxl_parser_interrupt(run->parser, "a bad block", next->missing)
                                 : fxl_recovery_interrupt(run->recovery, "a bad block");
            missing += next->missing;
        }
    }
    printf("status %d after %zu\n", status, run->pushed);
    return run->parser ? fxtlint_parser_finish(run->parser, session->ending, NULL)
                       : fxtlint_recovery_finish(run->recovery, session->ending, NULL);
}

static enum fxtlint_status run_passes(struct run *run, struct fxt_bytes trace) {
    enum fxtlint_status status = run_pass(run, trace);
    if (status != FXTLINT_AGAIN) {
        return status;
    }
    if (run->parser && run->session->declines) {
        return fxtlint_parser_decline(run->parser, NULL);
    }
    return run_pass(run, first_bytes(trace, trace.length - run->session->lost_in_second));
}

static void print_outcome(const struct run *run, enum fxtlint_status status, uint64_t records,
                          const char *failure) {
    printf("status %d, %" PRIu64 " records, %zu calls, sum %" PRIx64, status, records, run->calls,
           run->sum);
    print_part(failure);
    putchar('\n');
}

void print_check(struct fxt_bytes trace, const struct session *session) {
    struct run run = {.session = session};
    struct fxtlint_parser *parser = run.parser = fxtlint_parser_new(print_finding, &run);
    REQUIRE(parser, "there is memory");
    fxtlint_parser_set(parser, FXTLINT_OPTION_TIMELINE, session->timeline);
    fxtlint_parser_set(parser, FXTLINT_OPTION_NOTES, session->notes);
    fxtlint_parser_set(parser, FXTLINT_OPTION_WINDOWED, session->windowed);
    fxtlint_parser_set(parser, FXTLINT_OPTION_ACCEPT_PATH, session->accept_path);
    fxtlint_parser_set(parser, FXTLINT_OPTION_MAX_PER_RULE, session->max_per_rule);
    if (session->takes_records) {
        fxtlint_parser_on_record(parser, take_record, take_bytes);
    }
    parser->checker.timeline.order.prelude = session->prelude;
    enum fxtlint_status status = run_passes(&run, trace);
    print_outcome(&run, status, fxtlint_parser_record_count(parser),
                  fxtlint_parser_failure(parser));
    printf("work %" PRIu64 "\n", parser->framer.probe.work);
    fxtlint_parser_free(parser);
}

void print_recovery(struct fxt_bytes trace, const struct session *session) {
    struct run run = {.session = session};
    struct fxtlint_recovery *recovery = fxtlint_recovery_new(take_bytes, print_change, &run);
    REQUIRE(recovery, "there is memory");
    run.recovery = recovery;
    fxtlint_recovery_set(recovery, FXTLINT_RECOVERY_CLOSE_SPANS, session->timeline);
    enum fxtlint_status status = run_passes(&run, trace);
    print_outcome(&run, status, fxtlint_recovery_record_count(recovery),
                  fxtlint_recovery_failure(recovery));
    fxtlint_recovery_free(recovery);
}

void print_both(const struct maker *maker, struct session session) {
    print_check(bytes_of(&maker->bytes), &session);
    print_recovery(bytes_of(&maker->bytes), &session);
}
