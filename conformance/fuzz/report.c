#include <inttypes.h>
#include <string.h>

#include "common/escape.h"
#include "common/plural.h"
#include "fuzz/campaign.h"
#include "runner/command_lines.h"
#include "runner/reports/report.h"

enum {
    BRIEF_SYMPTOMS = 3
};

static const char *const origin_names[ORIGIN_COUNT] = {"generated", "mutated", "damaged"};

size_t count_causes(const struct campaign *campaign, enum cause_state state) {
    size_t count = 0;
    for (size_t i = 0; i < campaign->ledger.count; i++) {
        count += campaign->ledger.causes[i]->state == state;
    }
    return count;
}

static uint64_t count_inputs(const struct campaign *campaign) {
    return campaign->origins[GENERATED] + campaign->origins[MUTATED] + campaign->origins[DAMAGED];
}

/* A program that declines everything, or fails everything in one accepted way, is not tested. */
static const char *why_empty(const struct campaign *campaign) {
    return campaign->valid_passes == 0 && count_causes(campaign, CAUSE_OPEN) == 0
               ? "No valid input passed."
               : NULL;
}

bool has_failed(const struct campaign *campaign) {
    return count_causes(campaign, CAUSE_OPEN) > 0 || why_empty(campaign);
}

/* `fxtconform fuzz SIDE`, the runner's options, then these, quoted for a shell. */
static const char *fuzz_command_line(struct campaign *campaign, struct words options,
                                     const char *const *words) {
    struct pool *pool = &campaign->ledger.pool;
    struct settings quoted = campaign->settings;
    struct words line = {0};
    add_word(pool, &line, quoted.self);
    add_word(pool, &line, "fuzz");
    add_word(pool, &line, side_name(quoted.side));
    for (size_t i = 0; i < options.count; i++) {
        add_word(pool, &line, options.items[i]);
    }
    do {
        add_word(pool, &line, *words);
    } while (*words++);
    quoted.command = (char **)line.items;
    return adapter_command(&quoted, pool);
}

const char *replay_command(struct campaign *campaign, const char *path) {
    struct pool *pool = &campaign->ledger.pool;
    return pool_format(pool, "%s -- %s",
                       fuzz_command_line(campaign, campaign->settings.for_rerun,
                                         (const char *const[]){"--replay", path, NULL}),
                       adapter_command(&campaign->settings, pool));
}

/* As a case of the other commands. A run that was ended early has not tried every stored cause. */
static struct result as_case(struct campaign *campaign, const struct fuzz_cause *cause) {
    struct result result = cause->result;
    result.name = cause->id;
    result.rerun = replay_command(campaign, input_path_of(&campaign->store, cause));
    result.known = cause->state == CAUSE_ACCEPTED;
    result.verdict = cause->state == CAUSE_FIXED ? VERDICT_PASS : VERDICT_FAIL;
    if (!result.symptom.key) {
        result.symptom.key = cause->keys.items[0];
        result.message = cause->state == CAUSE_FIXED ? "" : "not seen in this run";
        result.requirement = "";
    }
    return result;
}

static void write_text(FILE *stream, const char *before, const char *text, const char *after) {
    fputs(before, stream);
    write_terminal_text(stream, text, strlen(text));
    fputs(after, stream);
}

static void write_cause_line(FILE *stream, struct campaign *campaign,
                             const struct fuzz_cause *cause) {
    fprintf(stream, "%-8s %-14s %6" PRIu64 " input%s ",
            cause->is_new ? "new" : cause_state_names[cause->state], cause->id, cause->count,
            cause->count == 1 ? " " : "s");
    write_text(stream, " ", as_case(campaign, cause).symptom.key, "");
    const char *joint = "; with ";
    for (unsigned i = 0; i < FEATURE_COUNT; i++) {
        if (cause->features & ~PLAIN_FEATURES & FEATURE(i)) {
            fprintf(stream, "%s%s", joint, feature_name(&campaign->ledger.pool, i));
            joint = ", ";
        }
    }
    write_text(stream, *cause->rule ? " (" : "", cause->rule, *cause->rule ? ")\n" : "\n");
    for (size_t i = 1; i < cause->keys.count && (i <= BRIEF_SYMPTOMS || campaign->settings.verbose);
         i++) {
        write_text(stream, "         also ", cause->keys.items[i], "\n");
    }
}

static void write_totals(FILE *stream, const struct campaign *campaign) {
    const uint64_t *totals = campaign->totals;
    uint64_t inputs = count_inputs(campaign);
    size_t open = count_causes(campaign, CAUSE_OPEN);
    fprintf(stream, "%" PRIu64 " input%s in %.1f s, %s, seed %" PRIu64 "\n", inputs, plural(inputs),
            (double)campaign->elapsed_ms / 1000,
            campaign->is_long_lived ? "long-lived" : "a process for each", campaign->seed);
    fprintf(stream,
            "%" PRIu64 " passed, %" PRIu64 " failed, %" PRIu64 " unsupported, %" PRIu64
            " observed\n",
            totals[VERDICT_PASS], totals[VERDICT_FAIL], totals[VERDICT_UNSUPPORTED],
            totals[VERDICT_OBSERVED]);
    if (campaign->unconfirmed > 0) {
        fprintf(stream,
                "%" PRIu64 " failure%s did not repeat in a fresh process with the whole timeout\n",
                campaign->unconfirmed, plural(campaign->unconfirmed));
    }
    fprintf(stream, "%s%zu open cause%s, %zu accepted, %zu fixed%s\n", palette_for(stream)->bold,
            open, plural(open), count_causes(campaign, CAUSE_ACCEPTED),
            count_causes(campaign, CAUSE_FIXED), palette_for(stream)->reset);
}

static void write_as_text(FILE *stream, struct campaign *campaign, const char *data) {
    const struct ledger *ledger = &campaign->ledger;
    for (size_t i = 0; i < ledger->count; i++) {
        const struct fuzz_cause *cause = ledger->causes[i];
        if (cause->state == CAUSE_OPEN ||
            (cause->state == CAUSE_ACCEPTED && campaign->settings.verbose)) {
            struct result result = as_case(campaign, cause);
            write_text_result(stream, &result);
        }
    }
    for (size_t i = 0; i < ledger->count; i++) {
        if (ledger->causes[i]->state != CAUSE_EXCLUDED) {
            write_cause_line(stream, campaign, ledger->causes[i]);
        }
    }
    write_totals(stream, campaign);
    if (why_empty(campaign)) {
        fprintf(stream, "%s\n", why_empty(campaign));
    } else if (has_failed(campaign)) {
        struct words mode = {(const char *[]){"--exit-only"}, campaign->settings.exit_only};
        write_text(
            stream, "To accept them, or with an id in place of all, one:\n  ",
            fuzz_command_line(campaign, mode,
                              (const char *const[]){"--data", data, "--accept", "all", NULL}),
            "\n");
    }
}

static void emit_reported_cause(struct emitter *json, struct campaign *campaign,
                                const struct fuzz_cause *cause) {
    struct result result = as_case(campaign, cause);
    emit_object_line(json, 2);
    emit_cause(json, cause);
    emit_bool(json, "new", cause->is_new);
    emit_text(json, "key", result.symptom.key);
    emit_sized_text(json, "kind", cause->id, strcspn(cause->id, "-"));
    emit_text(json, "message", result.message);
    emit_text(json, "input", input_path_of(&campaign->store, cause));
    emit_text(json, "rerun", result.rerun);
    emit_excerpts(json, &result);
    emit_end_object(json);
}

static void write_as_json(FILE *stream, struct campaign *campaign) {
    const struct settings *settings = &campaign->settings;
    struct pool *pool = &campaign->ledger.pool;
    struct emitter *json = &(struct emitter){.stream = stream};
    open_json_report(json, pool_format(pool, "fuzz-%s", mode_name(settings)),
                     implementation_name(settings, pool), settings->declaration.version);
    emit_quoted(json, "seed", "%" PRIu64, campaign->seed);
    emit_number(json, "milliseconds", campaign->elapsed_ms);
    emit_bool(json, "long_lived", campaign->is_long_lived);
    emit_number(json, "unconfirmed", campaign->unconfirmed);
    emit_line_break(json, 1);
    emit_object(json, "inputs");
    for (size_t i = 0; i < ORIGIN_COUNT; i++) {
        emit_number(json, origin_names[i], campaign->origins[i]);
    }
    emit_end_object(json);
    emit_object(json, "totals");
    for (size_t i = 0; i < VERDICT_COUNT; i++) {
        emit_number(json, verdict_names[i], campaign->totals[i]);
    }
    emit_end_object(json);
    emit_line_break(json, 1);
    emit_array(json, "causes");
    for (size_t i = 0; i < campaign->ledger.count; i++) {
        if (campaign->ledger.causes[i]->state != CAUSE_EXCLUDED) {
            emit_reported_cause(json, campaign, campaign->ledger.causes[i]);
        }
    }
    emit_end_array(json);
    emit_end_document(json);
}

/* A test for each cause, and one that passes for the inputs that did. */
static void write_as_junit(FILE *stream, struct campaign *campaign) {
    struct ledger *ledger = &campaign->ledger;
    struct result *results = pool_take(&ledger->pool, (ledger->count + 1) * sizeof *results);
    struct summary summary = {.settings = &campaign->settings,
                              .implementation =
                                  implementation_name(&campaign->settings, &ledger->pool),
                              .results = results,
                              .new_failures = count_causes(campaign, CAUSE_OPEN),
                              .empty_run = why_empty(campaign)};
    if (campaign->valid_passes > 0) {
        results[summary.count++].name = "other inputs";
    }
    for (size_t i = 0; i < ledger->count; i++) {
        if (ledger->causes[i]->state != CAUSE_EXCLUDED) {
            results[summary.count++] = as_case(campaign, ledger->causes[i]);
        }
    }
    for (size_t i = 0; i < summary.count; i++) {
        summary.totals[results[i].verdict]++;
    }
    write_junit_report(stream, &summary);
}

void write_fuzz_report(FILE *stream, struct campaign *campaign, enum report_format format,
                       const char *data) {
    if (format == FORMAT_TEXT) {
        write_as_text(stream, campaign, data);
    } else {
        (format == FORMAT_JSON ? write_as_json : write_as_junit)(stream, campaign);
    }
}
