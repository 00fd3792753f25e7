/* The accept path for any processor, and the choice of a quicker one. */
#include "fxt/accept.h"

#include "core/compiler.h"
#include "core/utf8.h"

#define ACCEPT_INLINE static FXL_ALWAYS_INLINE
#include "fxt/accept_events.h"

#define EACH_BYTE UINT64_C(0x0101010101010101)
#define TOP_BITS (EACH_BYTE << 7)

/* For a text's last word, by the position of its last byte: the bits that ASCII and padding leave
 * clear, and the top bits of the text, of which a NUL sets one when 1 is taken from each byte. */
/* clang-format off */
#define PADDING(last) (UINT64_MAX << 8 << 8 * (last))
#define NOT_ASCII(last) (PADDING(last) | TOP_BITS)
#define TEXT_TOPS(last) (~PADDING(last) & TOP_BITS)
#define BY_POSITION(F) {F(0), F(1), F(2), F(3), F(4), F(5), F(6), F(7)}
static const struct {
    uint64_t not_ascii[8];
    uint64_t text_tops[8];
} last_word = {BY_POSITION(NOT_ASCII), BY_POSITION(TEXT_TOPS)};
/* clang-format on */

ACCEPT_INLINE bool is_padded_ascii(const uint8_t *text, size_t length) {
    size_t last = length - 1;
    for (; last >= FXT_WORD_BYTES; last -= FXT_WORD_BYTES, text += FXT_WORD_BYTES) {
        uint64_t word = fxl_load(text, false);
        if ((word | (word - EACH_BYTE)) & TOP_BITS) {
            return false;
        }
    }
    uint64_t word = fxl_load(text, false);
    return !((word & last_word.not_ascii[last]) | ((word - EACH_BYTE) & last_word.text_tops[last]));
}

static bool is_padded_utf8(const uint8_t *text, size_t length) {
    return is_padded_with_zeros(text, length) && fxl_utf8_valid_prefix(text, length) == length &&
           !memchr(text, 0, length);
}

ACCEPT_INLINE bool skip_text(const uint8_t **at, const uint8_t *end, size_t length,
                             struct mode mode) {
    const uint8_t *text = *at;
    if ((ptrdiff_t)length > end - text) {
        return false;
    }
    *at += padded(length);
    return is_padded_ascii(text, length) || (mode.any_utf8 && is_padded_utf8(text, length));
}

ACCEPT_INLINE uint16_t label_text(struct fxl_labels *labels, const uint8_t *text, size_t length) {
    return fxl_inline_label(labels, text, length);
}

/* Collects indexed events that the first pass found clean. It checks only what keeps it inside
 * the input and the tables, since a file can change between the passes. */
ACCEPT_INLINE const uint8_t *collect_clean_events(struct fxtlint_parser *parser, const uint8_t *at,
                                                  bool big_endian) {
    struct fxl_acceptor *acceptor = &parser->acceptor;
    struct fxl_timeline *timeline = &parser->timeline;
    const uint8_t *last = acceptor->last;
    uint64_t records = 0;
    for (size_t left = (size_t)(acceptor->end - at); left >= BARE_EVENT_BYTES; records++) {
        uint64_t header = fxl_load(at, big_endian);
        size_t size = (size_t)fxt_field_get(header, FXT_F_RECORD_SIZE) * FXT_WORD_BYTES;
        unsigned type = (unsigned)fxt_field_get(header, FXT_F_EVENT_TYPE);
        size_t name = field_at(at, FXT_F_EVENT_NAME, big_endian);
        struct fxl_track *track = timeline->by_index[field_at(at, FXT_F_EVENT_THREAD, big_endian)];
        if (fxt_field_get(header, FXT_F_RECORD_TYPE) != FXT_RECORD_EVENT ||
            size < BARE_EVENT_BYTES || size > left || type < FXT_EVENT_DURATION_BEGIN ||
            type > FXT_EVENT_FLOW_END || !track || name >= FXT_INLINE_STRING) {
            break;
        }
        struct event event = {at, NULL, at + size, big_endian};
        if (!fxl_try_collect(&timeline->collected,
                             fxl_mark_of(track, type, time_of(event), data_of(event),
                                         origin_of(acceptor, at, name)))) {
            break;
        }
        last = at;
        at += size;
        left -= size;
    }
    acceptor->last = last;
    acceptor->records += records;
    return at;
}

/* Takes ASCII alone, and may leave the last few events of the input. */
static FXL_NEVER_INLINE const uint8_t *skip_plain_events(struct fxtlint_parser *parser,
                                                         const uint8_t *at, bool big_endian) {
    if (parser->acceptor.all_clean && parser->timeline.intake == INTAKE_COLLECT) {
        const uint8_t *end = big_endian ? collect_clean_events(parser, at, true)
                                        : collect_clean_events(parser, at, false);
        if (end != at) {
            return end;
        }
    }
    if (big_endian) {
        return skip_events(parser, at, (struct mode){true, false, FXT_WORD_BYTES});
    }
#ifdef FXL_HAVE_AVX2_PATH
    if (fxl_has_avx2()) {
        return fxl_skip_events_avx2(parser, at);
    }
#endif
    return skip_events(parser, at, (struct mode){false, false, FXT_WORD_BYTES});
}

static FXL_NEVER_INLINE const uint8_t *any_event_end(struct fxl_acceptor *acceptor,
                                                     struct fxl_timeline *timeline,
                                                     const uint8_t *at, bool big_endian) {
    return acceptor->end - at >= BARE_EVENT_BYTES + FXT_WORD_BYTES
               ? event_end(acceptor, timeline, at, (struct mode){big_endian, true, FXT_WORD_BYTES})
               : NULL;
}

static void follow_provider(struct fxl_acceptor *acceptor, const struct fxl_tables *tables) {
    if (acceptor->provider != tables->current || acceptor->clearings != tables->clearings) {
        memset(acceptor->known + 1, 0, acceptor->highest_known);
        acceptor->known[0] = true;
        acceptor->highest_known = 0;
        acceptor->provider = tables->current;
        acceptor->clearings = tables->clearings;
    }
    acceptor->last_safe_tick = tables->current->last_safe_tick;
    acceptor->provider_label = fxl_provider_label(tables->current);
}

struct fxl_accepted fxl_accept(struct fxtlint_parser *parser,
                               const struct fxl_accept_input *input) {
    struct fxl_acceptor *acceptor = &parser->acceptor;
    struct fxl_timeline *timeline = &parser->timeline;
    const uint8_t *first = input->bytes;
    /* A provider's first timed record has rules of its own. */
    if (!timeline->tables->current->timed || input->length < FXT_WORD_BYTES ||
        fxt_field_get(fxl_load(first, input->big_endian), FXT_F_RECORD_TYPE) != FXT_RECORD_EVENT) {
        return (struct fxl_accepted){0};
    }
    follow_provider(acceptor, timeline->tables);
    acceptor->end = first + input->length;
    acceptor->offset_less_address = input->offset - (uintptr_t)first;
    acceptor->notes = input->notes;
    acceptor->records = 0;
    acceptor->last = first;
    for (const uint8_t *at = first;; acceptor->records++) {
        const uint8_t *stop = skip_plain_events(parser, at, input->big_endian);
        at = any_event_end(acceptor, timeline, stop, input->big_endian);
        if (!at) {
            return (struct fxl_accepted){(size_t)(stop - first), acceptor->records,
                                         (size_t)(acceptor->last - first)};
        }
        acceptor->last = stop;
    }
}
