#include "ctf/accept.h"

#include "core/compiler.h"
#include "core/utf16.h"

/* The position after a string of ASCII, or one past `end`. */
static FXL_ALWAYS_INLINE uint64_t pass_string(const struct ctf_cursor *cursor, uint64_t at) {
    const uint64_t ones = UINT64_C(0x0101010101010101);
    for (; at < cursor->end; at += 64) {
        const uint8_t *bytes = ctf_byte_at(cursor, at);
        uint64_t word = fxl_load(bytes, false);
        uint64_t stops = (word | (word - ones)) & ones << 7;
        if (stops) {
            /* A one in each byte below the lowest stop, summed in the top byte. */
            uint64_t count = ((((stops & (0 - stops)) >> 7) - 1) & ones) * ones >> 56;
            return bytes[count] == 0 ? at + 8 * (count + 1) : cursor->end + 1;
        }
    }
    return cursor->end + 1;
}

/* The bits of valid text in UTF-16 or UTF-32 within `room` bytes, or more than the room has. */
static FXL_NEVER_INLINE uint64_t units_bits(const struct ctf_field *field, const uint8_t *bytes,
                                            uint64_t room, const uint64_t *slots) {
    uint64_t size = field->kind == CTF_ARRAY ? field->length : slots[field->source];
    size = field->kind == CTF_STRING ? room : size;
    if (size > room) {
        return 8 * (room + 1);
    }
    size_t valid = 0;
    size_t length =
        fxl_units_length(bytes, (size_t)size, field->code_unit, field->big_endian, &valid);
    bool is_split = length < size && size - length < field->code_unit;
    size = field->kind == CTF_STRING ? (uint64_t)length + field->code_unit : size;
    return 8 * (valid == length && !is_split ? size : room + 1);
}

static FXL_ALWAYS_INLINE void take_value(struct ctf_cursor *cursor, const struct ctf_field *field,
                                         uint64_t value, unsigned bits, uint64_t *id) {
    if (field->role == CTF_ROLE_TIME) {
        cursor->clock = ctf_advance_clock(cursor->clock, value, bits);
    } else if (field->role == CTF_ROLE_EVENT_CLASS) {
        *id = value;
    }
    cursor->slots[field->slot] = field->is_signed ? ctf_extend_sign(value, bits) : value;
}

static FXL_ALWAYS_INLINE void take_number(struct ctf_cursor *cursor, const struct ctf_field *field,
                                          uint64_t *id) {
    uint64_t value =
        ctf_bits(ctf_byte_at(cursor, cursor->at), cursor->at % 8, field->bits, field->big_endian);
    value = field->is_reversed ? ctf_reverse_bits(value, field->bits) : value;
    take_value(cursor, field, value, field->bits, id);
    cursor->at += field->bits;
}

static FXL_ALWAYS_INLINE void take_variable(struct ctf_cursor *cursor,
                                            const struct ctf_field *field, uint64_t *id) {
    struct ctf_variable number =
        ctf_read_variable(ctf_byte_at(cursor, cursor->at), field->is_signed);
    if (number.bits == 0) {
        cursor->at = cursor->end + 1;
        return;
    }
    take_value(cursor, field, number.value, number.bits, id);
    cursor->at += 8 * (uint64_t)number.bytes;
}

static FXL_ALWAYS_INLINE void take_word(struct ctf_cursor *cursor, const struct ctf_step *step,
                                        uint64_t *id) {
    uint64_t value =
        fxl_load(ctf_byte_at(cursor, cursor->at), false) >> cursor->at % 8 & step->mask;
    cursor->clock += (value - cursor->clock) & step->time_mask;
    *id = step->is_id ? value : *id;
    cursor->slots[step->slot] = value;
    cursor->at += step->bits;
}

static FXL_ALWAYS_INLINE const struct ctf_step *
after_test(const struct ctf_step *program, const struct ctf_step *step, const uint64_t *slots) {
    bool is_there = ctf_range_of(step->field->ranges, slots[step->field->source]);
    return is_there ? step + 1 : program + step->jump;
}

/* The cursor may pass `end` within a step; the next one notices before it reads. */
static FXL_ALWAYS_INLINE bool run(const struct ctf_step *program, struct ctf_cursor *cursor,
                                  uint64_t *id) {
    for (const struct ctf_step *step = program;;) {
        cursor->at = ((cursor->at + step->low_bits) & ~step->low_bits) + step->skip;
        if (cursor->at > cursor->end) {
            return false;
        }
        if (step->action == CTF_DO_WORD) {
            take_word(cursor, step, id);
            if (step++->is_last) {
                return cursor->at <= cursor->end;
            }
            continue;
        }
        const struct ctf_field *field = step->field;
        if (step->action == CTF_DO_END) {
            return true;
        }
        if (step->action == CTF_DO_NUMBER) {
            take_number(cursor, field, id);
        } else if (step->action == CTF_DO_CHOOSE) {
            const struct ctf_range *range =
                ctf_range_of(field->ranges, cursor->slots[field->source]);
            if (!range) {
                return false;
            }
            step = program + step->jumps[range - field->ranges->items];
            continue;
        } else if (step->action == CTF_DO_JUMP) {
            step = program + step->jump;
            continue;
        } else if (step->action == CTF_DO_STRING) {
            cursor->at = pass_string(cursor, cursor->at);
        } else if (step->action == CTF_DO_SEQUENCE) {
            cursor->at += ctf_array_bits(field + 1, cursor->slots[field->source]);
        } else if (step->action == CTF_DO_VARIABLE) {
            take_variable(cursor, field, id);
        } else if (step->action == CTF_DO_UNITS) {
            cursor->at += units_bits(field, ctf_byte_at(cursor, cursor->at),
                                     (cursor->end - cursor->at) / 8, cursor->slots);
        } else if (step->action == CTF_DO_IF) {
            step = after_test(program, step, cursor->slots);
            continue;
        } else if (step->action == CTF_DO_GIVE_UP) {
            return false;
        }
        step++;
    }
}

uint64_t ctf_accept(const struct ctf_step *header, const struct ctf_step *const *bodies,
                    const struct ctf_stream_class *stream, struct ctf_cursor *cursor,
                    uint64_t latest, uint64_t most, struct ctf_event *event) {
    if (stream->event_count == 0) {
        return 0;
    }
    struct ctf_cursor ahead = *cursor;
    struct ctf_event last = *event;
    uint64_t count = 0;
    for (; count < most; count++) {
        uint64_t start = ahead.at;
        uint64_t clock = ahead.clock;
        uint64_t id = stream->events[0].id;
        bool clean = run(header, &ahead, &id) && ahead.clock >= last.time && ahead.clock <= latest;
        uint64_t time = ahead.clock;
        const struct ctf_event_class *class = clean ? ctf_event_class_of(stream, id) : NULL;
        if (!class || !run(bodies[class->index], &ahead, &id) || ahead.at == start) {
            ahead.at = start;
            ahead.clock = clock;
            break;
        }
        last = (struct ctf_event){class, start, time};
    }
    *cursor = ahead;
    *event = last;
    return count;
}
