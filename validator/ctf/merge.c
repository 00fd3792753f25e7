#include "ctf/merge.h"

#include "core/numbers.h"

enum {
    MANY_STREAMS = 256,
    SMALL_WINDOW_BYTES = 8192
};

static bool add_trace(void *context, const char *folder) {
    struct ctf_merge *merge = context;
    struct ctf_merged_trace *added = fxl_arena_take(&merge->arena, 1, sizeof *added);
    if (!added) {
        return ctf_fail_memory(merge->report, folder);
    }
    added->recording = ++merge->trace_count;
    if (!ctf_trace_open(&added->trace, folder, merge->report)) {
        ctf_trace_close(&added->trace);
        return !ctf_given_up(merge->report);
    }
    *merge->last_trace = added;
    merge->last_trace = &added->next;
    const struct ctf_schema *schema = &added->trace.schema;
    added->first_class = merge->class_count;
    merge->class_count += schema->event_count;
    merge->source_count += added->trace.stream_count;
    if (schema->has_uuid) {
        size_t *first = fxl_map_at(&merge->recordings, fxl_load(schema->uuid, false),
                                   fxl_load(schema->uuid + 8, false));
        if (!first) {
            return ctf_fail_memory(merge->report, folder);
        }
        *first = *first ? *first : added->recording;
        added->recording = *first;
    }
    return true;
}

/* How far a stream has been given out, and from which source. */
struct position {
    const struct ctf_source *source;
    uint64_t packet_number;
    uint64_t at;
    uint64_t time;
};

bool ctf_merge_open(struct ctf_merge *merge, const char *folder, struct ctf_report *report) {
    struct fxl_budget *budget = &report->budget;
    *merge = (struct ctf_merge){.report = report,
                                .arena.budget = budget,
                                .last_trace = &merge->traces,
                                .recordings = FXL_MAP_OF(size_t, budget),
                                .positions = FXL_MAP_OF(struct position, budget)};
    if (!ctf_each_trace(folder, report, add_trace, merge)) {
        return false;
    }
    merge->sources = fxl_arena_take(&merge->arena, merge->source_count, sizeof *merge->sources);
    merge->heap = fxl_arena_take(&merge->arena, merge->source_count, sizeof(struct ctf_source *));
    if (!merge->sources || !merge->heap) {
        return ctf_fail_memory(report, folder);
    }
    struct ctf_source *source = merge->sources;
    for (struct ctf_merged_trace *owner = merge->traces; owner; owner = owner->next) {
        if (merge->source_count > MANY_STREAMS) {
            owner->trace.decoder.window_bytes = SMALL_WINDOW_BYTES;
        }
        for (size_t i = 0; i < owner->trace.stream_count; i++, source++) {
            source->owner = owner;
            source->stream.decoder = &owner->trace.decoder;
            source->files = &owner->trace.streams[i];
            source->number = (size_t)(source - merge->sources);
            for (size_t k = 0; k < source->files->count; k++) {
                merge->bytes += source->files->files[k].size - source->files->files[k].start;
            }
        }
    }
    return true;
}

static void close_source(struct ctf_source *source) {
    if (source->is_open) {
        ctf_stream_close(&source->stream);
    }
    source->is_open = false;
}

void ctf_merge_close(struct ctf_merge *merge) {
    for (size_t i = 0; merge->sources && i < merge->source_count; i++) {
        close_source(&merge->sources[i]);
    }
    for (struct ctf_merged_trace *owner = merge->traces; owner; owner = owner->next) {
        ctf_trace_close(&owner->trace);
    }
    fxl_map_free(&merge->recordings);
    fxl_map_free(&merge->positions);
    fxl_arena_free(&merge->arena);
}

struct payload_time {
    const struct ctf_field *field;
    uint64_t *clock;
};

static void take_time(void *context, const struct ctf_value *value) {
    const struct payload_time *time = context;
    if (value->field == time->field && value->kind == CTF_VALUE_NUMBER) {
        *time->clock = ctf_advance_clock(*time->clock, value->number, value->field->bits);
    }
}

static int64_t time_without_clock(struct ctf_source *source) {
    struct ctf_stream *stream = &source->stream;
    const struct ctf_field *scopes[] = {stream->packet->class->event_context,
                                        stream->event.class->context, stream->event.class->payload};
    source->time_source = TIME_MADE_UP;
    for (int i = 0; i <= CTF_PAYLOAD - CTF_STREAM_CONTEXT && source->time_source == TIME_MADE_UP;
         i++) {
        const struct ctf_field *field = ctf_member_named(scopes[i], CTF_TIME_IN_PAYLOADS);
        if (field && field->kind == CTF_INTEGER && field->bits > 0 && field->bits <= 64) {
            ctf_stream_visit(stream, (enum ctf_scope)(CTF_STREAM_CONTEXT + i), take_time,
                             &(struct payload_time){field, &source->payload_clock});
            source->time_source = TIME_FROM_PAYLOAD;
            source->has_payload_clock = true;
        }
    }
    if (!source->has_payload_clock) {
        return (int64_t)(stream->event_count - 1) * 1000;
    }
    return (int64_t)fxl_min(source->payload_clock, INT64_MAX);
}

static int64_t time_of(struct ctf_source *source) {
    const struct ctf_stream *stream = &source->stream;
    const struct ctf_stream_class *class = stream->packet->class;
    if (!class->clock) {
        return time_without_clock(source);
    }
    source->time_source = TIME_FROM_CLOCK;
    /* If the header has no time, the event's own is the one that its other fields leave. */
    if (source->class != class) {
        source->class = class;
        source->header_has_time = ctf_field_with_role(class->event_header, CTF_ROLE_TIME);
    }
    uint64_t cycles = source->header_has_time ? stream->event.time : stream->walk.cursor.clock;
    return ctf_nanoseconds(class->clock, stream->time_before_restart + cycles);
}

static bool step(struct ctf_source *source) {
    struct ctf_stream *stream = &source->stream;
    if (!ctf_stream_next(stream)) {
        close_source(source);
        return false;
    }
    const struct ctf_packet *packet = stream->packet;
    source->time = time_of(source);
    source->time_is_faulty = stream->event.time > packet->end && packet->end >= packet->begin &&
                             !stream->decoder->quirks.events_after_end;
    source->rank = source->time_is_faulty ? source->rank : source->time;
    return true;
}

static bool is_earlier(const struct ctf_source *a, const struct ctf_source *b) {
    return a->rank != b->rank ? a->rank < b->rank : a->number < b->number;
}

static void sift_down(struct ctf_merge *merge, size_t at) {
    struct ctf_source **heap = merge->heap;
    for (size_t child = 2 * at + 1; child < merge->heap_count; at = child, child = 2 * at + 1) {
        child += child + 1 < merge->heap_count && is_earlier(heap[child + 1], heap[child]);
        if (!is_earlier(heap[child], heap[at])) {
            break;
        }
        struct ctf_source *later = heap[at];
        heap[at] = heap[child];
        heap[child] = later;
    }
}

bool ctf_merge_rewind(struct ctf_merge *merge) {
    merge->heap_count = 0;
    merge->top_is_taken = false;
    merge->duplicates = 0;
    fxl_map_free(&merge->positions);
    for (size_t i = 0; i < merge->source_count; i++) {
        struct ctf_source *source = &merge->sources[i];
        close_source(source);
        source->is_open = true;
        source->rank = INT64_MIN;
        source->payload_clock = 0;
        source->has_payload_clock = false;
        if (ctf_stream_open(&source->stream, source->stream.decoder, source->files->files,
                            source->files->count) &&
            step(source)) {
            merge->heap[merge->heap_count++] = source;
        }
    }
    for (size_t i = merge->heap_count / 2; i-- > 0;) {
        sift_down(merge, i);
    }
    return !ctf_given_up(merge->report);
}

/* Snapshots of one session overlap, so that the same packet can be in several folders. */
static bool is_duplicate(struct ctf_merge *merge, const struct ctf_source *source) {
    const struct ctf_packet *packet = source->stream.packet;
    const struct ctf_roles *roles = &packet->roles;
    if (merge->recordings.count == merge->trace_count || !ctf_has_role(roles, CTF_ROLE_UUID) ||
        !ctf_has_role(roles, CTF_ROLE_STREAM_INSTANCE) ||
        !ctf_has_role(roles, CTF_ROLE_PACKET_NUMBER)) {
        return false;
    }
    struct position *last =
        fxl_map_at(&merge->positions, (uint64_t)source->owner->recording << 32 ^ packet->class->id,
                   roles->of[CTF_ROLE_STREAM_INSTANCE].value);
    if (!last) {
        return ctf_fail_memory(merge->report, "");
    }
    struct position here = {source, roles->of[CTF_ROLE_PACKET_NUMBER].value,
                            source->stream.event.at, source->stream.event.time};
    if (last->source && last->source != source && here.time == last->time &&
        (here.packet_number < last->packet_number ||
         (here.packet_number == last->packet_number && here.at <= last->at))) {
        return true;
    }
    *last = here;
    return false;
}

struct ctf_source *ctf_merge_next(struct ctf_merge *merge) {
    for (;; merge->duplicates++) {
        if (merge->top_is_taken) {
            if (!step(merge->heap[0])) {
                merge->heap[0] = merge->heap[--merge->heap_count];
            }
            sift_down(merge, 0);
        }
        merge->top_is_taken = merge->heap_count > 0;
        if (merge->heap_count == 0 || ctf_given_up(merge->report)) {
            return NULL;
        }
        if (!is_duplicate(merge, merge->heap[0])) {
            return merge->heap[0];
        }
    }
}

uint64_t ctf_merge_bytes_read(const struct ctf_merge *merge) {
    uint64_t bytes = 0;
    for (size_t i = 0; i < merge->source_count; i++) {
        const struct ctf_stream *stream = &merge->sources[i].stream;
        bytes += stream->bytes_passed + stream->window.start;
    }
    return bytes;
}
