#include "model/pool.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/bytes.h"

enum {
    FIRST_CAPACITY = 8
};

void out_of_memory(void) {
    complain(PROGRAM, "out of memory");
    exit(STATUS_TROUBLE);
}

void *allocated(void *memory) {
    if (!memory) {
        out_of_memory();
    }
    return memory;
}

void *pool_take(struct pool *pool, size_t size) {
    return allocated(fxl_arena_take(&pool->arena, size, 1));
}

void *pool_copy(struct pool *pool, const void *bytes, size_t length) {
    void *copy = pool_take(pool, length + 1);
    return length > 0 ? memcpy(copy, bytes, length) : copy;
}

char *pool_vformat(struct pool *pool, const char *format, va_list arguments) {
    va_list again;
    va_copy(again, arguments);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it misses the line above. */
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t size = length > 0 ? (size_t)length + 1 : 1;
    char *text = pool_take(pool, size);
    vsnprintf(text, size, format, arguments);
    return text;
}

char *pool_format(struct pool *pool, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *text = pool_vformat(pool, format, arguments);
    va_end(arguments);
    return text;
}

void *pool_grow(struct pool *pool, void *items, size_t count, size_t item_size) {
    if (count == 0) {
        return pool_take(pool, FIRST_CAPACITY * item_size);
    }
    bool full = count >= FIRST_CAPACITY && (count & (count - 1)) == 0;
    return full ? memcpy(pool_take(pool, 2 * count * item_size), items, count * item_size) : items;
}

void pool_release(struct pool *pool) {
    fxl_arena_free(&pool->arena);
}

void buffer_add(struct fxt_text_buffer *buffer, const void *bytes, size_t length) {
    if (!fxt_text_append(buffer, bytes, length)) {
        out_of_memory();
    }
}

void buffer_add_text(struct fxt_text_buffer *buffer, const char *text) {
    buffer_add(buffer, text, strlen(text));
}

char *buffer_to_pool(struct fxt_text_buffer *buffer, struct pool *pool) {
    char *text = pool_copy(pool, buffer->data, buffer->length);
    free(buffer->data);
    *buffer = (struct fxt_text_buffer){0};
    return text;
}

bool pool_read_file(struct pool *pool, const char *path, size_t limit, struct fxt_bytes *bytes) {
    FILE *stream = path ? fopen(path, "rb") : stdin;
    if (!stream) {
        return false;
    }
    struct fxt_text_buffer buffer = {0};
    char piece[1 << 14];
    while (buffer.length <= limit && !feof(stream) && !ferror(stream)) {
        buffer_add(&buffer, piece, fread(piece, 1, sizeof piece, stream));
    }
    int error = buffer.length > limit ? EFBIG : errno;
    bool whole = buffer.length <= limit && !ferror(stream);
    if (path) {
        fclose(stream);
    }
    bytes->length = buffer.length;
    bytes->data = (const uint8_t *)buffer_to_pool(&buffer, pool);
    errno = error;
    return whole;
}

void skip_byte_order_mark(struct fxt_bytes *text) {
    if (fxl_starts_with(text->data, text->length, "\xef\xbb\xbf")) {
        *text = (struct fxt_bytes){text->data + 3, text->length - 3};
    }
}

bool next_line(struct fxt_bytes *rest, struct fxt_bytes *line) {
    if (rest->length == 0) {
        return false;
    }
    const uint8_t *end = memchr(rest->data, '\n', rest->length);
    size_t length = end ? (size_t)(end - rest->data) : rest->length;
    size_t taken = length + (end != NULL);
    *line = (struct fxt_bytes){rest->data, length - (length > 0 && rest->data[length - 1] == '\r')};
    *rest = (struct fxt_bytes){rest->data + taken, rest->length - taken};
    return true;
}
