/* Converts CTF in two passes: the first finds pairs and processes, and the second gives the
 * records. */
#include "ctf/records/records.h"

#include <inttypes.h>
#include <stdio.h>

#include "ctf/records/losses.h"
#include "ctf/records/threads.h"

enum {
    MOST_CPUS = 4096 /* Perfetto aborts on more */
};

struct translator {
    struct conversion *conversion;
    struct ctf_report report;
    struct ctf_merge merge;
    struct ctf_threads threads;
    struct ctf_pairs pairs;
    struct ctf_losses losses;
    struct ctf_packet_values *packets; /* one for each source */
    struct ctf_name *names;            /* by the number of the class */
    int64_t earliest;                  /* 0 unless an event comes before 1970 */
    uint64_t errors;                   /* up to the latest event */
    uint64_t clamped;
    uint64_t untimed;
    uint64_t timed_by_payload;
    uint64_t threadless;
    uint64_t unpaired;
};

/* What both passes work out about an event. */
struct event {
    struct ctf_source *source;
    const struct ctf_name *name;
    const struct ctf_packet_values *packet;
    struct ctf_facts facts;
    struct ctf_cast cast;
    bool may_pair;
};

static bool understand(struct translator *self, struct event *event) {
    struct ctf_source *source = event->source;
    const struct ctf_event_class *class = source->stream.event.class;
    const struct ctf_name *name = &self->names[source->owner->first_class + class->index];
    struct ctf_packet_values *packet = &self->packets[source->number];
    if (!ctf_keep_packet_values(&source->stream, packet, &self->merge.arena)) {
        ctf_fail_memory(&self->report, "");
        return false;
    }
    event->name = name;
    event->may_pair =
        (name->meaning == MEANS_ENTRY || name->meaning == MEANS_EXIT) && !source->time_is_faulty;
    event->packet = packet;
    ctf_gather_facts(&source->stream, packet, name->in_payload, &event->facts);
    return ctf_cast_event(&self->threads, source, name, &event->facts, &event->cast);
}

static struct ctf_label label_of(const struct event *event) {
    enum ctf_fact kind = event->facts.fields[FACT_ADDRESS] ? FACT_ADDRESS : FACT_NUMBER;
    return (struct ctf_label){event->facts.fields[kind] ? kind : FACT_COUNT,
                              event->facts.numbers[kind]};
}

static bool survey(struct translator *self, struct event *event) {
    int64_t time = event->source->time;
    self->earliest = time < self->earliest && time != INT64_MIN ? time : self->earliest;
    return !event->may_pair ||
           ctf_pairs_add(&self->pairs, &event->cast.own->stack, event->name, label_of(event),
                         ctf_key((uint64_t)time, true)) ||
           ctf_fail_memory(&self->report, "");
}

static uint64_t timestamp_of(struct translator *self, int64_t time) {
    uint64_t shifted = time == INT64_MIN ? 0 : (uint64_t)time - (uint64_t)self->earliest;
    self->clamped += time == INT64_MIN || shifted >= INT64_MAX;
    return shifted < INT64_MAX ? shifted : INT64_MAX;
}

/* Linux has renumbered its other states, so those count as blocked. */
static uint8_t state_of(uint64_t linux_state) {
    enum {
        STOPPED_OR_TRACED = 0x0c,
        DEAD_OR_ZOMBIE = 0x30,
        NOT_RUNNABLE = 0xff
    };
    if ((linux_state & NOT_RUNNABLE) == 0) {
        return FXT_STATE_RUNNING;
    }
    if (linux_state & DEAD_OR_ZOMBIE) {
        return FXT_STATE_DEAD;
    }
    return linux_state & STOPPED_OR_TRACED ? FXT_STATE_SUSPENDED : FXT_STATE_BLOCKED;
}

static void flatten_weight(struct flattener *flat, const char *name,
                           const struct ctf_thread *thread, uint64_t priority) {
    flatten_key(flat, name);
    flatten_signed(flat, thread ? (int32_t)priority : INT32_MIN);
}

/* Also flattens the weights, by which FXT marks an idle thread. */
static struct fxt_record start_switch(struct translator *self, const struct event *event,
                                      uint64_t timestamp, uint64_t cpu) {
    const struct ctf_cast *cast = &event->cast;
    const uint64_t *numbers = event->facts.numbers;
    struct flattener *flat = self->conversion->flat;
    flatten_weight(flat, "incoming_weight", cast->subject, numbers[FACT_ITS_PRIORITY]);
    flatten_weight(flat, "outgoing_weight", cast->former, numbers[FACT_OLD_PRIORITY]);
    bool has_state = event->facts.fields[FACT_OLD_STATE];
    return (struct fxt_record){
        .kind = FXT_KIND_CONTEXT_SWITCH,
        .timestamp = timestamp,
        .thread.tid = cast->former ? cast->former->ids.tid : 0,
        .as.scheduling = {.cpu = (uint16_t)cpu,
                          .outgoing_state =
                              has_state ? state_of(numbers[FACT_OLD_STATE]) : FXT_STATE_BLOCKED,
                          .incoming.tid = cast->subject ? cast->subject->ids.tid : 0}};
}

/* An exit is named as its entry was. `text` may come to hold the name. */
static const char *slice_name(const struct event *event, uint64_t depth, char *text, size_t size) {
    struct ctf_label *label = ctf_label_at(&event->cast.own->stack, depth);
    if (label && event->name->meaning == MEANS_ENTRY) {
        *label = label_of(event);
    }
    if (label && label->kind == FACT_ADDRESS) {
        snprintf(text, size, "0x%" PRIx64, label->value);
    } else if (label && label->kind == FACT_NUMBER) {
        snprintf(text, size, "%s_%" PRId64, event->name->stem, (int64_t)label->value);
    } else {
        return *event->name->stem ? event->name->stem : event->source->stream.event.class->name;
    }
    return text;
}

static bool write_plain_event(struct translator *self, struct event *event, uint64_t timestamp) {
    struct ctf_stream *stream = &event->source->stream;
    struct ctf_thread *thread = event->cast.own;
    const char *name = stream->event.class->name;
    struct fxt_record record = {.kind = FXT_KIND_EVENT,
                                .timestamp = timestamp,
                                .thread = thread->ids,
                                .category = conversion_string(name),
                                .name = conversion_string(*name ? name : "(unnamed)"),
                                .as.event.type = FXT_EVENT_INSTANT};
    char text[64];
    if (event->may_pair && ctf_pairs_take(&self->pairs)) {
        bool begins = event->name->meaning == MEANS_ENTRY;
        record.as.event.type = begins ? FXT_EVENT_DURATION_BEGIN : FXT_EVENT_DURATION_END;
        uint64_t depth = begins ? thread->open_slices++ : --thread->open_slices;
        record.name = conversion_string(slice_name(event, depth, text, sizeof text));
    } else {
        self->unpaired += event->may_pair;
    }
    ctf_flatten_event(stream, event->packet, event->cast.carried, self->conversion->flat);
    return conversion_write(self->conversion, record);
}

static bool write_event(struct translator *self, struct event *event) {
    static const struct ctf_field *const nothing_carried[FACT_NAME + 1];
    struct conversion *conversion = self->conversion;
    struct ctf_stream *stream = &event->source->stream;
    const struct ctf_facts *facts = &event->facts;
    enum ctf_meaning meaning = event->name->meaning;
    uint64_t timestamp = timestamp_of(self, event->source->time);
    uint64_t cpu = ctf_role_value(&stream->packet->roles, CTF_ROLE_CPU, 0);
    bool schedules = facts->fields[FACT_ITS_TID] && cpu < MOST_CPUS;
    conversion->reading->count++;
    self->untimed += event->source->time_source == TIME_MADE_UP;
    self->timed_by_payload += event->source->time_source == TIME_FROM_PAYLOAD;
    self->threadless += event->cast.is_guessed;
    if (schedules && meaning == MEANS_SWITCH && facts->fields[FACT_OLD_TID]) {
        struct fxt_record record = start_switch(self, event, timestamp, cpu);
        ctf_flatten_event(stream, event->packet, nothing_carried, conversion->flat);
        return conversion_write(conversion, record);
    }
    if (schedules && meaning == MEANS_SWITCH_IN && event->cast.former != event->cast.subject &&
        !conversion_write(conversion, start_switch(self, event, timestamp, cpu))) {
        return false;
    }
    if (meaning == MEANS_WAKEUP && event->cast.subject &&
        facts->numbers[FACT_ITS_CPU] < MOST_CPUS &&
        !conversion_write(
            conversion,
            (struct fxt_record){.kind = FXT_KIND_THREAD_WAKEUP,
                                .timestamp = timestamp,
                                .thread.tid = event->cast.subject->ids.tid,
                                .as.scheduling.cpu = (uint16_t)facts->numbers[FACT_ITS_CPU]})) {
        return false;
    }
    return write_plain_event(self, event, timestamp);
}

/* A switch may be among the lost events. The merge steps the source of the last event on, so new
 * errors are that source's. */
static struct ctf_source *next_source(struct translator *self, const struct ctf_source *last) {
    uint64_t errors = self->errors;
    struct ctf_source *next = ctf_merge_next(&self->merge);
    self->errors = ctf_error_count(&self->report);
    if (last && ctf_losses_follow(&self->losses, last, self->errors - errors)) {
        ctf_forget_running(&self->threads, last);
    }
    if (next && ctf_losses_follow(&self->losses, next, 0)) {
        ctf_forget_running(&self->threads, next);
    }
    return next;
}

static bool run_pass(struct translator *self, bool (*handle)(struct translator *, struct event *)) {
    const struct fxl_reading *reading = self->conversion->reading;
    if (!ctf_merge_rewind(&self->merge) || !ctf_losses_start(&self->losses, &self->merge)) {
        return false;
    }
    for (size_t i = 0; i < self->merge.source_count; i++) {
        self->packets[i].key = 0;
    }
    struct event event = {0};
    for (uint64_t count = 0; (event.source = next_source(self, event.source)); count++) {
        if (!understand(self, &event) || !handle(self, &event)) {
            return false;
        }
        if (count % 4096 == 0) {
            uint64_t done = ctf_merge_bytes_read(&self->merge);
            reading->on_progress(reading->context, 1,
                                 (done + (self->threads.writes ? self->merge.bytes : 0)) / 2,
                                 self->merge.bytes);
        }
    }
    return !ctf_given_up(&self->report);
}

static bool has_several_origins(const struct ctf_merge *merge) {
    const char *first = NULL;
    for (size_t i = 0; i < merge->source_count; i++) {
        const struct ctf_packet *packet = merge->sources[i].stream.packet;
        const struct ctf_clock *clock = packet ? packet->class->clock : NULL;
        if (clock) {
            const char *origin = clock->origin ? clock->origin : "";
            first = first ? first : origin;
            if (strcmp(first, origin) != 0) {
                return true;
            }
        }
    }
    return false;
}

static void sum_up(struct translator *self) {
    const struct fxl_reading *reading = self->conversion->reading;
    struct ctf_loss loss = ctf_losses_total(&self->losses);
    uint64_t dropped = 0;
    uint64_t restarted = 0;
    for (size_t i = 0; i < self->merge.source_count; i++) {
        dropped += self->merge.sources[i].stream.dropped_bytes;
        restarted += self->merge.sources[i].stream.time_before_restart > 0;
    }
    fxl_reading_tell(reading, dropped, "byte",
                     "of the streams dropped, as damaged or not declared");
    fxl_reading_tell(reading, restarted, "stream",
                     "with a clock that restarts: the time runs on, without the pause");
    fxl_reading_tell(reading, loss.events, "event", "discarded by the tracer");
    fxl_reading_tell(reading, loss.packets, "packet", "missing from the streams");
    fxl_reading_tell(reading, self->merge.duplicates, "event",
                     "found in several folders, and written once");
    fxl_reading_tell(reading, self->unpaired, "event",
                     "named as an entry or exit, without a partner: kept as instants");
    fxl_reading_tell(reading, self->untimed, "event",
                     "without a clock, set a microsecond apart or at the last time in a payload");
    fxl_reading_tell(reading, self->timed_by_payload, "event",
                     "without a clock, timed by the field \"" CTF_TIME_IN_PAYLOADS
                     "\", which is taken for nanoseconds");
    fxl_reading_tell(reading, self->threadless, "event",
                     "of no known thread, put on one that is made up for the CPU or the stream");
    fxl_reading_tell(reading, self->clamped, "time", "out of FXT's range, set to its nearest end");
    if (has_several_origins(&self->merge)) {
        fxl_reading_say(reading, "the clocks have no common origin, so the times of their streams "
                                 "may not line up");
    }
    if (self->earliest < 0) {
        fxl_reading_say(reading,
                        "the trace starts before 1970, so %" PRIu64 " ns are added to each time",
                        0 - (uint64_t)self->earliest);
    }
}

/* A muted reporter would not count, and both passes must notice the same damage. */
static bool survey_silently(struct translator *self) {
    struct ctf_report *report = &self->report;
    fxtlint_finding_fn *listener = report->reporter.on_finding;
    uint64_t counts[CTF_RULE_COUNT];
    memcpy(counts, report->counts, sizeof counts);
    report->reporter.on_finding = NULL;
    bool done = run_pass(self, survey);
    report->reporter.on_finding = listener;
    memcpy(report->counts, counts, sizeof counts);
    return done;
}

static bool translate(struct translator *self) {
    self->names = fxl_arena_take(&self->merge.arena, self->merge.class_count, sizeof *self->names);
    self->packets =
        fxl_arena_take(&self->merge.arena, self->merge.source_count, sizeof *self->packets);
    if (!self->names || !self->packets) {
        return ctf_fail_memory(&self->report, "");
    }
    for (const struct ctf_merged_trace *each = self->merge.traces; each; each = each->next) {
        if (!ctf_understand_names(&each->trace.schema, self->names + each->first_class,
                                  &self->merge.arena)) {
            return ctf_fail_memory(&self->report, "");
        }
    }
    if (!survey_silently(self)) {
        return false;
    }
    ctf_threads_begin_writing(&self->threads);
    if (!conversion_provider(self->conversion, "ctf") || !run_pass(self, write_event)) {
        return false;
    }
    sum_up(self);
    return true;
}

static bool convert(struct conversion *conversion) {
    struct fxl_reading *reading = conversion->reading;
    struct translator self = {.conversion = conversion, .pairs.arena = &self.merge.arena};
    ctf_report_start(&self.report, fxl_reading_finding, reading);
    self.report.reporter.max_per_rule = reading->max_per_rule;
    self.report.root = reading->path;
    bool done =
        ctf_merge_open(&self.merge, reading->path, &self.report) &&
        (self.merge.trace_count > 0 || ctf_fail(&self.report, "",
                                                "no CTF trace is in this folder: none under it has "
                                                "CTF's metadata; " FXL_METADATA_HINT)) &&
        ctf_threads_start(&self.threads, conversion, &self.merge) && translate(&self);
    if (self.report.failure.length > 0) {
        fxl_reading_say(reading, "%s", self.report.failure.data);
    }
    reading->errors = ctf_error_count(&self.report);
    ctf_losses_free(&self.losses);
    ctf_pairs_free(&self.pairs);
    ctf_threads_free(&self.threads);
    ctf_merge_close(&self.merge);
    return done;
}

bool fxl_ctf_give_records(struct fxl_reading *reading) {
    return conversion_run(reading, convert);
}
