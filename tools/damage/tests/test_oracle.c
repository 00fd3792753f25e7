/* The oracle on outputs that are put together here, with known losses and inventions. */
#include <stdlib.h>
#include <string.h>

#include "common/tests/support/testing.h"
#include "core/words.h"
#include "damage/trial.h"
#include "support/trace.h"

static struct subject subjects[MADE_SOURCES];
static struct trial trial;
static const struct source *source;

static void start(enum made_source kind) {
    source = &subjects[kind].source;
    trial_start(&trial, source);
    trial.output.length = 0;
}

static void put_records(size_t first, size_t end) {
    append(&trial.output, source->bytes.data + source->starts[first],
           source->starts[end] - source->starts[first]);
}

/* Valid, but with another value in its last word. */
static void put_altered(size_t record) {
    put_records(record, record + 1);
    trial.output.data[trial.output.length - 1] ^= 0x55;
}

static void put_with_text(uint64_t header, const char *text) {
    uint8_t record[32] = {0};
    fxl_store(record, header | fxt_field_put(FXT_F_RECORD_SIZE, 4), false);
    memcpy(record + 8, text, strlen(text) + 1);
    append(&trial.output, record, sizeof record);
}

static struct score score_with(uint64_t suspect_bytes) {
    damaged_render(&trial.damaged, &trial.input);
    return judge(&(struct evidence){&trial.damaged,
                                    {trial.input.data, trial.input.length},
                                    {trial.output.data, trial.output.length},
                                    suspect_bytes,
                                    trial.on_miss,
                                    trial.context});
}

#define assert_score(lost, invented, undecidable)                     \
    do {                                                              \
        struct score got = score_with(0);                             \
        assert_int_equal(got.records[FATE_LOST], lost);               \
        assert_int_equal(got.records[FATE_INVENTED], invented);       \
        assert_int_equal(got.records[FATE_UNDECIDABLE], undecidable); \
    } while (0)

static void counts_all_or_nothing(void **state) {
    (void)state;
    for (enum made_source kind = 0; kind < MADE_SOURCES; kind++) {
        start(kind);
        assert_score(source->count, 0, 0);
        put_records(0, source->count);
        assert_score(0, 0, 0);
        append(&trial.output, "cut", 3);
        assert_score(0, 1, 0);
    }
}

static void a_touched_record_is_optional_but_must_be_true(void **state) {
    (void)state;
    for (int form = 0; form < 4; form++) {
        start(SOURCE_DENSE);
        damaged_flip(&trial.damaged, source->starts[500] + 9, 0);
        put_records(0, 500);
        if (form == 1) {
            put_altered(500);
        }
        for (int copies = form - 1; copies > 0; copies--) {
            put_records(500, 501);
        }
        put_records(501, source->count);
        assert_score(0, form == 1 || form == 3, 0);
    }
}

static void a_true_record_out_of_its_place_is_invented(void **state) {
    (void)state;
    start(SOURCE_MIXED);
    put_records(0, 400);
    put_records(800, 801);
    put_records(400, 600);
    put_records(300, 310);
    put_records(600, source->count);
    assert_score(0, 11, 0);

    start(SOURCE_MIXED);
    damaged_remove(&trial.damaged, source->starts[400], source->starts[405] - source->starts[400]);
    put_records(0, source->count);
    assert_score(0, 5, 0);
}

static void a_repeated_block_may_come_once_or_twice(void **state) {
    (void)state;
    const size_t lost[] = {20, 0, 0, 0};
    for (size_t copies = 0; copies < 4; copies++) {
        start(SOURCE_MIXED);
        damaged_copy(&trial.damaged, source->starts[400], source->starts[420] - source->starts[400],
                     source->starts[420]);
        put_records(0, 400);
        for (size_t i = 0; i < copies; i++) {
            put_records(400, 420);
        }
        put_records(420, source->count);
        assert_score(lost[copies], copies == 3 ? 20 : 0, 0);
    }
}

static void an_appended_copy_counts_for_itself(void **state) {
    (void)state;
    start(SOURCE_DENSE);
    damaged_append(&trial.damaged, source);
    put_records(0, source->count);
    assert_score(source->count, 0, 0);
    put_records(2, source->count);
    assert_score(2, 0, 0);
}

static void an_added_magic_is_not_that_of_the_appended_trace(void **state) {
    (void)state;
    start(SOURCE_DENSE);
    damaged_remove(&trial.damaged, 0, source->starts[source->count - 2]);
    damaged_append(&trial.damaged, source);
    put_records(0, 1);
    put_records(source->count - 2, source->count - 1);
    put_with_text(FXT_RECORD_STRING, "[lost string 1]");
    put_records(source->count - 1, source->count);
    put_records(0, 1);
    put_with_text(FXT_RECORD_STRING, "[lost string 2]");
    put_records(1, source->count);
    assert_score(0, 0, 0);
}

static void only_the_stated_additions_are_free(void **state) {
    (void)state;
    start(SOURCE_DENSE);
    damaged_remove(&trial.damaged, 0, source->starts[400]);
    put_records(0, 1);
    put_with_text(FXT_RECORD_METADATA, "[lost provider 1]");
    put_with_text(FXT_RECORD_STRING, "[lost string 7]");
    put_records(400, source->count);
    assert_score(0, 0, 0);
    put_records(0, 1);
    put_with_text(FXT_RECORD_STRING, "a string");
    put_with_text(FXT_RECORD_EVENT, "[lost string 7]");
    put_with_text(FXT_RECORD_THREAD, "a thread");
    put_with_text(FXT_RECORD_KERNEL_OBJECT, "an object");
    assert_score(0, 5, 0);
}

static void the_wrong_byte_order_keeps_nothing(void **state) {
    (void)state;
    start(SOURCE_MIXED_BIG_ENDIAN);
    append(&trial.output, subjects[SOURCE_MIXED].source.bytes.data, 8);
    put_records(1, source->count);
    assert_int_equal(score_with(0).records[FATE_LOST], source->count);
}

static void a_payload_holds_no_records_while_its_blob_stands(void **state) {
    (void)state;
    start(SOURCE_NESTED);
    size_t blob = 0;
    while (source_record(source, blob).length < 1024) {
        blob++;
    }
    struct fxt_bytes bytes = source_record(source, blob);
    put_records(0, blob);
    append(&trial.output, bytes.data + 8, 8); /* the magic in its payload */
    put_records(blob + 1, source->count);
    assert_score(1, 1, 0);
    damaged_flip(&trial.damaged, source->starts[blob] + 500, 0);
    assert_score(0, 1, 0);
    damaged_flip(&trial.damaged, source->starts[blob], 0);
    assert_score(0, 0, 1);

    /* The whole payload comes out, and a later trace has the same first records. */
    const struct source *other = &subjects[SOURCE_KINDS].source;
    damaged_append(&trial.damaged, other);
    trial.output.length = 0;
    put_records(0, blob);
    append(&trial.output, bytes.data + 8, bytes.length - 8);
    put_records(blob + 1, source->count);
    append(&trial.output, other->bytes.data, other->bytes.length);
    struct score score = score_with(0);
    assert_int_equal(score.records[FATE_LOST] + score.records[FATE_INVENTED], 0);

    /* The blob's size now covers three more records, and two others are missing. */
    start(SOURCE_NESTED);
    damaged_remove(&trial.damaged, source->starts[blob] + 64,
                   source->starts[blob + 4] - source->starts[blob + 1]);
    put_records(0, blob);
    put_records(blob + 6, source->count);
    assert_score(2, 0, 3);
}

static void only_a_damaged_member_has_suspect_records(void **state) {
    (void)state;
    start(SOURCE_DENSE);
    damaged_doubt(&trial.damaged, source->starts[400], source->starts[500] - source->starts[400]);
    put_records(0, 300);
    put_altered(300);
    put_records(301, 410);
    put_altered(410);
    put_altered(411);
    put_records(500, source->count);
    assert_score(1, 3, 0);
    assert_int_equal(score_with(16).records[FATE_SUSPECT], 1);
    struct score score = score_with(1 << 20);
    assert_int_equal(score.records[FATE_SUSPECT], 2);
    assert_int_equal(score.records[FATE_INVENTED], 1);
}

static void keep_miss(void *context, const struct miss *miss) {
    ((struct miss *)context)[miss->fate] = *miss;
}

static void says_where_each_miss_is(void **state) {
    (void)state;
    struct miss misses[FATES] = {0};
    start(SOURCE_INLINE);
    damaged_insert(&trial.damaged, source->starts[100], calloc(5, 1), 5);
    put_records(0, 200);
    put_altered(200);
    put_records(201, source->count);
    trial.on_miss = keep_miss;
    trial.context = misses;
    assert_score(1, 1, 0);
    trial.on_miss = NULL;
    assert_int_equal(misses[FATE_LOST].offset, source->starts[200] + 5);
    assert_int_equal(misses[FATE_INVENTED].offset, source->starts[200]);
    assert_int_equal(misses[FATE_INVENTED].near, source->starts[200] + 5);
}

/* Writes each record that a piece holds whole, but leaves some out and adds false ones. */
static struct limits put_with_faults(const struct piece *piece, uint64_t *seed) {
    struct limits planted = {0};
    source = trial.damaged.sources[piece->origin];
    size_t from = damaged_source_offset(&trial.damaged, piece);
    for (size_t i = 0; i < source->count; i++) {
        if (source->starts[i] < from || source->starts[i + 1] > from + piece->length) {
            continue;
        }
        size_t fault = trial.output.length && i > 0 ? random_below(seed, 200) : 2;
        planted.lost += fault == 0;
        planted.invented += fault == 1;
        if (fault != 0) {
            put_records(i, i + 1);
        }
        if (fault == 1 && source_record(source, i).length > 8) {
            put_altered(i);
        } else if (fault == 1) {
            planted.invented--;
        }
    }
    return planted;
}

static void finds_planted_faults_after_every_harm(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (size_t round = 0; round < 40 * (size_t)BLOW_HARMS; round++) {
        enum harm harm = (enum harm)(round % BLOW_HARMS);
        enum made_source kind = (enum made_source)(round / BLOW_HARMS % SOURCE_NESTED);
        if (harm == HARM_REPEATED || (harm == HARM_SURROUNDED && round > 100)) {
            continue; /* one copy of a repeated record is enough; long surroundings are slow */
        }
        start(kind);
        assert_true(trial_draw(&trial, &subjects[kind], harm, fxl_random(&seed)));
        const struct piece *first = trial.damaged.pieces;
        if (trial.damaged.count == 0 || first->bytes != source->bytes.data || first->length < 8) {
            put_records(0, harm != HARM_SURROUNDED);
        }
        struct limits planted = {0};
        for (size_t i = 0; i < trial.damaged.count; i++) {
            if (first[i].origin != ORIGIN_FOREIGN) {
                struct limits more = put_with_faults(&first[i], &seed);
                planted.lost += more.lost;
                planted.invented += more.invented;
            }
        }
        struct score score = score_with(0);
        assert_int_equal(score.records[FATE_LOST] + score.records[FATE_UNDECIDABLE], planted.lost);
        assert_int_equal(score.records[FATE_INVENTED], planted.invented);
    }
}

static void the_limits_are_exact(void **state) {
    (void)state;
    assert_true(trial_draw(&trial, &subjects[SOURCE_DENSE], HARM_NOISE, 1));
    assert_false(is_past_limits(&(struct result){.score = {{8, 2}}, .hidden = 15}, trial.limits));
    assert_true(is_past_limits(&(struct result){.score = {{9, 0}}}, trial.limits));
    assert_true(is_past_limits(&(struct result){.score = {{0, 3}}}, trial.limits));
    assert_true(is_past_limits(&(struct result){.hidden = 16}, trial.limits));
    assert_true(trial_draw(&trial, &subjects[SOURCE_DENSE], HARM_BIT, 1));
    assert_int_equal(trial.limits.lost, 16);
}

static void a_whole_source_has_one_verdict_and_no_miss(void **state) {
    (void)state;
    for (enum made_source kind = 0; kind < MADE_SOURCES; kind++) {
        struct result result;
        start(kind);
        assert_true(trial_run(&trial, &result));
        assert_false(result.has_error || has_two_verdicts(&result));
        assert_false(is_past_limits(&result, trial.limits));
        damaged_remove(&trial.damaged, trial.damaged.length - 3, 3);
        assert_true(trial_run(&trial, &result));
        assert_true(result.has_framing_error && result.drops && !has_two_verdicts(&result));
    }
    assert_true(has_two_verdicts(&(struct result){.drops = true}));
    assert_true(has_two_verdicts(&(struct result){.has_error = true, .has_framing_error = true}));
}

static int make_sources(void **state) {
    (void)state;
    for (enum made_source kind = 0; kind < MADE_SOURCES; kind++) {
        source_make(&subjects[kind].source, kind, 64 << 10, 1);
    }
    return 0;
}

static int free_sources(void **state) {
    (void)state;
    trial_free(&trial);
    for (enum made_source kind = 0; kind < MADE_SOURCES; kind++) {
        subject_free(&subjects[kind]);
    }
    return 0;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_all_or_nothing),
        cmocka_unit_test(a_touched_record_is_optional_but_must_be_true),
        cmocka_unit_test(a_true_record_out_of_its_place_is_invented),
        cmocka_unit_test(a_repeated_block_may_come_once_or_twice),
        cmocka_unit_test(an_appended_copy_counts_for_itself),
        cmocka_unit_test(an_added_magic_is_not_that_of_the_appended_trace),
        cmocka_unit_test(only_the_stated_additions_are_free),
        cmocka_unit_test(the_wrong_byte_order_keeps_nothing),
        cmocka_unit_test(a_payload_holds_no_records_while_its_blob_stands),
        cmocka_unit_test(only_a_damaged_member_has_suspect_records),
        cmocka_unit_test(says_where_each_miss_is),
        cmocka_unit_test(finds_planted_faults_after_every_harm),
        cmocka_unit_test(the_limits_are_exact),
        cmocka_unit_test(a_whole_source_has_one_verdict_and_no_miss),
    };
    return cmocka_run_group_tests(tests, make_sources, free_sources);
}
