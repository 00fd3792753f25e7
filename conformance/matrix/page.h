/* The HTML page. It has no script and loads nothing. */
#ifndef CONFORMANCE_MATRIX_PAGE_H
#define CONFORMANCE_MATRIX_PAGE_H

#include <stdio.h>

#include "table.h"

/* Takes one table for each mode. */
void matrix_write_page(FILE *stream, const struct matrix_table *tables);

/* The text of its <style> element. */
void matrix_write_style(FILE *stream);

#endif
