/* Checks the trace with the code of fxtlint. */
#include <string.h>

#include "check.h"
#include "engine.h"
#include "strip.h"

enum {
    LISTED_PER_RULE = 10
};

static fxl_rule_set perfetto_rules(void) {
    size_t position = 0;
    while (strcmp(fxl_target_at(position)->name, "perfetto") != 0) {
        position++;
    }
    return fxl_rules_of_release(fxl_target_at(position), 0);
}

void web_list_rules(void) {
    json_format.rules(&(struct report){.stream = stdout}, NULL);
    fflush(stdout);
}

void web_check(bool for_perfetto) {
    const struct settings settings = {
        .format = &json_format,
        .policy = {.targeted = for_perfetto ? perfetto_rules() : 0},
        .max_per_rule = LISTED_PER_RULE,
        .accept_path = true,
    };
    struct strip strip = {.policy = &settings.policy};
    const struct fxl_surveyor surveyor = strip_surveyor(&strip);
    const struct checker checker = {
        .settings = &settings,
        .report = &(struct report){.stream = stdout},
        .output = &(struct output){.stream = stdout},
        .surveyor = &surveyor,
    };
    struct emitter json = {.stream = stdout};
    struct check_outcome outcome;
    emit_object(&json, NULL);
    emit_key(&json, "file");
    check_file(&checker, &(struct check_order){.path = "-"}, &outcome);
    strip_write(&strip, &json, "strip");
    emit_end_document(&json);
    fflush(stdout);
}
