#include "input/input.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <fxtlint/format.h>

#include "core/words.h"
#include "input/members.h"

enum {
    /* A second thread pays from about here. */
    AHEAD_FROM_BYTES = 2 * FXL_PIECE_BYTES,
    /* Room for the code tables that come before the first byte of content. */
    BROTLI_TRIAL_BYTES = 64 * 1024
};

struct fxl_input {
    _Alignas(FXL_PIECE_ALIGNMENT) uint8_t room[FXL_PIECE_BYTES];
    struct fxl_window window;
    int owned_fd;
    bool identified;
    const struct fxl_codec *codec; /* NULL for plain bytes */
    struct fxl_members members;
    enum fxl_input_status status;
    const char *problem;

    /* While there is a second thread, it alone changes what is above, and never what is below. */
    struct fxl_ahead *ahead;
    bool tried_ahead;
    uint64_t delivered;
    uint64_t position;
    uint64_t unchecked_from;
    uint8_t peeked[FXL_MAX_PEEK];
    size_t peeked_length;
    const uint8_t *unread; /* what a peek left of its last piece */
    size_t unread_length;
};

struct fxl_input *fxl_input_from_fd(int fd, bool replayable) {
    struct fxl_input *input = aligned_alloc(FXL_PIECE_ALIGNMENT, sizeof *input);
    if (input != NULL) {
        memset(&input->window.source, 0, sizeof *input - offsetof(struct fxl_input, window.source));
        input->owned_fd = -1;
        fxl_source_start(&input->window.source, fd, replayable);
    }
    return input;
}

struct fxl_input *fxl_input_adopt(int fd, bool replayable) {
    struct fxl_input *input = fxl_input_from_fd(fd, replayable);
    if (input != NULL) {
        input->owned_fd = fd;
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
    struct fxl_input *input = fxl_input_adopt(fd, replayable);
    if (input == NULL) {
        close(fd);
        errno = ENOMEM;
    }
    return input;
}

static void stop_reading_ahead(struct fxl_input *input) {
    if (input->ahead != NULL) {
        fxl_ahead_stop(input->ahead);
        input->ahead = NULL;
        input->window.source.stop_fd = -1;
    }
}

void fxl_input_close(struct fxl_input *input) {
    if (input == NULL) {
        return;
    }
    stop_reading_ahead(input);
    if (input->members.search.decoder != NULL) {
        input->codec->destroy(input->members.search.decoder);
    }
    free(input->members.ring);
    if (input->owned_fd >= 0) {
        close(input->owned_fd);
    }
    fxl_source_release(&input->window.source);
    free(input);
}

static void stop(struct fxl_input *input, enum fxl_input_status status, const char *problem) {
    input->status = status;
    input->problem = problem;
}

static bool starts_fxt(const uint8_t *bytes, size_t length) {
    return length >= FXT_WORD_BYTES &&
           (fxl_load(bytes, false) == FXT_MAGIC || fxl_load(bytes, true) == FXT_MAGIC);
}

/* One small Brotli file in 256 starts with gzip's magic, but not with its method. */
static bool may_be_brotli(const struct fxl_codec *codec, const uint8_t *bytes, size_t length) {
    const uint8_t deflate = 8;
    return codec == &fxl_gzip_codec ? length > 2 && bytes[2] != deflate
                                    : codec == NULL && !starts_fxt(bytes, length);
}

static void identify(struct fxl_input *input) {
    const uint8_t *bytes = NULL;
    size_t length = fxl_window_view(&input->window, FXL_SIGNATURE_SIZE, &bytes);
    input->identified = true;
    input->codec = fxl_codec_for(bytes, length);
    if (may_be_brotli(input->codec, bytes, length)) {
        length = fxl_window_view(&input->window, BROTLI_TRIAL_BYTES, &bytes);
        const struct fxl_codec *brotli = fxl_try_brotli(bytes, length);
        input->codec = brotli != NULL ? brotli : input->codec;
    }
    if (input->codec == NULL) {
        return;
    }
    if (input->codec->refusal != NULL) {
        stop(input, FXL_INPUT_FAILED, input->codec->refusal);
        return;
    }
    input->window.reads_whole_pieces = input->codec->signature != NULL;
    input->members.search = (struct fxl_member_search){
        .window = &input->window, .codec = input->codec, .decoder = input->codec->create()};
    input->members.ring = malloc(FXL_HOLD_RING_BYTES);
    if (input->members.search.decoder == NULL || input->members.ring == NULL) {
        stop(input, FXL_INPUT_FAILED, "out of memory");
    }
}

/* Past the bytes that identified it, a plain input has no use for the window. */
static struct fxl_piece take_plain(struct fxl_input *input, uint8_t *room) {
    struct fxl_window *window = &input->window;
    struct fxl_piece piece = {0};
    piece.length = fxl_window_view(window, 0, &piece.bytes);
    if (piece.length == 0 && !window->failed) {
        ssize_t count = fxl_source_read(&window->source, room, FXL_PIECE_BYTES);
        window->failed = count < 0;
        piece = (struct fxl_piece){.bytes = room, .length = count > 0 ? (size_t)count : 0};
    }
    window->at += piece.length;
    piece.position = window->at;
    return piece;
}

static void stop_after_last_piece(struct fxl_input *input) {
    if (input->window.failed) {
        stop(input, FXL_INPUT_FAILED, input->window.source.problem);
    } else if (input->codec == NULL || input->members.status == FXL_INPUT_END) {
        stop(input, FXL_INPUT_END, NULL);
    } else {
        stop(input, input->members.status, input->members.problem);
    }
}

static struct fxl_piece make_piece(void *context, uint8_t *room, int stop_fd) {
    struct fxl_input *input = context;
    input->window.source.stop_fd = stop_fd;
    if (!input->identified) {
        identify(input);
    }
    if (input->status != FXL_INPUT_MORE) {
        return (struct fxl_piece){.position = input->window.at,
                                  .unchecked_from = input->members.unchecked_from};
    }
    struct fxl_piece piece =
        input->codec == NULL ? take_plain(input, room) : fxl_members_next(&input->members, room);
    if (piece.length == 0) {
        stop_after_last_piece(input);
    }
    return piece;
}

/* The thread waits for a pipe with poll, which on macOS misses the end of a named one. */
static bool can_read_ahead(const struct fxl_input *input) {
#ifdef __APPLE__
    return input->window.source.start >= 0;
#else
    (void)input;
    return true;
#endif
}

static void next_piece(struct fxl_input *input, const uint8_t **bytes, size_t *length) {
    if (!input->tried_ahead && input->delivered >= AHEAD_FROM_BYTES && can_read_ahead(input)) {
        input->tried_ahead = true;
        input->ahead = fxl_ahead_start(make_piece, input);
    }
    struct fxl_piece piece =
        input->ahead != NULL ? fxl_ahead_take(input->ahead) : make_piece(input, input->room, -1);
    if (piece.length == 0) {
        stop_reading_ahead(input);
    }
    *bytes = piece.length != 0 ? piece.bytes : input->room;
    *length = piece.length;
    input->delivered += piece.length;
    input->position = piece.position;
    input->unchecked_from = piece.unchecked_from;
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

struct fxl_damage fxl_input_damage(const struct fxl_input *input) {
    return input->members.damage;
}

void fxl_input_resume(struct fxl_input *input) {
    input->members.status = FXL_INPUT_MORE;
    input->members.damage = (struct fxl_damage){0};
    input->tried_ahead = false;
    input->delivered = 0;
    input->status = FXL_INPUT_MORE;
    input->problem = NULL;
}

uint64_t fxl_input_unchecked_from(const struct fxl_input *input) {
    return input->unchecked_from;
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
    return input->codec == NULL && input->window.source.start == 0 ? input->window.source.fd : -1;
}

void fxl_input_read_once(struct fxl_input *input) {
    fxl_source_release(&input->window.source);
}

bool fxl_input_rewind(struct fxl_input *input) {
    stop_reading_ahead(input);
    if (input->window.failed) {
        stop_after_last_piece(input);
    }
    if (input->status == FXL_INPUT_FAILED) {
        return false;
    }
    if (!fxl_source_rewind(&input->window.source)) {
        stop(input, FXL_INPUT_FAILED, input->window.source.problem);
        return false;
    }
    struct fxl_member_search search = {&input->window, input->codec, input->members.search.decoder,
                                       0, false};
    input->members = (struct fxl_members){.search = search, .ring = input->members.ring};
    input->window.at = 0;
    input->position = 0;
    input->unchecked_from = 0;
    input->peeked_length = 0;
    input->unread_length = 0;
    fxl_input_resume(input);
    return true;
}

const char *fxl_input_problem(const struct fxl_input *input) {
    return input->ahead == NULL ? input->problem : NULL;
}

uint64_t fxl_input_position(const struct fxl_input *input) {
    return input->position;
}

uint64_t fxl_input_size(const struct fxl_input *input) {
    return input->window.source.size;
}
