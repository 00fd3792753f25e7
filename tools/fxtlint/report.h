/* The results of a run, and the formats that print them as they come. */
#ifndef TOOLS_FXTLINT_REPORT_H
#define TOOLS_FXTLINT_REPORT_H

#include <stdio.h>

#include "common/program.h"
#include "common/terminal.h"
#include "policy.h"

struct counts {
    uint64_t records;
    uint64_t errors;
    uint64_t warnings;
    uint64_t notes;
};

struct rule_result {
    const struct fxtlint_rule *rule;
    enum grade grade;
    uint64_t count;
    uint64_t shown;
};

struct file_result {
    const char *path;
    size_t index;   /* among the files of the run */
    uint64_t shown; /* findings printed so far */
    /* The rest is set when the file ends. */
    const char *format;
    const char *failure; /* why the check is not complete, or NULL */
    enum exit_status status;
    struct counts counts;
    struct rule_result rules[MOST_RULES]; /* those that have findings */
    size_t rule_count;
};

struct run_result {
    size_t files;
    size_t faulty;
    size_t unchecked;
    struct counts counts;
    enum exit_status status;
};

struct report {
    FILE *stream;
    const struct palette *palette;
    bool quiet;
};

/* The first two may be NULL. */
struct report_format {
    void (*begin_run)(const struct report *report);
    void (*begin_file)(const struct report *report, const struct file_result *file);
    void (*finding)(const struct report *report, const struct file_result *file,
                    const struct fxtlint_finding *finding, enum grade grade);
    void (*end_file)(const struct report *report, const struct file_result *file);
    void (*end_run)(const struct report *report, const struct run_result *run);
    /* Explains one rule, or lists them all if `rule` is NULL. */
    void (*rules)(const struct report *report, const struct fxtlint_rule *rule);
};

extern const struct report_format text_format;
extern const struct report_format json_format;

static inline uint64_t field_bits(uint64_t word, const struct fxtlint_field *field) {
    return (word & UINT64_MAX >> (63 - field->high)) >> field->low;
}

#endif
