/* The bytes of a trace, from a file or a pipe, decompressed if they are gzip or zstd, or one of
 * apitrace's containers. */
#ifndef FXL_INPUT_H
#define FXL_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All but the first are final until a rewind or fxl_input_resume, and come after every byte that
 * could be read. */
enum fxl_input_status {
    FXL_INPUT_MORE,
    FXL_INPUT_END,
    FXL_INPUT_CUT,     /* the compressed stream stops early */
    FXL_INPUT_CORRUPT, /* the compressed stream is damaged */
    FXL_INPUT_FAILED   /* no fault of the trace: I/O, a limit, a compression that cannot be read */
};

enum {
    FXL_MAX_PEEK = 4096,
    /* A gzip member or zstd frame with at most this much content is checked before any is given. */
    FXL_HELD_BYTES = 2 << 20
};

/* What FXL_INPUT_CORRUPT has cost, in decompressed bytes. A damaged member is left out, unless it
 * is too large to hold back or is the only one with content. Then what it decodes to is suspect. */
struct fxl_damage {
    uint64_t suspect; /* the last that were given */
    uint64_t dropped; /* those missing after them; an estimate if the member's own count is lost */
    bool can_resume;  /* a sound member follows */
};

struct fxl_input;

/* "-" is standard input. With `replayable`, a pipe is copied to a temporary file as it is read.
 * Returns NULL and sets errno if it fails. */
struct fxl_input *fxl_input_open(const char *path, bool replayable);

/* Likewise, from the descriptor's present position. The caller still owns the descriptor. */
struct fxl_input *fxl_input_from_fd(int fd, bool replayable);

/* Likewise, but the input owns it, unless this fails. */
struct fxl_input *fxl_input_adopt(int fd, bool replayable);

void fxl_input_close(struct fxl_input *input);

/* With FXL_INPUT_MORE comes at least one byte, valid until the next call. A long input is read
 * ahead on a second thread, so a child that is forked meanwhile must not use or close it. */
enum fxl_input_status fxl_input_read(struct fxl_input *input, const uint8_t **bytes,
                                     size_t *length);

/* After FXL_INPUT_CORRUPT. */
struct fxl_damage fxl_input_damage(const struct fxl_input *input);

/* Only if the damage allows it. The bytes that come next do not follow those before. */
void fxl_input_resume(struct fxl_input *input);

/* Where the latest member starts that was given without a check, so where any suspect bytes will
 * start. It is known before they are given. The offset counts dropped bytes too. */
uint64_t fxl_input_unchecked_from(const struct fxl_input *input);

/* Only before the first read. Shows the first bytes without using them up: at least `wanted`, which
 * is at most FXL_MAX_PEEK, unless the input stops before. Returns how many. */
size_t fxl_input_peek(struct fxl_input *input, size_t wanted, const uint8_t **bytes);

/* After a peek or a read: such as "gzip", or NULL for plain bytes. */
const char *fxl_input_compression(const struct fxl_input *input);

/* After a peek or a read: the descriptor, if the input is all of a plain regular file; or -1. */
int fxl_input_plain_file(const struct fxl_input *input);

/* Only before the first read. Says that no rewind will come, so that a pipe is no longer copied. */
void fxl_input_read_once(struct fxl_input *input);

/* Starts again, for the bytes read so far, even if the file has grown since. Before the end, those
 * may include some that were read ahead. */
bool fxl_input_rewind(struct fxl_input *input);

/* One line on the last cut, corruption, failure or refused rewind; NULL if there was none. */
const char *fxl_input_problem(const struct fxl_input *input);

/* Both count bytes as they are stored. The size is 0 if it is not known. */
uint64_t fxl_input_position(const struct fxl_input *input);
uint64_t fxl_input_size(const struct fxl_input *input);

#endif
