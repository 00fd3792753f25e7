/* One file that `fxtconform --format json` wrote. */
#ifndef CONFORMANCE_MATRIX_RESULTS_H
#define CONFORMANCE_MATRIX_RESULTS_H

#include <stdbool.h>
#include <stddef.h>

#include "json/parse.h"

enum {
    RESULTS_MAX_MIB = 128,
    RESULTS_MAX_VALUES = 1 << 23,
    RESULTS_MAX_NESTING = 16
};

enum results_mode {
    RESULTS_READER,
    RESULTS_WRITER,
    RESULTS_PROVIDER,
    RESULTS_EXIT_ONLY,
    RESULTS_MODE_COUNT
};

enum cell_verdict {
    CELL_PASS,
    CELL_FAIL,
    CELL_OBSERVED,
    CELL_UNSUPPORTED,
    CELL_VERDICT_COUNT
};

/* As the file spells them, then NULL. */
extern const char *const CELL_VERDICT_NAMES[CELL_VERDICT_COUNT + 1];

/* Any bytes, with a NUL after them. */
struct passage {
    const char *bytes;
    size_t length;
};

/* What one implementation did in one case. */
struct cell {
    struct passage name, requirement; /* these hold no NUL */
    struct passage message, expected, observed, errors, rerun;
    enum cell_verdict verdict;
    bool known;
};

/* Failures that share a cause. */
struct listed_cause {
    struct passage key;
    const struct cell *smallest;
    size_t count;
    const struct fxl_json *symptoms; /* an array of strings: the key, then those folded into it */
};

struct results {
    const char *path;
    enum results_mode mode;
    struct passage name, version;
    struct cell *cells;
    size_t cell_count;
    struct listed_cause *causes; /* none in a file from a release that did not find them */
    size_t cause_count;
    struct fxl_arena document; /* owns the passages */
};

/* "-" is standard input. Prints why it fails. Release the results either way. */
bool results_read(struct results *results, const char *path);
void results_release(struct results *results);

#endif
