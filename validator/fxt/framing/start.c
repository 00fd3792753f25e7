#include "fxt/state.h"

#include <inttypes.h>
#include <string.h>

#include "core/sniff.h"
#include "core/words.h"
#include "fxt/explain/describe.h"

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
static void take_magic(struct fxtlint_parser *parser, uint64_t word) {
    struct fxl_frame frame = fxl_frame_at(&parser->framing.probe, 0, 1);
    frame.header = FXT_MAGIC;
    fxl_examine(parser, frame);
    if (word != FXT_MAGIC) {
        struct fxl_place place = {"magic", FXL_IN_RECORD, LAYOUT_MAGIC, 0, word, word ^ FXT_MAGIC};
        fxl_add_fault(&parser->decoded, RULE_BAD_MAGIC, place, FXT_MAGIC, word);
    }
    fxl_commit(parser, STANDING_FRAMED);
    parser->pass.stage = STAGE_RECORDS;
}

static void start_without_magic(struct fxtlint_parser *parser, uint64_t first_record) {
    struct fxl_draft *draft = fxl_report_begin(&parser->reporter, RULE_MISSING_MAGIC, 0, 0);
    if (draft) {
        fxl_text_add(&draft->message, "the trace does not start with the magic record");
        fxl_text_add(&draft->expected, "0x%016" PRIx64, FXT_MAGIC);
        if (first_record == 0) {
            uint64_t header = fxl_word_at(&parser->framing.probe, 0);
            fxl_describe_header(&draft->subject, header);
            fxl_text_add(&draft->found, "0x%016" PRIx64, header);
        } else {
            fxl_text_add(&draft->message, "; checking starts at byte %" PRIu64, first_record);
            fxl_text_count(&draft->found, first_record, "byte");
            fxl_text_add(&draft->found, " in which no record starts");
        }
        fxl_report_send(&parser->reporter);
    }
    if (first_record != 0) {
        parser->pass.lost_before = first_record;
        fxl_note_loss(parser, RULE_MISSING_MAGIC, first_record);
    }
    parser->pass.at = first_record;
    parser->pass.stage = STAGE_RECORDS;
}

static void refuse(struct fxtlint_parser *parser) {
    const struct fxl_view *view = &parser->framing.probe.view;
    parser->pass.stage = STAGE_DONE;
    parser->pass.foreign = true;
    struct fxl_draft *draft = fxl_report_begin(&parser->reporter, RULE_NOT_A_TRACE, 0, 0);
    if (!draft) {
        return;
    }
    size_t length = view->end < FXL_WINDOW_BYTES ? (size_t)view->end : FXL_WINDOW_BYTES;
    struct fxl_guess guess = fxl_sniff(view->bytes, length);
    fxl_text_add(&draft->message, "this is %s, not an FXT trace", guess.name);
    fxl_text_add(&draft->hint, "%s", guess.advice);
    if (length) {
        fxl_text_add(&draft->expected, "the bytes 10 00 04 46 78 54 16 00, or the reverse");
        fxl_text_quote(&draft->found, (const char *)view->bytes, length < 24 ? length : 24);
    }
    fxl_report_send(&parser->reporter);
}

static void read_short_input(struct fxtlint_parser *parser) {
    struct fxl_probe *probe = &parser->framing.probe;
    if (probe->view.end == 0 && parser->ending != FXTLINT_END_OF_INPUT) {
        parser->pass.stage = STAGE_DONE;
    } else if (probe->view.end &&
               (starts_like_magic(&probe->view, false) || starts_like_magic(&probe->view, true))) {
        struct fxl_shape shape = fxl_shape_at(probe, 0);
        fxl_report_truncation(parser, &shape);
        parser->pass.stage = STAGE_DONE;
    } else {
        refuse(parser);
    }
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
static void search_window(struct fxtlint_parser *parser) {
    struct fxl_probe *probe = &parser->framing.probe;
    uint64_t at = parser->pass.at;
    bool more = fxl_view_has(&probe->view, at + FXL_WINDOW_BYTES + 1);
    uint64_t run = first_run(probe, at ? at : 1, at + FXL_WINDOW_BYTES);
    if (run != FXL_NOWHERE) {
        run = fxl_best_run_near(probe, run);
    }
    if (probe->view.wanted) {
        return;
    }
    if (run != FXL_NOWHERE) {
        start_without_magic(parser, run);
    } else if (more && parser->mender) {
        parser->pass.at += FXL_WINDOW_BYTES;
    } else {
        refuse(parser);
    }
}

void fxl_read_start(struct fxtlint_parser *parser) {
    struct fxl_probe *probe = &parser->framing.probe;
    if (parser->pass.at != 0) {
        search_window(parser);
        return;
    }
    if (!fxl_view_has(&probe->view, FXT_WORD_BYTES)) {
        if (probe->view.final) {
            read_short_input(parser);
        }
        return;
    }
    for (int big_endian = 0; big_endian < 2; big_endian++) {
        set_order(probe, big_endian);
        if (is_near_magic(fxl_word_at(probe, 0))) {
            take_magic(parser, fxl_word_at(probe, 0));
            return;
        }
    }
    if (first_run(probe, 0, 1) == FXL_NOWHERE) {
        search_window(parser);
    } else {
        start_without_magic(parser, 0);
    }
}
