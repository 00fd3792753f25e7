/* The search starts just after the failed member's first byte, since its decoder may have run on
 * into later members, even to the very end of one. A signature counts only if the bytes after it
 * decode: to a right end, or for longer than chance allows. */
#include "input/search.h"

#include <string.h>

#include "core/bytes.h"
#include "input/input.h"

enum {
    /* Longer than any block that holds its content verbatim, and short enough to go back over. */
    TRIAL_BYTES = FXL_LOOK_BACK_BYTES / 2,
    FIRST_STEP_BYTES = 64,
    /* These keep the time linear: signatures are passed over while more has been read again. */
    REREADS_PER_BYTE = 8,
    FREE_REREAD_BYTES = 16 * FXL_LOOK_BACK_BYTES,
    /* Deflate's greatest ratio. A stated size that needs more is taken for damage. */
    MOST_EXPANSION = 1032
};

enum verdict {
    VERDICT_FAILS,
    VERDICT_ENDS,
    VERDICT_LASTS,
    VERDICT_IS_CUT
};

bool fxl_begin_attempt(const struct fxl_member_search *search, struct fxl_attempt *attempt) {
    const struct fxl_codec *codec = search->codec;
    uint64_t at = search->window->at;
    *attempt = (struct fxl_attempt){.start = at, .stop = at};
    size_t length = fxl_window_copy(search->window, attempt->head, sizeof attempt->head);
    return codec->starts_member != NULL ? codec->starts_member(attempt->head, length, at)
                                        : fxl_codec_for(attempt->head, length) == codec;
}

/* Stops at a signature, or returns false at the input's end or at `limit`. */
static bool find_signature(struct fxl_member_search *search, uint64_t limit) {
    struct fxl_window *window = search->window;
    const char *signature = search->codec->signature;
    const uint8_t *bytes = NULL;
    for (size_t length = 0; window->at < limit && (length = fxl_window_view(window, 1, &bytes));) {
        const uint8_t *first = memchr(bytes, (uint8_t)signature[0], length);
        window->at += first != NULL ? (size_t)(first - bytes) : length;
        if (first != NULL) {
            uint8_t head[FXL_TAIL_BYTES];
            if (fxl_starts_with(head, fxl_window_copy(window, head, sizeof head), signature) &&
                search->reread <= FREE_REREAD_BYTES + REREADS_PER_BYTE * window->at) {
                return true;
            }
            window->at++;
        }
    }
    return false;
}

/* The steps grow from a small one, as a decoder that fails does not say how much it read. */
static enum verdict try_member(struct fxl_member_search *search, struct fxl_attempt *attempt,
                               uint8_t *scratch) {
    struct fxl_window *window = search->window;
    search->codec->begin_member(search->decoder);
    while (window->at - attempt->start < TRIAL_BYTES && attempt->decoded <= FXL_HELD_BYTES) {
        struct fxl_transfer transfer = {.out_capacity = FXL_PIECE_BYTES};
        size_t step = FIRST_STEP_BYTES + (size_t)(window->at - attempt->start);
        size_t length = fxl_window_view(window, 1, &transfer.in);
        transfer.in_length = length < step ? length : step;
        transfer.out = scratch;
        enum fxl_decoded result = search->codec->decode(search->decoder, &transfer);
        window->at += transfer.consumed;
        attempt->stop = window->at;
        attempt->decoded += transfer.produced;
        if (result != FXL_DECODED_PART && result != FXL_DECODED_MEMBER) {
            search->reread += transfer.in_length;
            return VERDICT_FAILS;
        }
        search->reread += transfer.consumed;
        if (result == FXL_DECODED_MEMBER) {
            return VERDICT_ENDS;
        }
        if (length == 0 && transfer.produced == 0) {
            return VERDICT_IS_CUT;
        }
    }
    return VERDICT_LASTS;
}

/* Whether a member, padding or the input's end comes next. */
static bool is_at_boundary(const struct fxl_member_search *search) {
    struct fxl_attempt next;
    return fxl_begin_attempt(search, &next) || fxl_is_zeros(next.head, sizeof next.head);
}

/* A trace can hold a compressed file, which then lies verbatim inside the damaged member. What
 * follows it tells it from a member of the input. */
static bool is_member(const struct fxl_member_search *search, enum verdict verdict,
                      enum fxl_harm harm) {
    if (verdict == VERDICT_ENDS) {
        return harm == FXL_HARM_NO_HEADER || search->has_seen_filler || is_at_boundary(search);
    }
    return verdict == VERDICT_LASTS || (verdict == VERDICT_IS_CUT && harm != FXL_HARM_NO_END);
}

/* For an attempt that reaches to where the window is. */
static uint64_t content_of(const struct fxl_member_search *search,
                           const struct fxl_attempt *attempt) {
    struct fxl_window *window = search->window;
    uint64_t end = window->at;
    uint64_t stored = end - attempt->start;
    uint8_t tail[FXL_TAIL_BYTES] = {0};
    if (stored >= FXL_HEAD_BYTES) {
        fxl_window_go_to(window, end - sizeof tail);
        (void)fxl_window_copy(window, tail, sizeof tail);
        window->at = end;
    }
    uint64_t stated = search->codec->stated_size(attempt->head, tail);
    bool is_plausible = stated > stored / 2 && stated / MOST_EXPANSION < stored;
    if (is_plausible || (stated != 0 && stated == attempt->decoded)) {
        return stated;
    }
    uint64_t unread = end > attempt->stop ? end - attempt->stop : 0;
    return attempt->decoded != 0 ? attempt->decoded + unread : stored;
}

enum fxl_found fxl_find_member(struct fxl_member_search *search, struct fxl_attempt failed,
                               enum fxl_harm harm, uint8_t *scratch, uint64_t *content) {
    struct fxl_window *window = search->window;
    uint64_t limit = harm == FXL_HARM_UNREADABLE ? failed.start + FXL_HELD_BYTES : UINT64_MAX;
    enum fxl_found found = FXL_FOUND_NOTHING;
    *content = 0;
    fxl_window_go_to(window, failed.start + 1);
    search->reread += failed.stop > window->at ? failed.stop - window->at : 0;
    while (find_signature(search, limit)) {
        *content += content_of(search, &failed);
        (void)fxl_begin_attempt(search, &failed);
        enum verdict verdict = try_member(search, &failed, scratch);
        bool counts = is_member(search, verdict, harm);
        if (counts && failed.decoded != 0) {
            search->has_seen_filler |= harm == FXL_HARM_NO_HEADER;
            fxl_window_go_to(window, failed.start);
            return FXL_FOUND_MEMBER;
        }
        found = counts && verdict == VERDICT_ENDS ? FXL_FOUND_EMPTY : found;
        fxl_window_go_to(window, failed.start + 1);
    }
    *content += content_of(search, &failed);
    return window->at >= limit ? FXL_FOUND_TOO_LONG : found;
}
