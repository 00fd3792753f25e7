/* Patterns for the names of events. */
#ifndef TOOLS_COMMON_GLOBS_H
#define TOOLS_COMMON_GLOBS_H

#include <stdbool.h>
#include <stddef.h>

/* As in the shell, by the characters of UTF-8 whatever the locale; any other byte is a character of
 * its own. A name also matches itself, so that "[unknown]" cannot slip past as a glob. */
bool glob_matches(const char *glob, const void *name, size_t length);

#endif
