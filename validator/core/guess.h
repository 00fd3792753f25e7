/* What a file seems to be that was taken for a trace. */
#ifndef FXL_CORE_GUESS_H
#define FXL_CORE_GUESS_H

#include <stdbool.h>

struct fxl_guess {
    const char *name; /* completes "this is ..." */
    char advice[256]; /* may be empty */
    bool is_certain;  /* whatever looks like a record in it is none */
};

#endif
