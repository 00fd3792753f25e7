#include "engine.h"

#include <string.h>

#include "support/trace.h"

enum {
    NAME = 2,
    ARGUMENT_NAME = 0x100 /* so that an argument's header reads as an event's */
};

static void define(struct engine *engine, const uint64_t *words, size_t count) {
    bool oneshot = engine->header.buffering_mode == FXL_MODE_ONESHOT;
    uint64_t *used = oneshot ? &engine->used : &engine->durable_used;
    size_t at = (sizeof engine->header + (size_t)*used) / 8;
    memcpy(&engine->words[at], words, count * 8);
    engine->fates[at] = FATE_FINISHED;
    *used += count * 8;
}

void engine_start(struct engine *engine, enum fxl_buffer_mode mode) {
    uint64_t durable = mode == FXL_MODE_ONESHOT ? 0 : ENGINE_BYTES / 16;
    uint64_t rest = ENGINE_BYTES - sizeof engine->header - durable;
    engine->header = (struct fxl_buffer_header){.magic = FXL_BUFFER_MAGIC,
                                                .buffering_mode = (uint8_t)mode,
                                                .total_size = ENGINE_BYTES,
                                                .durable_buffer_size = durable,
                                                .rolling_buffer_size = durable ? rest / 2 : rest};
    engine->durable_used = engine->used = engine->dropped = engine->wraps = 0;
    engine->other_is_full = engine->save_requested = false;
    engine->clock += engine->clock == 0 ? UINT64_C(1) << 46 : 1000000000;
    memset(engine->fates, 0, sizeof engine->fates);
    define(engine, (uint64_t[]){0x21, 1000000000}, 2);
    define(engine, (uint64_t[]){0x800000022 | NAME << 16, 0x6161616161616161}, 2);
    define(engine, (uint64_t[]){0x800000022 | ARGUMENT_NAME << 16, 0x6262626262626262}, 2);
    for (uint64_t i = 1; i <= ENGINE_THREADS; i++) {
        define(engine, (uint64_t[]){0x33 | i << 16, 1, i}, 3);
    }
}

static void compose(struct engine *engine, struct engine_thread *thread) {
    static const uint64_t types[] = {FXT_ARG_UINT64, FXT_ARG_POINTER, FXT_ARG_INT64, FXT_ARG_KOID};
    bool complete = random_below(&engine->seed, 3) == 0;
    uint64_t arguments = random_below(&engine->seed, 3);
    uint64_t index = (uint64_t)(thread - engine->threads) + 1;
    *thread = (struct engine_thread){.busy = true, .count = 2};
    thread->words[1] = engine->clock - (complete ? random_below(&engine->seed, 100000) : 0);
    for (uint64_t i = 0; i < arguments; i++) {
        thread->words[thread->count++] =
            types[random_below(&engine->seed, COUNT_OF(types))] | 0x20 | ARGUMENT_NAME << 16;
        thread->words[thread->count++] =
            fxl_random(&engine->seed) >> random_below(&engine->seed, 64) >> 1;
    }
    if (complete) {
        thread->words[thread->count++] = engine->clock;
    }
    thread->words[0] = FXT_RECORD_EVENT | thread->count << 4 |
                       (complete ? FXT_EVENT_DURATION_COMPLETE << 16 : 0U) | arguments << 20 |
                       index << 24 | (uint64_t)NAME << 32 | (uint64_t)NAME << 48;
}

static void forget_half(struct engine *engine, uint32_t half) {
    memset(&engine->fates[fxl_half_start(&engine->header, half) / 8], 0,
           (size_t)engine->header.rolling_buffer_size / 8 * sizeof engine->fates[0]);
}

static void take_space(struct engine *engine, struct engine_thread *thread) {
    struct fxl_buffer_header *header = &engine->header;
    if (engine->used + thread->count * 8 > header->rolling_buffer_size) {
        bool oneshot = header->buffering_mode == FXL_MODE_ONESHOT;
        if (oneshot || engine->other_is_full) {
            header->rolling_data_end[0] = oneshot ? engine->used : header->rolling_data_end[0];
            engine->dropped++;
            thread->busy = false;
            return;
        }
        header->rolling_data_end[engine->wraps++ % 2] = engine->used;
        header->rolling_data_end[engine->wraps % 2] = engine->used = 0;
        header->num_records_dropped = engine->dropped;
        engine->other_is_full = true;
        forget_half(engine, engine->wraps);
    }
    thread->at = fxl_half_start(header, engine->wraps) + engine->used;
    engine->used += thread->count * 8;
    engine->fates[thread->at / 8] = FATE_TAKEN;
}

static void service(struct engine *engine) {
    for (size_t i = 0; i < ENGINE_THREADS; i++) {
        if (engine->threads[i].busy) {
            return;
        }
    }
    if (engine->header.buffering_mode == FXL_MODE_CIRCULAR) {
        engine->other_is_full = false;
    } else if (engine->other_is_full && !engine->save_requested) {
        engine->save_requested = true;
        engine->header.wrapped_count = engine->wraps;
        engine->header.rolling_data_end[engine->wraps % 2] = engine->used;
    }
}

static void advance(struct engine *engine, struct engine_thread *thread) {
    engine->clock += 1 + random_below(&engine->seed, 50);
    if (!thread->busy) {
        compose(engine, thread);
    } else if (thread->at == 0) {
        take_space(engine, thread);
    } else {
        engine->words[thread->at / 8 + thread->stored] = thread->words[thread->stored];
        thread->busy = ++thread->stored < thread->count;
        enum engine_fate unfinished = thread->stored == 1 ? FATE_TORN : FATE_TIMED;
        engine->fates[thread->at / 8] = thread->busy ? unfinished : FATE_FINISHED;
    }
    service(engine);
}

void engine_run(struct engine *engine, size_t steps) {
    struct engine_thread *thread = engine->threads;
    for (size_t i = 0; i < steps; i++) {
        if (random_below(&engine->seed, thread->busy ? 40 : 3) == 0) {
            thread = &engine->threads[random_below(&engine->seed, ENGINE_THREADS)];
        }
        advance(engine, thread);
        if (engine->save_requested && random_below(&engine->seed, 200) == 0) {
            engine->header.rolling_data_end[(engine->wraps + 1) % 2] = 0;
            engine->other_is_full = engine->save_requested = false;
            forget_half(engine, engine->wraps + 1);
        }
    }
}

void engine_stop(struct engine *engine) {
    for (size_t i = 0; i < ENGINE_THREADS; i++) {
        while (engine->threads[i].busy) {
            advance(engine, &engine->threads[i]);
        }
    }
    engine->header.durable_data_end = engine->durable_used;
    engine->header.rolling_data_end[engine->wraps % 2] = engine->used;
    engine->header.wrapped_count = engine->wraps;
    engine->header.num_records_dropped = engine->dropped;
}

struct fxl_buffer engine_buffer(struct engine *engine) {
    memcpy(engine->words, &engine->header, sizeof engine->header);
    return (struct fxl_buffer){fxl_read_memory, engine->words, ENGINE_BYTES};
}
