#include "table.h"

#include <stdlib.h>
#include <string.h>

#include "common/order.h"
#include "core/map.h"
#include "matrix.h"

/* Maps from a text to its number plus 1. */
struct numbering {
    struct fxl_map names, groups, requirements;
};

struct passage cell_group(const struct cell *cell) {
    return (struct passage){cell->name.bytes, strcspn(cell->name.bytes, "/")};
}

/* Gives a new key the next number. False without memory. */
static bool number_of(struct fxl_map *map, struct passage key, size_t *number) {
    size_t *value = fxl_map_at_bytes(map, 0, 0, key.bytes, key.length);
    if (value == NULL) {
        return false;
    }
    if (*value == 0) {
        *value = map->count;
    }
    *number = *value - 1;
    return true;
}

static bool add_row(struct matrix_table *table, struct numbering *numbering,
                    const struct cell *cell) {
    struct matrix_row *row = &table->rows[table->row_count];
    row->first = cell;
    row->position = table->row_count++;
    return number_of(&numbering->groups, cell_group(cell), &row->group) &&
           number_of(&numbering->requirements, cell->requirement, &row->requirement);
}

static bool add_column(struct matrix_table *table, struct numbering *numbering, size_t column) {
    const struct results *file = table->columns[column];
    for (const struct cell *cell = file->cells; cell < file->cells + file->cell_count; cell++) {
        size_t position = 0;
        if (!number_of(&numbering->names, cell->name, &position) ||
            (position == table->row_count && !add_row(table, numbering, cell))) {
            complain(MATRIX_PROGRAM, "out of memory");
            return false;
        }
        if (table->rows[position].cells[column] != NULL) {
            complain(MATRIX_PROGRAM, "%s: the case \"%.200s\" appears twice", file->path,
                     cell->name.bytes);
            return false;
        }
        table->rows[position].cells[column] = cell;
    }
    return true;
}

static int compare_rows(const void *left, const void *right) {
    const struct matrix_row *a = left;
    const struct matrix_row *b = right;
    int order = compare_numbers(a->group, b->group);
    order = order != 0 ? order : compare_numbers(a->requirement, b->requirement);
    return order != 0 ? order : compare_numbers(a->position, b->position);
}

bool matrix_table_fill(struct matrix_table *table, enum results_mode mode,
                       const struct results *files, size_t file_count) {
    size_t most_rows = 0;
    for (size_t i = 0; i < file_count; i++) {
        if (files[i].mode == mode) {
            table->columns[table->column_count++] = &files[i];
            most_rows += files[i].cell_count;
        }
    }
    if (most_rows == 0) {
        return true;
    }
    table->rows = calloc(most_rows, sizeof *table->rows);
    if (table->rows == NULL) {
        complain(MATRIX_PROGRAM, "out of memory");
        return false;
    }
    const struct fxl_map empty = FXL_MAP_OF(size_t, NULL);
    struct numbering numbering = {empty, empty, empty};
    bool filled = true;
    for (size_t column = 0; filled && column < table->column_count; column++) {
        filled = add_column(table, &numbering, column);
    }
    fxl_map_free(&numbering.names);
    fxl_map_free(&numbering.groups);
    fxl_map_free(&numbering.requirements);
    qsort(table->rows, table->row_count, sizeof *table->rows, compare_rows);
    return filled;
}
