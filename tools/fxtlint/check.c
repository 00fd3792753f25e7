#include "check.h"

#include <errno.h>
#include <string.h>

#include "core/input_parse.h"
#include "fxt/rules.h"

enum {
    TEXT_SIZE = 1024
};

struct check {
    const struct settings *settings;
    const struct report *report;
    struct output *output;
    struct progress progress;
    struct file_result file;
    uint64_t shown[MOST_RULES];
    char failure[TEXT_SIZE];
};

/* The library knows its limits, but not this program's options. */
static const char *timeline_advice(const struct fxtlint_finding *finding) {
    if (strstr(finding->message, "TMPDIR") != NULL) {
        return "name a file instead of a pipe, or set TMPDIR to a folder with room for the trace";
    }
    if (strstr(finding->message, "memory limit") != NULL) {
        return "raise the limit with --timeline-memory SIZE";
    }
    return finding->hint;
}

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    struct check *check = context;
    enum grade grade = policy_grade(&check->settings->policy, finding->rule);
    if (grade == GRADE_IGNORED) {
        return true;
    }
    struct fxtlint_finding advised = *finding;
    if (finding->rule == &fxl_rules[RULE_TIMELINE_INCOMPLETE]) {
        advised.hint = timeline_advice(finding);
    }
    progress_clear(&check->progress);
    check->settings->format->finding(check->report, &check->file, &advised, grade);
    check->file.shown++;
    check->shown[rule_position(finding->rule)]++;
    return output_ok(check->output);
}

static void on_progress(void *context, unsigned pass, uint64_t done, uint64_t total) {
    struct check *check = context;
    if (check->progress.enabled) {
        char label[TEXT_SIZE];
        snprintf(label, sizeof label, "%s %s", pass == 1 ? "checking" : "sorting the events of",
                 check->file.path);
        progress_update(&check->progress, label, done, total);
    }
}

static void fail(struct check *check, const char *cause, const char *advice) {
    snprintf(check->failure, sizeof check->failure, "%s%s", cause, advice);
    check->file.failure = check->failure;
}

static bool set(struct fxtlint_parser *parser, enum fxtlint_option option, uint64_t value) {
    return fxtlint_parser_set(parser, option, value) == FXTLINT_OK;
}

static bool configure(struct fxtlint_parser *parser, const struct settings *settings) {
    return set(parser, FXTLINT_OPTION_NOTES, policy_needs_notes(&settings->policy)) &&
           set(parser, FXTLINT_OPTION_TIMELINE, policy_needs_timeline(&settings->policy)) &&
           set(parser, FXTLINT_OPTION_ACCEPT_PATH, settings->accept_path) &&
           set(parser, FXTLINT_OPTION_MAX_PER_RULE, settings->max_per_rule) &&
           (settings->table_memory == 0 ||
            set(parser, FXTLINT_OPTION_TABLE_MEMORY, settings->table_memory)) &&
           (settings->timeline_memory == 0 ||
            set(parser, FXTLINT_OPTION_TIMELINE_MEMORY, settings->timeline_memory));
}

static void count_findings(struct check *check, const struct fxtlint_parser *parser) {
    struct file_result *file = &check->file;
    file->counts.records = fxtlint_parser_record_count(parser);
    for (size_t i = 0; fxtlint_rule_at(i) != NULL; i++) {
        const struct fxtlint_rule *rule = fxtlint_rule_at(i);
        uint64_t count = fxtlint_parser_finding_count(parser, rule);
        enum grade grade = policy_grade(&check->settings->policy, rule);
        if (count == 0 || grade == GRADE_IGNORED) {
            continue;
        }
        file->rules[file->rule_count++] = (struct rule_result){rule, grade, count, check->shown[i]};
        file->counts.errors += grade == GRADE_ERROR ? count : 0;
        file->counts.warnings += grade == GRADE_WARNING ? count : 0;
        file->counts.notes += grade == GRADE_NOTE ? count : 0;
    }
}

static void check_fxt(struct check *check, struct fxl_input *input) {
    struct fxtlint_parser *parser = fxtlint_parser_new(on_finding, check);
    if (parser == NULL || !configure(parser, check->settings)) {
        fail(check, parser == NULL ? "out of memory" : "a limit is out of range", "");
        fxtlint_parser_free(parser);
        return;
    }
    struct fxl_outcome outcome = fxl_parse_input(parser, input, on_progress, check);
    if (outcome.failure != NULL) {
        bool adjustable =
            outcome.status == FXTLINT_LIMIT && strstr(outcome.failure, "memory limit") != NULL;
        fail(check, outcome.failure,
             adjustable ? "; raise the limit with --table-memory SIZE" : "");
    }
    count_findings(check, parser);
    bool unread = outcome.failure != NULL && check->file.counts.records == 0;
    if (!unread && fxtlint_parser_finding_count(parser, &fxl_rules[RULE_NOT_A_TRACE]) == 0) {
        check->file.format = "fxt";
    }
    fxtlint_parser_free(parser);
}

static void check_path(struct check *check, const char *path) {
    struct fxl_input *input = fxl_input_open(path, policy_needs_timeline(&check->settings->policy));
    if (input == NULL) {
        fail(check, "cannot open it: ", strerror(errno));
        return;
    }
    if (!check->settings->quiet) {
        progress_start(&check->progress);
    }
    check_fxt(check, input);
    progress_clear(&check->progress);
    fxl_input_close(input);
}

static enum exit_status judge(const struct file_result *file, const struct policy *policy) {
    if (file->failure != NULL) {
        return STATUS_TROUBLE;
    }
    bool faulty = file->counts.errors != 0 || (policy->strict && file->counts.warnings != 0);
    return faulty ? STATUS_FAULTY : STATUS_CLEAN;
}

static void add_to_run(struct run_result *run, const struct file_result *file) {
    run->files++;
    run->faulty += file->status == STATUS_FAULTY;
    run->unchecked += file->status == STATUS_TROUBLE;
    run->counts.records += file->counts.records;
    run->counts.errors += file->counts.errors;
    run->counts.warnings += file->counts.warnings;
    run->counts.notes += file->counts.notes;
    run->status = file->status > run->status ? file->status : run->status;
}

void check_file(const struct settings *settings, const struct report *report, struct output *output,
                const char *path, struct run_result *run) {
    struct check check = {
        .settings = settings,
        .report = report,
        .output = output,
        .file = {.path = path, .index = run->files, .format = "unknown"},
    };
    if (settings->format->begin_file != NULL) {
        settings->format->begin_file(report, &check.file);
    }
    check_path(&check, path);
    check.file.status = judge(&check.file, &settings->policy);
    settings->format->end_file(report, &check.file);
    add_to_run(run, &check.file);

    /* Keeps the two streams in order in a log that takes both. */
    (void)fflush(report->stream);
    if (output_ok(output) && check.file.failure != NULL) {
        complain(PROGRAM, "%s: %s", path, check.file.failure);
    }
}
