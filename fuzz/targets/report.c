/* The input is a file for the fxtlint command. It is also printed as a path and as the text of a
 * finding, which gives the printers bytes that the parser would have escaped. */
#include <stdlib.h>
#include <string.h>

#include "check.h"
#include "core/array.h"
#include "github/digest.h"
#include "github/step.h"
#include "harness/json_check.h"

enum {
    MOST_TEXT = 200
};

static const char *const formats[] = {"text", "json", "sarif", "junit", "github"};

static void read_settings(struct settings *settings, const char *format, struct choices *choices) {
    static const char *const flags[] = {"--notes",
                                        "--strict",
                                        "--quiet",
                                        "--max-per-rule=1",
                                        "--timeline-memory=1K",
                                        "--warn=reserved-bits",
                                        "--error=trailing-words",
                                        "--ignore=undefined-string",
                                        "--table-memory=2K",
                                        "--target=perfetto",
                                        "--windowed",
                                        "--require=f*e",
                                        "--forbid=[a-m]*",
                                        "--max-duration=*=5ns",
                                        "--target=perfetto@47,fuchsia-cpp,fuchsia-rust"};
    const char *arguments[COUNT_OF(flags) + 5] = {PROGRAM, "--format", format, "-"};
    int count = 4;
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (choose_one_in(choices, 3)) {
            arguments[count++] = flags[i];
        }
    }
    REQUIRE(settings_read(settings, count, (char **)arguments), "the options are accepted");
}

/* Outside its code spans, a row of the summary has only our own words. */
static void require_own_markdown(const char *summary) {
    bool in_code = false;
    for (const char *at = summary; *at != '\0'; at++) {
        in_code ^= *at == '`';
        REQUIRE(in_code ? *at != '|' && *at != '\n'
                        : *at != '[' && *at != '@' && (*at != '<' || strncmp(at, "<br>", 4) == 0),
                "text adds no markup to a job summary");
    }
}

static void print_step(const struct report *report, const struct check_outcome *outcome,
                       const struct file_result *file, const struct fxtlint_finding *finding) {
    struct step *step = step_new();
    struct digest digest;
    REQUIRE(step && digest_open(&digest), "the harness has memory");
    digest_finding(&digest, file, finding, GRADE_ERROR);
    digest_close(&digest, file);
    char *summary = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&summary, &length);
    REQUIRE(stream && step_add(step, outcome->digest, outcome->digest_length) &&
                step_add(step, digest.bytes, digest.length),
            "the harness has memory");
    const struct run_result run = {.files = 2};
    step_annotate(step, report, &run);
    step_summarize(step, &run, stream, MOST_SUMMARY_BYTES);
    REQUIRE(fclose(stream) == 0, "the harness has memory");
    require_plain_text((struct fxt_bytes){(const uint8_t *)summary, length},
                       "a job summary is UTF-8 without controls");
    require_own_markdown(summary);
    free(summary);
    free(digest.bytes);
    step_free(step);
}

static void print_as_text(const struct report_format *format, const struct report *report,
                          const struct check_outcome *outcome, struct fxt_bytes input,
                          struct choices *choices) {
    char text[MOST_TEXT + 1] = "";
    size_t start = choose_below(choices, input.length);
    for (size_t i = 0; i < MOST_TEXT && start + i < input.length; i++) {
        text[i] = (char)(input.data[start + i] ? input.data[start + i] : '0');
    }
    const struct fxtlint_place place = {text, start % 2, 1, 1, start % 3 == 0};
    struct fxtlint_finding finding = {rule_at(0), 0,    start, text, text,
                                      text,       text, text,  0,    &place};
    struct file_result file = {.path = text,
                               .index = 1,
                               .follows = outcome->shown != 0,
                               .format = "fxt",
                               .failure = text,
                               .held = text};
    if (format->begin_file) {
        format->begin_file(report, &file);
    }
    if (!format->holds_findings) {
        format->finding(report, &file, &finding, GRADE_ERROR);
    }
    file.shown = 1;
    file.status = STATUS_TROUBLE;
    format->end_file(report, &file);
    if (format->has_digests) {
        print_step(report, outcome, &file, &finding);
    }
    format->end_run(report, &(struct run_result){
                                .unchecked = 1, .failures = {{text, text}}, .failure_count = 1});
}

static void print_run(const struct settings *settings, FILE *stream, struct fxt_bytes input,
                      struct choices *choices) {
    char path[32];
    snprintf(path, sizeof path, "/dev/fd/%d", file_with(input));
    struct output output = {.stream = stream, .program = PROGRAM, .name = "memory"};
    const struct report report = {stream, palette_for(stream), settings->quiet};
    if (settings->format->begin_run) {
        settings->format->begin_run(&report);
    }
    struct check_outcome outcome;
    check_file(&(struct checker){settings, &report, &output, false, NULL},
               &(struct check_order){.path = path}, &outcome);
    print_as_text(settings->format, &report, &outcome, input, choices);
    free(outcome.digest);
}

static size_t count_of(const char *text, const char *part) {
    size_t count = 0;
    for (; *text != '\0'; text++) {
        count += *text == *part && strncmp(text, part, strlen(part)) == 0;
    }
    return count;
}

/* The document has 3 tags of its own, each of the two files 4, and each result 2. */
static void require_own_markup(const char *xml) {
    size_t results =
        count_of(xml, "</error>") + count_of(xml, "</failure>") + count_of(xml, "</system-out>");
    size_t tags = 3 + 2 * 4 + 2 * results;
    REQUIRE(count_of(xml, "<") == tags && count_of(xml, ">") == tags && results <= 2,
            "text adds no tag to a JUnit report");
}

static const char *skip_number_property(const char *comma, const char *start) {
    if (!comma || strncmp(comma, start, strlen(start)) != 0) {
        return comma;
    }
    const char *digits = comma + strlen(start);
    return digits + strspn(digits, "0123456789");
}

static void require_own_commands(const char *log, bool annotates) {
    for (const char *line = log; *line != '\0'; line += strcspn(line, "\n") + 1) {
        const char *start = line + strspn(line, " ");
        const char *end = strncmp(start, "::", 2) == 0 ? strstr(start + 2, "::") : start;
        const char *comma = strchr(start, ',');
        comma = skip_number_property(skip_number_property(comma, ",line="), ",col=");
        REQUIRE(end == start || (annotates && end && comma && comma < end &&
                                 strncmp(comma, ",title=fxtlint ", 15) == 0 &&
                                 !memchr(comma + 1, ',', (size_t)(end - comma - 1))),
                "text adds no command or property to a log");
    }
}

void check_input(struct fxt_bytes input, struct choices *choices) {
    const char *format = formats[choose_below(choices, COUNT_OF(formats))];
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
    require_own_commands(text, strcmp(format, "github") == 0);
    if (strcmp(format, "json") == 0 || strcmp(format, "sarif") == 0) {
        require_json(printed, "a JSON report parses");
    } else if (strcmp(format, "junit") == 0) {
        require_own_markup(text);
    }
    free(text);
    settings_release(&settings);
}
