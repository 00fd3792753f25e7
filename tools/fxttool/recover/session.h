/* One run of fxttool recover. */
#ifndef TOOLS_FXTTOOL_RECOVER_SESSION_H
#define TOOLS_FXTTOOL_RECOVER_SESSION_H

#include "fxttool/command.h"
#include "fxttool/record/folder.h"
#include "fxttool/recover/changes.h"
#include "provider/recover.h"

struct session {
    struct job *job;
    struct fxtlint_recovery *recovery;
    bool json;
    uint64_t table_memory;
    const char *report_path;
    struct output report;
    struct change_totals changes;
    struct fxl_image image; /* all zeros unless the input is one */
    struct folder_report folder;
};

/* Whether writing to this path, or to standard output for "-", would write to the input. */
bool names_input(const struct job *job, const char *path);

/* Both print why if they fail. */
bool report_has_own_place(const struct session *session);
bool report_open(struct session *session);

void report_start(struct session *session);
/* A fxtlint_change_fn whose context is the session. */
bool report_change(void *context, const struct fxtlint_change *change);
void report_end(struct session *session, enum exit_status status);

#endif
