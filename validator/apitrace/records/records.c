/* Lays apitrace's calls out on an invented time axis: call N starts at N microseconds. */
#include "apitrace/records/records.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "apitrace/reader.h"
#include "apitrace/records/marks.h"
#include "apitrace/records/values.h"
#include "core/map.h"
#include "core/text.h"
#include "records/conversion.h"

#define TIME_AXIS "time is call order"

enum {
    NS_IN_CALL = 900,
    THREAD_IDS_PER_PROCESS = 1000,
    /* OpenGL promises this depth. A program that never pops would pass what viewers can draw. */
    MOST_GROUP_LEVELS = 64
};

/* A call or a debug group that has begun on a thread. */
struct span {
    uint64_t start;
    struct span *earlier;
    struct span *later;
    struct track *track;
};

struct group {
    struct span span;
    struct group *outer;
    size_t label_length;
    struct flat_label label;
};

struct track {
    struct fxt_thread thread;
    struct track *older;
    struct span *latest;
    struct group *group;
    uint64_t group_levels; /* those past the limit too */
};

struct layout {
    struct conversion *conversion;
    struct fxl_budget budget;
    struct fxl_map tracks; /* by thread number */
    struct fxl_map marks;  /* by the address of the function's signature */
    struct fxl_map calls;  /* the spans of open calls, by number */
    struct track *newest_track;
    uint64_t pid;    /* each trace in the file is a process, counted from 1 */
    uint64_t origin; /* when its first call starts */
    uint64_t now;    /* when a call would end that left here */
    uint64_t frames;
    uint64_t frame_start;
    uint64_t unmarked_groups;
    bool has_process;
    bool ending; /* all that is still open ends together */
    bool failed;
};

static const struct apitrace_text unnamed_program = {"apitrace", sizeof "apitrace" - 1};

static struct fxt_string string_of(struct apitrace_text text) {
    return (struct fxt_string){.text = text.bytes, .length = text.length};
}

static bool no_memory(struct layout *layout) {
    struct fxl_text cause = {0};
    fxl_text_no_memory(&cause, &layout->budget,
                       "threads, open calls and groups need more than the memory limit");
    fxl_reading_say(layout->conversion->reading, "%s", cause.data);
    return false;
}

static struct fxt_record event(enum fxt_event_type type, struct fxt_thread thread,
                               const char *category, struct fxt_string name, uint64_t time) {
    return (struct fxt_record){.kind = FXT_KIND_EVENT,
                               .timestamp = time,
                               .thread = thread,
                               .category = conversion_string(category),
                               .name = name,
                               .as.event.type = (uint8_t)type};
}

static struct track *track_of(struct layout *layout, uint64_t thread) {
    struct track *track = fxl_map_at(&layout->tracks, thread, 0);
    if (!track) {
        no_memory(layout);
        return NULL;
    }
    if (track->thread.pid != 0) {
        return track;
    }
    char name[32];
    snprintf(name, sizeof name, "thread %" PRIu64, thread);
    /* A huge thread number must not wrap around to the id of the process. */
    uint64_t id = thread <= UINT32_MAX ? layout->pid * THREAD_IDS_PER_PROCESS + thread
                                       : thread | UINT64_C(1) << 63;
    track->older = layout->newest_track;
    layout->newest_track = track;
    track->thread = (struct fxt_thread){.pid = layout->pid, .tid = id};
    return conversion_name_thread(layout->conversion, track->thread, conversion_string(name))
               ? track
               : NULL;
}

static void begin_span(struct span *span, struct track *track, uint64_t start) {
    *span = (struct span){.start = start, .earlier = track->latest, .track = track};
    if (track->latest) {
        track->latest->later = span;
    }
    track->latest = span;
}

/* Slices must nest. So one that outlasts the start of a later one that is still open ends there. */
static bool end_span(struct layout *layout, struct span *span, const char *category,
                     struct fxt_string name, uint64_t end) {
    struct fxt_record record =
        event(FXT_EVENT_DURATION_COMPLETE, span->track->thread, category, name, span->start);
    record.as.event.end = span->later && !layout->ending ? span->later->start : end;
    if (span->earlier) {
        span->earlier->later = span->later;
    }
    *(span->later ? &span->later->earlier : &span->track->latest) = span->earlier;
    return conversion_write(layout->conversion, record);
}

/* The label is the call's first text. */
static struct apitrace_text label_of(const struct apitrace_call *call) {
    for (size_t i = 0; i < call->part_count; i++) {
        const struct apitrace_value *value = &call->values[call->parts[i].first];
        if ((value->type == APITRACE_STRING || value->type == APITRACE_WIDE_STRING) &&
            value->number > 0) {
            return (struct apitrace_text){call->text + value->text_at, (size_t)value->number};
        }
    }
    return (struct apitrace_text){"group", strlen("group")};
}

static bool push_group(struct layout *layout, struct track *track,
                       const struct apitrace_call *call) {
    if (++track->group_levels > MOST_GROUP_LEVELS) {
        layout->unmarked_groups++;
        return true;
    }
    struct group *group = fxl_allocate(&layout->budget, sizeof *group);
    if (!group) {
        track->group_levels--;
        return no_memory(layout);
    }
    struct apitrace_text label = label_of(call);
    group->label_length =
        flatten_label(layout->conversion->flat, &group->label, label.bytes, label.length).length;
    group->outer = track->group;
    track->group = group;
    begin_span(&group->span, track, layout->now);
    return true;
}

static bool pop_group(struct layout *layout, struct track *track, uint64_t end) {
    if (track->group_levels == 0 || track->group_levels-- > MOST_GROUP_LEVELS) {
        return true;
    }
    struct group *group = track->group;
    struct fxt_string label = {.text = group->label.text, .length = group->label_length};
    bool written = layout->failed || end_span(layout, &group->span, "group", label, end);
    track->group = group->outer;
    fxl_release(&layout->budget, group, sizeof *group);
    return written;
}

/* Frames span all threads, so they have a track of their own. */
static bool end_frame(struct layout *layout, struct fxt_thread thread) {
    struct conversion *conversion = layout->conversion;
    uint64_t start = layout->frame_start < layout->now ? layout->frame_start : layout->now;
    struct fxt_record begin =
        event(FXT_EVENT_ASYNC_BEGIN, thread, "frame", conversion_string("frame"), start);
    begin.as.event.id = layout->pid;
    struct fxt_record end = begin;
    end.as.event.type = FXT_EVENT_ASYNC_END;
    end.timestamp = layout->now;
    layout->frame_start = layout->now - NS_IN_CALL + APITRACE_NS_PER_CALL;
    flatten_key(conversion->flat, "frame");
    flatten_unsigned(conversion->flat, layout->frames++);
    return conversion_write(conversion, begin) && conversion_write(conversion, end);
}

static bool find_mark(struct layout *layout, const struct apitrace_call *call,
                      enum apitrace_mark *mark) {
    uintptr_t key = (uintptr_t)call->function;
    size_t known = layout->marks.count;
    enum apitrace_mark *stored = fxl_map_at(&layout->marks, key, 0);
    if (!stored) {
        return no_memory(layout);
    }
    if (layout->marks.count > known) {
        *stored = apitrace_mark_of(call->function->name);
    }
    *mark = *stored;
    return true;
}

static bool on_enter(void *context, const struct apitrace_call *call) {
    struct layout *layout = context;
    uint64_t start = layout->origin + call->number * APITRACE_NS_PER_CALL;
    enum apitrace_mark mark = MARK_NONE;
    struct track *track = track_of(layout, call->thread);
    if (!track || !find_mark(layout, call, &mark) ||
        (mark == MARK_GROUP_POP && !pop_group(layout, track, start))) {
        return false;
    }
    struct span *span = fxl_map_at(&layout->calls, call->number, 0);
    if (!span) {
        return no_memory(layout);
    }
    begin_span(span, track, start);
    layout->now = start + NS_IN_CALL;
    return true;
}

static bool on_call(void *context, const struct apitrace_call *call) {
    struct layout *layout = context;
    struct span *span = fxl_map_find(&layout->calls, call->number, 0);
    struct track *track = span->track;
    layout->ending = !call->left;
    flatten_apitrace_call(layout->conversion->flat, call);
    bool written = end_span(layout, span, "call", string_of(call->function->name), layout->now);
    fxl_map_remove(&layout->calls, span);
    layout->conversion->reading->count++;
    enum apitrace_mark mark = MARK_NONE;
    if (!written || !find_mark(layout, call, &mark)) {
        return false;
    }
    if (mark == MARK_FRAME_END) {
        return end_frame(layout, track->thread);
    }
    return mark != MARK_GROUP_PUSH || !call->left || push_group(layout, track, call);
}

static void add_fact(struct flattener *flat, const char *name, const char *text) {
    flatten_key(flat, name);
    flatten_text(flat, text, strlen(text));
}

static bool write_note(struct layout *layout, const char *name, uint64_t time) {
    const struct track *track = track_of(layout, 0);
    return track && conversion_write(layout->conversion,
                                     event(FXT_EVENT_INSTANT, track->thread, APITRACE_NOTE_CATEGORY,
                                           conversion_string(name), time));
}

static bool name_process(struct layout *layout, struct apitrace_text path) {
    const size_t longest = 100;
    size_t start = path.length;
    while (start > 0 && path.bytes[start - 1] != '/' && path.bytes[start - 1] != '\\') {
        start--;
    }
    size_t length = path.length - start < longest ? path.length - start : longest;
    char name[FLAT_NAME_BYTES];
    snprintf(name, sizeof name, "%.*s (" TIME_AXIS ")", (int)length, path.bytes + start);
    layout->has_process = true;
    return conversion_name_process(layout->conversion, layout->pid, conversion_string(name));
}

static bool end_groups(struct layout *layout) {
    layout->ending = true;
    for (struct track *track = layout->newest_track; track; track = track->older) {
        while (track->group) {
            layout->failed |= !pop_group(layout, track, layout->now);
        }
    }
    return !layout->failed;
}

static bool start_next_process(struct layout *layout) {
    bool ended = end_groups(layout);
    fxl_map_free(&layout->tracks);
    fxl_map_free(&layout->marks);
    layout->newest_track = NULL;
    layout->ending = false;
    layout->pid++;
    layout->origin = (layout->now / APITRACE_NS_PER_CALL + 1) * APITRACE_NS_PER_CALL;
    layout->now = layout->origin;
    layout->frame_start = layout->origin;
    layout->frames = 0;
    return ended;
}

static bool on_header(void *context, const struct apitrace_header *header) {
    struct layout *layout = context;
    struct flattener *flat = layout->conversion->flat;
    struct apitrace_text program = unnamed_program;
    if (layout->has_process && !start_next_process(layout)) {
        return false;
    }
    add_fact(flat, "time", "apitrace records no times, so call N is drawn at N microseconds");
    flatten_key(flat, "version");
    flatten_unsigned(flat, header->version);
    for (size_t i = 0; i < header->property_count; i++) {
        const struct apitrace_property *property = &header->properties[i];
        flatten_name(flat, property->name.bytes, property->name.length);
        flatten_text(flat, property->value.bytes, property->value.length);
        if (strcmp(property->name.bytes, "process.name") == 0) {
            program = property->value;
        }
    }
    return name_process(layout, program) && write_note(layout, TIME_AXIS, layout->origin);
}

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    struct layout *layout = context;
    if (finding->rule->severity != FXTLINT_ERROR) {
        return true;
    }
    if (!fxl_reading_finding(layout->conversion->reading, finding)) {
        return false;
    }
    add_fact(layout->conversion->flat, "rule", finding->rule->id);
    add_fact(layout->conversion->flat, "message", finding->message);
    return write_note(layout, "damage", layout->now);
}

static enum fxl_input_status read_input(void *context, const uint8_t **bytes, size_t *length,
                                        const char **problem) {
    const struct fxl_reading *reading = ((struct layout *)context)->conversion->reading;
    reading->on_progress(reading->context, 1, fxl_input_position(reading->input),
                         fxl_input_size(reading->input));
    enum fxl_input_status status = fxl_input_read(reading->input, bytes, length);
    *problem = fxl_input_problem(reading->input);
    return status;
}

static bool read_calls(struct layout *layout) {
    struct fxl_reading *reading = layout->conversion->reading;
    const struct apitrace_setup setup = {.read = read_input,
                                         .on_finding = on_finding,
                                         .on_header = on_header,
                                         .on_enter = on_enter,
                                         .on_call = on_call,
                                         .context = layout,
                                         .bare = !fxl_input_compression(reading->input),
                                         .max_per_rule = reading->max_per_rule};
    struct apitrace_result result;
    fxl_apitrace_read(&setup, &result);
    if (result.failure[0] != '\0') {
        fxl_reading_say(reading, "%s", result.failure);
    }
    for (size_t i = 0; i < APITRACE_RULE_COUNT; i++) {
        reading->errors += fxl_apitrace_rules[i].severity == FXTLINT_ERROR ? result.counts[i] : 0;
    }
    reading->past_limit = result.status == FXTLINT_LIMIT;
    if (reading->past_limit) {
        add_fact(layout->conversion->flat, "message", result.failure);
        return write_note(layout, "damage", layout->now);
    }
    return result.status == FXTLINT_OK;
}

static bool convert(struct conversion *conversion) {
    struct layout layout = {
        .conversion = conversion, .pid = 1, .budget.limit = FXL_DEFAULT_TABLE_MEMORY};
    layout.tracks = FXL_MAP_OF(struct track, &layout.budget);
    layout.marks = FXL_MAP_OF(enum apitrace_mark, &layout.budget);
    layout.calls = FXL_MAP_OF(struct span, &layout.budget);
    layout.failed = !conversion_provider(conversion, "apitrace") || !read_calls(&layout) ||
                    !(layout.has_process || name_process(&layout, unnamed_program));
    bool done = end_groups(&layout);
    if (done && layout.unmarked_groups > 0) {
        fxl_reading_say(conversion->reading,
                        "debug groups deeper than %d levels are not marked: %" PRIu64,
                        MOST_GROUP_LEVELS, layout.unmarked_groups);
    }
    fxl_map_free(&layout.tracks);
    fxl_map_free(&layout.marks);
    fxl_map_free(&layout.calls);
    return done;
}

bool fxl_apitrace_give_records(struct fxl_reading *reading) {
    return conversion_run(reading, convert);
}
