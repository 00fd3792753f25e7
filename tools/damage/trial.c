#include "damage/trial.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "fxt/recovery/recovery.h"
#include "input/parse.h"
#include "support/trace.h"

enum {
    OTHER_BYTES = 32 << 10,
    MOST_AT_ONCE = 6
};

/* What the callbacks fill in. */
struct run {
    struct trial *trial;
    struct result *result;
    uint64_t suspect_bytes;
};

void subject_free(struct subject *subject) {
    source_free(&subject->source);
    source_free(&subject->other);
    free(subject->gzip.bytes.data);
    free(subject->zstd.bytes.data);
    *subject = (struct subject){0};
}

const struct source *subject_other(struct subject *subject, uint64_t *seed) {
    if (random_below(seed, 2)) {
        return &subject->source;
    }
    if (subject->other.count == 0) {
        source_make(&subject->other,
                    subject->source.big_endian ? SOURCE_KINDS_BIG_ENDIAN : SOURCE_KINDS,
                    OTHER_BYTES, subject->source.count);
    }
    return &subject->other;
}

void trial_free(struct trial *trial) {
    damaged_free(&trial->damaged);
    free(trial->input.data);
    free(trial->stored.data);
    free(trial->output.data);
}

void trial_start(struct trial *trial, const struct source *source) {
    damaged_free(&trial->damaged);
    damaged_start(&trial->damaged, source);
    trial->limits = (struct limits){0};
    trial->stored.length = 0;
    trial->counts_hidden = false;
}

static bool fail(struct trial *trial, const char *failure) {
    (void)snprintf(trial->failure, sizeof trial->failure, "%s", failure ? failure : "stopped");
    return false;
}

static bool draw_packed(struct trial *trial, struct subject *subject, bool gzip, uint64_t seed) {
    struct packed *packed = gzip ? &subject->gzip : &subject->zstd;
    const char *refusal =
        packed->bytes.data ? NULL : pack(packed, &subject->source, gzip ? ".gz" : ".zst");
    if (refusal) {
        return fail(trial, refusal);
    }
    harm_member(packed, &seed, &trial->damaged, &trial->stored);
    trial->limits = (struct limits){MOST_LOST, MOST_INVENTED};
    return true;
}

bool trial_draw(struct trial *trial, struct subject *subject, enum harm harm, uint64_t seed) {
    trial_start(trial, &subject->source);
    if (harm == HARM_GZIP || harm == HARM_ZSTD) {
        return draw_packed(trial, subject, harm == HARM_GZIP, seed);
    }
    trial->counts_hidden = harm == HARM_BIT || harm == HARM_SIZE_BIT;
    size_t blows = harm == HARM_SEVERAL ? 2 + random_below(&seed, MOST_AT_ONCE - 1) : 1;
    for (; blows > 0; blows--) {
        enum harm next = harm == HARM_SEVERAL ? (enum harm)random_below(&seed, BLOW_HARMS) : harm;
        const struct source *other = next == HARM_APPENDED ? subject_other(subject, &seed) : NULL;
        strike(&trial->damaged, draw_blow(next, trial->damaged.length, &seed), other,
               &trial->limits);
    }
    return true;
}

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    static const char *const framing_rules[] = {"not-a-trace", "truncated",  "corrupt-compression",
                                                "zero-size",   "zero-words", "lost-framing"};
    struct result *result = ((struct run *)context)->result;
    result->has_error |= finding->rule->severity == FXTLINT_ERROR;
    for (size_t i = 0; i < COUNT_OF(framing_rules); i++) {
        result->has_framing_error |= strcmp(finding->rule->id, framing_rules[i]) == 0;
    }
    return true;
}

static bool on_output(void *context, const uint8_t *bytes, size_t length) {
    append(&((struct run *)context)->trial->output, bytes, length);
    return true;
}

static bool on_change(void *context, const struct fxtlint_change *change) {
    struct run *run = context;
    run->result->drops |= change->kind == FXTLINT_DROPPED;
    run->result->repairs |= change->kind == FXTLINT_REPAIRED || change->kind == FXL_SUSPECT;
    run->suspect_bytes += change->kind == FXL_SUSPECT ? change->length : 0;
    return true;
}

/* Here and below, one of `parser` and `recovery` is set. */
static bool feed_plain(struct trial *trial, struct fxtlint_parser *parser,
                       struct fxtlint_recovery *recovery) {
    const struct fxt_text_buffer *input = &trial->input;
    enum fxtlint_status status = FXTLINT_AGAIN;
    while (status == FXTLINT_AGAIN) {
        status = parser ? fxtlint_parser_push(parser, input->data, input->length)
                        : fxtlint_recovery_push(recovery, input->data, input->length);
        if (status == FXTLINT_OK || status == FXTLINT_ENOUGH) {
            status = parser ? fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL)
                            : fxtlint_recovery_finish(recovery, FXTLINT_END_OF_INPUT, NULL);
        }
    }
    return status == FXTLINT_OK || fail(trial, parser ? fxtlint_parser_failure(parser)
                                                      : fxtlint_recovery_failure(recovery));
}

static bool feed_stored(struct trial *trial, struct fxtlint_parser *parser,
                        struct fxtlint_recovery *recovery) {
    const struct fxt_text_buffer *stored = &trial->stored;
    FILE *file = tmpfile();
    struct fxl_input *input = NULL;
    bool done = false;
    if (file && fwrite(stored->data, 1, stored->length, file) == stored->length &&
        fseek(file, 0, SEEK_SET) == 0) {
        input = fxl_input_from_fd(fileno(file), true);
    }
    if (input) {
        struct fxl_outcome outcome = parser ? fxl_parse_input(parser, input, NULL, NULL)
                                            : fxl_recover_input(recovery, input, NULL, NULL);
        done = outcome.status == FXTLINT_OK || fail(trial, outcome.failure);
        fxl_input_close(input);
    } else {
        fail(trial, strerror(errno));
    }
    if (file) {
        fclose(file);
    }
    return done;
}

static bool feed(struct trial *trial, struct fxtlint_parser *parser,
                 struct fxtlint_recovery *recovery) {
    return (trial->stored.length ? feed_stored : feed_plain)(trial, parser, recovery);
}

static bool lint(struct run *run) {
    struct fxtlint_parser *parser = fxtlint_parser_new(on_finding, run);
    /* The timeline's rules are only warnings. */
    if (!parser || fxtlint_parser_set(parser, FXTLINT_OPTION_TIMELINE, 0) != FXTLINT_OK ||
        fxtlint_parser_set(parser, FXTLINT_OPTION_MAX_PER_RULE, 1) != FXTLINT_OK) {
        abort();
    }
    bool done = feed(run->trial, parser, NULL);
    size_t records = run->trial->damaged.sources[ORIGIN_FIRST]->count;
    uint64_t seen = fxtlint_parser_record_count(parser);
    if (run->trial->counts_hidden && !run->result->has_error && seen < records) {
        run->result->hidden = records - (size_t)seen;
    }
    fxtlint_parser_free(parser);
    return done;
}

static bool recover(struct run *run) {
    struct fxtlint_recovery *recovery = fxtlint_recovery_new(on_output, on_change, run);
    if (!recovery) {
        abort();
    }
    run->trial->output.length = 0;
    bool done = feed(run->trial, NULL, recovery);
    fxtlint_recovery_free(recovery);
    return done;
}

bool trial_run(struct trial *trial, struct result *result) {
    struct run run = {trial, result, 0};
    *result = (struct result){0};
    damaged_render(&trial->damaged, &trial->input);
    if (!lint(&run) || !recover(&run)) {
        return false;
    }
    result->drops |= trial->output.length == 0;
    result->score = judge(&(struct evidence){&trial->damaged,
                                             {trial->input.data, trial->input.length},
                                             {trial->output.data, trial->output.length},
                                             run.suspect_bytes,
                                             trial->on_miss,
                                             trial->context});
    return true;
}

bool has_two_verdicts(const struct result *result) {
    return result->drops || result->repairs ? !result->has_error : result->has_framing_error;
}

bool is_past_limits(const struct result *result, struct limits limits) {
    return result->score.records[FATE_LOST] > limits.lost ||
           result->score.records[FATE_INVENTED] > limits.invented || result->hidden > MOST_HIDDEN;
}
