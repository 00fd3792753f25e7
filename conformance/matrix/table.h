/* The results of one mode, lined up by case name. */
#ifndef CONFORMANCE_MATRIX_TABLE_H
#define CONFORMANCE_MATRIX_TABLE_H

#include "results.h"

enum {
    MATRIX_MAX_FILES = 64
};

struct matrix_row {
    const struct cell *first;                   /* gives the name and the requirement */
    const struct cell *cells[MATRIX_MAX_FILES]; /* by column; NULL where the case was not run */
    size_t group, requirement, position;        /* each numbered by first appearance */
};

/* The rows of a group are adjacent, and within it so are those of a requirement. */
struct matrix_table {
    const struct results *columns[MATRIX_MAX_FILES];
    size_t column_count;
    struct matrix_row *rows;
    size_t row_count;
};

/* The start of the case's name, up to the first '/'. */
struct passage cell_group(const struct cell *cell);

/* Fills a zeroed table from those files that have the mode. Prints why it fails. The caller frees
 * `rows` either way. */
bool matrix_table_fill(struct matrix_table *table, enum results_mode mode,
                       const struct results *files, size_t file_count);

#endif
