/* A chunk starts on a multiple of `unit`, and in free space the word there is 0. Whoever turns that
 * word into a filler owns the chunk. So the space is covered before the header's end moves over it,
 * and a thread that stops halfway leaves no hole. */
#include "trace/rolling.h"

#include "core/numbers.h"
#include "trace/link.h"

enum {
    SMALLEST_UNIT = 128,
    LARGEST_UNIT = 4096,
    /* These limit the work of emptying a half, which in circular mode falls to a writer. Small
     * units let many threads have a chunk at once. */
    UNITS_PER_HALF = 32768,
    UNITS_PER_CIRCULAR_HALF = 4096,
    CHUNKS_PER_HALF = 64, /* a minimum, to limit the room that unused tails waste */
    LARGEST_CHUNK = 16384
};

static struct {
    _Alignas(FXP_CACHE_LINE_PAIR) uint64_t *halves[2];
    uint64_t half_bytes;
    uint64_t first;
    uint64_t unit;
    uint64_t largest_chunk;
    uint32_t ready; /* the highest wrap count whose half is fit for use */
    bool is_recycling;
} rolling;

static uint64_t in_units(uint64_t bytes) {
    return (bytes + rolling.unit - 1) & ~(rolling.unit - 1);
}

void fxp_rolling_set_up(uint64_t reserved_bytes) {
    struct fxl_buffer_header *header = fxp_runtime.header;
    rolling.half_bytes = header->rolling_buffer_size;
    rolling.halves[0] = (uint64_t *)(header + 1) + header->durable_buffer_size / FXT_WORD_BYTES;
    rolling.halves[1] = rolling.halves[0] + rolling.half_bytes / FXT_WORD_BYTES;
    rolling.first = reserved_bytes;
    rolling.unit = SMALLEST_UNIT;
    uint64_t units =
        fxp_runtime.mode == FXL_MODE_CIRCULAR ? UNITS_PER_CIRCULAR_HALF : UNITS_PER_HALF;
    while (rolling.unit < LARGEST_UNIT && rolling.unit * units < rolling.half_bytes) {
        rolling.unit *= 2;
    }
    rolling.largest_chunk = fxl_min(in_units(rolling.half_bytes / CHUNKS_PER_HALF), LARGEST_CHUNK);
    rolling.ready = 1;
    rolling.is_recycling = false;
}

static void empty_half(uint32_t half) {
    uint64_t *end = &fxp_runtime.header->rolling_data_end[half];
    uint64_t used = LOAD(*end);
    STORE(*end, fxl_min(used, rolling.first));
    for (uint64_t at = rolling.first; at < used; at += rolling.unit) {
        rolling.halves[half][at / FXT_WORD_BYTES] = 0;
    }
}

void fxp_make_ready(uint32_t wraps) {
    empty_half(wraps & 1);
    STORE(rolling.ready, wraps);
}

void fxp_rolling_clear(void) {
    uint32_t active = fxp_runtime.header->wrapped_count & 1;
    empty_half(active ^ 1);
    empty_half(active);
    STORE(fxp_runtime.header->wrapped_count, 0);
    rolling.ready = 1;
}

/* Circular mode: gives up the older half, unless a thread is still inside a record there. */
static void recycle(uint64_t epoch) {
    uint32_t wraps = fxp_wraps(epoch);
    if (fxp_runtime.mode != FXL_MODE_CIRCULAR || LOAD(rolling.ready) != wraps ||
        fxp_has_stragglers(epoch) || EXCHANGE(rolling.is_recycling, true)) {
        return;
    }
    if (LOAD(rolling.ready) == wraps) {
        fxp_make_ready(wraps + 1);
    }
    STORE(rolling.is_recycling, false);
}

/* Every thread that finds the half full tries to advance both the wrap count and the epoch, so none
 * has to wait for another. */
static enum fxp_claim switch_halves(uint64_t epoch) {
    uint32_t wraps = fxp_wraps(epoch);
    recycle(epoch);
    if (fxp_runtime.mode != FXL_MODE_ONESHOT && LOAD(rolling.ready) == wraps + 1) {
        REPLACE(fxp_runtime.header->wrapped_count, wraps, wraps + 1);
        if (REPLACE(fxp_runtime.epoch, epoch, epoch + (UINT64_C(1) << FXP_WRAP_SHIFT)) &&
            fxp_runtime.mode == FXL_MODE_STREAMING) {
            fxp_wake_service();
        }
    }
    return LOAD(fxp_runtime.epoch) == epoch ? FXP_NO_ROOM : FXP_EPOCH_OVER;
}

/* Chunks double, so a busy thread seldom claims and an idle one wastes little. */
static uint64_t next_chunk_bytes(const struct fxp_slot *slot, uint64_t needed) {
    uint64_t doubled = fxl_min(slot->chunk_bytes * 2, rolling.largest_chunk);
    return in_units(needed > doubled ? needed : doubled);
}

enum fxp_claim fxp_claim_chunk(struct fxp_slot *slot, uint64_t epoch, uint64_t words) {
    uint32_t half = fxp_wraps(epoch) & 1;
    uint64_t *end = &fxp_runtime.header->rolling_data_end[half];
    uint64_t needed = words * FXT_WORD_BYTES;
    if (needed > fxl_min(FXP_MAX_EVENT_BYTES, rolling.half_bytes)) {
        return FXP_NO_ROOM;
    }
    for (uint64_t at = LOAD(*end); at + needed <= rolling.half_bytes; at = LOAD(*end)) {
        uint64_t *start = rolling.halves[half] + at / FXT_WORD_BYTES;
        uint64_t bytes = fxl_min(next_chunk_bytes(slot, needed), rolling.half_bytes - at);
        uint64_t filler = fxl_filler_header(bytes / FXT_WORD_BYTES);
        uint64_t found = __sync_val_compare_and_swap(start, 0, filler);
        /* The end moves before the chunk's owner writes, so it moves by a filler's size and never
         * by a record's. */
        REPLACE(*end, at,
                at + fxt_field_get(found ? found : filler, FXT_F_RECORD_SIZE) * FXT_WORD_BYTES);
        if (found == 0) {
            slot->chunk = (struct fxp_chunk){start, filler};
            slot->chunk_bytes = bytes;
            /* The other half is emptied before this one is full, so that other threads still have
             * room meanwhile. */
            if (at >= rolling.half_bytes - rolling.half_bytes / 8) {
                recycle(epoch);
            }
            return FXP_CLAIMED;
        }
    }
    return switch_halves(epoch);
}
