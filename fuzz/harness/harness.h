/* What every fuzz target is made of. */
#ifndef FUZZ_HARNESS_H
#define FUZZ_HARNESS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <fxtlint/record.h>

#include "harness/choices.h"
#include "text/buffer.h"

/* Ends the process. A campaign groups crashes by the property, so it must be constant text. */
_Noreturn void property_failed(const char *property, const char *detail);

#define REQUIRE(condition, property) ((condition) ? (void)0 : property_failed(property, NULL))

/* Each target defines this. Its options, piece sizes and cuts come from a hash of the input, so the
 * input stays a plain trace. */
void check_input(struct fxt_bytes input, struct choices *choices);

/* What an engine calls. With FUZZ_VARIANTS=N, it checks the input under N sets of choices. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* Its context is a buffer. Always returns true. */
bool buffer_add(void *context, const uint8_t *bytes, size_t length);
void buffer_free(struct fxt_text_buffer *buffer);

/* Each adds one field of a line. `text` may be NULL. */
void buffer_add_text(struct fxt_text_buffer *buffer, const char *text);
void buffer_add_number(struct fxt_text_buffer *buffer, uint64_t number);
void buffer_end_line(struct fxt_text_buffer *buffer);

static inline struct fxt_bytes bytes_of(const struct fxt_text_buffer *buffer) {
    return (struct fxt_bytes){buffer->data, buffer->length};
}

static inline struct fxt_bytes first_bytes(struct fxt_bytes bytes, size_t length) {
    return (struct fxt_bytes){bytes.data, length};
}

bool same_bytes(struct fxt_bytes first, struct fxt_bytes second);

/* They show where the two differ: as an offset, and as lines. */
void require_same_bytes(struct fxt_bytes expected, struct fxt_bytes found, const char *property);
void require_same_lines(struct fxt_bytes expected, struct fxt_bytes found, const char *property);

/* Valid UTF-8 without a control character. A line, which may be NULL, has no line feed either. */
void require_plain_text(struct fxt_bytes text, const char *property);
void require_plain_line(const char *line, const char *property);

/* Hands the input over in pieces until `take` returns false; in one piece if `choices` is NULL.
 * A piece ends where its allocation does, and is gone afterwards. */
typedef bool piece_fn(void *context, const uint8_t *bytes, size_t length);
void feed(struct fxt_bytes input, struct choices *choices, piece_fn *take, void *context);

/* The descriptor of a file without a name that holds these bytes, until the next call. */
int file_with(struct fxt_bytes content);

#endif
