/* Finds the byte order and the first record. */
#include "fxt/framing/framer.h"

#include <string.h>

#include "core/words.h"
#include "fxt/decode/checks.h"

static const struct fxl_step no_step = {.kind = STEP_NONE};

static void set_order(struct fxl_probe *probe, bool big_endian) {
    probe->big_endian = big_endian;
    probe->search.barren = (struct fxl_barren){0};
}

static bool starts_like_magic(const struct fxl_view *view, bool big_endian) {
    uint8_t magic[FXT_WORD_BYTES];
    fxl_store(magic, FXT_MAGIC, big_endian);
    return memcmp(view->bytes, magic, (size_t)view->end) == 0;
}

static bool is_near_magic(uint64_t word) {
    int wrong_bytes = 0;
    for (uint64_t difference = word ^ FXT_MAGIC; difference; difference >>= 8) {
        wrong_bytes += (difference & 0xff) != 0;
    }
    return wrong_bytes <= 2 ||
           (fxl_record_layout(word) == LAYOUT_MAGIC && fxl_record_words(word) == 1);
}

/* Takes the first word for the magic record, whatever its type and size bits say. */
static struct fxl_step take_magic(struct fxl_framer *framer, struct fxl_decoded *decoded) {
    struct fxl_probe *probe = &framer->framing.probe;
    struct fxl_frame frame = fxl_frame_at(probe, 0, 1);
    uint64_t word = frame.header;
    frame.header = FXT_MAGIC;
    fxl_examine(decoded, frame, 0, probe->tables);
    if (word != FXT_MAGIC) {
        struct fxl_place place = {"magic", FXL_IN_RECORD, LAYOUT_MAGIC, 0, word, word ^ FXT_MAGIC};
        fxl_add_fault(decoded, RULE_BAD_MAGIC, place, FXT_MAGIC, word);
    }
    framer->stage = STAGE_RECORDS;
    return fxl_record_step(decoded, STANDING_FRAMED);
}

static struct fxl_step start_without_magic(struct fxl_framer *framer, uint64_t first_record) {
    framer->gap = (struct fxl_gap){.rule = RULE_MISSING_MAGIC,
                                   .suspect.header =
                                       first_record ? 0 : fxl_word_at(&framer->framing.probe, 0),
                                   .may_hold_definitions = first_record != 0};
    return fxl_gap_step(framer, first_record);
}

static struct fxl_step refuse(struct fxl_framer *framer) {
    const struct fxl_view *view = fxl_view_of(framer);
    uint64_t held = view->end - view->start;
    framer->gap = (struct fxl_gap){.rule = RULE_NOT_A_TRACE};
    struct fxl_step step = fxl_gap_step(framer, 0);
    step.bytes =
        (struct fxt_bytes){view->bytes, held < FXL_WINDOW_BYTES ? (size_t)held : FXL_WINDOW_BYTES};
    return step;
}

static struct fxl_step read_short_input(struct fxl_framer *framer) {
    struct fxl_probe *probe = &framer->framing.probe;
    if (probe->view.end == 0 && framer->may_be_empty) {
        framer->stage = STAGE_DONE;
        return no_step;
    }
    if (probe->view.end &&
        (starts_like_magic(&probe->view, false) || starts_like_magic(&probe->view, true))) {
        struct fxl_shape shape = fxl_shape_at(probe, 0);
        return fxl_truncation_step(framer, &shape);
    }
    return refuse(framer);
}

/* The first run in [from, before) in either byte order, which it leaves set. Other files can have
 * a word or two that pass for the end of a trace, so past byte 0 a run must not be cut short. */
static uint64_t first_run(struct fxl_probe *probe, uint64_t from, uint64_t before) {
    uint64_t runs[2] = {FXL_NOWHERE, FXL_NOWHERE};
    probe->whole_runs_only = from != 0;
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        set_order(probe, big_endian);
        runs[big_endian] = fxl_next_run(probe, from, runs[0] < before ? runs[0] : before);
    }
    bool big_endian = runs[1] < runs[0];
    probe->whole_runs_only = false;
    set_order(probe, big_endian);
    return runs[big_endian];
}

/* Checking gives up after one window. Recovery goes on, as any amount of the start may be gone. */
static struct fxl_step search_window(struct fxl_framer *framer) {
    struct fxl_probe *probe = &framer->framing.probe;
    uint64_t at = framer->at;
    bool more = fxl_view_has(&probe->view, at + FXL_WINDOW_BYTES + 1);
    uint64_t run = first_run(probe, at ? at : 1, at + FXL_WINDOW_BYTES);
    if (run != FXL_NOWHERE) {
        run = fxl_best_run_near(probe, run);
    }
    if (probe->view.wanted) {
        return no_step;
    }
    if (run != FXL_NOWHERE) {
        return start_without_magic(framer, run);
    }
    if (!more || !framer->framing.salvage) {
        return refuse(framer);
    }
    framer->at += FXL_WINDOW_BYTES;
    return no_step;
}

struct fxl_step fxl_first_step(struct fxl_framer *framer, struct fxl_decoded *decoded) {
    struct fxl_probe *probe = &framer->framing.probe;
    if (framer->at != 0) {
        return search_window(framer);
    }
    if (!fxl_view_has(&probe->view, FXT_WORD_BYTES)) {
        return probe->view.final ? read_short_input(framer) : no_step;
    }
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        set_order(probe, big_endian);
        if (is_near_magic(fxl_word_at(probe, 0))) {
            return take_magic(framer, decoded);
        }
    }
    return first_run(probe, 0, 1) == FXL_NOWHERE ? search_window(framer)
                                                 : start_without_magic(framer, 0);
}
