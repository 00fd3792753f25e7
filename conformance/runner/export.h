/* Cases as files, for use without the runner. Each function prints why if it fails. */
#ifndef CONFORM_EXPORT_H
#define CONFORM_EXPORT_H

#include "runner/settings.h"

/* Writes DIR/SIDE/NAME.fxt and NAME.jsonl, as far as the case has them. Not for two threads at
 * once. */
bool export_case(const struct settings *settings, const struct test_case *test,
                 struct scenario *scenario);

/* All of them, and DIR/SIDE/index.tsv. */
bool export_cases(const struct settings *settings, const struct test_case *cases, size_t count);

#endif
