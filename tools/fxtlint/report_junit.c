/* JUnit XML: a suite with one test case for each file. The verdict comes first in it, so the
 * findings are held, as the text format prints them. */
#include "report.h"

#include <string.h>

#include "common/escape.h"

static void write_value(FILE *stream, const char *text) {
    write_xml_text(stream, text, strlen(text));
}

static void write_finding(const struct report *report, const struct file_result *file,
                          const struct fxtlint_finding *finding, enum grade grade) {
    text_format.finding(report, file, finding, grade);
}

static void write_findings(FILE *stream, const struct file_result *file) {
    write_xml_lines(stream, file->held, strlen(file->held));
    for (size_t i = 0; i < file->rule_count; i++) {
        const struct rule_result *result = &file->rules[i];
        if (result->count > result->shown) {
            fprintf(stream, "%s[%s]: %" PRIu64 " more not shown\n", grade_name(result->grade),
                    result->rule->id, result->count - result->shown);
        }
    }
}

static void write_result(FILE *stream, const struct file_result *file) {
    const char *element = "system-out";
    if (file->status == STATUS_TROUBLE) {
        element = "error";
        fputs("<error type=\"unchecked\" message=\"", stream);
        write_value(stream, file->failure);
        fputs("\">", stream);
    } else if (file->status == STATUS_FAULTY) {
        element = "failure";
        fprintf(stream,
                "<failure type=\"findings\" message=\"errors: %" PRIu64 ", warnings: %" PRIu64
                "\">",
                file->counts.errors, file->counts.warnings);
    } else {
        fputs("<system-out>", stream);
    }
    write_findings(stream, file);
    fprintf(stream, "</%s>", element);
}

static void begin_run(const struct report *report) {
    fputs("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"fxtlint\">\n",
          report->stream);
}

static void end_file(const struct report *report, const struct file_result *file) {
    FILE *stream = report->stream;
    fputs("  <testsuite name=\"", stream);
    write_value(stream, display_path(file->path));
    fprintf(stream, "\" tests=\"1\" failures=\"%d\" errors=\"%d\">\n",
            file->status == STATUS_FAULTY, file->status == STATUS_TROUBLE);
    fputs("    <testcase classname=\"fxtlint\" name=\"", stream);
    write_value(stream, display_path(file->path));
    fputs("\">", stream);
    if (file->status != STATUS_CLEAN || file->rule_count != 0) {
        write_result(stream, file);
    }
    fputs("</testcase>\n  </testsuite>\n", stream);
}

static void end_run(const struct report *report, const struct run_result *run) {
    (void)run;
    fputs("</testsuites>\n", report->stream);
}

const struct report_format junit_format = {
    .holds_findings = true,
    .begin_run = begin_run,
    .finding = write_finding,
    .end_file = end_file,
    .end_run = end_run,
};
