/* Turns the blocks into stream classes and event classes. A class that a fault puts in doubt is
 * left out, so that only its own packets or events are lost. */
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
static void check_ids(struct tsdl_parser *parser, struct tsdl_block *blocks, size_t count,
                      const char *kind) {
    const struct tsdl_block *before = NULL;
    for (size_t i = 0; i < count; i++) {
        struct tsdl_block *block = &blocks[i];
        if (!block->has_id && count > 1) {
            TSDL_REPORT(parser, MISSING_ATTRIBUTE, block->spot,
                        "this %s has no id, and is not the only one", kind);
            block->has_wrong_id = true;
        }
        if (block->has_wrong_id) {
            continue;
        }
        if (before && before->id == block->id) {
            TSDL_REPORT(parser, REDEFINITION, block->spot,
                        "the %s in line %" PRIu32 " already has id %" PRIu64, kind,
                        before->spot.line, block->id);
        }
        before = block;
    }
}

static bool has_stream(const struct tsdl_block *streams, size_t count, uint64_t id) {
    size_t low = 0;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (streams[middle].id < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < count && streams[low].id == id;
}

/* Gives each event its stream, drops those without one, and sorts. Returns how many are left. */
static size_t assign_events(struct tsdl_parser *parser, struct tsdl_block *events,
                            const struct tsdl_block *streams, size_t stream_count) {
    size_t kept = 0;
    for (size_t i = 0; i < parser->events.count; i++) {
        struct tsdl_block event = events[i];
        if (!event.has_stream_id && stream_count > 1) {
            TSDL_REPORT(parser, MISSING_ATTRIBUTE, event.spot,
                        "this event has no stream_id, and there are several streams");
            parser->may_lack_event = true;
        } else if (event.has_stream_id && !has_stream(streams, stream_count, event.stream_id)) {
            TSDL_REPORT(parser, UNDEFINED_NAME, event.spot,
                        "this event belongs to stream %" PRIu64 ", which is not declared",
                        event.stream_id);
        } else {
            event.stream_id = event.has_stream_id ? event.stream_id : streams[0].id;
            events[kept++] = event;
        }
    }
    qsort(events, kept, sizeof *events, compare_blocks);
    return kept;
}

static bool is_same_text(const char *a, const char *b) {
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* Fields with labels, options or a length from elsewhere are never found to be the same. */
static bool is_same_scope(const struct ctf_field *a, const struct ctf_field *b) {
    for (uint32_t i = 0; a && b && i < a->span; i++) {
        if (a[i].span != b[i].span || a[i].kind != b[i].kind || a[i].bits != b[i].bits ||
            a[i].alignment != b[i].alignment || a[i].length != b[i].length ||
            a[i].exponent_bits != b[i].exponent_bits || a[i].unit != b[i].unit ||
            a[i].is_signed != b[i].is_signed || a[i].big_endian != b[i].big_endian || a[i].ranges ||
            b[i].ranges || a[i].source || !is_same_text(a[i].name, b[i].name)) {
            return false;
        }
    }
    return !a == !b;
}

static bool is_same_class(const struct ctf_event_class *a, const struct ctf_event_class *b) {
    return strcmp(a->name, b->name) == 0 && is_same_scope(a->context, b->context) &&
           is_same_scope(a->payload, b->payload);
}

/* Keeps a class for each id whose declarations are sound and agree. */
static void link_events(struct tsdl_parser *parser, struct ctf_stream_class *stream,
                        const struct tsdl_block *blocks, size_t count) {
    stream->events = tsdl_keep(parser, count, sizeof *stream->events);
    struct ctf_event_class first = {0}; /* with the latest id */
    bool is_kept = false;
    for (size_t i = 0; i < count; i++) {
        struct ctf_event_class event = {.id = blocks[i].id,
                                        .name = tsdl_keep_text(parser, blocks[i].name)};
        parser->scope_is_in_doubt = blocks[i].is_in_doubt;
        event.context = tsdl_link_scope(parser, &blocks[i], TSDL_EVENT_CONTEXT, stream);
        event.payload = tsdl_link_scope(parser, &blocks[i], TSDL_PAYLOAD, stream);
        if (blocks[i].has_wrong_id) {
            continue;
        }
        if (!first.name || first.id != event.id) {
            first = event;
            is_kept = !parser->scope_is_in_doubt;
            stream->events[stream->event_count] = event;
            stream->event_count += is_kept;
        } else if (is_kept && (parser->scope_is_in_doubt || !is_same_class(&first, &event))) {
            is_kept = false;
            stream->event_count--;
        }
    }
}

/* Returns whether the stream's packets can be decoded. */
static bool link_stream(struct tsdl_parser *parser, struct ctf_stream_class *stream,
                        const struct tsdl_block *block, struct tsdl_block *events, size_t count) {
    *stream = (struct ctf_stream_class){.id = block->id};
    parser->scope_is_in_doubt = block->is_in_doubt;
    stream->packet_context = tsdl_link_scope(parser, block, TSDL_PACKET_CONTEXT, stream);
    stream->event_header = tsdl_link_scope(parser, block, TSDL_EVENT_HEADER, stream);
    stream->event_context = tsdl_link_scope(parser, block, TSDL_STREAM_CONTEXT, stream);
    bool is_sound = !parser->scope_is_in_doubt;
    bool has_ids = ctf_field_with_role(stream->event_header, CTF_ROLE_EVENT_CLASS);
    uint64_t errors = ctf_error_count(parser->report);
    check_ids(parser, events, count, "event");
    if (count > 1 && !has_ids && is_sound && !parser->unusable &&
        ctf_error_count(parser->report) == errors) {
        TSDL_REPORT(parser, SPECIAL_FIELD, events[1].spot,
                    "the stream has several events, but no integer \"id\" in an event header");
    }
    link_events(parser, stream, events, count);
    bool lacks_event = stream->event_count < count || parser->may_lack_event;
    return is_sound &&
           (has_ids ? stream->event_count > 0 || !lacks_event : count <= 1 && !lacks_event);
}

/* Without a stream_id in the packets, there must be one stream, and no other can be missing. */
static void check_stream_ids(struct tsdl_parser *parser, struct tsdl_block *streams, size_t count) {
    uint64_t errors = ctf_error_count(parser->report);
    check_ids(parser, streams, count, "stream");
    if (parser->unusable ||
        ctf_field_with_role(parser->schema->packet_header, CTF_ROLE_STREAM_CLASS)) {
        return;
    }
    parser->unusable = count > 1 || parser->may_lack_stream;
    if (ctf_error_count(parser->report) > errors || parser->may_lack_stream) {
        return;
    }
    if (count > 1) {
        TSDL_REPORT(parser, SPECIAL_FIELD, streams[1].spot,
                    "the trace has several streams, but no \"stream_id\" in a packet header");
    } else if (streams[0].has_id && !streams[0].has_wrong_id) {
        TSDL_REPORT(parser, UNUSED_STREAM_ID, streams[0].spot,
                    "the stream has an id, but there is no \"stream_id\" in a packet header; "
                    "Babeltrace refuses that");
    }
}

static void link_streams(struct tsdl_parser *parser, const struct tsdl_block *streams,
                         size_t count) {
    struct ctf_schema *schema = parser->schema;
    schema->streams = tsdl_keep(parser, count, sizeof *schema->streams);
    struct tsdl_block *events = array_of(parser, &parser->events);
    const struct tsdl_block *end = events + assign_events(parser, events, streams, count);
    for (size_t i = 0; i < count; i++) {
        struct ctf_stream_class *stream = &schema->streams[schema->stream_count];
        struct tsdl_block *first = events;
        while (events < end && events->stream_id == streams[i].id) {
            events++;
        }
        bool shares = (i > 0 && streams[i - 1].id == streams[i].id) ||
                      (i + 1 < count && streams[i + 1].id == streams[i].id);
        if (link_stream(parser, stream, &streams[i], first, (size_t)(events - first)) && !shares &&
            !streams[i].has_wrong_id) {
            schema->stream_count++;
            for (size_t k = 0; k < stream->event_count; k++) {
                stream->events[k].index = schema->event_count++;
            }
        }
    }
    parser->unusable |= schema->stream_count == 0;
}

void tsdl_link(struct tsdl_parser *parser) {
    static const struct ctf_clock nanoseconds = {.frequency = 1000000000};
    if (!parser->trace) {
        TSDL_REPORT(parser, MISSING_ATTRIBUTE, parser->at, "the metadata has no trace block");
        parser->unusable = true;
        return;
    }
    if (parser->clock_count != 1) {
        parser->default_clock = &nanoseconds;
    }
    parser->scope_is_in_doubt = parser->trace->is_in_doubt;
    parser->schema->packet_header =
        tsdl_link_scope(parser, parser->trace, TSDL_PACKET_HEADER, NULL);
    parser->unusable |= parser->scope_is_in_doubt;

    struct tsdl_block *streams = array_of(parser, &parser->streams);
    size_t count = parser->streams.count ? parser->streams.count : 1;
    qsort(streams, count, sizeof *streams, compare_blocks);
    check_stream_ids(parser, streams, count);
    link_streams(parser, streams, count);
    if (!parser->ended_early && parser->syntax_errors == 0) {
        tsdl_report_unused_references(parser);
    }
}
