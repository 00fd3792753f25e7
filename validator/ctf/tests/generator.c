#include "generator.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/random.h"
#include "generator_types.h"

enum {
    MOST_NODES = 512,
    MOST_DEPTH = 2,
    MOST_CLASSES = 3,
    BEGIN_AT = 20 * 8,
    END_AT = BEGIN_AT + 64,
    CONTENT_AT = END_AT + 64,
    SIZE_AT = CONTENT_AT + 32
};

struct generator {
    struct ctf_generated *trace;
    uint64_t random;
    struct node nodes[MOST_NODES];
    size_t node_count;
    bool is_ctf2;
    bool big_endian;
    unsigned time_bits; /* of a short header */
    size_t packet;
    uint64_t at; /* bits into the packet */
    uint64_t time;
};

void ctf_bytes_add(struct ctf_bytes *bytes, const void *data, size_t length) {
    if (bytes->length + length >= bytes->capacity) {
        bytes->capacity = 2 * (bytes->length + length) + 256;
        uint8_t *grown = realloc(bytes->data, bytes->capacity);
        if (!grown) {
            abort();
        }
        bytes->data = grown;
    }
    memcpy(bytes->data + bytes->length, data, length);
    bytes->length += length;
    bytes->data[bytes->length] = 0;
}

void ctf_bytes_print(struct ctf_bytes *bytes, const char *format, ...) {
    char text[2048];
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): it misses the line above. */
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    ctf_bytes_add(bytes, text, strlen(text));
}

static unsigned below(struct generator *self, unsigned bound) {
    return (unsigned)(fxl_random(&self->random) % bound);
}

static struct node *new_node(struct generator *self, enum kind kind) {
    struct node *node = &self->nodes[self->node_count++];
    *node = (struct node){.kind = kind, .alignment = 1, .big_endian = self->big_endian};
    return node;
}

static struct node *draw_integer(struct generator *self, enum kind kind) {
    struct node *node = new_node(self, kind);
    bool packed = below(self, 2);
    node->bits = packed ? 3 + below(self, 62) : 8U << below(self, 4);
    node->bits = packed && kind == INTEGER && below(self, 4) == 0 ? 1 : node->bits;
    node->alignment = packed ? 1U << below(self, 4) / 3 : 8U << below(self, 8) / 2 % 3;
    node->is_signed = kind == INTEGER && below(self, 2);
    node->big_endian ^= !packed && below(self, 4) == 0;
    node->is_reversed = self->is_ctf2 && below(self, 4) == 0;
    node->is_variable = self->is_ctf2 && below(self, 4) == 0;
    node->alignment = node->is_variable ? 8 : node->alignment;
    return node;
}

static void adopt(struct node *parent, struct node *child) {
    parent->children[parent->child_count++] = child;
    if (parent->kind != VARIANT && parent->kind != OPTIONAL &&
        child->alignment > parent->alignment) {
        parent->alignment = child->alignment;
    }
}

/* NOLINTBEGIN(misc-no-recursion): types nest, to MOST_DEPTH. */

static struct node *draw_structure(struct generator *self, unsigned depth);

static struct node *draw_element(struct generator *self, unsigned depth) {
    unsigned choice = below(self, depth < MOST_DEPTH && self->node_count < MOST_NODES / 4 ? 9 : 7);
    if (choice < 4) {
        return draw_integer(self, INTEGER);
    }
    if (choice >= 7) {
        return draw_structure(self, depth + 1);
    }
    struct node *node = new_node(self, (enum kind)(FLOAT + choice - 4));
    node->bits = 32U << below(self, 2);
    node->length = 1 + below(self, 12);
    node->alignment = node->kind == FLOAT ? 8U << below(self, 4) : 8;
    if (self->is_ctf2 && node->kind != FLOAT) {
        node->code_unit = 2 * below(self, 3);
        node->big_endian = below(self, 2);
        node->kind = node->kind == TEXT && below(self, 4) == 0 ? BLOB : node->kind;
    }
    return node;
}

static struct node *draw_structure(struct generator *self, unsigned depth) {
    struct node *structure = new_node(self, STRUCTURE);
    structure->alignment = below(self, 4) ? 1 : 1U << below(self, 7);
    structure->length = structure->alignment;
    for (unsigned left = below(self, MOST_CHILDREN / 2 + 1); left > 0; left--) {
        unsigned choice = below(self, 8);
        if (choice > 2) {
            adopt(structure, draw_element(self, depth));
            continue;
        }
        struct node *node = new_node(self, (enum kind)(ARRAY + choice));
        node->kind = self->is_ctf2 && below(self, 4) == 0 ? OPTIONAL : node->kind;
        node->length = below(self, 4);
        for (unsigned i = 0; i < (node->kind == VARIANT ? OPTIONS : 1); i++) {
            adopt(node, draw_element(self, depth));
        }
        if (node->kind != ARRAY) {
            node->source = draw_integer(self, node->kind == SEQUENCE ? COUNT : TAG);
            adopt(structure, node->source);
        }
        adopt(structure, node);
    }
    return structure;
}

static void declare(struct generator *self, const struct node *node, const char *name);

static void declare_members(struct generator *self, const struct node *node) {
    struct ctf_bytes *out = &self->trace->metadata;
    char inner[32];
    if (node->source) {
        ctf_bytes_print(out, "variant <_f%td> {\n", node->source - self->nodes);
    } else {
        ctf_bytes_print(out, "struct {\n");
    }
    for (unsigned i = 0; i < node->child_count; i++) {
        snprintf(inner, sizeof inner, node->source ? "o%td" : "_f%td",
                 node->source ? (ptrdiff_t)i : node->children[i] - self->nodes);
        declare(self, node->children[i], inner);
    }
    ctf_bytes_print(out, "}");
    if (!node->source) {
        ctf_bytes_print(out, " align(%u)", node->length);
    }
}

static void declare(struct generator *self, const struct node *node, const char *name) {
    struct ctf_bytes *out = &self->trace->metadata;
    char inner[32];
    if (node->kind == ARRAY || node->kind == SEQUENCE || node->kind == TEXT) {
        if (node->source) {
            snprintf(inner, sizeof inner, "%s[_f%td]", name, node->source - self->nodes);
        } else {
            snprintf(inner, sizeof inner, "%s[%u]", name, node->length);
        }
        if (node->kind == TEXT) {
            ctf_bytes_print(out, "letter %s;\n", inner);
        } else {
            declare(self, node->children[0], inner);
        }
        return;
    }
    const char *order = node->big_endian ? "be" : "le";
    if (node->kind == STRING) {
        ctf_bytes_print(out, "string");
    } else if (node->kind == FLOAT) {
        ctf_bytes_print(out, "floating_point { exp_dig = %d; mant_dig = %d; align = %u; }",
                        node->bits == 32 ? 8 : 11, node->bits == 32 ? 24 : 53, node->alignment);
    } else if (node->kind == STRUCTURE || node->kind == VARIANT) {
        declare_members(self, node);
    } else {
        ctf_bytes_print(out, "%sinteger { size = %u; align = %u; signed = %d; byte_order = %s; }%s",
                        node->kind == TAG ? "enum : " : "", node->bits, node->alignment,
                        node->is_signed, node->big_endian == self->big_endian ? "native" : order,
                        node->kind == TAG ? " { o0 = 0 ... 1, o2 = 4 ... 5, o1 = 2 ... 3 }" : "");
    }
    ctf_bytes_print(out, " %s;\n", name);
}

/* One bit at a time, as section 4.1.5 words it. */
static void put_at(struct generator *self, uint64_t at, uint64_t value, unsigned bits,
                   bool big_endian) {
    struct ctf_bytes *stream = &self->trace->stream;
    while (8 * (stream->length - self->packet) < at + bits) {
        ctf_bytes_add(stream, "", 1);
    }
    for (unsigned i = 0; i < bits; i++, at++) {
        uint64_t bit = value >> (big_endian ? bits - 1 - i : i) & 1;
        stream->data[self->packet + at / 8] |= (uint8_t)(bit << (big_endian ? 7 - at % 8 : at % 8));
    }
}

static void put(struct generator *self, uint64_t value, unsigned bits) {
    put_at(self, self->at, value, bits, self->big_endian);
    self->at += bits;
}

static void align(struct generator *self, unsigned alignment) {
    put(self, 0, (unsigned)((alignment - self->at % alignment) % alignment));
}

/* Seven bits at a time, the lowest first, until the rest only repeats the sign. */
static void put_variable(struct generator *self, uint64_t value, bool is_signed) {
    uint64_t fill = is_signed && value >> 63 ? UINT64_MAX : 0;
    for (bool goes_on = true; goes_on;) {
        uint64_t low = value & 0x7f;
        value = value >> 7 | fill << 57;
        goes_on = value != fill || (is_signed && low >> 6 != (fill & 1));
        put(self, goes_on ? low | 0x80 : low, 8);
    }
}

static void write_number(struct generator *self, struct node *node) {
    uint64_t value = fxl_random(&self->random) >> (64 - node->bits);
    if (node->kind == FLOAT) {
        value &= ~(UINT64_C(1) << (node->bits - 2)); /* finite */
    } else if (node->kind != INTEGER) {
        value = below(self, node->kind == TAG ? 2 * OPTIONS : 4);
    }
    node->value = value;
    if (node->is_signed && node->bits < 64 && value >> (node->bits - 1)) {
        value -= UINT64_C(1) << node->bits;
    }
    ctf_bytes_print(&self->trace->meaning, " %" PRIx64, value);
    if (node->is_variable) {
        put_variable(self, value, node->is_signed);
        return;
    }
    uint64_t stored = node->is_reversed ? 0 : value;
    for (unsigned i = 0; node->is_reversed && i < node->bits; i++) {
        stored = stored << 1 | (value >> i & 1);
    }
    put_at(self, self->at, stored, node->bits, node->big_endian);
    self->at += node->bits;
}

/* A blob, or text in UTF-16 or UTF-32. The meaning has the bytes before the NUL. */
static void write_units(struct generator *self, const struct node *node) {
    unsigned unit = node->kind == BLOB ? 1 : node->code_unit;
    unsigned length = node->kind == BLOB ? node->length : below(self, node->length + 1);
    bool has_pair = unit == 2 && length > 1 && below(self, 2);
    size_t start = self->trace->stream.length;
    for (unsigned i = 0; i < (node->kind == STRING ? length + 1 : node->length); i++) {
        uint64_t code =
            unit == 1 ? below(self, 256) : (1 + below(self, 0xd7)) << 8 * below(self, 2);
        code = has_pair && i < 2 ? 0xd83d + 0x400 * i : code;
        put_at(self, self->at, i < length ? code : 0, 8 * unit, node->big_endian);
        self->at += (uint64_t)8 * unit;
    }
    ctf_bytes_print(&self->trace->meaning, " x");
    for (unsigned i = 0; i < length * unit; i++) {
        ctf_bytes_print(&self->trace->meaning, "%02x", self->trace->stream.data[start + i]);
    }
}

static void write_text(struct generator *self, const struct node *node) {
    char text[32] = "";
    unsigned length = below(self, node->kind == TEXT ? node->length + 1 : 20);
    for (unsigned i = 0; i < length; i++) {
        text[i] = (char)('a' + below(self, 26));
    }
    if (length > 2 && below(self, 8) == 0) {
        text[1] = '\xc3';
        text[2] = '\xa9';
    }
    for (unsigned i = 0; i < (node->kind == TEXT ? node->length : length + 1); i++) {
        put(self, (uint8_t)text[i], 8);
    }
    ctf_bytes_print(&self->trace->meaning, " '%s'", text);
}

static void write_value(struct generator *self, struct node *node) {
    align(self, node->alignment);
    if (node->kind == BLOB || node->code_unit) {
        write_units(self, node);
    } else if (node->kind == STRING || node->kind == TEXT) {
        write_text(self, node);
    } else if (node->kind == OPTIONAL && node->source->value % 2 == 0) {
        ctf_bytes_print(&self->trace->meaning, " -");
    } else if (node->kind == OPTIONAL) {
        write_value(self, node->children[0]);
    } else if (node->kind == VARIANT) {
        write_value(self, node->children[node->source->value / 2]);
    } else if (node->kind == STRUCTURE) {
        for (unsigned i = 0; i < node->child_count; i++) {
            write_value(self, node->children[i]);
        }
    } else if (node->kind == ARRAY || node->kind == SEQUENCE) {
        for (uint64_t left = node->source ? node->source->value : node->length; left > 0; left--) {
            write_value(self, node->children[0]);
        }
    } else {
        write_number(self, node);
    }
}

/* NOLINTEND(misc-no-recursion) */

static void declare_stream(struct generator *self) {
    ctf_bytes_print(
        &self->trace->metadata,
        "/* CTF 1.8 */\n"
        "typealias integer { size = 8; } := u8;\n"
        "typealias integer { size = 32; } := u32;\n"
        "typealias integer { size = 8; encoding = UTF8; } := letter;\n"
        "trace { major = 1; minor = 8; byte_order = %s;\n"
        "  uuid = \"00010203-0405-0607-0809-0a0b0c0d0e0f\";\n"
        "  packet.header := struct { u32 magic; u8 uuid[16]; }; };\n"
        "clock { name = c; freq = 1000000; offset_s = 1000; offset = 7; };\n"
        "typealias integer { size = 64; map = clock.c.value; } := time;\n"
        "stream {\n"
        "  packet.context := struct { time timestamp_begin; time timestamp_end;\n"
        "    u32 content_size; u32 packet_size; u32 packet_seq_num; u8 cpu_id; };\n"
        "  event.header := struct {\n"
        "    enum : integer { size = 5; } { compact = 0 ... 30, extended = 31 } id;\n"
        "    variant <id> {\n"
        "      struct { integer { size = %u; align = 1; map = clock.c.value; } timestamp; } "
        "compact;\n"
        "      struct { u32 id; time timestamp; } extended;\n"
        "    } v; } align(8); };\n",
        self->big_endian ? "be" : "le", self->time_bits);
}

static void begin_packet(struct generator *self, uint64_t number) {
    self->packet = self->trace->stream.length;
    self->at = 0;
    put(self, 0xc1fc1fc1, 32);
    for (unsigned i = 0; i < 16; i++) {
        put(self, i, 8);
    }
    put(self, self->time, 64);
    self->at = SIZE_AT + 32;
    put(self, number, 32);
    put(self, 2, 8);
}

static void end_packet(struct generator *self) {
    put_at(self, END_AT, self->time, 64, self->big_endian);
    put_at(self, CONTENT_AT, self->at, 32, self->big_endian);
    align(self, 8);
    put(self, 0, 8 * below(self, 2) * below(self, 9));
    put_at(self, SIZE_AT, self->at, 32, self->big_endian);
}

static void write_event(struct generator *self, unsigned id, struct node *payload) {
    bool extended = id > 30 || below(self, 8) == 0;
    self->time += below(self, 1U << (self->time_bits + 2 * extended));
    align(self, 8);
    put(self, extended ? 31 : id, 5);
    if (extended) {
        align(self, 8);
        put(self, id, 32);
    }
    put(self, self->time, extended ? 64 : self->time_bits);
    ctf_bytes_print(&self->trace->meaning, "e%u %" PRIu64, id, self->time);
    write_value(self, payload);
    ctf_bytes_print(&self->trace->meaning, "\n");
}

static void generate(struct ctf_generated *trace, uint64_t seed, size_t event_count, bool is_ctf2) {
    *trace = (struct ctf_generated){.events = calloc(event_count + 1, sizeof *trace->events)};
    struct generator *self = malloc(sizeof *self);
    if (!self || !trace->events) {
        abort();
    }
    self->trace = trace;
    self->random = seed;
    self->is_ctf2 = is_ctf2;
    self->node_count = 0;
    self->big_endian = below(self, 2);
    self->time_bits = 3 + below(self, 25);
    self->time = below(self, 1000);
    if (is_ctf2) {
        declare_ctf2_stream(&trace->metadata, self->big_endian, self->time_bits);
    } else {
        declare_stream(self);
    }
    struct node *payloads[MOST_CLASSES] = {0};
    unsigned class_count = 1 + below(self, MOST_CLASSES);
    unsigned id_step = below(self, 2) ? 1 : 20;
    for (unsigned i = 0; i < class_count; i++) {
        payloads[i] = draw_structure(self, 0);
        if (is_ctf2) {
            declare_ctf2_event(&trace->metadata, i * id_step, payloads[i], self->nodes);
            continue;
        }
        ctf_bytes_print(&trace->metadata, "event { name = e%u; id = %u; fields := ", i * id_step,
                        i * id_step);
        declare(self, payloads[i], "");
        ctf_bytes_print(&trace->metadata, "};\n");
    }
    ctf_bytes_add(&trace->meaning, "", 0);
    uint64_t packets = 0;
    begin_packet(self, packets++);
    for (size_t i = 0; i < event_count; i++) {
        while (below(self, 5) == 0) {
            end_packet(self);
            begin_packet(self, packets++);
        }
        unsigned class = below(self, class_count);
        write_event(self, class * id_step, payloads[class]);
        trace->events[i] =
            (struct ctf_generated_event){self->packet, trace->stream.length, trace->meaning.length};
    }
    end_packet(self);
    free(self);
}

void ctf_generate(struct ctf_generated *trace, uint64_t seed, size_t event_count) {
    generate(trace, seed, event_count, false);
}

void ctf_generate_ctf2(struct ctf_generated *trace, uint64_t seed, size_t event_count) {
    generate(trace, seed, event_count, true);
}

void ctf_generated_free(struct ctf_generated *trace) {
    free(trace->metadata.data);
    free(trace->stream.data);
    free(trace->meaning.data);
    free(trace->events);
}
