/* Checks one file. */
#ifndef TOOLS_FXTLINT_CHECK_H
#define TOOLS_FXTLINT_CHECK_H

#include "common/output.h"
#include "report.h"
#include "settings.h"

enum {
    FAILURE_SIZE = 1024
};

/* `report` writes to `output`; a check stops early if that fails. */
struct checker {
    const struct settings *settings;
    const struct report *report;
    struct output *output;
    bool shows_progress;
    const struct fxl_surveyor *surveyor; /* or NULL */
};

struct check_order {
    const char *path;
    const char *failure; /* if it is known already that the path cannot be checked */
    size_t index;        /* these two are as in struct file_result */
    bool follows;
    const struct fxl_reader *folder_reader; /* NULL for a file */
};

/* A worker sends it, and then the bytes of the digest. */
struct check_outcome {
    enum exit_status status;
    struct counts counts;
    uint64_t shown;
    char failure[FAILURE_SIZE];
    /* If the format has digests, and memory sufficed; otherwise NULL. The receiver frees it. */
    char *digest;
    size_t digest_length;
};

/* Reports the file from its beginning to its end. */
void check_file(const struct checker *checker, const struct check_order *order,
                struct check_outcome *outcome);

#endif
