/* The buffer folder of a recording, as an input of fxttool recover. */
#ifndef TOOLS_FXTTOOL_FOLDER_H
#define TOOLS_FXTTOOL_FOLDER_H

#include "fxttool/command.h"
#include "input/parse.h"

/* Start with `json` set and the rest zero, and free `text`. */
struct folder_report {
    bool json;
    char *text; /* a line for each provider, or the elements of a JSON array */
    size_t length;
    bool has_faults;
};

/* As fxl_recover_input, for the job's input path. It has said why the folder cannot be read. */
struct fxl_outcome recover_folder(struct job *job, struct fxtlint_recovery *recovery,
                                  struct folder_report *report);

#endif
