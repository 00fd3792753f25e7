#include "ctf/report.h"

#include <string.h>

#include "ctf/bounds.h"

void ctf_report_start(struct ctf_report *report, fxtlint_finding_fn *on_finding, void *context) {
    memset(report, 0, sizeof *report);
    report->reporter.rules = ctf_rules;
    report->reporter.counts = report->counts;
    report->reporter.on_finding = on_finding;
    report->reporter.context = context;
    report->budget.limit = CTF_MAX_MEMORY;
}

static const char *within_root(const struct ctf_report *report, const char *file) {
    size_t length = report->root ? strlen(report->root) : 0;
    if (length == 0 || strncmp(file, report->root, length) != 0) {
        return file;
    }
    return file + length + (file[length] == '/');
}

FXL_VPRINTF(5)
static void send(struct ctf_report *report, enum ctf_rule rule, struct ctf_place place,
                 const char *hint, const char *format, va_list arguments) {
    struct fxl_draft *draft = fxl_report_begin(&report->reporter, rule, place.record, place.offset);
    if (draft) {
        fxl_text_vadd(&draft->message, format, arguments);
        fxl_text_add(&draft->hint, "%s", hint);
        draft->place = (struct fxtlint_place){
            .file = within_root(report, place.file), .line = place.line, .column = place.column};
        fxl_report_send(&report->reporter);
    }
}

void ctf_report(struct ctf_report *report, enum ctf_rule rule, struct ctf_place place,
                const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    send(report, rule, place, "", format, arguments);
    va_end(arguments);
}

void ctf_report_with_hint(struct ctf_report *report, enum ctf_rule rule, struct ctf_place place,
                          const char *hint, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    send(report, rule, place, hint, format, arguments);
    va_end(arguments);
}

const char *ctf_quote(struct ctf_report *report, const char *text) {
    report->last_quoted ^= 1;
    struct fxl_text *quoted = &report->quoted[report->last_quoted];
    fxl_text_clear(quoted);
    fxl_text_quote(quoted, text, strnlen(text, FXL_QUOTED_BYTES + 1));
    return quoted->data;
}

bool ctf_fail(struct ctf_report *report, const char *file, const char *format, ...) {
    if (report->failure.length == 0) {
        file = within_root(report, file);
        fxl_text_escape(&report->failure, file, strlen(file));
        fxl_text_add(&report->failure, "%s", *file ? ": " : "");
        va_list arguments;
        va_start(arguments, format);
        fxl_text_vadd(&report->failure, format, arguments);
        va_end(arguments);
    }
    return false;
}

bool ctf_fail_memory(struct ctf_report *report, const char *file) {
    struct fxl_text cause = {0};
    fxl_text_no_memory(&cause, &report->budget, "the trace needs more than the memory limit");
    return ctf_fail(report, file, "%s", cause.data);
}

void *ctf_map_at(struct ctf_report *report, struct fxl_map *map, uint64_t first, uint64_t second) {
    void *value = fxl_map_at(map, first, second);
    if (!value) {
        ctf_fail_memory(report, "");
    }
    return value;
}

uint64_t ctf_error_count(const struct ctf_report *report) {
    uint64_t errors = 0;
    for (size_t rule = 0; rule < CTF_RULE_COUNT; rule++) {
        errors += ctf_rules[rule].severity == FXTLINT_ERROR ? report->reporter.counts[rule] : 0;
    }
    return errors;
}
