#include <inttypes.h>

#include "core/numbers.h"
#include "ctf/bounds.h"
#include "ctf/stream_parts.h"

enum {
    WINDOW_BYTES = 128 << 10,
    SHOWN_REPEATS = 1024
};

bool ctf_decoder_start(struct ctf_decoder *decoder, struct ctf_schema *schema,
                       struct ctf_report *report) {
    *decoder = (struct ctf_decoder){.report = report,
                                    .schema = schema,
                                    .quirks = ctf_quirks_of(schema),
                                    .window_bytes = WINDOW_BYTES};
    return ctf_compile(schema, &decoder->programs) || ctf_fail_memory(report, "");
}

static size_t slot_bytes(const struct ctf_stream *stream) {
    return (stream->decoder->schema->last_slot + (size_t)1) * sizeof(uint64_t);
}

static void open_file(struct ctf_stream *stream) {
    const struct ctf_file *file = stream->files++;
    stream->files_left--;
    const struct ctf_file *before = stream->window.file;
    stream->bytes_passed += before ? before->size - before->start : 0;
    stream->next_packet = file->start;
    ctf_window_open(&stream->window, file);
    uint64_t share = file->size < UINT64_C(1) << 50 ? file->size : UINT64_C(1) << 50;
    stream->walk.steps = share * CTF_STEPS_PER_BYTE + 4 * stream->decoder->schema->field_count;
}

bool ctf_stream_open(struct ctf_stream *stream, struct ctf_decoder *decoder,
                     const struct ctf_file *files, size_t count) {
    *stream = (struct ctf_stream){
        .decoder = decoder,
        .files = files,
        .files_left = count,
        .window = {.report = decoder->report, .usual_size = decoder->window_bytes}};
    open_file(stream);
    stream->walk.roles = &stream->event_roles;
    stream->revisit.roles = &stream->event_roles;
    stream->walk.cursor.slots = fxl_allocate(&decoder->report->budget, slot_bytes(stream));
    return stream->walk.cursor.slots || ctf_fail_memory(decoder->report, files->path);
}

void ctf_stream_close(struct ctf_stream *stream) {
    struct fxl_budget *budget = &stream->decoder->report->budget;
    ctf_window_free(&stream->window);
    ctf_salvage_free(stream);
    fxl_release(budget, stream->walk.cursor.slots, slot_bytes(stream));
    fxl_release(budget, stream->head, stream->head_capacity);
    stream->walk.cursor.slots = NULL;
    stream->head = NULL;
}

static bool aim_cursor(struct ctf_stream *stream, uint64_t offset, uint64_t limit, size_t wanted) {
    struct ctf_cursor *cursor = &stream->walk.cursor;
    struct ctf_window *window = &stream->window;
    if (!ctf_window_cover(window, offset + cursor->at / 8, wanted)) {
        return false;
    }
    uint64_t held = 8 * (window->start + window->length - offset);
    cursor->bytes = window->bytes;
    cursor->base = 8 * (window->start - offset);
    cursor->end = held < limit ? held : limit;
    return true;
}

enum ctf_walk_fault ctf_read_whole(struct ctf_stream *stream, uint64_t offset, uint64_t limit,
                                   ctf_reading_fn *read, void *result) {
    struct ctf_walk *walk = &stream->walk;
    const struct ctf_cursor start = walk->cursor;
    bool big_endian = walk->big_endian;
    for (uint64_t wanted = 1; aim_cursor(stream, offset, limit, (size_t)wanted);) {
        uint64_t steps = walk->steps;
        walk->roles->seen = 0;
        walk->bad_text = NULL;
        enum ctf_walk_fault fault = read(stream, result);
        if (fault == CTF_WALK_TOO_LONG) {
            ctf_fail(stream->decoder->report, stream->window.file->path,
                     "byte %" PRIu64 ": decoding is past the limit of %d fields for each byte",
                     offset + start.at / 8, CTF_STEPS_PER_BYTE);
        }
        if (fault != CTF_WALK_SHORT || walk->detail > limit) {
            return fault;
        }
        uint64_t needed = (walk->detail + 7) / 8 - start.at / 8;
        if (needed > CTF_MAX_EVENT_BYTES) {
            ctf_fail(stream->decoder->report, stream->window.file->path,
                     "byte %" PRIu64 ": an event is larger than the limit of %d MiB",
                     offset + start.at / 8, CTF_MAX_EVENT_BYTES >> 20);
            break;
        }
        wanted = needed < CTF_MAX_EVENT_BYTES / 2 ? 2 * needed : CTF_MAX_EVENT_BYTES;
        walk->cursor = start;
        walk->big_endian = big_endian;
        walk->steps = steps;
    }
    return CTF_WALK_TOO_LONG;
}

static const char *field_name(struct ctf_stream *stream, const struct ctf_field *field) {
    return field && field->name ? ctf_quote(stream->decoder->report, field->name)
                                : "without a name";
}

void ctf_report_walk_fault(struct ctf_stream *stream, enum ctf_walk_fault fault,
                           struct ctf_place place, const char *outcome) {
    const struct ctf_walk *walk = &stream->walk;
    struct ctf_report *report = stream->decoder->report;
    if (fault == CTF_WALK_BYTE_ORDER) {
        ctf_report(report, CTF_RULE_BYTE_ORDER, place,
                   "the field %s starts in a byte that a field of the other byte order ends in%s",
                   field_name(stream, walk->field), outcome);
    } else if (fault == CTF_WALK_OVERSIZED) {
        ctf_report(report, CTF_RULE_WIDE_NUMBER, place,
                   "the variable-length integer %s has more than 64 bits%s",
                   field_name(stream, walk->field), outcome);
    } else if (fault == CTF_WALK_TAG) {
        bool negative = walk->tag_is_signed && walk->detail > INT64_MAX;
        ctf_report(report, CTF_RULE_VARIANT_TAG, place,
                   "the variant %s has no option for the tag %s%" PRIu64 "%s",
                   field_name(stream, walk->field), negative ? "-" : "",
                   negative ? 0 - walk->detail : walk->detail, outcome);
    }
}

bool ctf_ends_in_zeros(struct ctf_stream *stream, uint64_t offset, const char *last) {
    const struct ctf_file *file = stream->window.file;
    if (!ctf_window_rest_is_zero(&stream->window, offset)) {
        return false;
    }
    ctf_report(stream->decoder->report, CTF_RULE_TRAILING_BYTES,
               (struct ctf_place){.file = file->path, .record = offset, .offset = offset},
               "%" PRIu64 " zero byte%s after the last %s", file->size - offset,
               file->size - offset == 1 ? "" : "s", last);
    stream->next_packet = file->size;
    return true;
}

static enum ctf_walk_fault read_event(struct ctf_stream *stream, void *result) {
    struct ctf_event *event = result;
    struct ctf_walk *walk = &stream->walk;
    const struct ctf_stream_class *class = stream->packet->class;
    *event = (struct ctf_event){.at = walk->cursor.at};
    enum ctf_walk_fault fault = ctf_walk_scope(walk, class->event_header);
    if (fault || class->event_count == 0) {
        return fault;
    }
    event->time = walk->cursor.clock;
    event->class = ctf_has_role(walk->roles, CTF_ROLE_EVENT_CLASS)
                       ? ctf_event_class_of(class, walk->roles->of[CTF_ROLE_EVENT_CLASS].value)
                       : class->events;
    if (!event->class) {
        return CTF_WALK_OK;
    }
    fault = ctf_walk_scope(walk, class->event_context);
    fault = fault ? fault : ctf_walk_scope(walk, event->class->context);
    return fault ? fault : ctf_walk_scope(walk, event->class->payload);
}

enum ctf_walk_fault ctf_read_event(struct ctf_stream *stream, struct ctf_event *event) {
    const struct ctf_packet *packet = stream->packet;
    *event = (struct ctf_event){.at = stream->walk.cursor.at};
    return ctf_read_whole(stream, packet->offset, packet->content_bits, read_event, event);
}

void ctf_drop_bytes(struct ctf_stream *stream, uint64_t bytes, struct fxl_text *outcome) {
    stream->dropped_bytes += bytes;
    fxl_text_add(outcome, "; %" PRIu64 " byte%s dropped", bytes, bytes == 1 ? " is" : "s are");
}

static void report_event(struct ctf_stream *stream, const struct ctf_event *event,
                         enum ctf_walk_fault fault, const char *outcome) {
    struct ctf_report *report = stream->decoder->report;
    const struct ctf_walk *walk = &stream->walk;
    const struct ctf_packet *packet = stream->packet;
    struct ctf_place place =
        ctf_place_in(stream, packet, event->at, fault ? walk->field_at : event->at);
    struct fxl_text name = {0};
    fxl_text_add(&name, "%s%s", event->class ? "the event " : "the header of an event",
                 event->class ? ctf_quote(report, event->class->name) : "");
    if (fault == CTF_WALK_SHORT && !ctf_is_sized(packet)) {
        ctf_report(report, CTF_RULE_TRUNCATED, place, "the file ends inside %s%s", name.data,
                   outcome);
    } else if (fault == CTF_WALK_SHORT) {
        ctf_report(report, CTF_RULE_EVENT_OVERRUN, place,
                   "%s runs past the packet's content, which ends at byte %" PRIu64 "%s%s%s",
                   name.data, packet->offset + packet->content_bits / 8,
                   walk->field ? ", in the field " : "",
                   walk->field ? field_name(stream, walk->field) : "", outcome);
    } else if (fault) {
        ctf_report_walk_fault(stream, fault, place, outcome);
    } else if (event->class) {
        ctf_report(report, CTF_RULE_EMPTY_EVENT, place, "%s takes no room, but data is left%s",
                   name.data, outcome);
    } else if (ctf_has_role(walk->roles, CTF_ROLE_EVENT_CLASS)) {
        place = ctf_place_in(stream, packet, event->at, walk->roles->of[CTF_ROLE_EVENT_CLASS].at);
        ctf_report(report, CTF_RULE_EVENT_ID, place,
                   "stream class %" PRIu64 " has no event with id %" PRIu64 "%s", packet->class->id,
                   walk->roles->of[CTF_ROLE_EVENT_CLASS].value, outcome);
    } else {
        ctf_report(report, CTF_RULE_EVENT_ID, place,
                   "data is left, but stream class %" PRIu64 " has no event%s", packet->class->id,
                   outcome);
    }
}

bool ctf_report_next_event(struct ctf_stream *stream, const char *outcome) {
    struct ctf_mark mark = ctf_mark_of(stream);
    struct ctf_event event;
    enum ctf_walk_fault fault = ctf_read_event(stream, &event);
    bool is_faulty = fault || !event.class;
    if (is_faulty) {
        report_event(stream, &event, fault, outcome);
    }
    ctf_go_to(stream, mark);
    return is_faulty;
}

/* The rest of the packet cannot be framed. */
static void abandon_packet(struct ctf_stream *stream, const struct ctf_event *event,
                           enum ctf_walk_fault fault) {
    const struct ctf_packet *packet = stream->packet;
    uint64_t offset = packet->offset + (event->at + 7) / 8;
    bool fills_last_byte = !ctf_has_role(&packet->roles, CTF_ROLE_CONTENT_BITS) &&
                           packet->content_bits - event->at < 8;
    if (packet->has_hole || (packet->is_cut && fault == CTF_WALK_SHORT) || fills_last_byte ||
        ctf_given_up(stream->decoder->report) ||
        (!ctf_is_sized(packet) && fault != CTF_WALK_SHORT &&
         ctf_ends_in_zeros(stream, offset, "event"))) {
        return;
    }
    struct fxl_text outcome = {0};
    ctf_drop_bytes(stream, (packet->content_bits + 7) / 8 - event->at / 8, &outcome);
    report_event(stream, event, fault, outcome.data);
    stream->follows_damage = true;
    uint64_t end = stream->next_packet;
    stream->next_packet = ctf_find_packet(stream, offset, end);
    if (stream->next_packet < end) {
        /* The padding was searched in vain, and the next packet may claim it too. */
        ctf_pay_for_search(&stream->walk, end - packet->offset - packet->content_bits / 8);
    }
}

/* Counts the next event, unless salvage is to go on in its place. False ends the packet. */
static bool look_closer(struct ctf_stream *stream) {
    const struct ctf_packet *packet = stream->packet;
    struct ctf_walk *walk = &stream->walk;
    struct ctf_mark mark = ctf_mark_of(stream);
    struct ctf_event event;
    enum ctf_walk_fault fault = ctf_read_event(stream, &event);
    if (!fault && !event.class && packet->class->event_count > 0 &&
        ctf_salvage_packet(stream, mark)) {
        return true;
    }
    if (fault || !event.class || walk->cursor.at == event.at) {
        abandon_packet(stream, &event, fault);
        return false;
    }
    if (!ctf_check_event_time(stream, &event)) {
        return false;
    }
    if (walk->bad_text) {
        ctf_report(stream->decoder->report,
                   walk->bad_text_is_split ? CTF_RULE_STRING_LENGTH : CTF_RULE_STRING_ENCODING,
                   ctf_place_in(stream, packet, event.at, walk->bad_text_at),
                   "the string %s of the event %s %s UTF-%d", field_name(stream, walk->bad_text),
                   ctf_quote(stream->decoder->report, event.class->name),
                   walk->bad_text_is_split ? "ends inside a code unit of" : "is not valid",
                   walk->bad_text->code_unit ? 8 * walk->bad_text->code_unit : 8);
    }
    stream->event = event;
    stream->earliest = event.time;
    stream->event_count++;
    return true;
}

uint64_t ctf_accept_events(struct ctf_stream *stream, uint64_t most, uint64_t stop) {
    const struct ctf_decoder *decoder = stream->decoder;
    const struct ctf_packet *packet = stream->packet;
    const struct ctf_programs *programs = &decoder->programs;
    const struct ctf_step *header =
        programs->headers ? programs->headers[packet->class - decoder->schema->streams] : NULL;
    if (!header || !aim_cursor(stream, packet->offset, fxl_min(packet->content_bits, stop), 1)) {
        return 0;
    }
    struct ctf_event event = {.time = stream->earliest > packet->begin ? stream->earliest
                                                                       : packet->begin};
    uint64_t count = ctf_accept(header, programs->bodies, packet->class, &stream->walk.cursor,
                                packet->end, most, &event);
    if (count > 0) {
        stream->event = event;
        stream->earliest = event.time;
        stream->walk.big_endian = programs->big_endian;
    }
    return count;
}

/* False ends the packet. */
static bool read_on(struct ctf_stream *stream, uint64_t most) {
    if (stream->walk.cursor.at >= stream->salvage.stop) {
        return ctf_salvage_go_on(stream, most > 1);
    }
    uint64_t count = ctf_accept_events(stream, most, stream->salvage.stop);
    stream->event_count += count;
    return count > 0 || look_closer(stream);
}

/* Reads at least one event. `most` is 1, or no limit. */
static bool advance(struct ctf_stream *stream, uint64_t most) {
    uint64_t before = stream->event_count;
    while (!ctf_given_up(stream->decoder->report)) {
        if (stream->in_packet && stream->walk.cursor.at < stream->packet->content_bits &&
            read_on(stream, most)) {
            if (stream->event_count > before) {
                return true;
            }
            continue;
        }
        stream->in_packet = ctf_open_packet(stream);
        if (!stream->in_packet && stream->files_left == 0) {
            break;
        }
        if (!stream->in_packet) {
            open_file(stream);
        }
    }
    return false;
}

void ctf_stream_check(struct ctf_stream *stream) {
    while (advance(stream, UINT64_MAX)) {
    }
}

bool ctf_stream_next(struct ctf_stream *stream) {
    stream->last_found_scope = CTF_EVENT_HEADER;
    return advance(stream, 1);
}

static const struct ctf_field *fields_of(const struct ctf_stream *stream, enum ctf_scope scope) {
    const struct ctf_stream_class *class = stream->packet->class;
    const struct ctf_field *scopes[CTF_SCOPE_COUNT] = {
        stream->packet->has_own_fields ? class->packet_context : NULL, class->event_header,
        class->event_context, stream->event.class->context, stream->event.class->payload};
    return scopes[scope];
}

void ctf_stream_visit(struct ctf_stream *stream, enum ctf_scope scope, ctf_value_fn *on_value,
                      void *context) {
    if (!fields_of(stream, scope)) {
        return;
    }
    const struct ctf_packet *packet = stream->packet;
    struct ctf_window *window = &stream->window;
    struct ctf_walk *walk = &stream->revisit;
    uint64_t *starts = stream->scope_starts;
    walk->cursor = stream->walk.cursor;
    walk->trusts_byte_order = true;
    walk->steps = UINT64_MAX;
    walk->on_value = NULL;
    if (scope == CTF_PACKET_CONTEXT) {
        walk->cursor.bytes = stream->head;
        walk->cursor.base = 0;
        walk->cursor.end = packet->events_at;
        starts[scope] = packet->context_at;
    } else {
        walk->cursor.end = walk->cursor.at;
        if (!ctf_window_cover(window, packet->offset + stream->event.at / 8,
                              (size_t)((walk->cursor.end + 7) / 8 - stream->event.at / 8))) {
            return;
        }
        walk->cursor.bytes = window->bytes;
        walk->cursor.base = 8 * (window->start - packet->offset);
        starts[CTF_EVENT_HEADER] = stream->event.at;
    }
    for (; stream->last_found_scope < scope; stream->last_found_scope++) {
        walk->cursor.at = starts[stream->last_found_scope];
        ctf_walk_scope(walk, fields_of(stream, stream->last_found_scope));
        starts[stream->last_found_scope + 1] = walk->cursor.at;
    }
    walk->cursor.at = starts[scope];
    walk->on_value = on_value;
    walk->context = context;
    walk->repeats = SHOWN_REPEATS;
    ctf_walk_scope(walk, fields_of(stream, scope));
}
