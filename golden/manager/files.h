/* Whole reads and writes at an offset. Each returns false with errno set. */
#ifndef FXM_FILES_H
#define FXM_FILES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A file that ends too early is ENODATA. */
bool fxm_read_at(int fd, void *bytes, size_t length, uint64_t offset);
bool fxm_write_at(int fd, const void *bytes, size_t length, uint64_t offset);

/* Sets the descriptor to -1, which it may be already. Keeps errno. */
void fxm_close(int *fd);

/* A file without a name, in TMPDIR; or -1. */
int fxm_temporary_file(void);

#endif
