/* One JSON event for each record. Readers of the JSON pair events by their names, and FXT does not,
 * so some names have to go or to change. */
#include <string.h>

#include "core/words.h"
#include "format/ticks.h"
#include "fxttool/convert/chrome.h"
#include "fxttool/times.h"
#include "records/queries.h"

#define LARGEST_EXACT_NUMBER (UINT64_C(1) << 53) /* in JavaScript */

/* Perfetto reads a flow's id as hexadecimal, so all with more decimal digits would be one flow. */
#define LARGEST_DECIMAL_FLOW_ID UINT64_C(9999999999999999)

/* It counts as open until it has as many ends as begins, in whatever order they come. */
struct flow {
    int64_t balance;
    char *names; /* of its first event in the file: the category, and then the name */
    size_t category_length;
    size_t name_length;
};

static const char *const phases[] = {
    [FXT_EVENT_INSTANT] = "i",           [FXT_EVENT_COUNTER] = "C",
    [FXT_EVENT_DURATION_BEGIN] = "B",    [FXT_EVENT_DURATION_END] = "E",
    [FXT_EVENT_DURATION_COMPLETE] = "X", [FXT_EVENT_ASYNC_BEGIN] = "b",
    [FXT_EVENT_ASYNC_INSTANT] = "n",     [FXT_EVENT_ASYNC_END] = "e",
    [FXT_EVENT_FLOW_BEGIN] = "s",        [FXT_EVENT_FLOW_STEP] = "t",
    [FXT_EVENT_FLOW_END] = "f",
};

void chrome_start_events(struct chrome *chrome) {
    chrome->threads = FXL_TRACKS_OF(struct fxl_track, &chrome->budget);
    chrome->flows = FXL_MAP_OF(struct flow, &chrome->budget);
    chrome->wide_ids = FXL_MAP_OF(uint64_t, &chrome->budget);
}

static void free_names(struct chrome *chrome, const struct flow *flow) {
    fxl_release(&chrome->budget, flow->names, flow->category_length + flow->name_length + 1);
}

void chrome_end_events(struct chrome *chrome) {
    for (const struct flow *flow = NULL; (flow = fxl_map_next(&chrome->flows, flow));) {
        free_names(chrome, flow);
    }
    fxl_map_free(&chrome->flows);
    fxl_map_free(&chrome->wide_ids);
    fxl_tracks_free(&chrome->threads);
}

static void start_event(struct chrome *chrome, const char *phase) {
    chrome_put(chrome, chrome->has_events ? ",\n{\"ph\": \"" : "\n{\"ph\": \"");
    chrome_put(chrome, phase);
    chrome_put(chrome, "\"");
    chrome->has_events = true;
}

/* For each member after the phase. */
static inline void write_key(struct chrome *chrome, const char *key) {
    chrome_put(chrome, ", \"");
    chrome_put(chrome, key);
    chrome_put(chrome, "\": ");
}

static inline void write_text(struct chrome *chrome, const char *key,
                              const struct fxt_string *text) {
    write_key(chrome, key);
    chrome_string(chrome, text);
}

/* Perfetto takes a thread whose id has over 32 bits for the main thread of its process. */
static bool write_id(struct chrome *chrome, const char *key, uint64_t id) {
    if (id > UINT32_MAX) {
        uint64_t *narrow = fxl_map_at(&chrome->wide_ids, id, 0);
        if (!narrow) {
            return false;
        }
        *narrow = *narrow ? *narrow : INT32_MAX - ++chrome->losses[LOSS_WIDE_ID];
        id = *narrow;
    }
    write_key(chrome, key);
    fxt_text_put_unsigned(&chrome->out, id);
    return true;
}

static void write_names(struct chrome *chrome, struct fxt_string category, struct fxt_string name) {
    write_text(chrome, "cat", &category);
    write_text(chrome, "name", &name);
}

static uint32_t digest_of(struct fxt_string text) {
    return (uint32_t)fxl_mix_bytes(0, text.text, text.length, FXL_FIXED_MULTIPLIER);
}

/* An end without names closes any begin, and one with the wrong names closes none. */
static bool write_duration_names(struct chrome *chrome, const struct fxt_record *record) {
    struct fxl_track *track =
        fxl_track_at(&chrome->threads, record->thread.pid, record->thread.tid);
    if (!track) {
        return false;
    }
    uint64_t digest = (uint64_t)digest_of(record->category) << 32 | digest_of(record->name);
    uint64_t difference = 0;
    if (record->as.event.type == FXT_EVENT_DURATION_END) {
        difference = track->depth > 0 ? track->spans[--track->depth].offset ^ digest : UINT64_MAX;
    } else if (track->depth < track->span_capacity || fxl_grow_spans(track, &chrome->budget)) {
        track->spans[track->depth++].offset = digest;
    } else {
        return false;
    }
    bool has_name = (uint32_t)difference == 0;
    if (difference == 0) {
        write_text(chrome, "cat", &record->category);
    }
    if (has_name) {
        write_text(chrome, "name", &record->name);
    }
    chrome->losses[LOSS_END_NAME] +=
        (difference != 0 && record->category.length > 0) || (!has_name && record->name.length > 0);
    return true;
}

static bool keep_names(struct chrome *chrome, struct flow *flow, const struct fxt_record *record) {
    const struct fxt_string *category = &record->category;
    const struct fxt_string *name = &record->name;
    char *names = fxl_allocate(&chrome->budget, category->length + name->length + 1);
    if (names) {
        *flow = (struct flow){0, names, category->length, name->length};
        memcpy(names, category->length ? category->text : "", category->length);
        memcpy(names + category->length, name->length ? name->text : "", name->length);
    }
    return names != NULL;
}

static bool write_flow_names(struct chrome *chrome, const struct fxt_record *record) {
    struct flow *flow = fxl_map_at(&chrome->flows, record->as.event.id, 0);
    if (!flow || (!flow->names && !keep_names(chrome, flow, record))) {
        return false;
    }
    const struct fxt_string category = {.text = flow->names, .length = flow->category_length};
    const struct fxt_string name = {.text = flow->names + category.length,
                                    .length = flow->name_length};
    write_names(chrome, category, name);
    chrome->losses[LOSS_FLOW_NAME] += digest_of(category) != digest_of(record->category) ||
                                      digest_of(name) != digest_of(record->name);
    unsigned type = record->as.event.type;
    flow->balance += (type == FXT_EVENT_FLOW_BEGIN) - (type == FXT_EVENT_FLOW_END);
    if (flow->balance == 0 && type != FXT_EVENT_FLOW_STEP) {
        free_names(chrome, flow);
        fxl_map_remove(&chrome->flows, flow);
    }
    return true;
}

static bool write_event_names(struct chrome *chrome, const struct fxt_record *record) {
    unsigned type = record->as.event.type;
    if (type == FXT_EVENT_DURATION_BEGIN || type == FXT_EVENT_DURATION_END) {
        return write_duration_names(chrome, record);
    }
    if (type >= FXT_EVENT_FLOW_BEGIN) {
        return write_flow_names(chrome, record);
    }
    write_names(chrome, record->category, record->name);
    return true;
}

static const char *scope_of(const struct fxt_record *instant) {
    static const char *const scopes[FXT_MAX_INSTANT_SCOPE + 1] = {"\"t\"", "\"p\"", "\"g\""};
    uint64_t scope = instant->extra.length == FXT_WORD_BYTES
                         ? fxl_load(instant->extra.data, instant->source.big_endian)
                         : 0;
    return scopes[scope <= FXT_MAX_INSTANT_SCOPE ? scope : 0];
}

static void write_event_id(struct chrome *chrome, unsigned type, uint64_t id) {
    write_key(chrome, "id");
    if (type >= FXT_EVENT_FLOW_BEGIN && id <= LARGEST_DECIMAL_FLOW_ID) {
        fxt_text_put_quoted_unsigned(&chrome->out, id);
    } else if (type != FXT_EVENT_COUNTER && id <= LARGEST_EXACT_NUMBER) {
        fxt_text_put_unsigned(&chrome->out, id);
    } else {
        chrome_hex(chrome, id);
    }
}

static void write_event_data(struct chrome *chrome, const struct fxt_record *record,
                             uint64_t duration) {
    unsigned type = record->as.event.type;
    if (type == FXT_EVENT_INSTANT) {
        write_key(chrome, "s");
        chrome_put(chrome, scope_of(record));
    } else if (type == FXT_EVENT_DURATION_COMPLETE) {
        write_key(chrome, "dur");
        chrome_time(chrome, duration);
    } else if (type >= FXT_EVENT_ASYNC_BEGIN ||
               (type == FXT_EVENT_COUNTER && record->as.event.id != 0)) {
        write_event_id(chrome, type, record->as.event.id);
    }
    if (type == FXT_EVENT_FLOW_END) {
        chrome_put(chrome, ", \"bp\": \"e\""); /* it ends at the enclosing slice, not the next */
    }
}

static bool write_content(struct chrome *chrome, const struct fxt_record *record,
                          uint64_t duration) {
    if (record->kind == FXT_KIND_LOG) {
        chrome_put(chrome, ", \"name\": \"log\", \"s\": \"g\", \"args\": {\"message\": ");
        chrome_string(chrome, &record->name);
        chrome_put(chrome, "}");
        return true;
    }
    if (record->kind == FXT_KIND_LARGE_BLOB) {
        write_names(chrome, record->category, record->name);
        chrome_put(chrome, ", \"id\": \"\", \"blob\": ");
        chrome_base64(chrome, record->as.blob.payload);
    } else if (write_event_names(chrome, record)) {
        write_event_data(chrome, record, duration);
    } else {
        return false;
    }
    chrome_arguments(chrome, record);
    return true;
}

static const char *phase_of(const struct fxt_record *record) {
    if (record->kind == FXT_KIND_EVENT) {
        return phases[record->as.event.type];
    }
    return record->kind == FXT_KIND_LOG ? "i" : "O";
}

bool chrome_timed_record(struct chrome *chrome, const struct fxt_record *record) {
    const char *phase = phase_of(record);
    uint64_t start = fxl_ticks_to_ns(record->timestamp, record->source.ticks_per_second);
    uint64_t end = fxl_ticks_to_ns(record_last_tick(record), record->source.ticks_per_second);
    if (end > INT64_MAX || (*phase == 'X' && record->as.event.end < record->timestamp)) {
        chrome->losses[LOSS_TIME]++;
        return true;
    }
    start_event(chrome, phase);
    write_key(chrome, "ts");
    chrome_time(chrome, start);
    bool ok = write_id(chrome, "pid", record->thread.pid) &&
              write_id(chrome, "tid", record->thread.tid) &&
              write_content(chrome, record, end - start);
    chrome_put(chrome, "}");
    return ok;
}

bool chrome_kernel_object(struct chrome *chrome, const struct fxt_record *record) {
    uint64_t koid = record->as.kernel_object.koid;
    bool is_thread = record->as.kernel_object.type == FXT_OBJECT_THREAD;
    const struct fxt_argument *process =
        is_thread ? fxl_find_argument(record, "process", FXT_ARG_KOID) : NULL;
    if (!process && record->as.kernel_object.type != FXT_OBJECT_PROCESS) {
        chrome->losses[is_thread ? LOSS_THREAD_NAME : LOSS_OBJECT]++;
        return true;
    }
    start_event(chrome, "M");
    bool ok = write_id(chrome, "pid", process ? process->as.uint_value : koid) &&
              (!is_thread || write_id(chrome, "tid", koid));
    write_key(chrome, "name");
    chrome_put(chrome, is_thread ? "\"thread_name\"" : "\"process_name\"");
    chrome_put(chrome, ", \"args\": {\"name\": ");
    chrome_string(chrome, &record->name);
    chrome_put(chrome, "}}");
    return ok;
}
