#include "fxt/decode/checks.h"

#include "core/utf8.h"
#include "core/words.h"

static void add_byte_fault(struct fxl_decoded *decoded, enum fxl_rule rule,
                           const struct fxl_byte_run *byte_run, size_t position) {
    struct fxl_place place = byte_run->place;
    place.layout = LAYOUT_BYTE_RUN;
    place.word = byte_run->first_word + position / FXT_WORD_BYTES;
    place.value = fxl_load(decoded->frame.bytes + place.word * FXT_WORD_BYTES, false);
    place.bits = UINT64_C(0xff) << (position % FXT_WORD_BYTES * 8);
    fxl_add_fault(decoded, rule, place, 0, position)->byte_run = byte_run;
}

static void check_text(struct fxl_decoded *decoded, const struct fxl_byte_run *byte_run) {
    const struct fxt_string *string = byte_run->string;
    if (string->ref == FXT_INLINE_STRING) {
        fxl_add_fault(decoded, RULE_EMPTY_INLINE_STRING, byte_run->place, 0, 0);
    }
    if (byte_run->length > FXT_MAX_STRING_BYTES) {
        fxl_add_fault(decoded, RULE_LONG_STRING, byte_run->place, FXT_MAX_STRING_BYTES,
                      byte_run->length);
    }
    if (byte_run->length == 0 || byte_run->any_bytes) {
        return;
    }
    size_t valid = fxl_utf8_valid_prefix((const uint8_t *)string->text, string->length);
    const char *nul = memchr(string->text, '\0', string->length);
    if (valid < string->length) {
        add_byte_fault(decoded, RULE_INVALID_UTF8, byte_run, valid);
    } else if (nul) {
        add_byte_fault(decoded, RULE_NUL_IN_STRING, byte_run, (size_t)(nul - string->text));
    }
}

static void flag_field(struct fxl_decoded *decoded, enum fxl_rule rule, enum fxt_field field,
                       const char *what) {
    fxl_add_fault(decoded, rule, fxl_header_place(decoded, field, what), 0,
                  fxt_field_get(decoded->frame.header, field));
}

static bool is_named(const struct fxt_string *name, const char *literal) {
    return fxl_text_is(name->text, name->length, literal);
}

static void expect_type(struct fxl_decoded *decoded, const char *name,
                        enum fxt_argument_type type) {
    for (size_t i = 0; i < decoded->record.argument_count; i++) {
        const struct fxt_argument *argument = &decoded->arguments[i];
        if (argument->type != type && is_named(&argument->name, name)) {
            struct fxl_place place = decoded->argument_places[i];
            place.bits = fxl_field_mask(FXT_F_ARG_TYPE);
            fxl_add_fault(decoded, RULE_ARGUMENT_TYPE, place, type, argument->type);
        }
    }
}

static void check_event(struct fxl_decoded *decoded) {
    const struct fxt_record *record = &decoded->record;
    if (record->as.event.type == FXT_EVENT_COUNTER && !fxl_has_numeric_argument(record)) {
        flag_field(decoded, RULE_COUNTER_WITHOUT_VALUE, FXT_F_EVENT_ARGUMENT_COUNT, "counter");
    }
    if (record->as.event.type != FXT_EVENT_DURATION_COMPLETE) {
        return;
    }
    if (record->as.event.end < record->timestamp) {
        fxl_add_fault(
            decoded, RULE_NEGATIVE_DURATION,
            fxl_number_place(decoded->content_words - 1, record->as.event.end, "end time"),
            record->timestamp, record->as.event.end);
    }
    if (is_named(&record->name, FXL_DROP_EVENT_NAME) &&
        is_named(&record->category, "kernel:meta")) {
        flag_field(decoded, RULE_BUFFER_FULL, FXT_F_EVENT_NAME, "name");
    }
}

static void check_state(struct fxl_decoded *decoded, enum fxt_field field) {
    uint8_t state = decoded->record.as.scheduling.outgoing_state;
    if (state > FXT_STATE_DEAD) {
        flag_field(decoded, RULE_UNASSIGNED_VALUE, field, "thread state");
    } else if (state == FXT_STATE_RUNNING && decoded->record.kind == FXT_KIND_LEGACY_SWITCH) {
        flag_field(decoded, RULE_OUTGOING_RUNNING, field, "thread state");
    }
}

static void check_definition(struct fxl_decoded *decoded) {
    bool is_string = decoded->record.kind == FXT_KIND_STRING;
    if (decoded->record.as.definition.index == 0) {
        flag_field(decoded, RULE_INDEX_ZERO, is_string ? FXT_F_STRING_INDEX : FXT_F_THREAD_INDEX,
                   is_string ? "string" : "thread");
    } else if (is_string && decoded->record.name.length == 0) {
        flag_field(decoded, RULE_EMPTY_STRING_RECORD, FXT_F_STRING_LENGTH, "string");
    }
}

static void check_values(struct fxl_decoded *decoded) {
    const struct fxt_record *record = &decoded->record;
    switch (record->kind) {
    case FXT_KIND_PROVIDER_EVENT:
        flag_field(decoded,
                   record->as.provider.event == FXT_PROVIDER_BUFFER_FULL ? RULE_BUFFER_FULL
                                                                         : RULE_UNASSIGNED_VALUE,
                   FXT_F_PROVIDER_EVENT, "provider event");
        break;
    case FXT_KIND_PADDING:
        flag_field(decoded, RULE_PADDING_RECORD, FXT_F_METADATA_TYPE, "record");
        break;
    case FXT_KIND_INITIALIZATION:
        if (record->as.initialization.ticks_per_second == 0) {
            fxl_add_fault(decoded, RULE_ZERO_TICK_RATE, fxl_number_place(1, 0, "tick rate"), 0, 0);
        }
        break;
    case FXT_KIND_STRING:
    case FXT_KIND_THREAD:
        check_definition(decoded);
        break;
    case FXT_KIND_EVENT:
        check_event(decoded);
        break;
    case FXT_KIND_BLOB:
        if (record->as.blob.type < FXT_BLOB_DATA || record->as.blob.type > FXT_BLOB_PERFETTO) {
            flag_field(decoded, RULE_UNASSIGNED_VALUE, FXT_F_BLOB_TYPE, "blob type");
        }
        break;
    case FXT_KIND_KERNEL_OBJECT:
        if (!fxl_object_type_is_assigned(record->as.kernel_object.type)) {
            flag_field(decoded, RULE_UNASSIGNED_VALUE, FXT_F_OBJECT_TYPE, "kernel object type");
        }
        break;
    case FXT_KIND_LEGACY_SWITCH:
        check_state(decoded, FXT_F_LEGACY_OUTGOING_STATE);
        break;
    case FXT_KIND_CONTEXT_SWITCH:
        check_state(decoded, FXT_F_SWITCH_OUTGOING_STATE);
        break;
    default:
        break;
    }
}

void fxl_check_content(struct fxl_decoded *decoded) {
    if (decoded->overrun) {
        return;
    }
    for (size_t i = 0; i < decoded->byte_run_count; i++) {
        if (decoded->byte_runs[i].string) {
            check_text(decoded, &decoded->byte_runs[i]);
        }
    }
    check_values(decoded);
    for (const struct fxl_convention *convention = fxl_conventions(&decoded->record);
         convention->name; convention++) {
        expect_type(decoded, convention->name, convention->type);
    }
}
