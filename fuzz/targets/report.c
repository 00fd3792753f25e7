/* The input is a file for the fxtlint command. It is also printed as a path and as the text of a
 * finding, which gives the printers bytes that the parser would have escaped. */
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "harness/json_check.h"

enum {
    MOST_TEXT = 200
};

static const char *const formats[] = {"text", "json"};

static void read_settings(struct settings *settings, const char *format, struct choices *choices) {
    static const char *const flags[] = {"--notes",
                                        "--strict",
                                        "--quiet",
                                        "--max-per-rule=1",
                                        "--timeline-memory=1K",
                                        "--warn=reserved-bits",
                                        "--error=trailing-words",
                                        "--ignore=undefined-string"};
    const char *arguments[sizeof flags / sizeof *flags + 5] = {PROGRAM, "--format", format, "-"};
    int count = 4;
    for (size_t i = 0; i < sizeof flags / sizeof *flags; i++) {
        if (choose_one_in(choices, 3)) {
            arguments[count++] = flags[i];
        }
    }
    REQUIRE(settings_read(settings, count, (char **)arguments), "the options are accepted");
}

static void print_as_text(const struct report_format *format, const struct report *report,
                          struct fxt_bytes input, struct choices *choices) {
    char text[MOST_TEXT + 1] = "";
    size_t start = choose_below(choices, input.length);
    for (size_t i = 0; i < MOST_TEXT && start + i < input.length; i++) {
        text[i] = (char)(input.data[start + i] ? input.data[start + i] : '0');
    }
    struct fxtlint_finding finding = {
        fxtlint_rule_at(0), 0, start, text, text, text, text, text, 0};
    struct file_result file = {.path = text, .index = 1, .format = "fxt", .failure = text};
    if (format->begin_file) {
        format->begin_file(report, &file);
    }
    format->finding(report, &file, &finding, GRADE_ERROR);
    file.shown = 1;
    file.status = STATUS_TROUBLE;
    format->end_file(report, &file);
}

static void print_run(const struct settings *settings, FILE *stream, struct fxt_bytes input,
                      struct choices *choices) {
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", file_with(input));
    struct output output = {.stream = stream, .program = PROGRAM, .name = "memory"};
    const struct report report = {stream, palette_for(stream), settings->quiet};
    struct run_result run = {0};
    if (settings->format->begin_run) {
        settings->format->begin_run(&report);
    }
    check_file(settings, &report, &output, path, &run);
    print_as_text(settings->format, &report, input, choices);
    settings->format->end_run(&report, &run);
}

void check_input(struct fxt_bytes input, struct choices *choices) {
    const char *format = formats[choose_below(choices, sizeof formats / sizeof *formats)];
    struct settings settings;
    read_settings(&settings, format, choices);
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    REQUIRE(stream, "the harness has memory");
    print_run(&settings, stream, input, choices);
    REQUIRE(fclose(stream) == 0, "the harness has memory");

    struct fxt_bytes printed = {(const uint8_t *)text, length};
    require_plain_text(printed, "a report is UTF-8 without controls");
    if (strcmp(format, "json") == 0) {
        require_json(printed, "a JSON report parses");
    }
    free(text);
    settings_release(&settings);
}
