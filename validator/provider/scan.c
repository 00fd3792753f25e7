/* Tells finished records from holes, torn records and stale bytes. Fuchsia's writers store the
 * header first, commit nothing and never zero a region again, so only the content can tell. */
#include "provider/walker.h"

enum {
    SMALL_WORDS = 64
};

void fxl_scan_start(struct fxl_walker *walker) {
    memset(walker->threads_seen, 0, sizeof walker->threads_seen);
}

/* Returns whether the thread had a record before. */
static bool note_thread(struct fxl_walker *walker, const struct fxt_thread *thread) {
    const uint64_t bits = sizeof walker->threads_seen * 8;
    uint64_t bit = thread->ref != 0
                       ? thread->ref
                       : FXT_MAX_THREAD_INDEX + 1 + thread->tid % (bits - FXT_MAX_THREAD_INDEX - 1);
    uint64_t *word = &walker->threads_seen[bit / 64];
    bool seen = *word >> bit % 64 & 1;
    *word |= UINT64_C(1) << bit % 64;
    return seen;
}

static bool is_complete_event(const struct fxt_record *record) {
    return record->kind == FXT_KIND_EVENT && record->as.event.type == FXT_EVENT_DURATION_COMPLETE;
}

static bool ends_in_text(const struct fxl_decoded *decoded) {
    for (size_t i = 0; i < decoded->byte_run_count; i++) {
        const struct fxl_byte_run *byte_run = &decoded->byte_runs[i];
        if (byte_run->string != NULL && !byte_run->any_bytes && byte_run->length != 0 &&
            byte_run->first_word + fxt_words_for(byte_run->length) == decoded->frame.words) {
            return true;
        }
    }
    return false;
}

/* Whether the record's last word is zero where a finished record's would not be. */
static bool is_torn(const struct fxl_decoded *decoded) {
    const struct fxl_frame *frame = &decoded->frame;
    const struct fxt_record *record = &decoded->record;
    if (fxl_load(frame->bytes + (frame->words - 1) * FXT_WORD_BYTES, false) != 0) {
        return false;
    }
    return decoded->overrun || (decoded->timed && record->timestamp == 0) ||
           is_complete_event(record) || record->kind == FXT_KIND_INITIALIZATION ||
           (decoded->thread_count != 0 && record->thread.ref == 0 && record->thread.tid == 0 &&
            decoded->timed) ||
           (record->kind == FXT_KIND_THREAD) ||
           (record->kind == FXT_KIND_KERNEL_OBJECT && record->as.kernel_object.koid == 0) ||
           ends_in_text(decoded);
}

/* An argument's header has a type and a size where a record's has them, and often nothing in its
 * upper half. Small numbers look the same. */
static bool could_be_argument(const struct fxl_decoded *decoded) {
    return decoded->frame.header >> 32 == 0 && decoded->frame.words <= 2 &&
           decoded->record.kind != FXT_KIND_INITIALIZATION;
}

/* The start of a stale complete event can reach over a fresh header, and take the fresh time for
 * its end. */
static bool hides_event(const struct fxl_decoded *decoded) {
    const struct fxl_frame *frame = &decoded->frame;
    if (!is_complete_event(&decoded->record)) {
        return false;
    }
    uint64_t word = fxl_load(frame->bytes + (frame->words - 2) * FXT_WORD_BYTES, frame->big_endian);
    return fxt_field_get(word, FXT_F_RECORD_TYPE) == FXT_RECORD_EVENT &&
           fxt_field_get(word, FXT_F_EVENT_NAME) != 0 && fxl_record_words(word) <= SMALL_WORDS;
}

/* A stale word in the place of a time may be any number. So a time that is far ahead counts only if
 * the record before it had a similar one, as happens after a real pause.
 */
static bool is_wild(struct fxl_scan *scan, const struct fxl_piece *piece) {
    uint64_t reach = piece->doubtful ? UINT32_MAX : FXL_WILD_TICKS;
    uint64_t leap = scan->leap;
    scan->leap = 0;
    if (scan->latest == 0 || piece->time <= scan->latest) {
        return false;
    }
    bool agrees = !piece->doubtful && piece->offset == scan->expected && leap != 0 &&
                  piece->time > leap && piece->time - leap < UINT32_MAX;
    if (piece->time - scan->latest > reach && !agrees) {
        scan->leap = piece->time;
        return true;
    }
    scan->latest = piece->time;
    return false;
}

static enum fxl_piece_kind judge_time(struct fxl_walker *walker, struct fxl_scan *scan,
                                      const struct fxl_piece *piece) {
    if (is_wild(scan, piece)) {
        return piece->offset == scan->expected ? PIECE_FAULTY : PIECE_JUNK;
    }
    bool seen = note_thread(walker, &walker->decoded.record.thread);
    if (piece->time >= scan->floor) {
        return PIECE_RECORD;
    }
    /* A thread reads the clock before it takes space, so its first record may be early. */
    return scan->soft_floor && !seen && !piece->doubtful && piece->offset == scan->expected
               ? PIECE_EARLY
               : PIECE_STALE;
}

static enum fxl_piece_kind judge(struct fxl_walker *walker, struct fxl_scan *scan,
                                 struct fxl_piece *piece) {
    struct fxl_decoded *decoded = &walker->decoded;
    bool expected = piece->offset == scan->expected;
    /* A search through noise must not move the window for every word. */
    if (!expected && piece->size > FXT_MAX_RECORD_WORDS * FXT_WORD_BYTES) {
        return PIECE_JUNK;
    }
    uint64_t words = piece->size / FXT_WORD_BYTES;
    fxl_decode(decoded, (struct fxl_frame){fxl_walker_view(walker, piece->offset, piece->size),
                                           words, piece->header, words, walker->big_endian});
    if (is_torn(decoded)) {
        return expected ? PIECE_TORN : PIECE_JUNK;
    }
    if (!fxl_fits(decoded) || decoded->has_error) {
        return expected ? PIECE_FAULTY : PIECE_JUNK;
    }
    piece->doubtful = could_be_argument(decoded);
    if (!expected &&
        (piece->doubtful || hides_event(decoded) ||
         decoded->record.kind == FXT_KIND_INITIALIZATION || (scan->wary && !decoded->timed))) {
        return PIECE_JUNK;
    }
    if (!decoded->timed) {
        return scan->floor != 0 && piece->doubtful ? PIECE_FAULTY : PIECE_RECORD;
    }
    const struct fxt_record *record = &decoded->record;
    piece->timed = true;
    piece->time = is_complete_event(record) ? record->as.event.end : record->timestamp;
    return judge_time(walker, scan, piece);
}

struct fxl_piece fxl_scan_next(struct fxl_walker *walker, struct fxl_scan *scan) {
    struct fxl_piece piece = {.offset = scan->at, .header = fxl_walker_word(walker, scan->at)};
    piece.size = fxl_walker_size(walker, piece.offset, piece.header);
    if (piece.size != 0) {
        piece.kind = judge(walker, scan, &piece);
    } else {
        piece.kind = piece.header == 0 ? PIECE_ZERO : PIECE_JUNK;
    }
    bool whole = piece.kind <= PIECE_EARLY || (piece.kind <= PIECE_TORN && !scan->wary);
    scan->at += whole ? piece.size : FXT_WORD_BYTES;
    if (piece.kind <= PIECE_TORN) {
        scan->expected = piece.offset + piece.size;
    } else if (piece.kind == PIECE_ZERO && piece.offset == scan->expected) {
        scan->expected = scan->at;
    }
    return piece;
}
