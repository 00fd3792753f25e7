/* Finds the next gzip member or zstd frame after damage. */
#ifndef FXL_INPUT_SEARCH_H
#define FXL_INPUT_SEARCH_H

#include "input/codec.h"
#include "input/window.h"

/* A member, or bytes that were tried as one. */
struct fxl_attempt {
    uint64_t start; /* in the stored bytes, like `stop` */
    uint64_t stop;  /* how far the decoder came */
    uint64_t decoded;
    uint8_t head[FXL_HEAD_BYTES]; /* with zeros past the input's end */
};

enum fxl_harm {
    FXL_HARM_NO_HEADER,  /* no member starts where one should */
    FXL_HARM_DATA,       /* the decoder failed */
    FXL_HARM_UNREADABLE, /* the header asks for what this reader lacks, or is damaged */
    FXL_HARM_NO_END      /* the input is cut, or the decoder ran on through later members */
};

/* All but the last two members stay the same for an input. Those start as zeros in each pass. */
struct fxl_member_search {
    struct fxl_window *window;
    const struct fxl_codec *codec;
    void *decoder;
    uint64_t reread;
    bool has_seen_filler; /* this file has other bytes between its members */
};

enum fxl_found {
    FXL_FOUND_MEMBER, /* with content; the window is at its start */
    FXL_FOUND_EMPTY,  /* only members without content, up to the input's end */
    FXL_FOUND_NOTHING,
    FXL_FOUND_TOO_LONG /* an unreadable member goes on past FXL_HELD_BYTES, so it counts as sound */
};

/* Starts an attempt where the window is. Returns whether the bytes there look like a member. */
bool fxl_begin_attempt(const struct fxl_member_search *search, struct fxl_attempt *attempt);

/* `content` gets the size of all that is passed over, from the failed attempt's start: what the
 * members say that they hold, or else what they gave plus the bytes that could not be decoded.
 * `scratch` has FXL_PIECE_BYTES. */
enum fxl_found fxl_find_member(struct fxl_member_search *search, struct fxl_attempt failed,
                               enum fxl_harm harm, uint8_t *scratch, uint64_t *content);

#endif
