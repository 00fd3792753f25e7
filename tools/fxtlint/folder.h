/* Finds the traces that a path stands for. */
#ifndef TOOLS_FXTLINT_FOLDER_H
#define TOOLS_FXTLINT_FOLDER_H

#include "readers/reader.h"

/* `folder_reader` is NULL for a file. `failure` is NULL, or says why the path cannot be checked.
 * Returns false to stop. */
typedef bool trace_fn(void *context, const char *path, const struct fxl_reader *folder_reader,
                      const char *failure);

/* Gives the path itself or, for a folder, each trace under it: depth first, names in byte order.
 * Calls `visit` at least once. */
void each_trace(const char *path, trace_fn *visit, void *context);

#endif
