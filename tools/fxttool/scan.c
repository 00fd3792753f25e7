#include "fxttool/scan.h"

#include <string.h>

#include "input/parse.h"

enum {
    LISTED_PER_RULE = 10
};

static bool take_finding(void *context, const struct fxtlint_finding *finding) {
    struct scan *scan = context;
    return scan->passes > 1 || finding->rule->severity != FXTLINT_ERROR ||
           job_list_error(scan->job, finding);
}

static bool take_record(void *context, const struct fxt_record *record) {
    struct scan *scan = context;
    bool go_on = scan->on_record(scan->context, record);
    scan->position++;
    return go_on;
}

static bool take_rest(void *context, const uint8_t *bytes, size_t length) {
    struct scan *scan = context;
    return !scan->on_rest || scan->on_rest(scan->context, bytes, length);
}

static void show_progress(void *context, unsigned pass, uint64_t done, uint64_t total) {
    (void)pass;
    struct scan *scan = context;
    char label[256];
    snprintf(label, sizeof label, "pass %u  %s", scan->passes, scan->job->input_name);
    progress_update(&scan->job->progress, scan->passes > 1 ? label : scan->job->input_name, done,
                    total);
}

static void note_totals(struct scan *scan, const struct fxtlint_parser *parser) {
    for (size_t i = 0; fxtlint_rule_at(i); i++) {
        const struct fxtlint_rule *rule = fxtlint_rule_at(i);
        uint64_t count = fxtlint_parser_finding_count(parser, rule);
        scan->errors += rule->severity == FXTLINT_ERROR ? count : 0;
        scan->reports_drops |= count > 0 && strcmp(rule->id, "buffer-full") == 0;
    }
    scan->whole_records = fxtlint_parser_record_count(parser);
}

bool scan_pass(struct scan *scan, fxtlint_record_fn *on_record, fxtlint_bytes_fn *on_rest) {
    struct job *job = scan->job;
    if (scan->passes++ > 0 && !fxl_input_rewind(job->input)) {
        job_complain(job, "%s", fxl_input_problem(job->input));
        return false;
    }
    struct fxtlint_parser *parser = fxtlint_parser_new(take_finding, scan);
    if (!parser) {
        job_complain(job, "out of memory");
        return false;
    }
    scan->position = 0;
    scan->on_record = on_record;
    scan->on_rest = on_rest;
    fxtlint_parser_set(parser, FXTLINT_OPTION_TIMELINE, 0);
    fxtlint_parser_set(parser, FXTLINT_OPTION_MAX_PER_RULE, LISTED_PER_RULE);
    fxtlint_parser_on_record(parser, take_record, take_rest);
    struct fxl_outcome outcome = fxl_parse_input(parser, job->input, show_progress, scan);
    bool done = outcome.status == FXTLINT_OK;
    if (outcome.failure) {
        job_complain(job, "%s", outcome.failure);
    } else if (scan->passes == 1) {
        note_totals(scan, parser);
    } else if (done && fxtlint_parser_record_count(parser) != scan->whole_records) {
        job_complain(job, "the file changed while it was read");
        done = false;
    }
    fxtlint_parser_free(parser);
    return done;
}
