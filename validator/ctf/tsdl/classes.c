/* Turns the blocks into stream classes and event classes. */
#include <inttypes.h>
#include <stdlib.h>

#include "ctf/tsdl/parser.h"

static int compare_blocks(const void *first, const void *second) {
    const struct tsdl_block *a = first;
    const struct tsdl_block *b = second;
    if (a->stream_id != b->stream_id) {
        return a->stream_id < b->stream_id ? -1 : 1;
    }
    if (a->id != b->id) {
        return a->id < b->id ? -1 : 1;
    }
    return (a->spot.offset > b->spot.offset) - (a->spot.offset < b->spot.offset);
}

/* The blocks in the order of the text. There is room for one even if there is none. */
static struct tsdl_block *array_of(struct tsdl_parser *parser, const struct tsdl_blocks *blocks) {
    struct tsdl_block *array = tsdl_scratch(parser, blocks->count + 1, sizeof *array);
    size_t at = blocks->count;
    for (const struct tsdl_block *block = blocks->latest; block; block = block->next) {
        array[--at] = *block;
    }
    return array;
}

/* The blocks are sorted, and are to be told apart by their ids. */
static void check_ids(struct tsdl_parser *parser, const struct tsdl_block *blocks, size_t count,
                      const char *kind) {
    for (size_t i = 0; count > 1 && i < count; i++) {
        if (!blocks[i].has_id) {
            TSDL_REPORT(parser, MISSING_ATTRIBUTE, blocks[i].spot,
                        "this %s has no id, and is not the only one", kind);
            parser->unusable = true;
        } else if (i > 0 && blocks[i - 1].has_id && blocks[i - 1].id == blocks[i].id) {
            TSDL_REPORT(parser, REDEFINITION, blocks[i].spot,
                        "the %s in line %" PRIu32 " already has id %" PRIu64, kind,
                        blocks[i - 1].spot.line, blocks[i].id);
            parser->unusable = true;
        }
    }
}

/* Gives each event its stream, drops those without one, and sorts. Returns how many are left. */
static size_t assign_events(struct tsdl_parser *parser, struct tsdl_block *events) {
    const struct ctf_schema *schema = parser->schema;
    size_t kept = 0;
    for (size_t i = 0; i < parser->events.count; i++) {
        struct tsdl_block event = events[i];
        if (!event.has_stream_id && schema->stream_count > 1) {
            TSDL_REPORT(parser, MISSING_ATTRIBUTE, event.spot,
                        "this event has no stream_id, and there are several streams");
            parser->unusable = true;
        } else if (event.has_stream_id && !ctf_stream_class_of(schema, event.stream_id)) {
            TSDL_REPORT(parser, UNDEFINED_NAME, event.spot,
                        "this event belongs to stream %" PRIu64 ", which is not declared",
                        event.stream_id);
        } else {
            event.stream_id = event.has_stream_id ? event.stream_id : schema->streams[0].id;
            events[kept++] = event;
        }
    }
    qsort(events, kept, sizeof *events, compare_blocks);
    return kept;
}

static void link_stream(struct tsdl_parser *parser, struct ctf_stream_class *stream,
                        const struct tsdl_block *block, const struct tsdl_block *events) {
    stream->packet_context = tsdl_link_scope(parser, block, TSDL_PACKET_CONTEXT, stream);
    stream->event_header = tsdl_link_scope(parser, block, TSDL_EVENT_HEADER, stream);
    stream->event_context = tsdl_link_scope(parser, block, TSDL_STREAM_CONTEXT, stream);
    check_ids(parser, events, stream->event_count, "event");
    if (stream->event_count > 1 && !parser->unusable &&
        !ctf_field_with_role(stream->event_header, CTF_ROLE_EVENT_CLASS)) {
        TSDL_REPORT(parser, SPECIAL_FIELD, events[1].spot,
                    "the stream has several events, but no integer \"id\" in an event header");
        parser->unusable = true;
    }
    stream->events = tsdl_keep(parser, stream->event_count, sizeof *stream->events);
    for (size_t i = 0; i < stream->event_count; i++) {
        struct ctf_event_class *event = &stream->events[i];
        event->id = events[i].id;
        event->name = tsdl_keep_text(parser, events[i].name);
        event->index = parser->schema->event_count++;
        event->context = tsdl_link_scope(parser, &events[i], TSDL_EVENT_CONTEXT, stream);
        event->payload = tsdl_link_scope(parser, &events[i], TSDL_PAYLOAD, stream);
    }
}

void tsdl_link(struct tsdl_parser *parser) {
    static const struct ctf_clock nanoseconds = {.frequency = 1000000000};
    struct ctf_schema *schema = parser->schema;
    if (!parser->trace) {
        TSDL_REPORT(parser, MISSING_ATTRIBUTE, parser->at, "the metadata has no trace block");
        parser->unusable = true;
        return;
    }
    if (parser->clock_count != 1) {
        parser->default_clock = &nanoseconds;
    }
    schema->packet_header = tsdl_link_scope(parser, parser->trace, TSDL_PACKET_HEADER, NULL);

    struct tsdl_block *streams = array_of(parser, &parser->streams);
    schema->stream_count = parser->streams.count ? parser->streams.count : 1;
    qsort(streams, schema->stream_count, sizeof *streams, compare_blocks);
    check_ids(parser, streams, schema->stream_count, "stream");
    if (schema->stream_count > 1 && !parser->unusable &&
        !ctf_field_with_role(schema->packet_header, CTF_ROLE_STREAM_CLASS)) {
        TSDL_REPORT(parser, SPECIAL_FIELD, streams[1].spot,
                    "the trace has several streams, but no \"stream_id\" in a packet header");
        parser->unusable = true;
    }
    schema->streams = tsdl_keep(parser, schema->stream_count, sizeof *schema->streams);
    for (size_t i = 0; i < schema->stream_count; i++) {
        schema->streams[i].id = streams[i].id;
    }

    struct tsdl_block *events = array_of(parser, &parser->events);
    const struct tsdl_block *end = events + assign_events(parser, events);
    for (size_t i = 0; i < schema->stream_count; i++) {
        struct ctf_stream_class *stream = &schema->streams[i];
        const struct tsdl_block *first = events;
        for (; events < end && events->stream_id == stream->id; events++) {
            stream->event_count++;
        }
        link_stream(parser, stream, &streams[i], first);
    }
    if (!parser->ended_early) {
        tsdl_report_unused_references(parser);
    }
}
