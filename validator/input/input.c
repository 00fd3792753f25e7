#include "input/input.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <fxtlint/format.h>

#include "core/words.h"
#include "input/ahead.h"
#include "input/codec.h"
#include "input/source.h"

enum {
    /* A second thread pays from about here. */
    AHEAD_FROM_BYTES = 2 * FXL_PIECE_BYTES,
    /* Room for the code tables that come before the first byte of content. */
    BROTLI_TRIAL_BYTES = 64 * 1024
};

struct fxl_input {
    _Alignas(FXL_PIECE_ALIGNMENT) uint8_t stored[FXL_PIECE_BYTES];
    uint8_t decoded[FXL_PIECE_BYTES];
    size_t at; /* stored[at] to stored[end] is not yet used */
    size_t end;
    struct fxl_source source;
    int owned_fd;
    enum fxl_input_status status;
    bool identified;
    const struct fxl_codec *codec; /* NULL for plain bytes */
    void *decoder;
    bool in_member;
    uint64_t member_start;
    uint64_t held_zeros; /* they precede stored[at], and are not yet used */
    bool in_zero_tail;
    const char *problem;
    char message[FXL_PROBLEM_SIZE];

    /* While there is a second thread, it alone changes what is above, and never what is below. */
    struct fxl_ahead *ahead;
    bool tried_ahead;
    uint64_t delivered;
    uint64_t position;
    uint8_t peeked[FXL_MAX_PEEK];
    size_t peeked_length;
    const uint8_t *unread; /* what a peek left of its last piece */
    size_t unread_length;
};

struct fxl_input *fxl_input_from_fd(int fd, bool replayable) {
    struct fxl_input *input = aligned_alloc(FXL_PIECE_ALIGNMENT, sizeof *input);
    if (input != NULL) {
        memset(&input->at, 0, sizeof *input - offsetof(struct fxl_input, at));
        input->owned_fd = -1;
        fxl_source_start(&input->source, fd, replayable);
    }
    return input;
}

struct fxl_input *fxl_input_open(const char *path, bool replayable) {
    if (strcmp(path, "-") == 0) {
        return fxl_input_from_fd(STDIN_FILENO, replayable);
    }
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (fd < 0) {
        return NULL;
    }
    struct fxl_input *input = fxl_input_from_fd(fd, replayable);
    if (input == NULL) {
        close(fd);
        errno = ENOMEM;
        return NULL;
    }
    input->owned_fd = fd;
    return input;
}

static void stop_reading_ahead(struct fxl_input *input) {
    if (input->ahead != NULL) {
        fxl_ahead_stop(input->ahead);
        input->ahead = NULL;
        input->source.stop_fd = -1;
    }
}

void fxl_input_close(struct fxl_input *input) {
    if (input == NULL) {
        return;
    }
    stop_reading_ahead(input);
    if (input->decoder != NULL) {
        input->codec->destroy(input->decoder);
    }
    if (input->owned_fd >= 0) {
        close(input->owned_fd);
    }
    fxl_source_release(&input->source);
    free(input);
}

static void stop(struct fxl_input *input, enum fxl_input_status status, const char *problem) {
    input->status = status;
    input->problem = problem;
}

static void stop_in_member(struct fxl_input *input, enum fxl_input_status status, const char *what,
                           const char *cause) {
    snprintf(input->message, sizeof input->message,
             "the %s %s at byte %" PRIu64 " of the file %s%s", input->codec->name,
             input->codec->member, input->member_start, what, cause);
    stop(input, status, input->message);
}

static size_t available(const struct fxl_input *input) {
    return input->end - input->at;
}

static uint64_t stored_position(const struct fxl_input *input) {
    return input->source.position - available(input) - input->held_zeros;
}

/* Reads until `wanted` bytes are at hand or the input ends. False if reading failed. */
static bool fill(struct fxl_input *input, size_t wanted) {
    while (available(input) < wanted) {
        memmove(input->stored, input->stored + input->at, available(input));
        input->end = available(input);
        input->at = 0;
        ssize_t count = fxl_source_read(&input->source, input->stored + input->end,
                                        FXL_PIECE_BYTES - input->end);
        if (count < 0) {
            stop(input, FXL_INPUT_FAILED, input->source.problem);
            return false;
        }
        if (count == 0) {
            break;
        }
        input->end += (size_t)count;
    }
    return true;
}

static bool starts_fxt(const struct fxl_input *input) {
    return available(input) >= FXT_WORD_BYTES && (fxl_load(input->stored, false) == FXT_MAGIC ||
                                                  fxl_load(input->stored, true) == FXT_MAGIC);
}

/* One small Brotli file in 256 starts with gzip's magic, but not with its method. */
static bool may_be_brotli(const struct fxl_input *input) {
    const uint8_t deflate = 8;
    return input->codec == &fxl_gzip_codec ? available(input) > 2 && input->stored[2] != deflate
                                           : input->codec == NULL && !starts_fxt(input);
}

static void identify(struct fxl_input *input) {
    input->identified = true;
    if (!fill(input, FXL_SIGNATURE_SIZE)) {
        return;
    }
    input->codec = fxl_codec_for(input->stored, available(input));
    if (may_be_brotli(input) && fill(input, BROTLI_TRIAL_BYTES)) {
        const struct fxl_codec *brotli = fxl_try_brotli(input->stored, available(input));
        input->codec = brotli != NULL ? brotli : input->codec;
    }
    if (input->codec == NULL) {
        return;
    }
    if (input->codec->refusal != NULL) {
        stop(input, FXL_INPUT_FAILED, input->codec->refusal);
        return;
    }
    input->decoder = input->codec->create();
    if (input->decoder == NULL) {
        stop(input, FXL_INPUT_FAILED, "out of memory");
    }
}

/* Reads on to the next byte that is not zero, or to the end. */
static void hold_zeros(struct fxl_input *input) {
    while (fill(input, 1) && available(input) != 0 && input->stored[input->at] == 0) {
        input->at++;
        input->held_zeros++;
    }
    input->in_zero_tail = available(input) == 0 && input->held_zeros >= FXL_ZERO_TAIL_BYTES;
}

/* Judges what follows the last member. */
static void read_tail(struct fxl_input *input) {
    const struct fxl_codec *codec = input->codec;
    uint64_t start = stored_position(input);
    hold_zeros(input);
    input->held_zeros = 0;
    if (input->status != FXL_INPUT_MORE) {
        return;
    }
    bool only_zeros = available(input) == 0;
    if (only_zeros && (codec->zero_padded || stored_position(input) == start)) {
        stop(input, FXL_INPUT_END, NULL);
        return;
    }
    snprintf(input->message, sizeof input->message,
             "%s follow the last %s %s, from byte %" PRIu64 " of the file",
             only_zeros ? "zeros" : "other bytes", codec->name, codec->member, start);
    stop(input, FXL_INPUT_CORRUPT, input->message);
}

static bool starts_member(const struct fxl_input *input) {
    const struct fxl_codec *codec = input->codec;
    const uint8_t *bytes = input->stored + input->at;
    return codec->starts_member != NULL
               ? codec->starts_member(bytes, available(input), stored_position(input))
               : fxl_codec_for(bytes, available(input)) == codec;
}

static void begin_member(struct fxl_input *input) {
    if (!fill(input, FXL_SIGNATURE_SIZE)) {
        return;
    }
    if (stored_position(input) == 0 && available(input) >= input->codec->header_bytes) {
        input->at += input->codec->header_bytes;
    }
    if (input->held_zeros != 0 || !starts_member(input)) {
        read_tail(input);
        return;
    }
    input->codec->begin_member(input->decoder);
    input->member_start = stored_position(input);
    input->in_member = true;
}

/* A crash can leave zeros after a cut stream, and gzip would decode them as repeats of earlier
 * content. So zeros wait until it is known what follows them. */
static struct fxl_transfer next_transfer(const struct fxl_input *input) {
    static const uint8_t zeros[512];
    struct fxl_transfer transfer = {.out_capacity = FXL_PIECE_BYTES};
    if (input->held_zeros != 0) {
        transfer.in = zeros;
        transfer.in_length =
            input->held_zeros < sizeof zeros ? (size_t)input->held_zeros : sizeof zeros;
        return transfer;
    }
    transfer.in = input->stored + input->at;
    transfer.in_length = available(input);
    while (input->codec->ends_with_checksum && transfer.in_length != 0 &&
           transfer.in[transfer.in_length - 1] == 0) {
        transfer.in_length--;
    }
    return transfer;
}

static size_t decode_some(struct fxl_input *input, uint8_t *room) {
    if (!fill(input, 1)) {
        return 0;
    }
    struct fxl_transfer transfer = next_transfer(input);
    transfer.out = room;
    enum fxl_decoded result = input->codec->decode(input->decoder, &transfer);
    if (input->in_zero_tail && (transfer.produced != 0 || result == FXL_DECODED_CORRUPT)) {
        stop_in_member(input, FXL_INPUT_CUT, "stops before its end", ", and zeros follow");
        return 0;
    }
    if (input->held_zeros != 0) {
        input->held_zeros -= transfer.consumed;
    } else {
        input->at += transfer.consumed;
    }
    bool starved = transfer.in_length == 0 && transfer.produced == 0;
    if (result == FXL_DECODED_MEMBER) {
        input->in_member = false;
    } else if (result == FXL_DECODED_CORRUPT) {
        stop_in_member(input, FXL_INPUT_CORRUPT, "is damaged: ", transfer.problem);
    } else if (result == FXL_DECODED_FAILED) {
        stop_in_member(input, FXL_INPUT_FAILED, "cannot be read: ", transfer.problem);
    } else if (starved && available(input) != 0) {
        hold_zeros(input);
    } else if (starved) {
        stop_in_member(input, FXL_INPUT_CUT, "stops before its end", "");
    }
    return transfer.produced;
}

static size_t take_plain(struct fxl_input *input, uint8_t *room, const uint8_t **bytes) {
    size_t length = available(input);
    if (length != 0) {
        *bytes = input->stored + input->at;
        input->at = input->end;
        return length;
    }
    ssize_t count = fxl_source_read(&input->source, room, FXL_PIECE_BYTES);
    if (count < 0) {
        stop(input, FXL_INPUT_FAILED, input->source.problem);
        return 0;
    }
    if (count == 0) {
        stop(input, FXL_INPUT_END, NULL);
    }
    return (size_t)count;
}

static struct fxl_piece make_piece(void *context, uint8_t *room, int stop_fd) {
    struct fxl_input *input = context;
    struct fxl_piece piece = {.bytes = room};
    input->source.stop_fd = stop_fd;
    while (piece.length == 0 && input->status == FXL_INPUT_MORE) {
        if (!input->identified) {
            identify(input);
        } else if (input->codec == NULL) {
            piece.length = take_plain(input, room, &piece.bytes);
        } else if (!input->in_member) {
            begin_member(input);
        } else {
            piece.length = decode_some(input, room);
        }
    }
    piece.position = stored_position(input);
    return piece;
}

static void next_piece(struct fxl_input *input, const uint8_t **bytes, size_t *length) {
    if (!input->tried_ahead && input->delivered >= AHEAD_FROM_BYTES) {
        input->tried_ahead = true;
        input->ahead = fxl_ahead_start(make_piece, input);
    }
    struct fxl_piece piece =
        input->ahead != NULL ? fxl_ahead_take(input->ahead) : make_piece(input, input->decoded, -1);
    if (piece.length == 0) {
        stop_reading_ahead(input);
    }
    *bytes = piece.length != 0 ? piece.bytes : input->decoded;
    *length = piece.length;
    input->delivered += piece.length;
    input->position = piece.position;
}

enum fxl_input_status fxl_input_read(struct fxl_input *input, const uint8_t **bytes,
                                     size_t *length) {
    if (input->peeked_length != 0) {
        *bytes = input->peeked;
        *length = input->peeked_length;
        input->peeked_length = 0;
    } else if (input->unread_length != 0) {
        *bytes = input->unread;
        *length = input->unread_length;
        input->unread_length = 0;
    } else {
        next_piece(input, bytes, length);
    }
    return *length != 0 ? FXL_INPUT_MORE : input->status;
}

size_t fxl_input_peek(struct fxl_input *input, size_t wanted, const uint8_t **bytes) {
    while (input->peeked_length < wanted && input->peeked_length < FXL_MAX_PEEK) {
        if (input->unread_length == 0) {
            next_piece(input, &input->unread, &input->unread_length);
        }
        size_t room = FXL_MAX_PEEK - input->peeked_length;
        size_t taken = input->unread_length < room ? input->unread_length : room;
        if (taken == 0) {
            break;
        }
        memcpy(input->peeked + input->peeked_length, input->unread, taken);
        input->peeked_length += taken;
        input->unread += taken;
        input->unread_length -= taken;
    }
    *bytes = input->peeked;
    return input->peeked_length;
}

const char *fxl_input_compression(const struct fxl_input *input) {
    return input->codec != NULL ? input->codec->name : NULL;
}

int fxl_input_plain_file(const struct fxl_input *input) {
    return input->codec == NULL && input->source.start == 0 ? input->source.fd : -1;
}

void fxl_input_read_once(struct fxl_input *input) {
    fxl_source_release(&input->source);
}

bool fxl_input_rewind(struct fxl_input *input) {
    stop_reading_ahead(input);
    if (input->status == FXL_INPUT_FAILED) {
        return false;
    }
    if (!fxl_source_rewind(&input->source)) {
        stop(input, FXL_INPUT_FAILED, input->source.problem);
        return false;
    }
    input->at = 0;
    input->end = 0;
    input->tried_ahead = false;
    input->delivered = 0;
    input->position = 0;
    input->peeked_length = 0;
    input->unread_length = 0;
    input->in_member = false;
    input->held_zeros = 0;
    input->in_zero_tail = false;
    input->status = FXL_INPUT_MORE;
    input->problem = NULL;
    return true;
}

const char *fxl_input_problem(const struct fxl_input *input) {
    return input->ahead == NULL ? input->problem : NULL;
}

uint64_t fxl_input_position(const struct fxl_input *input) {
    return input->position;
}

uint64_t fxl_input_size(const struct fxl_input *input) {
    return input->source.size;
}
