#include "text/print.h"

#include <stdio.h>
#include <stdlib.h>

#include "core/words.h"
#include "text/people.h"
#include "text/print_value.h"

/* What is still to come of a record that arrives in pieces: payload, padding, then extra words. */
struct tail {
    bool open;
    bool in_string; /* of the payload or of the extra words */
    bool in_extra;
    uint64_t payload_left;
    uint64_t padding_left;
    uint64_t rest_left; /* all that the record's start did not hold */
    uint8_t word[FXT_WORD_BYTES];
    size_t word_used;
};

/* What is printed of a type of line or argument, worked out once for the printer's form. */
struct plan {
    char type_text[48];
    size_t type_length;
    const struct text_key *keys[FXT_TEXT_MAX_KEYS]; /* NULL ends them */
};

struct fxt_text_printer {
    struct text_style style;
    unsigned plain_values; /* a bit for each enum text_value that always prints, and in one piece */
    struct tail tail;
    struct text_output out;
    struct plan *argument_plans;
    struct plan plans[]; /* of the lines, then of the arguments, as in their tables */
};

static size_t count_types(const struct text_type *types) {
    size_t count = 0;
    while (types[count].name) {
        count++;
    }
    return count;
}

static void make_plans(struct plan *plan, const struct text_type *type, const char *before_type,
                       enum fxt_text_form form) {
    for (; type->name; type++, plan++) {
        (void)snprintf(plan->type_text, sizeof plan->type_text, "%s\"type\": \"%s\"", before_type,
                       type->name);
        plan->type_length = strlen(plan->type_text);
        const struct text_key **kept = plan->keys;
        for (const struct text_key *key = type->keys; key->name; key++) {
            if (fxt_text_prints_key(key, form)) {
                *kept++ = key;
            }
        }
    }
}

struct fxt_text_printer *fxt_text_printer_new(enum fxt_text_form form, fxt_text_sink_fn *sink,
                                              void *context) {
    size_t lines = count_types(fxt_text_line_types);
    size_t plans = lines + count_types(fxt_text_argument_types);
    struct fxt_text_printer *printer = calloc(1, sizeof *printer + plans * sizeof(struct plan));
    if (printer) {
        printer->style.form = form;
        printer->out.sink = sink;
        printer->out.context = context;
        printer->plain_values =
            ~(fxt_text_optional_values(form) | 1U << VALUE_PAYLOAD | 1U << VALUE_ARGUMENTS);
        printer->argument_plans = printer->plans + lines;
        make_plans(printer->plans, fxt_text_line_types, "{", form);
        make_plans(printer->argument_plans, fxt_text_argument_types, ", ", form);
    }
    return printer;
}

void fxt_text_printer_free(struct fxt_text_printer *printer) {
    free(printer);
}

/* These two copy the whole array, since a memcpy of fixed length is inlined. */
static inline void put_lead(struct text_output *out, const struct text_key *key) {
    memcpy(fxt_text_room(out, sizeof key->lead), key->lead, sizeof key->lead);
    out->used += key->lead_length;
}

static inline void put_type(struct text_output *out, const struct plan *plan) {
    memcpy(fxt_text_room(out, sizeof plan->type_text), plan->type_text, sizeof plan->type_text);
    out->used += plan->type_length;
}

static inline bool is_plain(const struct fxt_text_printer *printer, const struct text_key *key) {
    return printer->plain_values >> key->value & 1;
}

static void put_argument(struct fxt_text_printer *printer, const struct fxt_argument *argument) {
    struct text_output *out = &printer->out;
    const struct plan *plan =
        &printer->argument_plans[fxt_text_argument_type(argument) - fxt_text_argument_types];
    fxt_text_puts(out, "{\"name\": ");
    fxt_text_put_value(out, argument, plan->keys[0], printer->style);
    put_type(out, plan);
    for (const struct text_key *const *next = plan->keys + 1; *next; next++) {
        const struct text_key *key = *next;
        if (is_plain(printer, key) || fxt_text_has_value(argument, key, printer->style.form)) {
            put_lead(out, key);
            fxt_text_put_value(out, argument, key, printer->style);
        }
    }
    fxt_text_puts(out, "}");
}

static void put_arguments(struct fxt_text_printer *printer, const struct fxt_record *record) {
    fxt_text_puts(&printer->out, "[");
    for (size_t i = 0; i < record->argument_count; i++) {
        if (i > 0) {
            fxt_text_puts(&printer->out, ", ");
        }
        put_argument(printer, &record->arguments[i]);
    }
    fxt_text_puts(&printer->out, "]");
}

static void put_tail_byte(struct fxt_text_printer *printer, uint8_t byte) {
    struct tail *tail = &printer->tail;
    if (tail->padding_left > 0) {
        tail->padding_left--;
        return;
    }
    tail->word[tail->word_used++] = byte;
    if (tail->word_used < FXT_WORD_BYTES) {
        return;
    }
    if (tail->in_extra) {
        fxt_text_puts(&printer->out, " ");
    } else {
        fxt_text_puts(&printer->out, tail->in_string ? "\", \"extra\": \"" : ", \"extra\": \"");
    }
    fxt_text_put_word(&printer->out, fxl_load(tail->word, printer->style.big_endian));
    tail->in_string = true;
    tail->in_extra = true;
    tail->word_used = 0;
}

static void put_tail(struct fxt_text_printer *printer, const uint8_t *bytes, size_t length) {
    struct tail *tail = &printer->tail;
    size_t payload = tail->payload_left < length ? (size_t)tail->payload_left : length;
    fxt_text_put_hex(&printer->out, bytes, payload);
    tail->payload_left -= payload;
    for (size_t at = payload; at < length; at++) {
        put_tail_byte(printer, bytes[at]);
    }
}

/* `key` is the payload or the extra words, whichever the record has first. */
static void open_tail(struct fxt_text_printer *printer, const struct fxt_record *record,
                      const struct text_key *key) {
    struct tail *tail = &printer->tail;
    *tail = (struct tail){.open = true};
    tail->rest_left = record->source.size - record->source.bytes.length;
    if (key->value == VALUE_PAYLOAD) {
        put_lead(&printer->out, key);
        fxt_text_puts(&printer->out, "\"");
        tail->in_string = true;
        tail->payload_left = record->as.blob.length;
        put_tail(printer, record->as.blob.payload.data, record->as.blob.payload.length);
        if (tail->payload_left > 0) {
            tail->padding_left = (0 - record->as.blob.length) % FXT_WORD_BYTES;
        }
    }
    put_tail(printer, record->extra.data, record->extra.length);
}

static void close_tail(struct fxt_text_printer *printer) {
    struct tail *tail = &printer->tail;
    if (tail->open) {
        fxt_text_puts(&printer->out, tail->in_string ? "\"" : "");
        fxt_text_puts(&printer->out, tail->rest_left > 0 ? ", \"incomplete\": true}\n" : "}\n");
        tail->open = false;
    }
}

static void put_line(struct fxt_text_printer *printer, const struct fxt_record *record,
                     const struct text_type *type) {
    struct text_output *out = &printer->out;
    bool in_pieces = record->source.bytes.length < record->source.size;
    if (printer->tail.open) {
        close_tail(printer);
    }
    printer->style.big_endian = record->source.big_endian;
    const struct plan *plan = &printer->plans[type - fxt_text_line_types];
    put_type(out, plan);
    for (const struct text_key *const *next = plan->keys; *next; next++) {
        const struct text_key *key = *next;
        if (FXL_UNLIKELY(!is_plain(printer, key))) {
            if (in_pieces && (key->value == VALUE_PAYLOAD || key->value == VALUE_WORDS)) {
                open_tail(printer, record, key);
                return;
            }
            if (key->value == VALUE_ARGUMENTS) {
                put_lead(out, key);
                put_arguments(printer, record);
                continue;
            }
            if (!fxt_text_has_value(record, key, printer->style.form)) {
                continue;
            }
        }
        put_lead(out, key);
        fxt_text_put_value(out, record, key, printer->style);
    }
    fxt_text_puts(out, "}\n");
}

bool fxt_text_print(struct fxt_text_printer *printer, const struct fxt_record *record) {
    const struct text_type *type = fxt_text_record_type(record);
    if (printer->style.form == FXT_TEXT_PEOPLE) {
        fxt_text_describe(&printer->out, record);
    } else if (fxt_text_in_form(type->flags, printer->style.form) &&
               record->source.condition != FXT_UNREADABLE) {
        put_line(printer, record, type);
    }
    return !printer->out.failed;
}

bool fxt_text_print_rest(struct fxt_text_printer *printer, const uint8_t *bytes, size_t length) {
    struct tail *tail = &printer->tail;
    if (tail->open) {
        size_t taken = tail->rest_left < length ? (size_t)tail->rest_left : length;
        put_tail(printer, bytes, taken);
        tail->rest_left -= taken;
        if (tail->rest_left == 0) {
            close_tail(printer);
        }
    }
    return !printer->out.failed;
}

bool fxt_text_print_literal(struct fxt_text_printer *printer, enum fxt_text_content content,
                            struct fxt_bytes bytes, bool big_endian) {
    struct fxt_record holder = {.extra = bytes, .source.big_endian = big_endian};
    put_line(printer, &holder, fxt_text_content_type(content));
    return !printer->out.failed;
}

bool fxt_text_printer_finish(struct fxt_text_printer *printer) {
    close_tail(printer);
    return fxt_text_flush(&printer->out);
}
