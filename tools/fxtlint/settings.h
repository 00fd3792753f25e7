/* The command line. */
#ifndef TOOLS_FXTLINT_SETTINGS_H
#define TOOLS_FXTLINT_SETTINGS_H

#include <stdio.h>

#include "expectations/list.h"
#include "policy.h"

#define PROGRAM "fxtlint"

enum {
    MOST_JOBS = 256
};

enum task {
    TASK_CHECK,
    TASK_HELP,
    TASK_VERSION,
    TASK_LIST_RULES,
    TASK_EXPLAIN
};

struct report_format;

struct settings {
    enum task task;
    const struct fxtlint_rule *explained;
    const struct report_format *format;
    struct policy policy;
    struct expectations expectations;
    uint64_t max_per_rule;
    uint64_t table_memory; /* both are 0 for the library's default */
    uint64_t timeline_memory;
    size_t jobs;
    bool windowed;
    bool accept_path;
    bool quiet;
    const char **paths;
    size_t path_count;
};

/* Prints a usage error if it fails. Either way, call settings_release. */
bool settings_read(struct settings *settings, int argc, char **argv);
void settings_release(struct settings *settings);

void write_help(FILE *stream);

#endif
