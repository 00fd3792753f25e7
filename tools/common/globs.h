/* Patterns for the names of events. */
#ifndef TOOLS_COMMON_GLOBS_H
#define TOOLS_COMMON_GLOBS_H

#include <fnmatch.h>
#include <locale.h>
#include <stdbool.h>
#include <string.h>

/* Names are UTF-8 whatever the user's locale, so "?" has to stand for a whole character. */
static inline void prepare_globs(void) {
    (void)setlocale(LC_CTYPE, "C.UTF-8");
}

/* A name such as "[unknown]" must not slip past because it reads as a glob. */
static inline bool glob_matches(const char *glob, const char *name) {
    return strcmp(glob, name) == 0 || fnmatch(glob, name, 0) == 0;
}

#endif
