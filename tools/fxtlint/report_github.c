/* Annotations, as workflow commands of GitHub Actions, and the summary lines of the text format. */
#include "report.h"

#include <string.h>

#include "common/escape.h"

/* Line breaks need no entry: they are written as \n and \r. */
static const char *const percent_codes[] = {"%25", "%3A", "%2C"};

static void write_message(FILE *stream, const char *text) {
    write_replacing(stream, text, strlen(text), "%", percent_codes);
}

/* The message repeats the path, since the log shows no properties. */
static void begin_annotation(FILE *stream, const char *path, const struct fxtlint_place *line,
                             enum grade grade, const char *title) {
    fprintf(stream, "::%s file=", grade == GRADE_NOTE ? "notice" : grade_name(grade));
    const char *shown = display_path(path);
    write_replacing(stream, shown, strlen(shown), "%:,", percent_codes);
    if (line != NULL) {
        fprintf(stream, ",line=%" PRIu64 ",col=%" PRIu64, line->line, line->column);
    }
    fprintf(stream, ",title=fxtlint %s::", title);
    write_message(stream, shown);
    fputs(": ", stream);
}

static void write_finding(const struct report *report, const struct file_result *file,
                          const struct fxtlint_finding *finding, enum grade grade) {
    FILE *stream = report->stream;
    char room[FINDING_PATH_SIZE];
    begin_annotation(stream, finding_path(file, finding, room),
                     is_in_text(finding) ? finding->place : NULL, grade, finding->rule->id);
    write_location(stream, finding);
    write_message(stream, finding->message);
    fprintf(stream, " [%s]", finding->rule->id);
    write_details(stream, finding, "%0A", write_message);
    fputc('\n', stream);
}

static void end_file(const struct report *report, const struct file_result *file) {
    if (file->failure != NULL) {
        begin_annotation(report->stream, file->path, NULL, GRADE_ERROR, "could not check it");
        write_message(report->stream, file->failure);
        fputc('\n', report->stream);
    }
    text_format.end_file(report, file);
}

static void end_run(const struct report *report, const struct run_result *run) {
    text_format.end_run(report, run);
}

const struct report_format github_format = {
    .finding = write_finding,
    .end_file = end_file,
    .end_run = end_run,
};
