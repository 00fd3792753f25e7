#include "check.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "expectations/watch.h"
#include "fxt/rules.h"
#include "github/digest.h"

enum {
    TEXT_SIZE = 1024
};

struct check {
    const struct settings *settings;
    struct report findings; /* writes to the output, or to the held stream */
    struct output *output;
    const struct fxl_surveyor *surveyor;
    FILE *held_stream;
    char *held;
    size_t held_length;
    struct digest digest; /* without a stream if the format has none */
    struct fxl_map tallies;
    bool shows_progress;
    struct progress progress;
    struct file_result file;
    uint64_t found[MOST_RULES]; /* both by the rule's position */
    uint64_t shown[MOST_RULES];
    char failure[FAILURE_SIZE];
};

/* The library's hint cannot name this program's options, so this one replaces it. */
static const char *limit_advice(const char *message, const char *otherwise) {
    if (strstr(message, "TMPDIR") != NULL) {
        return "name a file instead of a pipe, or set TMPDIR to a folder with room for the trace";
    }
    if (strstr(message, "table memory limit") != NULL) {
        return "raise the limit with --table-memory SIZE";
    }
    if (strstr(message, "memory limit") != NULL) {
        return "raise the limit with --timeline-memory SIZE";
    }
    return otherwise;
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
        advised.hint = limit_advice(finding->message, finding->hint);
    }
    progress_clear(&check->progress);
    check->settings->format->finding(&check->findings, &check->file, &advised, grade);
    if (check->digest.stream != NULL) {
        digest_finding(&check->digest, &check->file, &advised, grade);
    }
    check->file.shown++;
    check->shown[rule_position(finding->rule)]++;
    return output_ok(check->output);
}

static void on_count(void *context, const struct fxtlint_rule *rule, uint64_t count) {
    if (count != 0) {
        ((struct check *)context)->found[rule_position(rule)] += count;
    }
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
    snprintf(check->failure, sizeof check->failure, "%s%s%s", cause, advice != NULL ? "; " : "",
             advice != NULL ? advice : "");
    check->file.failure = check->failure;
}

static void count_findings(struct check *check) {
    struct file_result *file = &check->file;
    for (size_t i = 0; rule_at(i) != NULL; i++) {
        const struct fxtlint_rule *rule = rule_at(i);
        uint64_t count = check->found[i];
        enum grade grade =
            count != 0 ? policy_grade(&check->settings->policy, rule) : GRADE_IGNORED;
        if (grade == GRADE_IGNORED) {
            continue;
        }
        file->rules[file->rule_count++] = (struct rule_result){rule, grade, count, check->shown[i]};
        file->counts.errors += grade == GRADE_ERROR ? count : 0;
        file->counts.warnings += grade == GRADE_WARNING ? count : 0;
        file->counts.notes += grade == GRADE_NOTE ? count : 0;
    }
}

static struct fxl_check_options options_of(const struct settings *settings) {
    return (struct fxl_check_options){
        .notes = policy_needs_notes(&settings->policy),
        .max_per_rule = settings->max_per_rule,
        .table_memory = settings->table_memory,
        .timeline_memory = settings->timeline_memory,
        .timeline = policy_needs_timeline(&settings->policy),
        .windowed = settings->windowed,
        .accept_path = settings->accept_path,
        .targets = policy_target_rules(&settings->policy),
        .perfetto_release = settings->policy.perfetto_release,
    };
}

/* `watch` may be NULL. */
static void run_job(struct check *check, const struct fxl_reader *folder_reader,
                    struct fxl_check *job, const struct watch *watch) {
    if (check->shows_progress) {
        progress_start(&check->progress);
    }
    job->observer = watch != NULL ? &watch->observer : NULL;
    const struct fxl_reader *reader = fxl_run_check(folder_reader, job);
    progress_clear(&check->progress);
    if (job->failure.length != 0) {
        bool adjustable = strstr(job->failure.data, "memory limit") != NULL;
        fail(check, job->failure.data,
             adjustable ? "raise the limit with --table-memory SIZE" : NULL);
    } else if (watch != NULL && watch->failure.length != 0) {
        fail(check, watch->failure.data, limit_advice(watch->failure.data, NULL));
    }
    check->file.format = job->foreign ? "unknown" : reader->name;
    check->file.counted = reader->counted;
    check->file.counts.records = job->records;
    count_findings(check);
}

static void check_path(struct check *check, const struct check_order *order) {
    struct fxl_check job = {
        .path = order->path,
        .options = options_of(check->settings),
        .surveyor = check->surveyor,
        .on_finding = on_finding,
        .on_count = on_count,
        .on_progress = on_progress,
        .context = check,
    };
    const struct expectations *expectations = &check->settings->expectations;
    bool expects = expectations->count != 0;
    if (order->folder_reader == NULL) {
        job.input = fxl_input_open(order->path, expects || job.options.timeline ||
                                                    job.options.targets & FXL_TIME_ORDER_RULES);
        if (job.input == NULL) {
            char cause[TEXT_SIZE];
            snprintf(cause, sizeof cause, "cannot open it: %s", strerror(errno));
            fail(check, cause, NULL);
            return;
        }
    }
    struct watch *watch = expects ? watch_new(expectations, &job) : NULL;
    if (expects && watch == NULL) {
        fail(check, "out of memory", NULL);
    } else {
        run_job(check, order->folder_reader, &job, watch);
    }
    watch_free(watch);
    fxl_input_close(job.input);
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
        fail(check, "out of memory", NULL);
        return;
    }
    check->findings.stream = check->held_stream;
    check->findings.palette = palette_for(check->held_stream);
}

static void finish_holding(struct check *check) {
    bool whole = !ferror(check->held_stream);
    if (fclose(check->held_stream) != 0 || !whole || check->held == NULL) {
        fail(check, "out of memory", NULL);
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
        .surveyor = checker->surveyor,
        .tallies = FXL_MAP_OF(uint64_t, NULL),
        .shows_progress = checker->shows_progress,
        .file = {.path = order->path,
                 .index = order->index,
                 .follows = order->follows,
                 .tallies = &check.tallies,
                 .format = "unknown",
                 .counted = "record",
                 .failure = order->failure,
                 .held = ""},
    };
    if (format->begin_file != NULL) {
        format->begin_file(checker->report, &check.file);
    }
    if (format->holds_findings) {
        hold_findings(&check);
    }
    if (format->has_digests && !digest_open(&check.digest)) {
        fail(&check, "out of memory", NULL);
    }
    if (check.file.failure == NULL) {
        check_path(&check, order);
    }
    if (check.held_stream != NULL) {
        finish_holding(&check);
    }
    check.file.status = judge(&check.file, &checker->settings->policy);
    format->end_file(checker->report, &check.file);
    free(check.held);
    fxl_map_free(&check.tallies);

    memset(outcome, 0, sizeof *outcome);
    if (check.digest.stream != NULL) {
        digest_close(&check.digest, &check.file);
        outcome->digest = check.digest.bytes;
        outcome->digest_length = check.digest.bytes != NULL ? check.digest.length : 0;
    }
    outcome->status = check.file.status;
    outcome->counts = check.file.counts;
    outcome->shown = check.file.shown;
    if (check.file.failure != NULL) {
        snprintf(outcome->failure, sizeof outcome->failure, "%s", check.file.failure);
    }
}
