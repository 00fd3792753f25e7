/* Recovery against the truth: the oracle of tools/damage, on traces and harms that the input picks.
 *
 * The input is a source, a size, and up to six harms. A harm is its kind (1 byte), its place as a
 * fraction of the trace (3), its length (2) and a seed (3), all little-endian. The input supplies
 * no byte of the trace, so the engine cannot forge a record. */
#include <stdio.h>

#include "core/array.h"
#include "core/words.h"
#include "damage/trial.h"
#include "harness/harness.h"

enum {
    HEAD_BYTES = 2,
    BLOW_BYTES = 9,
    MOST_BLOWS = 6,
    SHORT_PIECE_BYTES = 2 * FXT_WORD_BYTES
};

/* Small ones are fast. The others pass the reach of a size field, and the parser's window. */
static const struct {
    uint8_t last_choice;
    size_t bytes;
} sizes[] = {{127, 8 << 10}, {223, 48 << 10}, {251, 192 << 10}, {255, 2304 << 10}};

static struct subject *choose_subject(const uint8_t *head) {
    static struct subject subjects[MADE_SOURCES][COUNT_OF(sizes)];
    enum made_source kind = (enum made_source)(head[0] % MADE_SOURCES);
    size_t size = 0;
    while (head[1] > sizes[size].last_choice) {
        size++;
    }
    struct subject *subject = &subjects[kind][size];
    if (subject->source.count == 0) {
        source_make(&subject->source, kind, sizes[size].bytes, size);
    }
    return subject;
}

static struct blow read_blow(const uint8_t *bytes, size_t input_length) {
    return (struct blow){.harm = (enum harm)(bytes[0] % HARM_SEVERAL),
                         .at = (size_t)(fxl_load_bytes(bytes + 1, 3, false) * input_length >> 24),
                         .length = 1 + (size_t)fxl_load_bytes(bytes + 4, 2, false),
                         .seed = fxl_load_bytes(bytes + 6, 3, false)};
}

/* Returns false if this build lacks the compression. A compressed trace gets only that harm. */
static bool harm_trace(struct trial *trial, struct subject *subject, struct fxt_bytes blows) {
    size_t count = blows.length / BLOW_BYTES < MOST_BLOWS ? blows.length / BLOW_BYTES : MOST_BLOWS;
    trial_start(trial, &subject->source);
    for (size_t i = 0; i < count; i++) {
        struct blow blow = read_blow(blows.data + i * BLOW_BYTES, trial->damaged.length);
        uint64_t seed = blow.seed;
        if (blow.harm < BLOW_HARMS) {
            strike(&trial->damaged, blow, subject_other(subject, &seed), &trial->limits);
            trial->counts_hidden =
                count == 1 && (blow.harm == HARM_BIT || blow.harm == HARM_SIZE_BIT);
        } else if (i == 0) {
            return trial_draw(trial, subject, blow.harm, seed);
        }
    }
    return true;
}

/* With short pieces side by side, the engine could spell out a header after all. */
static bool could_be_forged(const struct damaged *damaged) {
    for (size_t i = 1; i < damaged->count; i++) {
        if (damaged->pieces[i - 1].length < SHORT_PIECE_BYTES &&
            damaged->pieces[i].length < SHORT_PIECE_BYTES) {
            return true;
        }
    }
    return false;
}

/* An engine seeks out the rare seam at which chance makes valid records. So each seam gets what a
 * whole harm gets in the table, and the two ends count as one more. */
static struct limits limits_for(const struct trial *trial) {
    size_t seams = trial->limits.lost || trial->damaged.count > 1 ? trial->damaged.count : 0;
    struct limits limits = {seams * MOST_LOST, seams * MOST_INVENTED};
    return limits.lost > trial->limits.lost ? limits : trial->limits;
}

void check_input(struct fxt_bytes input, struct choices *choices) {
    static struct trial trial;
    (void)choices;
    if (input.length < HEAD_BYTES ||
        !harm_trace(&trial, choose_subject(input.data),
                    (struct fxt_bytes){input.data + HEAD_BYTES, input.length - HEAD_BYTES}) ||
        could_be_forged(&trial.damaged)) {
        return;
    }
    struct result result;
    if (!trial_run(&trial, &result)) {
        property_failed("damage stops neither the parser nor recovery", trial.failure);
    }
    const struct limits limits = limits_for(&trial);
    const size_t *records = result.score.records;
    char detail[128];
    (void)snprintf(detail, sizeof detail,
                   "lost %zu (limit %zu), invented %zu (limit %zu), hidden %zu", records[FATE_LOST],
                   limits.lost, records[FATE_INVENTED], limits.invented, result.hidden);
    if (records[FATE_LOST] > limits.lost) {
        property_failed("recovery keeps the untouched records", detail);
    }
    if (records[FATE_INVENTED] > limits.invented) {
        property_failed("recovery invents no records", detail);
    }
    if (result.hidden > MOST_HIDDEN) {
        property_failed("a flipped bit that hides many records is an error", detail);
    }
    REQUIRE(!has_two_verdicts(&result), "the parser and recovery reach one verdict");
}
