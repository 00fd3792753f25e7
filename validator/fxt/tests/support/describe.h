/* Records and findings as text, so that they outlive a callback, compare whole and print. */
#ifndef TESTS_DESCRIBE_H
#define TESTS_DESCRIBE_H

#include <fxtlint/finding.h>
#include <fxtlint/record.h>

/* Every member but the source. The caller frees the text. */
char *describe_record(const struct fxt_record *record);

/* Every member. The caller frees the text. */
char *describe_finding(const struct fxtlint_finding *finding);

#endif
