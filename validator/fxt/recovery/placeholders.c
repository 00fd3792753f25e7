#include "fxt/recovery/state.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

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
    fxl_put_header(recovery, FXT_RECORD_STRING, 1 + fxt_words_for(length),
                   fxt_field_put(FXT_F_STRING_INDEX, index) |
                       fxt_field_put(FXT_F_STRING_LENGTH, length));
    fxl_put_text(recovery, name, length);
    report(recovery, fault, name);
    return fxl_define_string(tables, index, (struct fxt_string){.text = name, .length = length},
                             fxl_record_offset(recovery));
}

static void put_kernel_object(struct fxtlint_recovery *recovery, uint64_t koid, const char *name) {
    static const char process[] = "process";
    bool is_thread = koid != LOST_PROCESS_ID;
    size_t length = strlen(name);
    uint64_t argument_words = is_thread ? 2 + fxt_words_for(strlen(process)) : 0;
    fxl_put_header(
        recovery, FXT_RECORD_KERNEL_OBJECT, 2 + fxt_words_for(length) + argument_words,
        fxt_field_put(FXT_F_OBJECT_TYPE, is_thread ? FXT_OBJECT_THREAD : FXT_OBJECT_PROCESS) |
            fxt_field_put(FXT_F_OBJECT_NAME, FXT_INLINE_STRING | length) |
            fxt_field_put(FXT_F_OBJECT_ARGUMENT_COUNT, is_thread));
    fxl_put_word(recovery, koid);
    fxl_put_text(recovery, name, length);
    if (is_thread) {
        fxl_put_word(recovery,
                     fxt_field_put(FXT_F_ARG_TYPE, FXT_ARG_KOID) |
                         fxt_field_put(FXT_F_ARG_SIZE, argument_words) |
                         fxt_field_put(FXT_F_ARG_NAME, FXT_INLINE_STRING | strlen(process)));
        fxl_put_text(recovery, process, strlen(process));
        fxl_put_word(recovery, LOST_PROCESS_ID);
    }
}

static bool add_thread(struct fxtlint_recovery *recovery, const struct fxl_fault *fault) {
    struct fxl_tables *tables = &recovery->checker->tables;
    uint16_t index = (uint16_t)fault->found;
    if (fxl_find_thread(tables->current, index)) {
        return true;
    }
    if (!recovery->pass.lost_process_named) {
        recovery->pass.lost_process_named = true;
        put_kernel_object(recovery, LOST_PROCESS_ID, "[lost process]");
    }
    struct fxt_thread thread = {.pid = LOST_PROCESS_ID,
                                .tid = LOST_PROCESS_ID +
                                       ((uint64_t)tables->current->position << 8) + index};
    char name[LONGEST_NAME];
    snprintf(name, sizeof name, "[lost thread %u]", index);
    put_kernel_object(recovery, thread.tid, name);
    fxl_put_header(recovery, FXT_RECORD_THREAD, 3, fxt_field_put(FXT_F_THREAD_INDEX, index));
    fxl_put_word(recovery, thread.pid);
    fxl_put_word(recovery, thread.tid);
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
    fxl_put_provider(recovery, provider->id, name);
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
