/* Temporary files, for input that must be read again. */
#ifndef FXL_INPUT_TEMPORARY_H
#define FXL_INPUT_TEMPORARY_H

#include <stddef.h>
#include <stdint.h>

/* A nameless file in TMPDIR, or -1 with errno set. */
int fxl_temporary_file(void);

/* `size` is the file's so far. Returns 0, or an errno. */
int fxl_append_to_temporary(int fd, uint64_t size, const uint8_t *bytes, size_t length);

#endif
