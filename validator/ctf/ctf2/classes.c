/* Puts the classes whose layout is certain into the schema. */
#include <stdlib.h>

#include "core/numbers.h"
#include "ctf/ctf2/parser.h"

static int compare_keys(const void *first, const void *second) {
    struct fxl_pair a = fxl_map_words(*(void *const *)first);
    struct fxl_pair b = fxl_map_words(*(void *const *)second);
    return a.first != b.first ? compare_numbers(a.first, b.first)
                              : compare_numbers(a.second, b.second);
}

static void **sorted_values(struct ctf2_parser *parser, const struct fxl_map *map) {
    void **values = (void **)ctf2_scratch(parser, map->count, sizeof *values);
    for (size_t i = 0; i < map->count; i++) {
        values[i] = fxl_map_next(map, i > 0 ? values[i - 1] : NULL);
    }
    qsort((void *)values, map->count, sizeof *values, compare_keys);
    return values;
}

/* Without an id in the header, a lone class is taken whatever its id, and else the id is 0. */
static bool can_be_chosen(const struct ctf2_parser *parser, bool has_role, size_t count,
                          uint64_t id) {
    return has_role || id == 0 || (count == 1 && !parser->has_lost_class);
}

static void report_missing_role(struct ctf2_parser *parser, struct ctf2_mark second,
                                const char *message) {
    parser->findings = 0;
    ctf2_report_at(parser, CTF_RULE_SPECIAL_FIELD, (struct ctf2_spot){NULL, second}, "%s", message);
}

/* False if faults have left it no event, since then all of its data would seem to be wrong. */
static bool link_events(struct ctf2_parser *parser, struct ctf_stream_class *stream,
                        void *const *events) {
    size_t count = stream->event_count;
    bool has_role = ctf_field_with_role(stream->event_header, CTF_ROLE_EVENT_CLASS);
    if (count > 1 && !has_role) {
        report_missing_role(parser, ((const struct ctf2_event *)events[1])->mark,
                            "the stream has several event record classes, but no field with the "
                            "role \"event-record-class-id\"");
    }
    stream->events = ctf2_keep(parser, count, sizeof *stream->events);
    stream->event_count = 0;
    for (size_t i = 0; i < count; i++) {
        struct ctf2_event *event = events[i];
        if (!event->is_broken && can_be_chosen(parser, has_role, count, event->class.id)) {
            event->class.index = parser->schema->event_count++;
            stream->events[stream->event_count++] = event->class;
        }
    }
    return stream->event_count > 0 || (count == 0 && !parser->has_lost_class);
}

void ctf2_link(struct ctf2_parser *parser) {
    struct ctf_schema *schema = parser->schema;
    size_t count = parser->streams.count;
    if (count == 0 && !parser->has_lost_fragment && !parser->source->is_cut) {
        CTF2_REPORT(parser, MISSING_ATTRIBUTE, NULL, "the metadata has no data stream class");
    }
    if (parser->unusable) {
        return;
    }
    void **streams = sorted_values(parser, &parser->streams);
    void **events = sorted_values(parser, &parser->events);
    schema->packet_header = parser->packet_header.field;
    bool has_role = ctf_field_with_role(schema->packet_header, CTF_ROLE_STREAM_CLASS);
    if (count > 1 && !has_role) {
        report_missing_role(parser, ((const struct ctf2_stream *)streams[1])->mark,
                            "the trace has several data stream classes, but no field with the "
                            "role \"data-stream-class-id\"");
    }
    schema->streams = ctf2_keep(parser, count, sizeof *schema->streams);
    for (size_t i = 0; i < count; i++) {
        const struct ctf2_stream *stream = streams[i];
        if (!stream->is_broken && can_be_chosen(parser, has_role, count, stream->class.id)) {
            schema->streams[schema->stream_count] = stream->class;
            schema->stream_count +=
                link_events(parser, &schema->streams[schema->stream_count], events);
        }
        events += stream->class.event_count;
    }
    parser->unusable = schema->stream_count == 0;
}
