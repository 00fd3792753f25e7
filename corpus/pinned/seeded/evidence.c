/* Asks each of framing's questions directly. In a whole trace, most answers are outweighed. */
#include "seeded/parts.h"

#include <inttypes.h>
#include <stdio.h>

#include "fxt/framing/covered.h"
#include "fxt/framing/judge.h"
#include "fxt/framing/mangling.h"
#include "fxt/framing/sequel.h"
#include "fxt/state.h"
#include "seeded/session.h"

static uint64_t sum_of(const uint64_t *values, size_t count) {
    uint64_t sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum = add_to_sum(sum, values[i]);
    }
    return sum;
}

#define SUM_OF(...) \
    sum_of((const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__})))

static uint64_t sum_of_shape(struct fxl_probe *probe, uint64_t offset) {
    bool could_start = fxl_could_start_run(probe, offset);
    struct fxl_shape shape = fxl_shape_at(probe, offset);
    return SUM_OF(could_start, shape.grade, shape.layout, shape.end, shape.explained_end,
                  shape.payload, shape.time, (uint64_t)shape.points, shape.fits, shape.plausible,
                  shape.consistent, shape.unassigned, shape.is_familiar, shape.lacks_definition,
                  shape.is_table, shape.is_argument, (uint64_t)fxl_own_points(probe, &shape));
}

/* Earlier questions may have covered the bytes up to here, or nearly. */
static void draw_looked(struct maker *maker, struct fxl_probe *probe,
                        const struct fxl_shape *shape) {
    probe->looked = (struct fxl_looked){0};
    if (one_in(maker, 4)) {
        probe->looked.for_covered = shape->end + below(maker, 2);
        probe->looked.for_new_type = shape->offset + below(maker, 2);
        probe->looked.for_overflow = shape->offset + below(maker, 2);
        probe->looked.table_start = shape->offset + below(maker, 2);
        probe->looked.table_end = shape->offset + below(maker, 3);
    }
}

static uint64_t sum_of_looked(const struct fxl_looked *looked) {
    return SUM_OF(looked->for_covered, looked->for_new_type, looked->for_overflow,
                  looked->table_start, looked->table_end);
}

static void print_answers(struct maker *maker, struct fxl_probe *probe, uint64_t offset) {
    struct fxl_shape shape = fxl_shape_at(probe, offset);
    bool faulty = one_in(maker, 3);
    draw_looked(maker, probe, &shape);
    printf("at %" PRIu64 ":", offset);
    if (fxl_is_whole(&shape)) {
        struct fxl_sequel sequel = fxl_sequel_of(probe, &shape, faulty);
        struct fxl_covered covered = fxl_covered_records(probe, &shape);
        printf(" sequel %d%d%d%d, covered %d%d %" PRIx64 ", payload %d,", sequel.holds,
               sequel.has_error, sequel.at_once, sequel.repeats, covered.any, covered.some,
               covered.too_many, fxl_payload_covers_records(probe, &shape));
    }
    bool near_run = fxl_run_at(probe, offset, ONE_OF(maker, 0, 0, 7, 8, 16, 100));
    bool far_run = fxl_run_at(probe, offset, around(maker, UINT64_C(256) << below(maker, 11)));
    printf(" looked %" PRIx64 ",", sum_of_looked(&probe->looked));
    draw_looked(maker, probe, &shape);
    struct fxl_verdict verdict = fxl_judge(probe, FXL_NOWHERE, offset, faulty);
    printf(" runs %d%d, ruling %d %d%d until %" PRIu64 ", work %" PRIu64 "\n", near_run, far_run,
           verdict.ruling, verdict.resumes, verdict.hides_records, verdict.search.at, probe->work);
}

/* How much input each question waits for, if the view ends early. */
static void print_waits(struct maker *maker, struct fxl_probe *probe, uint64_t offset) {
    struct fxl_view whole = probe->view;
    struct fxl_view part = whole;
    part.end = offset + below(maker, (size_t)(whole.end - offset) + 1);
    part.final = false;
    probe->view = part;
    (void)fxl_judge(probe, FXL_NOWHERE, offset, false);
    uint64_t for_judging = probe->view.wanted;
    probe->view = part;
    (void)fxl_find_mangling(probe, offset);
    printf("waits for %" PRIu64 " and %" PRIu64 "\n", for_judging, probe->view.wanted);
    probe->view = whole;
}

/* A parser whose tables and history are those of a prologue. */
static struct fxtlint_parser *start_parser(struct maker *maker) {
    put_prologue(maker);
    put_filler(maker, below(maker, 3));
    if (one_in(maker, 3)) {
        put_word(maker, 0x1001b); /* so that an unassigned type is known */
        put_filler(maker, 4);
    }
    struct fxtlint_parser *parser = fxtlint_parser_new(NULL, NULL);
    REQUIRE(parser, "there is memory");
    fxtlint_parser_set(parser, FXTLINT_OPTION_ACCEPT_PATH, 0);
    REQUIRE(fxtlint_parser_push(parser, maker->bytes.data, maker->bytes.length) == FXTLINT_OK &&
                fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL) == FXTLINT_OK,
            "the parser finishes");
    return parser;
}

static struct fxl_probe *probe_of(struct fxtlint_parser *parser, const struct maker *maker) {
    parser->framer.probe.view = (struct fxl_view){.bytes = maker->bytes.data,
                                                  .end = maker->bytes.length,
                                                  .final = true,
                                                  .big_endian = maker->big_endian};
    return &parser->framer.probe;
}

void print_evidence(struct maker *maker) {
    size_t starts[6];
    struct fxtlint_parser *parser = start_parser(maker);
    put_pieces(maker, starts, COUNT_OF(starts));
    put_filler(maker, below(maker, 4));
    maker->bytes.length -= one_in(maker, 4) ? below(maker, maker->bytes.length - starts[5]) : 0;
    struct fxl_probe *probe = probe_of(parser, maker);
    uint64_t sum = 0;
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        for (size_t at = starts[i]; at < starts[i] + 6 * WORD && at <= probe->view.end;
             at += WORD) {
            sum = add_to_sum(sum, sum_of_shape(probe, at));
        }
        print_answers(maker, probe, starts[i]);
    }
    print_waits(maker, probe, starts[below(maker, COUNT_OF(starts))]);
    printf("shapes %" PRIx64 "\n", sum);
    fxtlint_parser_free(parser);
}

/* Records so alike that they might be a table, about as many as a run or a sequel follows. */
static void put_many_alike(struct maker *maker) {
    static const uint64_t headers[] = {0x1b,      0x1001b,   0x44,        0x10033,
                                       0x1000024, 0x9000024, 0x100000044, 0x2001000024};
    uint64_t header = pick(maker, headers, COUNT_OF(headers));
    uint64_t other = one_in(maker, 2) ? header : pick(maker, headers, COUNT_OF(headers));
    uint64_t time = one_in(maker, 4) ? maker->time : any_number(maker, 40);
    uint64_t count = one_in(maker, 8) ? ONE_OF(maker, 1024, 2048) : ONE_OF(maker, 8, 32, 33, 64);
    for (count = around(maker, count + 1); count > 0; count--) {
        uint64_t word = one_in(maker, 8) ? other : header;
        put_word(maker, word);
        for (uint64_t left = fxl_record_words(word); left > 1; left--) {
            put_word(maker, time);
        }
    }
}

/* Sizes and lengths beside the window's, and beside what is taken for noise. */
static void print_huge_shapes(struct maker *maker, struct fxl_probe *probe) {
    static uint8_t room[FXL_WINDOW_BYTES + 64];
    uint64_t sum = 0;
    for (int i = 0; i < 16; i++) {
        uint64_t words = around(maker, ONE_OF(maker, FXL_WINDOW_WORDS, 1 << 18, 1 << 24));
        uint64_t payload =
            around(maker, ONE_OF(maker, words - 3, words / 2, words * 2, words - 67));
        uint64_t header = FXT_RECORD_LARGE | fxt_field_put(FXT_F_LARGE_SIZE, words) |
                          fxt_field_put(FXT_F_LARGE_BLOB_FORMAT, FXT_LARGE_BLOB_BARE);
        header |= fxt_field_put(FXT_F_LARGE_TYPE, one_in(maker, 3));
        fxl_store(room, header, false);
        fxl_store(room + 2 * WORD, payload * WORD, false);
        probe->view = (struct fxl_view){
            .bytes = room, .end = around(maker, FXL_WINDOW_WORDS) * WORD, .final = true};
        sum = add_to_sum(sum, sum_of_shape(probe, 0));
    }
    printf("shapes %" PRIx64 "\n", sum);
}

void print_far_evidence(struct maker *maker) {
    struct fxtlint_parser *parser = start_parser(maker);
    size_t starts[2] = {maker->bytes.length};
    if (one_in(maker, 2)) {
        put_pieces(maker, starts, 1);
    }
    starts[1] = maker->bytes.length;
    put_many_alike(maker);
    put_filler(maker, (size_t)ONE_OF(maker, 0, 0, 2, 20));
    put_bytes(maker, letters(), WORD * below(maker, 2));
    struct fxl_probe *probe = probe_of(parser, maker);
    print_answers(maker, probe, starts[0]);
    print_answers(maker, probe, starts[1]);
    print_huge_shapes(maker, probe);
    fxtlint_parser_free(parser);
}
