/* Each part makes one case from the maker's seed, and prints what becomes of it. */
#ifndef CORPUS_PINNED_PARTS_H
#define CORPUS_PINNED_PARTS_H

#include "seeded/maker.h"

typedef void case_fn(struct maker *maker);

case_fn print_mistakes, print_damage, print_start, print_evidence, print_long_trace,
    print_huge_trace, print_far_evidence, print_timeline, print_writer_calls;

/* Returns false if no part has the name. */
bool print_seeded_part(const char *name);

#endif
