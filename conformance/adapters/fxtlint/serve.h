/* Both modes of the adapter protocol, around a function that handles one input. */
#ifndef ADAPTER_SERVE_H
#define ADAPTER_SERVE_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/program.h"

/* Returns the adapter's status. */
typedef int handle_fn(FILE *input, FILE *output);

static inline FILE *open_next_path(const char *mode) {
    char path[4096];
    if (!fgets(path, sizeof path, stdin)) {
        return NULL;
    }
    path[strcspn(path, "\n")] = '\0';
    return fopen(path, mode);
}

static inline int serve(handle_fn *handle) {
    if (!getenv("FXTCONFORM_LONG_LIVED")) {
        return handle(stdin, stdout);
    }
    puts("fxtconform long-lived 1");
    for (FILE *input; fflush(stdout) == 0 && (input = open_next_path("rb")) != NULL;) {
        FILE *output = open_next_path("wb");
        int status = output ? handle(input, output) : STATUS_TROUBLE;
        (void)fclose(input);
        printf("%d\n", output && fclose(output) == 0 ? status : STATUS_TROUBLE);
    }
    return feof(stdin) ? STATUS_CLEAN : STATUS_TROUBLE;
}

#endif
