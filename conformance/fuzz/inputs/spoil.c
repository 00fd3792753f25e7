/* Changes a trace with the project's mutator, or harms it as disks and crashes do. */
#include <pthread.h>
#include <string.h>

#include "core/random.h"
#include "core/words.h"
#include "format/layout.h"
#include "fuzz/inputs/generate.h"
#include "mutator/mutator.h"

enum {
    ROOM_TO_GROW = 4096,
    LONGEST_BLOW = 8192
};

/* tools/damage has these too, but is built on the tests' own encoder, which is not installed. */
enum harm {
    ZEROED,
    OVERWRITTEN,
    REMOVED,
    REPEATED,
    TEXT_ADDED,
    STARTED_AGAIN,
    BIT_FLIPPED,
    HARMS
};

void mutate_input(struct dice *dice, struct fxt_text_buffer *input) {
    /* The mutator draws new records in static memory. */
    static pthread_mutex_t mutating = PTHREAD_MUTEX_INITIALIZER;
    size_t capacity = input->length + ROOM_TO_GROW;
    uint8_t *trace = memcpy(pool_take(&dice->owner->pool, capacity), input->data, input->length);
    pthread_mutex_lock(&mutating);
    size_t length =
        mutate_trace(trace, input->length, capacity, buffer_bytes(input), fxl_random(&dice->state));
    pthread_mutex_unlock(&mutating);
    input->length = 0;
    buffer_add(input, trace, length);
}

/* Makes the content of one record claim more room than it has, and keeps the framing. Either the
 * record loses its end, or a word that may be a length becomes huge. */
static void overstate(struct dice *dice, struct fxt_text_buffer *input) {
    bool big_endian = input->length >= FXT_WORD_BYTES && fxl_load(input->data, true) == FXT_MAGIC;
    uint8_t *record = NULL;
    size_t words = 0;
    for (size_t at = 0, seen = 0; input->length - at >= FXT_WORD_BYTES;) {
        uint64_t size = fxl_record_words(fxl_load(input->data + at, big_endian));
        if (size == 0 || size > (input->length - at) / FXT_WORD_BYTES) {
            break;
        }
        if (size > 1 && one_in(dice, ++seen)) {
            record = input->data + at;
            words = (size_t)size;
        }
        at += (size_t)size * FXT_WORD_BYTES;
    }
    if (!record) {
        return;
    }
    if (one_in(dice, 2)) {
        uint8_t *word = record + (size_t)roll_magnitude(dice, words - 1) * FXT_WORD_BYTES;
        /* An argument has its lengths above its type and size. */
        uint64_t huge = (UINT64_MAX - roll(dice, 8)) << 16 * roll(dice, 3);
        fxl_store(word, fxl_load(word, big_endian) | huge, big_endian);
        return;
    }
    size_t lost = (size_t)roll_magnitude(dice, words - 1);
    uint64_t header = fxl_load(record, big_endian);
    uint8_t *end = record + words * FXT_WORD_BYTES;
    fxl_store(record, fxl_with_field(header, fxl_size_field(header), words - lost), big_endian);
    memmove(end - lost * FXT_WORD_BYTES, end, (size_t)(input->data + input->length - end));
    input->length -= lost * FXT_WORD_BYTES;
}

void damage_input(struct dice *dice, struct fxt_text_buffer *input) {
    if (!may_have(dice, HAS_ERROR) || tries(dice, HAS_CUT, 3)) {
        size_t lost = one_in(dice, 2) ? (size_t)roll_magnitude(dice, input->length)
                                      : 1 + roll(dice, input->length);
        input->length -= lost;
        return;
    }
    if (one_in(dice, 2)) {
        overstate(dice, input);
        return;
    }
    size_t at = one_in(dice, 8) ? 0 : roll(dice, input->length);
    size_t length = (size_t)roll_magnitude(dice, LONGEST_BLOW);
    if (one_in(dice, 2)) {
        at -= at % FXT_WORD_BYTES;
        length = (size_t)fxt_words_for(length) * FXT_WORD_BYTES;
    }
    struct fxt_bytes old = {pool_copy(&dice->owner->pool, input->data, input->length),
                            input->length};
    size_t inside = length < old.length - at ? length : old.length - at;
    input->length = at;
    switch ((enum harm)roll(dice, HARMS)) {
    case ZEROED:
        buffer_add(input, pool_take(&dice->owner->pool, inside), inside);
        at += inside;
        break;
    case OVERWRITTEN:
        buffer_add(input, bytes_of_length(dice, inside).data, inside);
        at += inside;
        break;
    case REMOVED:
        at += inside;
        break;
    case REPEATED:
        buffer_add(input, old.data + at, inside);
        break;
    case TEXT_ADDED:
        buffer_add(input, text_of_length(dice, length).data, length);
        break;
    case STARTED_AGAIN:
        at = 0;
        break;
    default:
        buffer_add(input, &(uint8_t){(uint8_t)(old.data[at++] ^ 1U << roll(dice, 8))}, 1);
    }
    buffer_add(input, old.data + at, old.length - at);
}
