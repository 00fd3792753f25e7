/* The files of --trace, as cases. */
#ifndef CONFORM_TRACE_FILES_H
#define CONFORM_TRACE_FILES_H

#include "runner/settings.h"

#define TRACE_GROUP "trace/"

/* One case for each file, and for each file in a folder. Prints why if it fails. */
bool add_trace_files(struct catalog *catalog, const struct words *paths);

#endif
