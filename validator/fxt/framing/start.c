/* Finds the byte order and the first record. */
#include "fxt/framing/parts.h"

#include <string.h>

#include "core/sniff.h"
#include "fxt/decode/checks.h"
#include "fxt/framing/sequel.h"

enum {
    /* In data that may be no trace at all, a run needs as much evidence as after a gap this long.
     */
    FOREIGN_BYTES = 1 << 16
};

static bool starts_like_magic(const struct fxl_view *view, bool big_endian) {
    uint8_t magic[FXT_WORD_BYTES];
    fxl_store(magic, FXT_MAGIC, big_endian);
    return view->end && memcmp(view->bytes, magic, (size_t)view->end) == 0;
}

/* A word that only resembles the magic must have records after it. */
static bool starts_with_magic(struct fxl_probe *probe) {
    uint64_t word = fxl_word_at(&probe->view, 0);
    int wrong_bytes = 0;
    for (uint64_t difference = word ^ FXT_MAGIC; difference; difference >>= 8) {
        wrong_bytes += (difference & 0xff) != 0;
    }
    bool resembles = wrong_bytes <= 2 ||
                     (fxl_record_layout(word) == LAYOUT_MAGIC && fxl_record_words(word) == 1);
    struct fxl_shape magic = {.header = FXT_MAGIC, .end = FXT_WORD_BYTES};
    return wrong_bytes <= 1 || (resembles && fxl_sequel_of(probe, &magic, true).at_once);
}

/* Takes the first word for the magic record, whatever its type and size bits say. */
static struct fxl_step take_magic(struct fxl_framer *framer, struct fxl_decoded *decoded) {
    struct fxl_frame frame = fxl_frame_at(&framer->probe.view, 0, 1);
    uint64_t word = frame.header;
    frame.header = FXT_MAGIC;
    fxl_examine(decoded, frame, 0, framer->probe.history.tables);
    if (word != FXT_MAGIC) {
        struct fxl_place place = {"magic", FXL_IN_RECORD, LAYOUT_MAGIC, 0, word, word ^ FXT_MAGIC};
        fxl_add_fault(decoded, RULE_BAD_MAGIC, place, FXT_MAGIC, word);
    }
    framer->pass.stage = STAGE_RECORDS;
    framer->pass.has_started = true;
    framer->pass.previous = (struct fxl_header_at){0, FXT_MAGIC};
    return fxl_record_step(decoded, STANDING_FRAMED);
}

static struct fxl_step start_without_magic(struct fxl_framer *framer) {
    struct fxl_framer_pass *pass = &framer->pass;
    uint64_t header = fxl_word_at(&framer->probe.view, pass->at);
    pass->has_started = true;
    pass->gap = (struct fxl_gap){.rule = RULE_MISSING_MAGIC,
                                 .first_word = header,
                                 .may_hold_definitions = pass->at != 0 && header != FXT_MAGIC};
    return fxl_gap_step(framer, pass->at);
}

static struct fxl_step give_up(struct fxl_framer *framer, bool ends_input) {
    struct fxl_gap *gap = &framer->pass.gap;
    bool blames_container =
        gap->rule == RULE_CORRUPT_COMPRESSION || (framer->interrupted && ends_input);
    gap->rule = blames_container ? RULE_CORRUPT_COMPRESSION : RULE_NOT_A_TRACE;
    gap->is_continued = gap->rule == RULE_CORRUPT_COMPRESSION;
    gap->ends_input = true;
    gap->is_searched_in_part = !ends_input;
    return fxl_gap_step(framer, ends_input ? framer->probe.view.end : framer->pass.at);
}

static bool has_run_in_either_order(struct fxl_probe *probe, uint64_t offset, uint64_t searched) {
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        probe->view.big_endian = big_endian;
        if (fxl_run_at(probe, offset, searched)) {
            return true;
        }
    }
    return false;
}

static struct fxl_step find_first_run(struct fxl_framer *framer) {
    struct fxl_framer_pass *pass = &framer->pass;
    struct fxl_view *view = &framer->probe.view;
    for (; fxl_view_has(view, pass->at + FXT_WORD_BYTES); pass->at++) {
        uint64_t searched = pass->at - pass->search.origin;
        if (searched > FXL_WINDOW_BYTES && !framer->searches_all) {
            return give_up(framer, false);
        }
        bool found = !pass->gap.guess.is_certain &&
                     has_run_in_either_order(&framer->probe, pass->at,
                                             searched ? FOREIGN_BYTES + searched : FXT_WORD_BYTES);
        if (found || view->wanted) {
            return view->wanted ? FXL_NO_STEP : start_without_magic(framer);
        }
    }
    return view->wanted ? FXL_NO_STEP : give_up(framer, true);
}

/* Says now what the input seems to be, as its start will be out of view when the search fails. */
static void note_start(struct fxl_gap *gap, const struct fxl_view *view) {
    size_t length = view->end < FXL_WINDOW_BYTES ? (size_t)view->end : FXL_WINDOW_BYTES;
    gap->guess = fxl_sniff(view->bytes, length);
    gap->sample_length = length < sizeof gap->sample ? length : sizeof gap->sample;
    if (length) {
        memcpy(gap->sample, view->bytes, gap->sample_length);
    }
}

struct fxl_step fxl_first_step(struct fxl_framer *framer, struct fxl_decoded *decoded) {
    struct fxl_view *view = &framer->probe.view;
    if (framer->pass.at != 0) {
        return find_first_run(framer);
    }
    bool has_word = fxl_view_has(view, FXT_WORD_BYTES);
    for (int big_endian = 0; big_endian < 2 && !view->wanted; big_endian++) {
        view->big_endian = big_endian;
        if (has_word && starts_with_magic(&framer->probe) && !view->wanted) {
            return take_magic(framer, decoded);
        }
        if (!has_word && starts_like_magic(view, big_endian)) {
            struct fxl_shape shape = fxl_shape_at(&framer->probe, 0);
            return fxl_truncation_step(framer, &shape);
        }
    }
    if (view->end == 0 && framer->may_be_empty && !view->wanted) {
        framer->pass.stage = STAGE_DONE;
        return FXL_NO_STEP;
    }
    (void)fxl_view_has(view, FXL_WINDOW_BYTES);
    if (view->wanted) {
        return FXL_NO_STEP;
    }
    note_start(&framer->pass.gap, view);
    return find_first_run(framer);
}
