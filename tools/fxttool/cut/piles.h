/* A pile of records for each part of a trace, all in one temporary file. Each pile is a trace: its
 * records keep their bytes, and follow the definitions that they need. */
#ifndef TOOLS_FXTTOOL_CUT_PILES_H
#define TOOLS_FXTTOOL_CUT_PILES_H

#include "fxttool/cut/cut.h"

/* A function that fails has printed why. */
struct piles {
    struct cut *cut;
    struct pile *items;
    size_t count;
    int file;
    uint64_t file_size;
    int taken; /* the file of the pile that was last opened */
    uint64_t multiplier;
};

/* Call piles_free even if it fails. */
bool piles_start(struct piles *piles, struct cut *cut, size_t count);
void piles_free(struct piles *piles);

/* The record is sound. If it is a large one, its other bytes must come next. */
bool piles_add(struct piles *piles, size_t number, const struct fxt_record *record);
bool piles_add_rest(struct piles *piles, size_t number, const uint8_t *bytes, size_t length);

/* Close the input before another is opened. */
struct fxl_input *piles_open(struct piles *piles, size_t number, uint64_t *record_count);

#endif
