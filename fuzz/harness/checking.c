#include "harness/checking.h"

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    struct check_result *result = context;
    REQUIRE(finding->record <= result->input_length && finding->offset <= result->input_length,
            "a finding lies in the input");
    REQUIRE(finding->message[0] != '\0', "a finding has a message");
    require_plain_line(finding->message, "a finding is plain text");
    result->shown++;
    return true;
}

static void on_count(void *context, const struct fxtlint_rule *rule, uint64_t count) {
    struct check_result *result = context;
    result->counted += count;
    result->errors += rule->severity == FXTLINT_ERROR ? count : 0;
}

static void on_progress(void *context, unsigned pass, uint64_t done, uint64_t total) {
    (void)context, (void)done, (void)total;
    REQUIRE(pass == 1 || pass == 2, "a check takes at most two passes");
}

struct check_result check_with(const struct fxl_reader *reader, struct fxt_bytes input,
                               uint64_t table_memory) {
    struct check_result result = {.input_length = input.length};
    struct fxl_check check = {
        .input = fxl_input_from_fd(file_with(input), false),
        .options = {.notes = true,
                    .timeline = true,
                    .accept_path = true,
                    .table_memory = table_memory},
        .on_finding = on_finding,
        .on_count = on_count,
        .on_progress = on_progress,
        .context = &result,
    };
    REQUIRE(check.input != NULL, "memory suffices");
    REQUIRE(fxl_run_check(NULL, &check) == reader, "the input is recognised");
    REQUIRE(result.shown == result.counted, "the totals count the findings");
    result.records = check.records;
    result.failed = check.failure.length != 0;
    fxl_input_close(check.input);
    return result;
}
