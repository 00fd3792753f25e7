#ifndef CORPUS_PINNED_HARMS_H
#define CORPUS_PINNED_HARMS_H

#include "harness/inputs.h"

/* Harms a valid trace in many seeded ways, and prints a line on what becomes of each copy. */
input_fn print_harms;

#endif
