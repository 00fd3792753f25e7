#include <string.h>

#include "apitrace/reader.h"
#include "apitrace/records/records.h"
#include "readers/reader.h"

static enum fxl_input_status read_input(void *context, const uint8_t **bytes, size_t *length,
                                        const char **problem) {
    const struct fxl_check *check = context;
    check->on_progress(check->context, 1, fxl_input_position(check->input),
                       fxl_input_size(check->input));
    enum fxl_input_status status = fxl_input_read(check->input, bytes, length);
    *problem = fxl_input_problem(check->input);
    return status;
}

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    const struct fxl_check *check = context;
    return check->on_finding(check->context, finding);
}

static void check_calls(struct fxl_check *check) {
    const struct apitrace_setup setup = {.read = read_input,
                                         .on_finding = on_finding,
                                         .context = check,
                                         .bare = fxl_input_compression(check->input) == NULL,
                                         .max_per_rule = check->options.max_per_rule,
                                         .memory = check->options.table_memory};
    struct apitrace_result result;
    fxl_apitrace_read(&setup, &result);
    memcpy(check->counts, result.counts, sizeof result.counts);
    check->records = result.calls;
    fxl_text_add(&check->failure, "%s", result.failure);
}

const struct fxl_reader fxl_apitrace_reader = {
    .name = "apitrace",
    .counted = "call",
    .rules = fxl_apitrace_rules,
    .rule_count = APITRACE_RULE_COUNT,
    .recognises = fxl_apitrace_recognises,
    .check = check_calls,
    .give_records = fxl_apitrace_give_records,
    .remarks = APITRACE_NOTE_CATEGORY,
    .ns_per_call = APITRACE_NS_PER_CALL,
};
