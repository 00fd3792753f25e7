#include "check.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "core/input_parse.h"
#include "fxt/rules.h"
#include "targets/targets.h"

enum {
    TEXT_SIZE = 1024
};

struct check {
    const struct settings *settings;
    struct report findings; /* writes to the output, or to the held stream */
    struct output *output;
    struct fxl_targets *targets;
    FILE *held_stream;
    char *held;
    size_t held_length;
    bool shows_progress;
    struct progress progress;
    struct file_result file;
    uint64_t shown[MOST_RULES];
    char failure[FAILURE_SIZE];
};

/* The library knows its limits, but not this program's options. */
static const char *limit_advice(const struct fxtlint_finding *finding) {
    if (strstr(finding->message, "TMPDIR") != NULL) {
        return "name a file instead of a pipe, or set TMPDIR to a folder with room for the trace";
    }
    if (strstr(finding->message, "table memory limit") != NULL) {
        return "raise the limit with --table-memory SIZE";
    }
    if (strstr(finding->message, "memory limit") != NULL) {
        return "raise the limit with --timeline-memory SIZE";
    }
    return finding->hint;
}

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    struct check *check = context;
    enum grade grade = policy_grade(&check->settings->policy, finding->rule);
    if (grade == GRADE_IGNORED ||
        (check->held_stream != NULL && ftello(check->held_stream) >= MOST_HELD_BYTES)) {
        return true;
    }
    struct fxtlint_finding advised = *finding;
    if (finding->rule == &fxl_rules[RULE_TIMELINE_INCOMPLETE] ||
        finding->rule == &fxl_target_rules[TARGET_INCOMPLETE]) {
        advised.hint = limit_advice(finding);
    }
    progress_clear(&check->progress);
    check->settings->format->finding(&check->findings, &check->file, &advised, grade);
    check->file.shown++;
    check->shown[rule_position(finding->rule)]++;
    return output_ok(check->output);
}

static bool on_record(void *context, const struct fxt_record *record) {
    const struct check *check = context;
    return fxl_targets_add(check->targets, record);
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

static bool attach_targets(struct check *check, struct fxtlint_parser *parser) {
    const struct settings *settings = check->settings;
    const struct fxl_targets_setup setup = {
        .rules = policy_target_rules(&settings->policy),
        .max_per_rule = settings->max_per_rule,
        .table_memory = settings->table_memory,
        .timeline_memory = settings->timeline_memory,
        .on_finding = on_finding,
        .context = check,
    };
    if (setup.rules == 0) {
        return true;
    }
    check->targets = fxl_targets_new(&setup);
    return check->targets != NULL &&
           fxtlint_parser_on_record(parser, on_record, NULL) == FXTLINT_OK;
}

static void count_findings(struct check *check, const struct fxtlint_parser *parser) {
    struct file_result *file = &check->file;
    file->counts.records = fxtlint_parser_record_count(parser);
    for (size_t i = 0; rule_at(i) != NULL; i++) {
        const struct fxtlint_rule *rule = rule_at(i);
        enum fxl_target_rule number = target_rule_number(rule);
        uint64_t count = check->targets != NULL && number != TARGET_RULE_COUNT
                             ? fxl_targets_count(check->targets, number)
                             : fxtlint_parser_finding_count(parser, rule);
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
    bool ready = parser != NULL && attach_targets(check, parser);
    if (!ready || !configure(parser, check->settings)) {
        fail(check, !ready ? "out of memory" : "a limit is out of range", "");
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
    if (check->targets != NULL && outcome.status == FXTLINT_OK) {
        fxl_targets_finish(check->targets);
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
    if (check->shows_progress) {
        progress_start(&check->progress);
    }
    check_fxt(check, input);
    fxl_targets_free(check->targets);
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

static void hold_findings(struct check *check) {
    check->held_stream = open_memstream(&check->held, &check->held_length);
    if (check->held_stream == NULL) {
        fail(check, "out of memory", "");
        return;
    }
    check->findings.stream = check->held_stream;
    check->findings.palette = palette_for(check->held_stream);
}

static void finish_holding(struct check *check) {
    bool whole = !ferror(check->held_stream);
    if (fclose(check->held_stream) != 0 || !whole || check->held == NULL) {
        fail(check, "out of memory", "");
    } else {
        check->file.held = check->held;
    }
}

void check_file(const struct checker *checker, const struct check_order *order,
                struct check_outcome *outcome) {
    const struct report_format *format = checker->settings->format;
    struct check check = {
        .settings = checker->settings,
        .findings = *checker->report,
        .output = checker->output,
        .shows_progress = checker->shows_progress,
        .file = {.path = order->path,
                 .index = order->index,
                 .follows = order->follows,
                 .format = "unknown",
                 .failure = order->failure,
                 .held = ""},
    };
    if (format->begin_file != NULL) {
        format->begin_file(checker->report, &check.file);
    }
    if (format->holds_findings) {
        hold_findings(&check);
    }
    if (check.file.failure == NULL) {
        check_path(&check, order->path);
    }
    if (check.held_stream != NULL) {
        finish_holding(&check);
    }
    check.file.status = judge(&check.file, &checker->settings->policy);
    format->end_file(checker->report, &check.file);
    free(check.held);

    memset(outcome, 0, sizeof *outcome);
    outcome->status = check.file.status;
    outcome->counts = check.file.counts;
    outcome->shown = check.file.shown;
    if (check.file.failure != NULL) {
        snprintf(outcome->failure, sizeof outcome->failure, "%s", check.file.failure);
    }
}
