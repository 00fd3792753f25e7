/* Files for tests. Anything that goes wrong fails the test. */
#ifndef TEST_SUPPORT_FILES_H
#define TEST_SUPPORT_FILES_H

#include "testing.h"

/* A cmocka setup and teardown: the test runs inside a new, empty folder, so it can use plain
 * relative names. */
int scratch_enter(void **state);
int scratch_leave(void **state);
#define scratch_test(function) \
    cmocka_unit_test_setup_teardown(function, scratch_enter, scratch_leave)

void write_file(const char *path, const void *bytes, size_t length);
void write_text(const char *path, const char *text);

/* The bytes and a NUL after them, to be freed. `length` may be NULL. */
char *read_file(const char *path, size_t *length);

/* Hidden ones too. */
size_t count_entries(const char *folder);

/* The path of a sample such as "fxt/expected.tsv", valid until the next call. Skips the test if
 * FXTLINT_SAMPLES is not set. */
const char *sample_path(const char *name);

#endif
