/* Finds the traces that a path stands for. */
#ifndef TOOLS_FXTLINT_FOLDER_H
#define TOOLS_FXTLINT_FOLDER_H

#include <stdbool.h>

/* `failure` is NULL, or says why the path cannot be checked. Returns false to stop. */
typedef bool trace_fn(void *context, const char *path, const char *failure);

/* Gives the path itself or, for a folder, each trace under it: depth first, names in byte order.
 * Calls `visit` at least once. */
void each_trace(const char *path, trace_fn *visit, void *context);

#endif
