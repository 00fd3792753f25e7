/* The two forms that a trace can be converted to. */
#ifndef TOOLS_FXTTOOL_CONVERT_H
#define TOOLS_FXTTOOL_CONVERT_H

#include <fxtwriter/writer.h>

#include "fxttool/scan.h"

/* Each makes the scan's first pass, and fails as that does. `flush` says why it fails, or leaves
 * that to job_close. The JSON goes to the job's output, and messages count what it cannot hold. */
bool convert_to_fxt(struct scan *scan, fxtwriter_flush_fn *flush, void *context);
bool convert_to_chrome(struct scan *scan);

#endif
