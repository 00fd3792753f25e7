#include "ctf/records/records.h"
#include "ctf/trace.h"
#include "readers/reader.h"

static void check_folder(struct fxl_check *check) {
    struct ctf_report report;
    ctf_report_start(&report, NULL, NULL);
    report.reporter = check->reporter;
    report.root = check->path;
    if (check->options.table_memory) {
        report.budget.limit = check->options.table_memory;
    }
    check->records = ctf_check(check->path, &report);
    check->failure = report.failure;
    check->reporter.stopped = report.reporter.stopped;
}

const struct fxl_reader fxl_ctf_reader = {
    .name = "ctf",
    .counted = "event",
    .rules = ctf_rules,
    .rule_count = CTF_RULE_COUNT,
    .is_trace_folder = ctf_is_trace,
    .check = check_folder,
    .give_records = fxl_ctf_give_records,
};
