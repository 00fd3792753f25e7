/* Whatever makes the run exit with 1 is a failure here, and only a pass is neither that nor
 * skipped. */
#include <string.h>

#include "common/escape.h"
#include "runner/report.h"

/* What XML cannot hold at all, such as a control character, is escaped as for a terminal. */
static void write_xml(FILE *stream, struct fxt_bytes text) {
    const char *chars = (const char *)text.data;
    size_t start = 0;
    for (size_t at = 0; at < text.length; at++) {
        bool markup = chars[at] != '\0' && strchr("<>&\"\n", chars[at]);
        if (markup || at + 1 == text.length) {
            write_terminal_text(stream, chars + start, at + !markup - start);
            start = at + 1;
        }
        if (markup) {
            fprintf(stream, "&#%d;", chars[at]);
        }
    }
}

static void write_after(FILE *stream, const char *markup, const char *text) {
    fputs(markup, stream);
    write_xml(stream, bytes_of(text_of(text)));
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
        write_after(stream, "\nrerun: ", result->rerun);
        fputs("\nexpected: ", stream);
        write_xml(stream, result->expected);
        fputs("\nobserved: ", stream);
        write_xml(stream, result->observed);
        fputs("</failure><system-err>", stream);
        write_xml(stream, result->errors);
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
    size_t others = summary->stale + (passed == 0);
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
    if (passed == 0) {
        write_run_failure(stream, "some case passes", "no case passed", "");
    }
    fputs("</testsuite>\n", stream);
}
