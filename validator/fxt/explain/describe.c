#include "fxt/explain/describe.h"

#include <inttypes.h>

static void add_kind(struct fxl_text *text, uint64_t header) {
    enum fxl_layout_id layout = fxl_record_layout(header);
    if (layout == LAYOUT_EVENT) {
        fxl_text_add(text, "%s event",
                     fxl_event_type_name((unsigned)fxt_field_get(header, FXT_F_EVENT_TYPE)));
    } else {
        fxl_text_add(text, "%s", fxl_layouts[layout].record);
    }
}

static void add_size(struct fxl_text *text, uint64_t header) {
    fxl_text_add(text, ", ");
    fxl_text_count(text, fxl_record_words(header), "word");
}

void fxl_describe_header(struct fxl_text *text, uint64_t header) {
    add_kind(text, header);
    add_size(text, header);
}

static void add_string(struct fxl_text *text, const char *lead, const struct fxt_string *string) {
    if (string->undefined) {
        fxl_text_add(text, "%s<string %u>", lead, string->ref);
    } else if (string->length) {
        fxl_text_add(text, "%s", lead);
        fxl_text_quote(text, string->text, string->length);
    }
}

static void add_thread(struct fxl_text *text, const struct fxt_record *record) {
    const struct fxt_thread *thread = &record->thread;
    if (thread->undefined) {
        fxl_text_add(text, " on <thread %u>", thread->ref);
    } else if (record->kind == FXT_KIND_USERSPACE_OBJECT) {
        fxl_text_add(text, " in process %" PRIu64, thread->pid);
    } else {
        fxl_text_add(text, " on thread %" PRIu64 "/%" PRIu64, thread->pid, thread->tid);
    }
}

void fxl_describe_record(struct fxl_text *text, const struct fxl_decoded *decoded) {
    const struct fxt_record *record = &decoded->record;
    add_kind(text, decoded->frame.header);
    add_string(text, " ", &record->name);
    add_string(text, " in ", &record->category);
    if (record->kind >= FXT_KIND_PROVIDER_INFO && record->kind <= FXT_KIND_PROVIDER_EVENT) {
        fxl_text_add(text, " for provider %" PRIu32, record->as.provider.id);
    } else if (record->kind == FXT_KIND_STRING || record->kind == FXT_KIND_THREAD) {
        fxl_text_add(text, " for index %u", record->as.definition.index);
    } else if (fxl_has_time_and_thread(decoded)) {
        if (decoded->thread_count) {
            add_thread(text, record);
        }
        if (decoded->timed) {
            fxl_text_add(text, " at %" PRIu64 " ticks", record->timestamp);
        }
    }
    add_size(text, decoded->frame.header);
}

void fxl_describe_argument(struct fxl_text *text, const struct fxl_decoded *decoded, int position) {
    const struct fxt_string *name = &decoded->arguments[position].name;
    fxl_text_add(text, "argument %d", position + 1);
    if (name->length) {
        add_string(text, " (", name);
        fxl_text_add(text, ")");
    }
}

void fxl_describe_place(struct fxl_text *text, const struct fxl_decoded *decoded,
                        const struct fxl_place *place) {
    fxl_text_add(text, "the %s", place->what);
    if (place->argument != FXL_IN_RECORD) {
        fxl_text_add(text, " of ");
        fxl_describe_argument(text, decoded, place->argument);
    }
}

void fxl_show_word(struct fxl_draft *draft, enum fxl_layout_id id, uint64_t value,
                   uint64_t bad_bits) {
    struct fxtlint_field *out = draft->fields;
    const struct fxl_layout *layout = &fxl_layouts[id];
    const char *gap = layout->reserved ? "reserved" : "unknown";
    size_t count = 0;
    uint8_t next = 0;
    for (const struct fxtlint_field *field = layout->fields; field->label; field++) {
        if (field->low > next) {
            out[count++] = (struct fxtlint_field){gap, next, (uint8_t)(field->low - 1)};
        }
        out[count++] = *field;
        next = (uint8_t)(field->high + 1);
    }
    if (next < 64) {
        out[count++] = (struct fxtlint_field){gap, next, 63};
    }
    draft->word = (struct fxtlint_word){layout->label, value, bad_bits, out, count};
}
