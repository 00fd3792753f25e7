/* The part of the input that is at hand. */
#ifndef FXL_FXT_VIEW_H
#define FXL_FXT_VIEW_H

#include "core/words.h"
#include "fxt/decode/decode.h"

enum {
    /* How far a decision on framing looks ahead, and how much of one record is held. */
    FXL_WINDOW_BYTES = 1 << 20,
    FXL_WINDOW_WORDS = FXL_WINDOW_BYTES / FXT_WORD_BYTES
};

#define FXL_NOWHERE UINT64_MAX

/* Offsets count from the start of the input. */
struct fxl_view {
    const uint8_t *bytes;
    uint64_t start;
    uint64_t end;
    bool final; /* nothing follows `end` */
    bool big_endian;
    /* Set by a look past `end` while more may come. Every answer since is then void, and the
     * question is asked again later: that is why the pieces of the input cannot matter. */
    uint64_t wanted;
};

/* Whether the input reaches this offset. */
static inline bool fxl_view_has(struct fxl_view *view, uint64_t end) {
    if (end > view->end && !view->final && !view->wanted) {
        view->wanted = end;
    }
    return end <= view->end;
}

static inline const uint8_t *fxl_view_at(const struct fxl_view *view, uint64_t offset) {
    return view->bytes + (offset - view->start);
}

static inline uint64_t fxl_word_at(const struct fxl_view *view, uint64_t offset) {
    return fxl_load(fxl_view_at(view, offset), view->big_endian);
}

/* The frame at an offset where the view has a word, with up to `words` of it, within the window. */
static inline struct fxl_frame fxl_frame_at(struct fxl_view *view, uint64_t offset,
                                            uint64_t words) {
    uint64_t held = words < FXL_WINDOW_WORDS ? words : FXL_WINDOW_WORDS;
    if (!fxl_view_has(view, offset + held * FXT_WORD_BYTES)) {
        held = (view->end - offset) / FXT_WORD_BYTES;
    }
    return (struct fxl_frame){fxl_view_at(view, offset), held, fxl_word_at(view, offset), words,
                              view->big_endian};
}

#endif
