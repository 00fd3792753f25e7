#include "fxt/recovery/state.h"

#include <inttypes.h>
#include <stdio.h>

#include "format/records.h"

#include "fxt/decode/checks.h"

/* Above the ids of real systems, yet distinct in the 32 bits that Perfetto keeps. */
enum {
    LOST_PROCESS_ID = 0x7e000000,
    LONGEST_NAME = 48
};

static void report(struct fxtlint_recovery *recovery, const struct fxl_fault *fault,
                   const char *name) {
    fxl_text_add(&recovery->message, "added the placeholder \"%s\"", name);
    if (fault->rule != RULE_UNDECLARED_PROVIDER) {
        fxl_text_add(&recovery->message, " to provider %" PRIu32,
                     recovery->checker->tables.current->id);
    }
    fxl_report_change(recovery, FXTLINT_ADDED, fault->rule, fxl_record_offset(recovery), 0);
}

static bool add_string(struct fxtlint_recovery *recovery, const struct fxl_fault *fault) {
    struct fxl_tables *tables = &recovery->checker->tables;
    uint16_t index = (uint16_t)fault->found;
    if (fxl_find_string(tables->current->strings, index)) {
        return true;
    }
    char name[LONGEST_NAME];
    size_t length = (size_t)snprintf(name, sizeof name, "[lost string %u]", index);
    fxl_put_record(recovery, fxl_string_record(index, name, length));
    report(recovery, fault, name);
    return fxl_define_string(tables, index, (struct fxt_string){.text = name, .length = length},
                             fxl_record_offset(recovery));
}

static bool add_thread(struct fxtlint_recovery *recovery, const struct fxl_fault *fault) {
    struct fxl_tables *tables = &recovery->checker->tables;
    uint16_t index = (uint16_t)fault->found;
    if (fxl_find_thread(tables->current, index)) {
        return true;
    }
    struct fxt_argument process;
    if (!recovery->pass.lost_process_named) {
        recovery->pass.lost_process_named = true;
        fxl_put_record(recovery, fxl_name_record(LOST_PROCESS_ID, 0, "[lost process]", &process));
    }
    struct fxt_thread thread = {.pid = LOST_PROCESS_ID,
                                .tid = LOST_PROCESS_ID +
                                       ((uint64_t)tables->current->position << 8) + index};
    char name[LONGEST_NAME];
    snprintf(name, sizeof name, "[lost thread %u]", index);
    fxl_put_record(recovery, fxl_name_record(thread.pid, thread.tid, name, &process));
    fxl_put_record(recovery, (struct fxt_record){.kind = FXT_KIND_THREAD,
                                                 .thread = thread,
                                                 .as.definition.index = index});
    report(recovery, fault, name);
    return fxl_define_thread(tables, index, thread);
}

static bool add_provider(struct fxtlint_recovery *recovery, const struct fxl_fault *fault) {
    struct fxl_provider *provider =
        fxl_ensure_provider(&recovery->checker->tables, (uint32_t)fault->found);
    if (!provider) {
        return false;
    }
    char name[LONGEST_NAME];
    snprintf(name, sizeof name, "[lost provider %" PRIu32 "]", provider->id);
    fxl_put_record(recovery, fxl_provider_record(provider->id, name));
    report(recovery, fault, name);
    provider->declared = true;
    return true;
}

void fxl_add_placeholders(struct fxtlint_recovery *recovery) {
    struct fxl_decoded *decoded = &recovery->checker->decoded;
    bool ok = true;
    for (size_t i = 0; ok && i < decoded->fault_count; i++) {
        const struct fxl_fault *fault = &decoded->faults[i];
        if (fault->rule == RULE_UNDEFINED_STRING) {
            ok = add_string(recovery, fault);
        } else if (fault->rule == RULE_UNDEFINED_THREAD) {
            ok = add_thread(recovery, fault);
        } else if (fault->rule == RULE_UNDECLARED_PROVIDER) {
            ok = add_provider(recovery, fault);
        }
    }
    if (ok) {
        fxl_examine(decoded, decoded->frame, fxl_record_offset(recovery),
                    &recovery->checker->tables);
    } else {
        fxl_fail_on_tables(recovery->parser);
    }
}
