#include "text/print_value.h"

#include "core/words.h"

static void put_quote(struct text_output *out, struct text_style style) {
    if (style.form != FXT_TEXT_PEOPLE) {
        fxt_text_puts(out, "\"");
    }
}

static void put_wide(struct text_output *out, uint64_t value, struct text_style style) {
    if (style.form == FXT_TEXT_PEOPLE) {
        fxt_text_put_unsigned(out, value);
    } else {
        fxt_text_put_quoted_unsigned(out, value);
    }
}

/* What prints in several steps is never inlined, so that fxt_text_put_value saves no register. */
static FXL_NEVER_INLINE void put_literal(struct text_output *out, const char *text) {
    fxt_text_puts(out, text);
}

static FXL_NEVER_INLINE void put_reference(struct text_output *out, uint16_t ref) {
    fxt_text_puts(out, "{\"ref\": ");
    fxt_text_put_unsigned(out, ref);
    fxt_text_puts(out, "}");
}

static void put_string(struct text_output *out, const struct fxt_string *string,
                       struct text_style style) {
    bool has_inline_text = string->ref == 0 || string->ref > FXT_INLINE_STRING;
    if (style.form == FXT_TEXT_RAW && !has_inline_text) {
        put_reference(out, string->ref);
    } else if (string->undefined) {
        put_literal(out, "null");
    } else {
        fxt_text_put_text(out, string->text, string->length);
    }
}

static void put_thread_part(struct text_output *out, const struct fxt_thread *thread,
                            enum text_value part, struct text_style style) {
    if (part == VALUE_THREAD_REF) {
        fxt_text_put_unsigned(out, thread->ref);
    } else if (thread->undefined) {
        put_literal(out, "null");
    } else {
        put_wide(out, part == VALUE_PID ? thread->pid : thread->tid, style);
    }
}

static void put_words(struct text_output *out, const struct fxt_bytes *words, bool big_endian) {
    for (size_t at = 0; at + FXT_WORD_BYTES <= words->length; at += FXT_WORD_BYTES) {
        fxt_text_puts(out, at > 0 ? " " : "");
        fxt_text_put_word(out, fxl_load(words->data + at, big_endian));
    }
}

static FXL_NEVER_INLINE void put_frames(struct text_output *out, const struct fxt_record *record,
                                        struct text_style style) {
    fxt_text_puts(out, "[");
    for (size_t i = 0; i < record->as.backtrace.frame_count; i++) {
        fxt_text_puts(out, i > 0 ? ", " : "");
        put_wide(out, record->as.backtrace.frames[i], style);
    }
    fxt_text_puts(out, "]");
}

/* The values that JSON holds in a string with nothing to escape. */
static FXL_NEVER_INLINE void put_quoted(struct text_output *out, const void *member,
                                        enum text_value value, struct text_style style) {
    const struct fxt_bytes *bytes = member;
    put_quote(out, style);
    if (value == VALUE_INT64) {
        fxt_text_put_signed(out, *(const int64_t *)member);
    } else if (value == VALUE_WORD) {
        fxt_text_put_word(out, *(const uint64_t *)member);
    } else if (value == VALUE_WORDS) {
        put_words(out, bytes, style.big_endian);
    } else if (value == VALUE_BYTE_ORDER) {
        fxt_text_puts(out, *(const bool *)member ? "big" : "little");
    } else {
        fxt_text_put_hex(out, bytes->data, bytes->length);
    }
    put_quote(out, style);
}

void fxt_text_put_value(struct text_output *out, const void *owner, const struct text_key *key,
                        struct text_style style) {
    const void *member = fxt_text_member(owner, key);
    uint64_t bits = 0;
    switch (key->value) {
    case VALUE_NUMBER:
        fxt_text_put_unsigned(out, fxt_text_get_number(owner, key));
        break;
    case VALUE_WIDE:
        put_wide(out, *(const uint64_t *)member, style);
        break;
    case VALUE_INT32:
        fxt_text_put_signed(out, *(const int64_t *)member);
        break;
    case VALUE_DOUBLE:
        memcpy(&bits, member, sizeof bits);
        fxt_text_put_double(out, bits);
        break;
    case VALUE_BOOL:
        put_literal(out, *(const bool *)member ? "true" : "false");
        break;
    case VALUE_NONE:
        put_literal(out, "null");
        break;
    case VALUE_TEXT:
    case VALUE_STRING:
        put_string(out, member, style);
        break;
    case VALUE_THREAD_REF:
    case VALUE_PID:
    case VALUE_TID:
    case VALUE_INLINE_TID:
        put_thread_part(out, member, key->value, style);
        break;
    case VALUE_FRAMES:
        put_frames(out, owner, style);
        break;
    case VALUE_INT64:
    case VALUE_WORD:
    case VALUE_WORDS:
    case VALUE_BYTE_ORDER:
    case VALUE_BYTES:
    case VALUE_PAYLOAD:
        put_quoted(out, member, key->value, style);
        break;
    case VALUE_ARGUMENTS:
    case VALUE_PATCHES:
        break;
    }
}
