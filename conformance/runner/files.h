/* Files that can be made again, and so are written in place and not synced. */
#ifndef CONFORM_FILES_H
#define CONFORM_FILES_H

#include "model/pool.h"

/* Makes the folders on the way too. Returns an errno, and then leaves no part of the file. */
int put_file(const char *path, const struct fxt_text_buffer *content);

/* A new one in TMPDIR, whose name starts with `stem`. NULL, having printed why, if that fails. */
const char *make_temporary_folder(struct pool *pool, const char *stem);

/* With all that it holds. Follows no link, and leaves what it may not remove. */
void remove_folder(const char *path);

#endif
