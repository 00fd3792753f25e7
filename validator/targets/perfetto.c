/* Perfetto: the records that it fails on or ignores. */
#include "targets/state.h"

#include <inttypes.h>

#include "format/ticks.h"

enum {
    CPU_LIMIT = 4096,
    DRIFT_LIMIT_NS = 1000,
    WIRE_VARINT = 0,
    WIRE_FIXED64 = 1,
    WIRE_BYTES = 2,
    WIRE_FIXED32 = 5
};

/* Each unit of the high half of a time loses less than a nanosecond. */
#define LAST_TICK_WITHOUT_DRIFT (((uint64_t)DRIFT_LIMIT_NS << 32) - 1)

static bool is_idle(const struct fxt_record *record, const char *weight) {
    const struct fxt_argument *argument = fxl_find_argument(record, weight, FXT_ARG_INT32);
    return argument && argument->as.int_value == INT32_MIN;
}

static void check_cpu(struct fxl_targets *targets) {
    const struct fxt_record *record = targets->record;
    if (record->as.scheduling.cpu < CPU_LIMIT) {
        return;
    }
    bool idle = record->kind == FXT_KIND_THREAD_WAKEUP
                    ? is_idle(record, "weight")
                    : is_idle(record, "incoming_weight") && is_idle(record, "outgoing_weight");
    if (!idle) {
        fxl_target_warn(targets, PERFETTO_CPU_NUMBER,
                        "CPU %u is past %d: Perfetto crashes while it loads the trace",
                        record->as.scheduling.cpu, CPU_LIMIT - 1);
    }
}

static void end_protobuf_number(struct fxl_protobuf *state) {
    unsigned wire = state->number & 7;
    if (state->expected != PROTOBUF_TAG) {
        state->skip = state->expected == PROTOBUF_LENGTH ? state->number : 0;
        state->expected = PROTOBUF_TAG;
    } else if (wire == WIRE_FIXED64 || wire == WIRE_FIXED32) {
        state->skip = wire == WIRE_FIXED64 ? 8 : 4;
    } else if (wire == WIRE_VARINT || wire == WIRE_BYTES) {
        state->expected = wire == WIRE_VARINT ? PROTOBUF_VARINT : PROTOBUF_LENGTH;
    } else {
        state->expected = PROTOBUF_BROKEN;
    }
    state->number = 0;
    state->shift = 0;
}

static void check_protobuf(struct fxl_targets *targets, struct fxt_bytes payload) {
    struct fxl_protobuf *state = &targets->protobuf;
    for (size_t at = 0; at < payload.length && state->expected != PROTOBUF_BROKEN; at++) {
        if (state->skip) {
            state->skip--;
            continue;
        }
        if (state->shift < 64) {
            state->number |= (uint64_t)(payload.data[at] & 0x7f) << state->shift;
            state->shift += 7;
        }
        if (payload.data[at] < 0x80) {
            end_protobuf_number(state);
        }
        if (state->expected == PROTOBUF_BROKEN) {
            fxl_target_warn(targets, PERFETTO_PROTOBUF_BLOB,
                            "byte %zu of the payload starts no protobuf field: Perfetto refuses "
                            "the whole trace",
                            at);
        }
    }
}

/* What to call such records, or NULL if Perfetto reads them. */
static const char *ignored_as(const struct fxt_record *record) {
    switch (record->kind) {
    case FXT_KIND_PROVIDER_EVENT:
        return "provider events, such as a full buffer";
    case FXT_KIND_BLOB:
        return record->as.blob.type == FXT_BLOB_PERFETTO ? NULL : "blobs other than type 3";
    case FXT_KIND_USERSPACE_OBJECT:
        return "userspace objects";
    case FXT_KIND_KERNEL_OBJECT:
        return record->as.kernel_object.type == FXT_OBJECT_PROCESS ||
                       record->as.kernel_object.type == FXT_OBJECT_THREAD
                   ? NULL
                   : "kernel objects other than processes and threads";
    case FXT_KIND_LOG:
        return "log records";
    case FXT_KIND_PROFILER_MODULE:
        return "profiler modules";
    case FXT_KIND_PROFILER_MMAP:
        return "profiler mappings";
    case FXT_KIND_PROFILER_BACKTRACE:
        return "profiler backtraces";
    case FXT_KIND_LARGE_BLOB:
        return "large blobs";
    case FXT_KIND_BARE_LARGE_BLOB:
        return "large blobs without metadata";
    default:
        return NULL;
    }
}

uint64_t fxl_last_plain_tick(const struct fxl_targets *targets, uint64_t rate) {
    uint64_t last = fxl_last_safe_tick(rate);
    bool may_drift =
        rate != FXT_DEFAULT_TICKS_PER_SECOND && fxl_target_unreported(targets, PERFETTO_TIME_DRIFT);
    return may_drift && last > LAST_TICK_WITHOUT_DRIFT ? LAST_TICK_WITHOUT_DRIFT : last;
}

void fxl_check_perfetto_drift(struct fxl_targets *targets) {
    uint64_t tick = fxl_latest_tick(targets->record);
    uint64_t rate = targets->record->source.ticks_per_second;
    if (tick <= LAST_TICK_WITHOUT_DRIFT || !fxl_target_unreported(targets, PERFETTO_TIME_DRIFT)) {
        return;
    }
    uint64_t exact = fxl_ticks_to_ns(tick, rate);
    uint64_t drift = exact - fxl_perfetto_time(tick, rate);
    if (exact <= INT64_MAX && drift >= DRIFT_LIMIT_NS) {
        fxl_target_warn(targets, PERFETTO_TIME_DRIFT,
                        "Perfetto shows tick %" PRIu64 ", at %" PRIu64 " a second, %" PRIu64
                        " ns early",
                        tick, rate, drift);
    }
}

bool fxl_is_too_large_for_perfetto(const struct fxt_record *record) {
    return record->source.size / FXT_WORD_BYTES > FXT_MAX_RECORD_WORDS;
}

void fxl_check_perfetto(struct fxl_targets *targets) {
    const struct fxt_record *record = targets->record;
    if (targets->zstd && fxl_target_unreported(targets, PERFETTO_ZSTD)) {
        fxl_target_warn(targets, PERFETTO_ZSTD,
                        "the trace is compressed with zstd: Perfetto does not recognise the file "
                        "before release %d",
                        FXL_PERFETTO_READS_ZSTD);
    }
    const char *ignored = ignored_as(record);
    if (fxl_is_too_large_for_perfetto(record)) {
        fxl_target_warn(targets, PERFETTO_LARGE_RECORD,
                        "the record has more than %d words: Perfetto loses its place here, and "
                        "refuses the trace or misreads the rest",
                        FXT_MAX_RECORD_WORDS);
    } else if (ignored) {
        if (!(targets->ignored_kinds >> record->kind & 1)) {
            targets->ignored_kinds |= UINT32_C(1) << record->kind;
            fxl_target_warn(targets, PERFETTO_IGNORED_RECORD,
                            "Perfetto silently ignores %s: this is the first", ignored);
        }
    } else if (record->kind == FXT_KIND_EVENT) {
        fxl_check_perfetto_event(targets);
    } else if (record->kind == FXT_KIND_BLOB) {
        check_protobuf(targets, record->as.blob.payload);
    } else {
        fxl_check_perfetto_koids(targets);
        fxl_check_perfetto_drift(targets);
        if (fxl_is_scheduling(record)) {
            check_cpu(targets);
        }
    }
}
