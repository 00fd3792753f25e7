#include "text/people.h"

#include <inttypes.h>
#include <stdio.h>

#include "format/ticks.h"
#include "text/print_value.h"

enum {
    SHOWN_BYTES = 16 /* of a payload or of extra words */
};

static bool is_key(const struct text_key *key, const char *name) {
    return strcmp(key->name, name) == 0;
}

static void format_seconds(char *text, size_t size, uint64_t ticks, uint64_t rate) {
    rate = rate > 0 ? rate : FXT_DEFAULT_TICKS_PER_SECOND;
    (void)snprintf(text, size, "%" PRIu64 ".%09" PRIu64, ticks / rate,
                   fxl_ticks_to_ns(ticks % rate, rate));
}

/* The offset, the time if there is one, and the type. */
static void put_columns(struct text_output *out, const struct fxt_record *record,
                        const struct text_type *type) {
    char seconds[48] = "";
    for (const struct text_key *key = type->keys; key->name; key++) {
        if (is_key(key, "ts") && record->source.condition != FXT_UNREADABLE) {
            format_seconds(seconds, sizeof seconds, record->timestamp,
                           record->source.ticks_per_second);
        }
    }
    char columns[128];
    (void)snprintf(columns, sizeof columns, "%10" PRIu64 " %16s  %s", record->source.offset,
                   seconds, type->name);
    fxt_text_puts(out, columns);
}

/* Like fxt_text_put_value, but long binary values are cut. */
static void put_brief_value(struct text_output *out, const void *owner, const struct text_key *key,
                            struct text_style style) {
    if (key->value != VALUE_BYTES && key->value != VALUE_PAYLOAD && key->value != VALUE_WORDS) {
        fxt_text_put_value(out, owner, key, style);
        return;
    }
    struct fxt_bytes bytes = *(const struct fxt_bytes *)fxt_text_member(owner, key);
    uint64_t length = bytes.length;
    if (key->value == VALUE_PAYLOAD) {
        length = ((const struct fxt_record *)owner)->as.blob.length;
    }
    bytes.length = bytes.length < SHOWN_BYTES ? bytes.length : SHOWN_BYTES;
    fxt_text_puts(out, "<");
    fxt_text_put_value(out, &bytes, &(struct text_key){.value = key->value}, style);
    if (length > bytes.length && key->value == VALUE_WORDS) {
        fxt_text_puts(out, "...");
    } else if (length > bytes.length) {
        fxt_text_puts(out, "... ");
        fxt_text_put_unsigned(out, length);
        fxt_text_puts(out, " bytes");
    }
    fxt_text_puts(out, ">");
}

static void put_arguments(struct text_output *out, const struct fxt_record *record,
                          struct text_style style) {
    for (size_t i = 0; i < record->argument_count; i++) {
        const struct fxt_argument *argument = &record->arguments[i];
        const struct text_type *type = fxt_text_argument_type(argument);
        fxt_text_puts(out, i > 0 ? ", " : " {");
        fxt_text_put_value(out, argument, type->keys, style);
        fxt_text_puts(out, ": ");
        fxt_text_puts(out, type->name);
        for (const struct text_key *key = type->keys + 1; key->name; key++) {
            if (key->value != VALUE_NONE && fxt_text_has_key(argument, key, FXT_TEXT_RESOLVED)) {
                fxt_text_puts(out, " ");
                put_brief_value(out, argument, key, style);
            }
        }
    }
    fxt_text_puts(out, record->argument_count > 0 ? "}" : "");
}

static void put_key(struct text_output *out, const struct fxt_record *record,
                    const struct text_key *key) {
    struct text_style style = {FXT_TEXT_PEOPLE, record->source.big_endian};
    if (key->value == VALUE_ARGUMENTS) {
        put_arguments(out, record, style);
        return;
    }
    fxt_text_puts(out, " ");
    fxt_text_puts(out, key->name);
    fxt_text_puts(out, "=");
    if (is_key(key, "end")) {
        char seconds[48];
        format_seconds(seconds, sizeof seconds, record->as.event.end,
                       record->source.ticks_per_second);
        fxt_text_puts(out, seconds);
    } else {
        put_brief_value(out, record, key, style);
    }
}

void fxt_text_describe(struct text_output *out, const struct fxt_record *record) {
    const struct text_type *type = fxt_text_record_type(record);
    put_columns(out, record, type);
    if (record->source.condition == FXT_UNREADABLE) {
        fxt_text_puts(out, " (unreadable)\n");
        return;
    }
    enum fxt_text_form form = type->flags & IN_RESOLVED ? FXT_TEXT_RESOLVED : FXT_TEXT_RAW;
    for (const struct text_key *key = type->keys; key->name; key++) {
        /* The provider in force shows in the section records, which have lines here. */
        bool is_provider_in_force = !(key->flags & IN_RAW);
        if (!is_provider_in_force && !is_key(key, "ts") && fxt_text_has_key(record, key, form)) {
            put_key(out, record, key);
        }
    }
    fxt_text_puts(out, record->source.condition == FXT_FAULTY ? " (faulty)\n" : "\n");
}
