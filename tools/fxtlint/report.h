/* The results of a run, and the formats that print them as they come. */
#ifndef TOOLS_FXTLINT_REPORT_H
#define TOOLS_FXTLINT_REPORT_H

#include <inttypes.h>
#include <stdio.h>

#include "common/program.h"
#include "common/terminal.h"
#include "core/map.h"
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
    bool follows;   /* earlier files have printed findings on the same stream */
    uint64_t shown; /* findings printed so far */
    /* For the format to count what it has printed of this file, in uint64_t. May be NULL. */
    struct fxl_map *tallies;
    /* The rest is set when the file ends. */
    const char *format;
    const char *counted; /* what its records are, such as "call" */
    const char *failure; /* why the check is not complete, or NULL */
    enum exit_status status;
    struct counts counts;
    const char *held;                     /* the printed findings, for a format that holds them */
    struct rule_result rules[MOST_RULES]; /* those that have findings */
    size_t rule_count;
};

enum {
    MOST_KEPT_FAILURES = 100,
    MOST_HELD_BYTES = 1 << 20
};

struct kept_failure {
    char *path;
    char *cause;
};

struct run_result {
    size_t files;
    size_t faulty;
    size_t unchecked;
    uint64_t shown;
    struct counts counts;
    enum exit_status status;
    struct kept_failure failures[MOST_KEPT_FAILURES]; /* of the first unchecked files */
    size_t failure_count;
};

struct report {
    FILE *stream;
    const struct palette *palette;
    bool quiet;
};

/* `begin_run`, `begin_file` and `rules` may be NULL. */
struct report_format {
    /* What `finding` prints comes to `end_file` as `held`, up to about MOST_HELD_BYTES. */
    bool holds_findings;
    /* The run ends with annotations and a job summary: see github/step.h. */
    bool has_digests;
    /* What the format prints first if a file `follows` and has findings, or NULL. */
    const char *joint;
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
extern const struct report_format sarif_format;
extern const struct report_format junit_format;
extern const struct report_format github_format;

/* "<stdin>" for "-" */
const char *display_path(const char *path);

/* "ok", "failed" or "not fully checked" */
const char *verdict_name(enum exit_status status);

enum {
    FINDING_PATH_SIZE = 8192
};

/* The path of the file that the finding is in, which for a folder is put in `room`. */
const char *finding_path(const struct file_result *file, const struct fxtlint_finding *finding,
                         char room[FINDING_PATH_SIZE]);

/* "byte 8: ", "byte 8, call 2: " or "line 3, column 1: " */
void write_location(FILE *stream, const struct fxtlint_finding *finding);

static inline bool is_in_text(const struct fxtlint_finding *finding) {
    return finding->place != NULL && finding->place->line != 0;
}

/* The names of the formats that have the rule, each between two `quote`, with commas. */
void write_formats(FILE *stream, const struct fxtlint_rule *rule, const char *quote);

#define UNSHOWN_FORMAT "%" PRIu64 " more not shown (--max-per-rule 0 shows all)"

/* A finding's optional texts, each after `separator` and its label. */
void write_details(FILE *stream, const struct fxtlint_finding *finding, const char *separator,
                   void (*write_text)(FILE *stream, const char *text));

static inline uint64_t field_bits(uint64_t word, const struct fxtlint_field *field) {
    return (word & UINT64_MAX >> (63 - field->high)) >> field->low;
}

#endif
