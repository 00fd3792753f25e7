/* An arena whose calls cannot fail: running out of memory ends the program with STATUS_TROUBLE. */
#ifndef CONFORM_POOL_H
#define CONFORM_POOL_H

#include <stddef.h>

#include "common/program.h"
#include "core/arena.h"
#include "core/array.h"
#include "text/buffer.h"

#define PROGRAM "fxtconform"

/* All zeros is an empty pool. */
struct pool {
    struct fxl_arena arena;
};

_Noreturn void out_of_memory(void);
/* Returns what an allocation gave, unless that is NULL. */
void *allocated(void *memory);

/* Zeroed. */
void *pool_take(struct pool *pool, size_t size);
/* With a NUL after the bytes. */
void *pool_copy(struct pool *pool, const void *bytes, size_t length);
char *pool_format(struct pool *pool, const char *format, ...) PRINTF_LIKE(2, 3);
char *pool_vformat(struct pool *pool, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
/* Returns the array, moved if need be, with room for one more item. It must have grown only here.
 */
void *pool_grow(struct pool *pool, void *items, size_t count, size_t item_size);
void pool_release(struct pool *pool);

void buffer_add(struct fxt_text_buffer *buffer, const void *bytes, size_t length);
void buffer_add_text(struct fxt_text_buffer *buffer, const char *text);
/* Frees the buffer, and returns its text. */
char *buffer_to_pool(struct fxt_text_buffer *buffer, struct pool *pool);

/* All of a file, with a NUL after it; NULL is standard input. False, with errno set, if reading
 * fails or there are more than `limit` bytes. */
bool pool_read_file(struct pool *pool, const char *path, size_t limit, struct fxt_bytes *bytes);

void skip_byte_order_mark(struct fxt_bytes *text);

/* Takes the next line, without its ending, off the front of `rest`. False at the end. */
bool next_line(struct fxt_bytes *rest, struct fxt_bytes *line);

#endif
