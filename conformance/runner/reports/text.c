#include <string.h>

#include "common/escape.h"
#include "common/plural.h"
#include "common/terminal.h"
#include "runner/reports/report.h"

enum {
    BRIEF_ERROR_LINES = 2,
    BRIEF_SIGNS = 3,
    BRIEF_GROUPS = 6,
    MOST_LINES = 12,
    LONGEST_LINE = 400
};

static void write_text(FILE *stream, const char *text) {
    write_terminal_text(stream, text, strlen(text));
}

static void write_field(FILE *stream, const char *label, const char *text) {
    fprintf(stream, "  %-12s", label);
    write_text(stream, text);
    fputc('\n', stream);
}

static void write_lines(FILE *stream, const char *label, struct fxt_bytes text, size_t most) {
    struct fxt_bytes line;
    for (size_t i = 0; i < most && next_line(&text, &line); i++) {
        bool cut = line.length > LONGEST_LINE;
        fprintf(stream, "  %-12s", i == 0 ? label : "");
        write_terminal_text(stream, (const char *)line.data, cut ? LONGEST_LINE : line.length);
        fputs(cut || (i + 1 == most && text.length > 0) ? " ...\n" : "\n", stream);
    }
}

/* Some runtimes name the cause of a crash first, and Python names it last. */
static void write_errors(FILE *stream, struct fxt_bytes text, size_t first_lines) {
    struct fxt_bytes line;
    struct fxt_bytes last = {0};
    write_lines(stream, "stderr", text, first_lines);
    for (size_t i = 0; next_line(&text, &line); i++) {
        last = i >= first_lines && line.length > 0 ? line : last;
    }
    write_lines(stream, "", last, 1);
}

static void write_heading(FILE *stream, const struct result *result) {
    const struct palette *palette = palette_for(stream);
    fprintf(stream, "%sFAIL%s %s%s%s%s", palette->red, palette->reset, palette->bold, result->name,
            palette->reset, result->known ? " (known)" : "");
    if (result->known_as) {
        fprintf(stream, " (listed as \"%s\", but now \"%s\")", result->known_as,
                failure_kind_names[result->symptom.kind]);
    }
    fputc('\n', stream);
    write_field(stream, "requirement", result->requirement);
    write_field(stream, "found", result->message);
}

static void write_evidence(FILE *stream, const struct result *result, bool in_full) {
    if (in_full) {
        write_lines(stream, "expected", result->expected, MOST_LINES);
        write_lines(stream, "observed", result->observed, MOST_LINES);
    }
    /* The top of a report that has been read adds nothing to the symptom. */
    if (in_full || !result->symptom.located) {
        write_errors(stream, result->errors, in_full ? SIZE_MAX : BRIEF_ERROR_LINES);
    }
    write_field(stream, "rerun", result->rerun);
    fputc('\n', stream);
}

bool shows_each_result(const struct summary *summary) {
    return summary->settings->verbose || summary->count == 1;
}

void write_text_result(FILE *stream, const struct result *result) {
    if (result->verdict == VERDICT_FAIL) {
        write_heading(stream, result);
        write_field(stream, "cause", result->symptom.key);
        write_evidence(stream, result, true);
    } else {
        fprintf(stream, "%s %s%s", verdict_names[result->verdict], result->name,
                *result->message ? ": " : "");
        write_text(stream, result->message);
        fputc('\n', stream);
    }
}

static bool same_group(const struct result *a, const struct result *b) {
    return strncmp(a->name, b->name, strcspn(a->name, "/") + 1) == 0;
}

static void write_extent(FILE *stream, const struct cause *cause) {
    size_t groups = 0;
    fprintf(stream, "  %-12s%zu", "cases", cause->count);
    if (cause->new_count < cause->count) {
        fprintf(stream, " (%zu known)", cause->count - cause->new_count);
    }
    for (size_t i = 0; i < cause->count; i++) {
        const char *name = cause->results[i]->name;
        if ((i == 0 || !same_group(cause->results[i], cause->results[i - 1])) &&
            ++groups <= BRIEF_GROUPS) {
            fprintf(stream, "%s%.*s", i == 0 ? ", in " : ", ", (int)strcspn(name, "/"), name);
        }
    }
    if (groups > BRIEF_GROUPS) {
        fprintf(stream, " and %zu more", groups - BRIEF_GROUPS);
    }
    fputc('\n', stream);
}

/* The other symptoms that were folded into the cause. */
static void write_signs(FILE *stream, const struct cause *cause, size_t most) {
    for (size_t i = 1; i < cause->sign_count && i <= most; i++) {
        const struct sign *sign = cause->signs[i];
        fprintf(stream, "  %-12s", i == 1 ? "also" : "");
        write_text(stream, sign->example->symptom.key);
        fprintf(stream, " (%zu, such as %s)", sign->count, sign->example->name);
        if (i == most && i + 1 < cause->sign_count) {
            fprintf(stream, ", and %zu more with --verbose", cause->sign_count - i - 1);
        }
        fputc('\n', stream);
    }
    if (cause->shared) {
        write_field(stream, "they share", cause->shared);
    }
}

static void write_cause(FILE *stream, const struct summary *summary, const struct cause *cause) {
    const struct result *example = example_of(cause);
    bool verbose = summary->settings->verbose;
    if (verbose) {
        fputs("CAUSE ", stream);
        write_text(stream, example->symptom.key);
        fputc('\n', stream);
        write_field(stream, "smallest", example->name);
    } else {
        write_heading(stream, example);
        write_field(stream, "cause", example->symptom.key);
    }
    write_signs(stream, cause, verbose ? SIZE_MAX : BRIEF_SIGNS);
    write_extent(stream, cause);
    for (size_t i = 0; i < cause->count && verbose; i++) {
        write_field(stream, "", cause->results[i]->name);
    }
    if (verbose) {
        fputc('\n', stream);
    } else {
        write_evidence(stream, example, summary->settings->random_count > 0);
    }
}

/* Returns how many it wrote. */
static size_t write_causes(FILE *stream, const struct summary *summary) {
    size_t written = 0;
    for (size_t i = 0; i < summary->causes.count && summary->count > 1; i++) {
        const struct cause *cause = &summary->causes.items[i];
        if (cause->new_count > 0 || summary->settings->verbose) {
            write_cause(stream, summary, cause);
            written++;
        }
    }
    return written;
}

static void write_groups(FILE *stream, const struct summary *summary) {
    fprintf(stream, "%-16s %6s %6s %12s %9s\n", "group", "pass", "fail", "unsupported", "observed");
    for (size_t i = 0; i < summary->count;) {
        const char *name = summary->results[i].name;
        size_t length = strcspn(name, "/");
        size_t totals[VERDICT_COUNT] = {0};
        while (i < summary->count && strncmp(summary->results[i].name, name, length + 1) == 0) {
            totals[summary->results[i++].verdict]++;
        }
        fprintf(stream, "%-16.*s %6zu %6zu %12zu %9zu\n", (int)length, name, totals[VERDICT_PASS],
                totals[VERDICT_FAIL], totals[VERDICT_UNSUPPORTED], totals[VERDICT_OBSERVED]);
    }
}

static void write_advice(FILE *stream, const struct summary *summary) {
    const struct settings *settings = summary->settings;
    if (summary->empty_run) {
        fprintf(stream, "%s\n", summary->empty_run);
    }
    if (!settings->known_path) {
        return;
    }
    if (settings->update_known) {
        write_text(stream, settings->known_path);
        fprintf(stream, ": %zu added, %zu removed\n", summary->new_failures, summary->stale);
    } else if (summary->new_failures + summary->stale > 0) {
        fputs("To accept this run as known:\n  ", stream);
        write_text(stream, summary->update_command);
        fputc('\n', stream);
    }
}

void write_text_summary(FILE *stream, const struct summary *summary) {
    const struct palette *palette = palette_for(stream);
    const size_t *totals = summary->totals;
    size_t causes = write_causes(stream, summary);
    for (size_t i = 0; i < summary->known.count; i++) {
        const struct known_line *line = &summary->known.lines[i];
        if (line->stale) {
            fprintf(stream, "%sSTALE%s ", palette->red, palette->reset);
            write_text(stream, line->name);
            fprintf(stream, ": listed as a known failure, but %s\n", line->stale);
        }
    }
    if (causes > 0 && !summary->settings->verbose) {
        fprintf(stream, "%zu cause%s; --verbose lists every case.\n", causes, plural(causes));
    } else if (summary->count > 1) {
        write_groups(stream, summary);
    }
    fprintf(stream, "%s%zu passed, %zu failed", palette->bold, totals[VERDICT_PASS],
            totals[VERDICT_FAIL]);
    if (summary->settings->known_path) {
        fprintf(stream, " (%zu known)", totals[VERDICT_FAIL] - summary->new_failures);
    }
    fprintf(stream, ", %zu unsupported, %zu observed%s\n", totals[VERDICT_UNSUPPORTED],
            totals[VERDICT_OBSERVED], palette->reset);
    write_advice(stream, summary);
}
