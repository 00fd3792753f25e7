#include "damage/ctf/layouts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "common/program.h"
#include "support/trace.h"

/* The ids and fields that Zephyr 3 declares, from 0x10 on. */
#define ZEPHYR                                                                                     \
    "on on onb on on on on on on onoh on     - - or o o ow ow owr o or ow ow owr o o o oww o o o " \
    "or "

const struct layout layouts[LAYOUTS] = {
    {"zephyr", "Zephyr's 34 classes; 32-bit time, 8-bit id", ZEPHYR, 0x10, 0x34, 8, 32, 15,
     .sleeps = true},
    {"crowded", "The same, with 212 of the 256 ids declared", ZEPHYR, 0x10, 0xf0, 8, 32, 15,
     .sleeps = true},
    {"wide", "The same, with 64-bit time and 16-bit id", ZEPHYR, 0x10, 0x130, 16, 64, 15,
     .sleeps = true},
    {"narrow", "16-bit time, 8-bit id from 0, short events", "b  k bb kb x  b k c bk ", 0, 11, 8,
     16, 7, .sleeps = false},
    {"strings", "Strings and sequences, big-endian", "s cs v sxs o sv ", 0, 6, 16, 32, 12,
     .id_is_first = true, .big_endian = true},
    {"aligned", "Numbers aligned to their size", "bq k xq  oc bs ", 1, 7, 8, 64, 10,
     .is_aligned = true},
    {"bits", "27-bit time, 5-bit id, bit fields", "fg x  fgfgk o c ", 0, 12, 5, 27, 10,
     .id_is_first = true},
    {"untimed", "Zephyr's classes, without a time", ZEPHYR, 0x10, 0x34, 8, 0, 0, .sleeps = false},
};

enum {
    MOST_IDS = 512,
    FAVOURITES = 12,
    OBJECTS = 8,
    NAME_BYTES = 20
};

struct writer {
    const struct layout *layout;
    struct fxt_text_buffer bytes;
    size_t at; /* in bits */
    uint64_t seed;
    uint64_t counter;
    size_t object;
};

static unsigned bits_of(char field) {
    static const char letters[] = "fgbkvq";
    static const unsigned bits[] = {3, 13, 8, 16, 16, 64};
    const char *letter = strchr(letters, field);
    return letter ? bits[letter - letters] : 32;
}

static unsigned alignment_of(const struct layout *layout, unsigned bits) {
    if (bits % 8 != 0) {
        return 1;
    }
    return layout->is_aligned ? bits : 8;
}

PRINTF_LIKE(2, 3) static void print(struct fxt_text_buffer *text, const char *format, ...) {
    char line[256];
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    append(text, line, (size_t)length);
}

static void declare_number(struct written_stream *stream, unsigned bits, const char *name) {
    if (bits > 0) {
        print(&stream->metadata, "integer { size = %u; align = %u; } %s; ", bits,
              alignment_of(stream->layout, bits), name);
    }
}

static void declare_class(struct written_stream *stream, unsigned id, const char *fields) {
    struct fxt_text_buffer *text = &stream->metadata;
    print(text, "event { name = e%u; id = %u; fields := struct { ", id, id);
    for (int i = 0; fields[i] != ' '; i++) {
        const char name[] = {fields[i], (char)('0' + i), 0};
        if (fields[i] == 'n') {
            print(text, "integer { size = 8; encoding = ASCII; } %s[%d]; ", name, NAME_BYTES);
        } else if (fields[i] == 's') {
            print(text, "string %s; ", name);
        } else {
            declare_number(stream, bits_of(fields[i]), name);
        }
        if (fields[i] == 'v') {
            print(text, "integer { size = 8; } data[%s]; ", name);
        }
    }
    print(text, "}; };\n");
}

/* Fills in the fields of each declared id. */
static void declare(struct written_stream *stream, const char **classes) {
    const struct layout *layout = stream->layout;
    print(&stream->metadata,
          "/* CTF 1.8 */\ntrace { major = 1; minor = 8; byte_order = %s; };\n"
          "stream { event.header := struct { ",
          layout->big_endian ? "be" : "le");
    declare_number(stream, layout->id_is_first ? layout->id_bits : 0, "id");
    declare_number(stream, layout->time_bits, "timestamp");
    declare_number(stream, layout->id_is_first ? 0 : layout->id_bits, "id");
    print(&stream->metadata, "}; };\n");
    const char *fields = layout->classes;
    for (unsigned id = layout->first_id; id < layout->end_id; id++) {
        if (*fields != '-') {
            classes[id] = fields;
            declare_class(stream, id, fields);
        }
        fields = strchr(fields, ' ') + 1;
        fields = *fields ? fields : layout->classes;
    }
}

static void align(struct writer *self, unsigned alignment) {
    self->at += (alignment - self->at % alignment) % alignment;
    while (8 * self->bytes.length < self->at) {
        append(&self->bytes, "", 1);
    }
}

static void put(struct writer *self, uint64_t value, unsigned bits) {
    align(self, bits ? alignment_of(self->layout, bits) : 1);
    for (unsigned i = 0; i < bits; i++, self->at++) {
        append(&self->bytes, "", self->at % 8 == 0);
        bool is_reversed = self->layout->big_endian;
        unsigned bit = value >> (is_reversed ? bits - 1 - i : i) & 1;
        self->bytes.data[self->at / 8] |=
            (uint8_t)(bit << (is_reversed ? 7 - self->at % 8 : self->at % 8));
    }
}

static void put_text(struct writer *self, const char *text, size_t room) {
    for (size_t i = 0; i < room; i++) {
        put(self, i < strlen(text) ? (uint8_t)text[i] : 0, 8);
    }
}

static uint64_t draw_value(struct writer *self, char field) {
    switch (field) {
    case 'o':
        self->object = random_below(&self->seed, OBJECTS);
        return 0x20000400 + 0x1c8 * self->object;
    case 'q':
        return UINT64_C(0x7f3a10000000) + 16 * random_below(&self->seed, 1 << 20);
    case 'c':
        return ++self->counter;
    case 'r':
        return random_below(&self->seed, 8) ? 0 : (uint64_t)-11;
    case 'w':
        return random_below(&self->seed, 2) ? UINT32_MAX : 100 * random_below(&self->seed, 6);
    case 'h':
        return UINT64_C(512) << random_below(&self->seed, 4);
    case 'b':
    case 'v':
        return random_below(&self->seed, 16);
    default:
        return fxl_random(&self->seed);
    }
}

static void put_field(struct writer *self, char field) {
    static const char *const names[OBJECTS] = {"main",    "idle",       "sysworkq", "thread_a",
                                               "logging", "shell_uart", "BT RX",    "unknown"};
    if (field == 'n') {
        put_text(self, names[self->object], NAME_BYTES);
    } else if (field == 's') {
        char text[64];
        int length = snprintf(text, sizeof text, "%s sent %zu bytes to a queue",
                              names[random_below(&self->seed, OBJECTS)],
                              (size_t)(self->counter++ * 7919 % 1000));
        text[random_below(&self->seed, (size_t)length + 1)] = 0;
        put_text(self, text, strlen(text) + 1);
    } else {
        uint64_t value = draw_value(self, field);
        put(self, value, bits_of(field));
        for (; field == 'v' && value > 0; value--) {
            put(self, fxl_random(&self->seed), 8);
        }
    }
}

static void put_event(struct writer *self, struct written_event event, const char *fields) {
    const struct layout *layout = self->layout;
    align(self, layout->is_aligned ? layout->time_bits : 1);
    put(self, event.id, layout->id_is_first ? layout->id_bits : 0);
    put(self, event.time, layout->time_bits);
    put(self, event.id, layout->id_is_first ? 0 : layout->id_bits);
    unsigned widest = 1;
    for (const char *field = fields; layout->is_aligned && *field != ' '; field++) {
        unsigned bits = *field == 's' ? 8 : bits_of(*field);
        widest = bits > widest ? bits : widest;
    }
    align(self, widest);
    for (; *fields != ' '; fields++) {
        put_field(self, *fields);
    }
}

static unsigned draw_id(struct writer *self, const char *const *classes) {
    for (;;) {
        size_t id = random_below(&self->seed, self->layout->end_id);
        if (classes[id]) {
            return (unsigned)id;
        }
    }
}

static uint64_t draw_step(struct writer *self) {
    const struct layout *layout = self->layout;
    if (layout->sleeps && random_below(&self->seed, 25) == 0) {
        return random_below(&self->seed, 1 << 29);
    }
    size_t least = ((size_t)1 << layout->step_bits) >> (1 + random_below(&self->seed, 4));
    return layout->time_bits ? least + random_below(&self->seed, 3 * least) : 0;
}

void stream_write(struct written_stream *stream, const struct layout *layout, size_t events,
                  uint64_t seed) {
    *stream = (struct written_stream){.layout = layout,
                                      .source.count = events,
                                      .source.starts = resize(NULL, (events + 1) * sizeof(size_t)),
                                      .events = resize(NULL, events * sizeof *stream->events)};
    const char *classes[MOST_IDS] = {0};
    declare(stream, classes);
    struct writer writer = {.layout = layout, .seed = seed};
    unsigned favourites[FAVOURITES];
    for (size_t i = 0; i < FAVOURITES; i++) {
        favourites[i] = draw_id(&writer, classes);
    }
    uint64_t time = layout->time_bits ? fxl_random(&writer.seed) >> (30 + seed % 20) : 0;
    for (size_t i = 0; i < events; i++) {
        unsigned id = random_below(&writer.seed, 8)
                          ? favourites[random_below(&writer.seed, FAVOURITES)]
                          : draw_id(&writer, classes);
        time += draw_step(&writer);
        stream->source.starts[i] = writer.bytes.length;
        stream->events[i] = (struct written_event){id, time};
        put_event(&writer, stream->events[i], classes[id]);
    }
    stream->source.starts[events] = writer.bytes.length;
    stream->source.bytes = writer.bytes;
}

void stream_free(struct written_stream *stream) {
    free(stream->metadata.data);
    free(stream->events);
    source_free(&stream->source);
}

struct fxt_text_buffer undeclared_event(const struct written_stream *stream, size_t before,
                                        uint64_t seed) {
    static const char *const fields[] = {" ", "o ", "on ", "xx ", "owr "};
    struct writer writer = {.layout = stream->layout, .seed = seed};
    size_t lead = stream->source.starts[before] % 8;
    put_text(&writer, "", lead);
    uint64_t later = stream->events[before].time;
    uint64_t earlier = stream->events[before > 0 ? before - 1 : 0].time;
    put_event(&writer,
              (struct written_event){stream->layout->end_id + seed % 8, (earlier + later) / 2},
              fields[random_below(&writer.seed, COUNT_OF(fields))]);
    writer.bytes.length -= lead;
    memmove(writer.bytes.data, writer.bytes.data + lead, writer.bytes.length);
    return writer.bytes;
}
