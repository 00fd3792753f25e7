/* Frames the packets of a file (section 5), and finds the next after damage. */
#include <inttypes.h>

#include "ctf/salvage/causes.h"
#include "ctf/stream_parts.h"

enum head_fault {
    HEAD_SOUND,
    HEAD_MAGIC,
    HEAD_UUID,       /* beside another fault */
    HEAD_UNREADABLE, /* the walk has a fault */
    HEAD_CLASS,
    HEAD_PARTIAL_BYTE,
    HEAD_CONTENT_TOO_LARGE,
    HEAD_CONTENT_TOO_SMALL
};

static bool has_wrong_magic(const struct ctf_roles *roles) {
    return ctf_role_value(roles, CTF_ROLE_MAGIC, CTF_PACKET_MAGIC) != CTF_PACKET_MAGIC;
}

static bool is_foreign(const struct ctf_schema *schema, const struct ctf_roles *roles) {
    return schema->has_uuid && ctf_has_role(roles, CTF_ROLE_UUID) &&
           memcmp(roles->uuid, schema->uuid, CTF_UUID_BYTES) != 0;
}

static enum ctf_walk_fault walk_head(struct ctf_stream *stream, void *result) {
    struct ctf_packet *packet = result;
    const struct ctf_schema *schema = stream->decoder->schema;
    struct ctf_walk *walk = &stream->walk;
    enum ctf_walk_fault fault = ctf_walk_scope(walk, schema->packet_header);
    if (fault || has_wrong_magic(walk->roles)) {
        return fault;
    }
    packet->context_at = walk->cursor.at;
    packet->class = ctf_stream_class_of(
        schema, ctf_role_value(walk->roles, CTF_ROLE_STREAM_CLASS, schema->streams[0].id));
    return packet->class ? ctf_walk_scope(walk, packet->class->packet_context) : CTF_WALK_OK;
}

/* The values of the roles stay: clearing them would take a tenth of a small packet's time. */
static void reset(struct ctf_packet *packet, uint64_t offset) {
    memset(packet, 0, offsetof(struct ctf_packet, roles));
    packet->roles.seen = 0;
    packet->offset = offset;
    packet->end = UINT64_MAX;
}

static enum head_fault read_head(struct ctf_stream *stream, uint64_t offset,
                                 struct ctf_packet *packet) {
    struct ctf_walk *walk = &stream->walk;
    uint64_t bits_left = 8 * (stream->window.file->size - offset);
    reset(packet, offset);
    walk->roles = &packet->roles;
    walk->cursor.at = 0;
    packet->head_fault = ctf_read_whole(stream, offset, bits_left, walk_head, packet);
    walk->roles = &stream->event_roles;
    packet->events_at = walk->cursor.at;
    if (has_wrong_magic(&packet->roles)) {
        return HEAD_MAGIC;
    }
    if (packet->head_fault) {
        return HEAD_UNREADABLE;
    }
    if (!packet->class) {
        return HEAD_CLASS;
    }
    bool has_size = ctf_has_role(&packet->roles, CTF_ROLE_PACKET_BITS);
    uint64_t bits = ctf_role_value(&packet->roles, CTF_ROLE_PACKET_BITS, bits_left);
    packet->content_bits = ctf_role_value(&packet->roles, CTF_ROLE_CONTENT_BITS, bits);
    packet->bytes =
        has_size ? bits / 8 : packet->content_bits / 8 + (packet->content_bits % 8 != 0);
    bool ends_with_content = !has_size && stream->decoder->schema->content_ends_packet;
    if ((ends_with_content ? packet->content_bits : bits) % 8 != 0) {
        return HEAD_PARTIAL_BYTE;
    }
    if (has_size && packet->content_bits > bits) {
        return HEAD_CONTENT_TOO_LARGE;
    }
    return packet->content_bits < packet->events_at ? HEAD_CONTENT_TOO_SMALL : HEAD_SOUND;
}

/* Only a magic number at the very start can be searched for. */
static const struct ctf_field *leading_magic(const struct ctf_schema *schema) {
    const struct ctf_field *header = schema->packet_header;
    return header && header->span > 1 && header[1].role == CTF_ROLE_MAGIC ? &header[1] : NULL;
}

static bool has_magic_at(const struct ctf_stream *stream, uint64_t offset) {
    const struct ctf_field *magic = leading_magic(stream->decoder->schema);
    uint8_t bytes[CTF_SLACK_BYTES] = {0};
    return magic && offset + 4 <= stream->window.file->size &&
           ctf_window_peek(&stream->window, offset, bytes, 4) &&
           ctf_bits(bytes, 0, 32, magic->big_endian) == CTF_PACKET_MAGIC;
}

uint64_t ctf_find_packet(struct ctf_stream *stream, uint64_t from, uint64_t to) {
    if (!leading_magic(stream->decoder->schema)) {
        return to;
    }
    for (; !ctf_given_up(stream->decoder->report); from++) {
        /* The magic number starts with this byte in either order. */
        from = ctf_window_find(&stream->window, from, to, CTF_PACKET_MAGIC & 0xff);
        if (from >= to) {
            break;
        }
        struct ctf_packet head;
        if (has_magic_at(stream, from) && read_head(stream, from, &head) == HEAD_SOUND) {
            return from;
        }
    }
    return to;
}

static void add_uuid(struct fxl_text *text, const uint8_t *uuid) {
    for (int i = 0; i < CTF_UUID_BYTES; i++) {
        fxl_text_add(text, "%s%02x", i >= 4 && i <= 10 && i % 2 == 0 ? "-" : "", uuid[i]);
    }
}

static void word_uuid_fault(const struct ctf_schema *schema, const struct ctf_roles *roles,
                            struct fxl_text *message) {
    fxl_text_add(message, "the packet has the UUID ");
    add_uuid(message, roles->uuid);
    fxl_text_add(message, ", but the metadata ");
    add_uuid(message, schema->uuid);
}

/* Generators make a new UUID for each build, though the layout seldom changes. So the packets are
 * read, with one error for each UUID in a row. */
static void check_uuid(struct ctf_stream *stream, const struct ctf_packet *before) {
    const struct ctf_roles *roles = &stream->packet->roles;
    if (!is_foreign(stream->decoder->schema, roles) ||
        (before && memcmp(before->roles.uuid, roles->uuid, CTF_UUID_BYTES) == 0)) {
        return;
    }
    struct fxl_text message = {0};
    word_uuid_fault(stream->decoder->schema, roles, &message);
    CTF_REPORT_ROLE(stream, PACKET_UUID, UUID, "%s; it is read all the same", message.data);
}

static enum ctf_role word_size_fault(const struct ctf_packet *packet, enum head_fault fault,
                                     struct fxl_text *message) {
    uint64_t bits = ctf_role_value(&packet->roles, CTF_ROLE_PACKET_BITS, 0);
    if (fault == HEAD_PARTIAL_BYTE && ctf_has_role(&packet->roles, CTF_ROLE_PACKET_BITS)) {
        fxl_text_add(message, "packet_size counts bits, and %" PRIu64 " are not whole bytes", bits);
        return CTF_ROLE_PACKET_BITS;
    }
    if (fault == HEAD_PARTIAL_BYTE) {
        fxl_text_add(message,
                     "the packet ends with its content, and %" PRIu64 " bits are not whole bytes",
                     packet->content_bits);
    } else if (fault == HEAD_CONTENT_TOO_LARGE) {
        fxl_text_add(message, "the content has %" PRIu64 " bits, but the packet only %" PRIu64,
                     packet->content_bits, bits);
    } else {
        fxl_text_add(message,
                     "the content has %" PRIu64 " bits, but its header and context take %" PRIu64,
                     packet->content_bits, packet->events_at);
    }
    return ctf_has_role(&packet->roles, CTF_ROLE_CONTENT_BITS) ? CTF_ROLE_CONTENT_BITS
                                                               : CTF_ROLE_PACKET_BITS;
}

/* Reports a head that is not sound, with what is skipped because of it. */
static void skip_bad_packet(struct ctf_stream *stream, const struct ctf_packet *packet,
                            enum head_fault fault) {
    const struct ctf_roles *roles = &packet->roles;
    uint64_t size = stream->window.file->size;
    if (fault > HEAD_UNREADABLE && is_foreign(stream->decoder->schema, roles)) {
        fault = HEAD_UUID;
    }
    if (fault == HEAD_UNREADABLE && packet->head_fault != CTF_WALK_SHORT) {
        ctf_report_walk_fault(stream, packet->head_fault,
                              ctf_place_in(stream, packet, 0, stream->walk.field_at), "");
        stream->next_packet = ctf_find_packet(stream, packet->offset + 1, size);
        return;
    }
    struct fxl_text message = {0};
    enum ctf_rule rule = CTF_RULE_PACKET_SIZE;
    uint64_t at = 0;
    if (fault == HEAD_MAGIC) {
        rule = CTF_RULE_PACKET_MAGIC;
        at = roles->of[CTF_ROLE_MAGIC].at;
        uint64_t magic = roles->of[CTF_ROLE_MAGIC].value;
        fxl_text_add(&message, "the magic number is 0x%08" PRIx64 ", not 0xc1fc1fc1%s", magic,
                     fxl_swap(magic) >> 32 == CTF_PACKET_MAGIC ? ": the byte order is wrong" : "");
    } else if (fault == HEAD_UUID) {
        rule = CTF_RULE_PACKET_UUID;
        at = roles->of[CTF_ROLE_UUID].at;
        word_uuid_fault(stream->decoder->schema, roles, &message);
    } else if (fault == HEAD_CLASS) {
        rule = CTF_RULE_STREAM_ID;
        at = roles->of[CTF_ROLE_STREAM_CLASS].at;
        fxl_text_add(&message, "the metadata declares no stream with id %" PRIu64,
                     roles->of[CTF_ROLE_STREAM_CLASS].value);
    } else if (fault == HEAD_UNREADABLE) {
        rule = CTF_RULE_TRUNCATED;
        at = stream->walk.field_at;
        fxl_text_add(&message, "the file ends inside the header or the context of a packet");
    } else {
        at = roles->of[word_size_fault(packet, fault, &message)].at;
    }
    stream->next_packet = ctf_find_packet(stream, packet->offset + 1, size);
    if (fault == HEAD_MAGIC) {
        ctf_mention_text(stream, packet->offset, stream->next_packet - packet->offset, &message);
    }
    if (stream->next_packet < size) {
        fxl_text_add(&message, "; the next sound packet is at byte %" PRIu64, stream->next_packet);
    } else if (fault != HEAD_UNREADABLE) {
        fxl_text_add(&message, "; no sound packet follows");
    }
    ctf_report(stream->decoder->report, rule, ctf_place_in(stream, packet, 0, at), "%s",
               message.data);
}

/* Whether the next packet starts here, or nothing but zeros is left. */
static bool is_boundary(struct ctf_stream *stream, uint64_t offset) {
    return has_magic_at(stream, offset) || (leading_magic(stream->decoder->schema) &&
                                            ctf_window_rest_is_zero(&stream->window, offset));
}

/* Holds the packet's size against the file, and against where the next packet really starts. */
static void frame(struct ctf_stream *stream, struct ctf_packet *packet) {
    struct ctf_report *report = stream->decoder->report;
    uint64_t size = stream->window.file->size;
    uint64_t left = size - packet->offset;
    uint64_t end = packet->offset + (packet->bytes < left ? packet->bytes : left);
    size_t usual = stream->window.usual_size;
    ctf_window_cover(&stream->window, packet->offset,
                     packet->bytes + 4 < usual ? (size_t)packet->bytes + 4 : 1);
    bool fits = packet->bytes == left || (packet->bytes < left && is_boundary(stream, end));
    uint64_t from = packet->offset + ((fits ? packet->content_bits : packet->events_at) + 7) / 8;
    stream->next_packet = ctf_find_packet(stream, from, end);
    uint64_t bytes = stream->next_packet - packet->offset;
    struct ctf_place place = ctf_place_in(stream, packet, 0, 8 * bytes);
    if (stream->next_packet < end) {
        ctf_report(report, CTF_RULE_PACKET_SIZE, place,
                   "the next packet starts after %" PRIu64 " of this one's %" PRIu64 " bytes",
                   bytes, packet->bytes);
    } else if (packet->bytes > left) {
        ctf_report(report, CTF_RULE_TRUNCATED, place,
                   "the file ends after %" PRIu64 " of the %" PRIu64 " bytes of a packet", bytes,
                   packet->bytes);
    }
    if (packet->content_bits > 8 * bytes) {
        packet->content_bits = 8 * bytes;
        packet->is_cut = true;
        packet->has_hole = stream->next_packet < end;
    }
}

/* After a packet with only a content size, the rest of the file is padding (section 5.2).
 * Babeltrace reads it as more packets, so that is done where it can be. */
static bool follows_unsized_packet(struct ctf_stream *stream, uint64_t offset) {
    const struct ctf_file *file = stream->window.file;
    if (offset == stream->window.file->start || !stream->packet || stream->follows_damage ||
        stream->decoder->schema->content_ends_packet ||
        ctf_has_role(&stream->packet->roles, CTF_ROLE_PACKET_BITS)) {
        return false;
    }
    if (ctf_window_rest_is_zero(&stream->window, offset)) {
        return true;
    }
    struct ctf_packet head;
    bool is_packet = read_head(stream, offset, &head) == HEAD_SOUND &&
                     (has_magic_at(stream, offset) || head.bytes <= file->size - offset);
    if (!is_packet || stream->packet->offset == 0) {
        ctf_report(stream->decoder->report, CTF_RULE_UNSIZED_PACKET,
                   (struct ctf_place){.file = file->path, .record = offset, .offset = offset},
                   "without packet_size the file is one packet, but more data follows; it is %s",
                   is_packet ? "read as further packets" : "taken for padding");
    }
    return !is_packet;
}

static bool keep_head(struct ctf_stream *stream, struct ctf_packet *packet) {
    const struct ctf_field *context = packet->class->packet_context;
    for (uint32_t i = 1; context && i < context->span && !packet->has_own_fields; i++) {
        packet->has_own_fields = context[i].role == CTF_ROLE_NONE;
    }
    if (!packet->has_own_fields) {
        return true;
    }
    size_t length = (size_t)((packet->events_at + 7) / 8);
    struct ctf_report *report = stream->decoder->report;
    uint8_t *head = fxl_grow(&report->budget, stream->head, &stream->head_capacity,
                             length + CTF_SLACK_BYTES, 1);
    if (!head) {
        return ctf_fail_memory(report, stream->window.file->path);
    }
    stream->head = head;
    memset(head + length, 0, CTF_SLACK_BYTES);
    return ctf_window_peek(&stream->window, packet->offset, head, length);
}

static bool enter_packet(struct ctf_stream *stream, struct ctf_packet *packet) {
    if (ctf_role_value(&packet->roles, CTF_ROLE_COMPRESSION, 0) ||
        ctf_role_value(&packet->roles, CTF_ROLE_ENCRYPTION, 0)) {
        return ctf_fail(stream->decoder->report, stream->window.file->path,
                        "byte %" PRIu64 ": compressed or encrypted packets are not supported",
                        packet->offset);
    }
    uint64_t steps = stream->walk.steps;
    frame(stream, packet);
    /* A search that has read another head has overwritten the slots. */
    if (stream->walk.steps != steps) {
        read_head(stream, packet->offset, &(struct ctf_packet){0});
    }
    const struct ctf_packet *before = stream->packet;
    stream->packet = packet;
    stream->stretches++;
    check_uuid(stream, before);
    ctf_check_continuity(stream, before);
    ctf_salvage_enter(stream);
    stream->follows_damage = packet->is_cut;
    return keep_head(stream, stream->packet);
}

bool ctf_open_packet(struct ctf_stream *stream) {
    const struct ctf_report *report = stream->decoder->report;
    if (stream->next_packet < stream->window.file->size &&
        follows_unsized_packet(stream, stream->next_packet)) {
        stream->next_packet = stream->window.file->size;
    }
    while (stream->next_packet < stream->window.file->size && !ctf_given_up(report)) {
        struct ctf_packet *packet = &stream->packets[stream->packet == stream->packets];
        enum head_fault fault = read_head(stream, stream->next_packet, packet);
        if (fault == HEAD_SOUND) {
            return enter_packet(stream, packet);
        }
        if (!ctf_given_up(report) && !ctf_ends_in_zeros(stream, stream->next_packet, "packet")) {
            skip_bad_packet(stream, packet, fault);
            stream->dropped_bytes += stream->next_packet - packet->offset;
            stream->follows_damage = true;
        }
    }
    return false;
}

bool ctf_first_packet(struct ctf_decoder *decoder, const struct ctf_file *file,
                      struct ctf_packet *packet) {
    struct ctf_stream stream;
    *packet = (struct ctf_packet){0};
    bool sound = ctf_stream_open(&stream, decoder, file, 1);
    stream.window.usual_size = 256;
    sound = sound && read_head(&stream, file->start, packet) == HEAD_SOUND;
    ctf_stream_close(&stream);
    return sound;
}
