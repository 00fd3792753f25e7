/* A running hash of what records mean, whichever way their references are encoded. */
#ifndef WRITER_TESTS_MEANING_H
#define WRITER_TESTS_MEANING_H

#include <fxtlint/record.h>

/* Records that a writer may add of its own accord leave the hash as it is. */
void add_meaning(uint64_t *hash, const struct fxt_record *record, uint32_t provider);

#endif
