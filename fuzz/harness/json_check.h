#ifndef FUZZ_HARNESS_JSON_CHECK_H
#define FUZZ_HARNESS_JSON_CHECK_H

#include "harness/harness.h"

/* One JSON object, then only white space. */
void require_json(struct fxt_bytes text, const char *property);

/* One JSON object on each line. */
void require_json_lines(struct fxt_bytes text, const char *property);

#endif
