/* Whatever makes the run exit with 1 is a failure here, and only a pass is neither that nor
 * skipped. */
#include <string.h>

#include "common/escape.h"
#include "runner/reports/report.h"

static void write_lines(FILE *stream, const char *markup, struct fxt_bytes text) {
    fputs(markup, stream);
    write_xml_lines(stream, (const char *)text.data, text.length);
}

static void write_after(FILE *stream, const char *markup, const char *text) {
    fputs(markup, stream);
    write_xml_text(stream, text, strlen(text));
}

static void open_case(FILE *stream, const char *mode, const char *name) {
    fprintf(stream, "  <testcase classname=\"" PROGRAM ".%s\"", mode);
    write_after(stream, " name=\"", name);
    fputs("\">", stream);
}

static void write_case(FILE *stream, const char *mode, const struct result *result) {
    open_case(stream, mode, result->name);
    if (result->verdict == VERDICT_FAIL && !result->known) {
        write_after(stream, "<failure message=\"", result->message);
        write_after(stream, "\">requirement: ", result->requirement);
        write_after(stream, "\ncause: ", result->symptom.key);
        write_lines(stream, "\nrerun: ", bytes_of(text_of(result->rerun)));
        write_lines(stream, "\nexpected: ", result->expected);
        write_lines(stream, "\nobserved: ", result->observed);
        write_lines(stream, "</failure><system-err>", result->errors);
        fputs("</system-err>", stream);
    } else if (result->verdict != VERDICT_PASS) {
        write_after(stream, "<skipped message=\"",
                    result->verdict == VERDICT_FAIL ? "known failure"
                                                    : verdict_names[result->verdict]);
        write_after(stream, ": ", result->message);
        fputs("\"/>", stream);
    }
    fputs("</testcase>\n", stream);
}

static void write_run_failure(FILE *stream, const char *name, const char *message,
                              const char *detail) {
    open_case(stream, "run", name);
    fprintf(stream, "<failure message=\"%s%s\"/></testcase>\n", message, detail);
}

void write_junit_report(FILE *stream, const struct summary *summary) {
    size_t passed = summary->totals[VERDICT_PASS];
    size_t others = summary->stale + (summary->empty_run != NULL);
    write_after(stream, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuite name=\"",
                summary->implementation);
    fprintf(stream, "\" tests=\"%zu\" failures=\"%zu\" errors=\"0\" skipped=\"%zu\">\n",
            summary->count + others, summary->new_failures + others,
            summary->count - passed - summary->new_failures);
    for (size_t i = 0; i < summary->count; i++) {
        write_case(stream, mode_name(summary->settings), &summary->results[i]);
    }
    for (size_t i = 0; i < summary->known.count; i++) {
        const struct known_line *line = &summary->known.lines[i];
        if (line->stale) {
            write_run_failure(stream, line->name, "listed as a known failure, but ", line->stale);
        }
    }
    if (summary->empty_run) {
        write_run_failure(stream, "some case passes", summary->empty_run, "");
    }
    fputs("</testsuite>\n", stream);
}
