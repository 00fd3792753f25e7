#include <string.h>

#include "common/escape.h"
#include "common/terminal.h"
#include "runner/reports/report.h"

enum {
    BRIEF_ERROR_LINES = 2,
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

static void write_failure(FILE *stream, const struct result *result, bool in_full) {
    const struct palette *palette = palette_for(stream);
    fprintf(stream, "%sFAIL%s %s%s%s%s\n", palette->red, palette->reset, palette->bold,
            result->name, palette->reset, result->known ? " (known)" : "");
    write_field(stream, "requirement", result->requirement);
    write_field(stream, "found", result->message);
    if (in_full) {
        write_lines(stream, "expected", result->expected, MOST_LINES);
        write_lines(stream, "observed", result->observed, MOST_LINES);
    }
    write_errors(stream, result->errors, in_full ? SIZE_MAX : BRIEF_ERROR_LINES);
    write_field(stream, "rerun", result->rerun);
    fputc('\n', stream);
}

void write_text_result(FILE *stream, const struct summary *summary, const struct result *result) {
    bool verbose = summary->settings->verbose || summary->count == 1;
    if (result->verdict == VERDICT_FAIL && (verbose || !result->known)) {
        write_failure(stream, result, verbose || summary->settings->random_count > 0);
    } else if (verbose) {
        fprintf(stream, "%s %s%s", verdict_names[result->verdict], result->name,
                *result->message ? ": " : "");
        write_text(stream, result->message);
        fputc('\n', stream);
    }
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
    for (size_t i = 0; i < summary->known.count; i++) {
        const struct known_line *line = &summary->known.lines[i];
        if (line->stale) {
            fprintf(stream, "%sSTALE%s ", palette->red, palette->reset);
            write_text(stream, line->name);
            fprintf(stream, ": listed as a known failure, but %s\n", line->stale);
        }
    }
    if (summary->count > 1) {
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
