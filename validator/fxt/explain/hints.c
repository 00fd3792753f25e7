/* Each function tests for one mistake that real writers have made, and names it if it fits. */
#include "fxt/explain/explain.h"

#include <inttypes.h>

#include "core/utf8.h"
#include "core/words.h"

enum {
    SIZE_MODULUS = FXT_MAX_RECORD_WORDS + 1,
    PROVIDERS_SEARCHED = 256
};

static bool reads_well_with(const struct fxl_case *about, uint64_t header) {
    struct fxl_frame frame = about->decoded->frame;
    frame.header = header;
    fxl_decode(about->scratch, frame);
    return fxl_fits(about->scratch) && !about->scratch->has_error;
}

static uint64_t word_at(const struct fxl_decoded *decoded, uint64_t index) {
    return fxl_load(decoded->frame.bytes + index * FXT_WORD_BYTES, decoded->frame.big_endian);
}

/* The end of up to `*count` argument headers chained from `at`; `*count` becomes how many. */
static uint64_t follow_arguments(const struct fxl_decoded *decoded, uint64_t at, uint64_t *count) {
    uint64_t found = 0;
    for (; found < *count && at < decoded->frame.available; found++) {
        uint64_t header = word_at(decoded, at);
        uint64_t size = fxt_field_get(header, FXT_F_ARG_SIZE);
        if (size == 0 || size > decoded->frame.words - at ||
            fxt_field_get(header, FXT_F_ARG_TYPE) > FXT_ARG_BLOB ||
            (header & fxl_layouts[fxl_argument_layout(header)].reserved)) {
            break;
        }
        at += size;
    }
    *count = found;
    return at;
}

void fxl_add_size_hint(struct fxl_text *hint, uint64_t stated, uint64_t needed) {
    if (stated == needed * FXT_WORD_BYTES) {
        fxl_text_add(hint, "this size fits if read as bytes, but sizes count 8-byte words");
    } else if (needed > stated && (needed - stated) % SIZE_MODULUS == 0) {
        fxl_text_add(hint,
                     "a size of %" PRIu64 " words overflowed its 12-bit field: a record holds at "
                     "most 4095, so refuse it, split it or use a large blob",
                     needed);
    } else if (stated + 1 == needed) {
        fxl_text_add(hint, "the size is one word short: it must count the header, and a partly "
                           "filled last word");
    }
}

void fxl_add_hiding_hint(struct fxl_text *hint, const struct fxl_fault *fault) {
    fxl_text_add(hint, "the words that it covers read as whole records");
    if (fault->rule == RULE_TRAILING_WORDS && fault->found == fault->expected * FXT_WORD_BYTES) {
        fxl_text_add(hint, "; ");
        fxl_add_size_hint(hint, fault->found, fault->expected);
    } else {
        fxl_text_add(hint, ", so its size may be too large, or it may be damage");
    }
}

static bool length_in_words(struct fxl_text *hint, const struct fxl_case *about,
                            const struct fxl_fault *fault) {
    const struct fxl_decoded *decoded = about->decoded;
    uint64_t header = decoded->frame.header;
    uint64_t missing_words = 0;
    bool has_byte_run = false;
    for (size_t i = 0; i < decoded->byte_run_count; i++) {
        const struct fxl_byte_run *byte_run = &decoded->byte_runs[i];
        uint64_t flag = byte_run->string ? byte_run->string->ref & FXT_INLINE_STRING : 0;
        if (byte_run->length == 0 || byte_run->length > FXT_MAX_LARGE_RECORD_WORDS) {
            continue;
        }
        if (byte_run->place.word == 0 &&
            byte_run->length * 8 <= fxt_field_max(byte_run->field) - flag) {
            header = fxl_with_field(header, byte_run->field, flag + byte_run->length * 8);
        } else if (byte_run->place.word != 0 && byte_run->place.argument == fault->place.argument) {
            has_byte_run = true;
            missing_words += byte_run->length - fxt_words_for(byte_run->length);
        }
    }
    uint64_t extra_words = fault->place.argument == FXL_IN_RECORD
                               ? decoded->frame.words - decoded->content_words
                               : decoded->arguments[fault->place.argument].extra.length / 8;
    bool fits = has_byte_run ? !decoded->overrun && missing_words == extra_words
                             : header != decoded->frame.header && reads_well_with(about, header);
    if (fits) {
        fxl_text_add(hint, "this length fits if read as words, but lengths count bytes");
    }
    return fits;
}

static bool swapped_provider_fields(struct fxl_text *hint, const struct fxl_case *about) {
    uint64_t header = about->decoded->frame.header;
    uint64_t id = fxt_field_get(header, FXT_F_PROVIDER_ID);
    uint64_t length = fxt_field_get(header, FXT_F_PROVIDER_NAME_LENGTH);
    if (about->decoded->layout != LAYOUT_PROVIDER_INFO ||
        id > fxt_field_max(FXT_F_PROVIDER_NAME_LENGTH) ||
        !reads_well_with(about, fxl_with_field(header, FXT_F_PROVIDER_NAME_LENGTH, id))) {
        return false;
    }
    fxl_text_add(
        hint,
        "the record fits if the provider id and the name length are swapped: provider %" PRIu64
        " with a name of %" PRIu64 " bytes",
        length, id);
    return true;
}

static bool shifted_blob_length(struct fxl_text *hint, const struct fxl_case *about) {
    uint64_t header = about->decoded->frame.header;
    uint64_t length = fxt_field_get(header << 8, FXT_F_BLOB_LENGTH);
    uint64_t name = fxt_field_get(header, FXT_F_BLOB_NAME) & 0xff;
    if (about->decoded->layout != LAYOUT_BLOB || length == 0 ||
        !reads_well_with(about, fxl_with_field(fxl_with_field(header, FXT_F_BLOB_NAME, name),
                                               FXT_F_BLOB_LENGTH, length))) {
        return false;
    }
    fxl_text_add(hint,
                 "the payload length, %" PRIu64 ", seems to be written 8 bits too low, into the "
                 "name ref; it belongs in bits 32-46",
                 length);
    return true;
}

static bool counter_id_first(struct fxl_text *hint, const struct fxl_case *about) {
    const struct fxl_decoded *decoded = about->decoded;
    uint64_t stated = fxt_field_get(decoded->frame.header, FXT_F_EVENT_ARGUMENT_COUNT);
    if (decoded->layout != LAYOUT_EVENT || decoded->record.as.event.type != FXT_EVENT_COUNTER ||
        stated == 0) {
        return false;
    }
    const struct fxl_byte_run *name = &decoded->byte_runs[1];
    uint64_t first = name->first_word + fxt_words_for(name->length);
    uint64_t last = decoded->frame.words - 1;
    if (first >= last) {
        return false;
    }
    uint64_t count = stated;
    if (follow_arguments(decoded, first + 1, &count) == decoded->frame.words && count == stated) {
        fxl_text_add(hint, "the record fits if the counter id comes first; it belongs after the "
                           "arguments");
        return true;
    }
    uint64_t header = word_at(decoded, last);
    if (stated == 1 && fxt_field_get(header, FXT_F_ARG_SIZE) == last - first &&
        !(header & fxl_layouts[fxl_argument_layout(header)].reserved)) {
        fxl_text_add(hint, "the last word reads as the argument's header, so the words seem to be "
                           "in reverse order; the counter id belongs after the arguments");
        return true;
    }
    return false;
}

static bool wrapped_argument_count(struct fxl_text *hint, const struct fxl_decoded *decoded) {
    bool is_event = decoded->layout == LAYOUT_EVENT;
    uint64_t data_words = is_event && fxt_event_has_data_word(decoded->record.as.event.type);
    uint64_t count = FXT_MAX_RECORD_WORDS;
    if (decoded->overrun || decoded->content_words >= decoded->frame.words) {
        return false;
    }
    uint64_t end = follow_arguments(decoded, decoded->content_words - data_words, &count);
    if (count < FXT_MAX_ARGUMENTS + 1 || decoded->frame.words - end > 1) {
        return false;
    }
    count -= count % (FXT_MAX_ARGUMENTS + 1);
    fxl_text_add(hint,
                 "the record seems to hold %" PRIu64 " arguments, so the count overflowed its "
                 "4 bits; at most 15 fit",
                 count + decoded->record.argument_count);
    return true;
}

static bool bool_in_name(struct fxl_text *hint, const struct fxl_case *about,
                         const struct fxl_fault *fault) {
    const struct fxl_byte_run *byte_run = fault->byte_run;
    if (!byte_run || byte_run->field != FXT_F_ARG_NAME ||
        byte_run->place.argument == FXL_IN_RECORD) {
        return false;
    }
    const struct fxt_argument *argument = &about->decoded->arguments[byte_run->place.argument];
    uint16_t ref = argument->name.ref;
    bool one_too_high =
        fault->rule == RULE_NUL_IN_STRING
            ? fault->found + 1 == byte_run->length
            : fault->rule == RULE_UNDEFINED_STRING &&
                  fxl_find_string(about->tables->current->strings, ref - 1U) != NULL;
    if (argument->type != FXT_ARG_BOOL || argument->as.bool_value || !one_too_high) {
        return false;
    }
    fxl_text_add(hint, "this bool is false and its name ref is 1 too high, so \"true\" seems to be "
                       "written into bit 16; it belongs in bit 32");
    return true;
}

static bool defines(const struct fxl_provider *provider, const struct fxl_fault *fault) {
    return fault->rule == RULE_UNDEFINED_STRING
               ? fxl_find_string(provider->strings, fault->found) != NULL
               : fxl_find_thread(provider, fault->found) != NULL;
}

static void undefined_reference(struct fxl_text *hint, const struct fxl_tables *tables,
                                const struct fxl_fault *fault) {
    for (size_t i = 0; i < tables->provider_count && i < PROVIDERS_SEARCHED; i++) {
        if (defines(tables->providers[i], fault)) {
            fxl_text_add(hint,
                         "provider %" PRIu32 " defines this index, but providers share no tables: "
                         "each must write its own string and thread records",
                         tables->providers[i]->id);
            if (tables->providers[i] == tables->interrupted) {
                fxl_text_add(hint, "; or the section record that left it is a provider event with "
                                   "metadata type 2 in place of 3");
            }
            return;
        }
    }
    const struct fxl_provider *provider = tables->current;
    if (provider->was_cleared) {
        fxl_text_add(hint,
                     "the provider info record at byte %" PRIu64 " cleared this provider's tables; "
                     "come back to a provider with a section record",
                     provider->declared_at);
    } else if (fault->rule == RULE_UNDEFINED_THREAD && provider->thread_capacity == 0) {
        fxl_text_add(hint, "this provider has written no thread record at all: write one before "
                           "each index is first used, or use ref 0 with inline ids");
    } else {
        fxl_text_add(hint, "an index cached from an earlier trace in the same process is a common "
                           "cause: each trace must define every index again before its first use");
    }
}

static void argument_size(struct fxl_text *hint, const struct fxl_decoded *decoded,
                          const struct fxl_fault *fault) {
    const struct fxl_byte_run *last = &decoded->byte_runs[decoded->byte_run_count - 1];
    uint64_t missing = fault->expected - fault->found;
    uint64_t value_words = last->field == FXT_F_ARG_NAME ? 0 : fxt_words_for(last->length);
    if (value_words && (missing == value_words || missing + 1 == value_words)) {
        fxl_text_add(hint, "the size seems to leave out ");
        fxl_text_add(hint, "%s", missing == 1 ? "the header, or part of " : "");
        fxl_text_add(hint, "the inline value, whose %" PRIu64 " bytes take ", last->length);
        fxl_text_count(hint, value_words, "word");
    } else if (missing == 1) {
        fxl_text_add(hint, "the size is one word short: it must count the argument's header too");
    }
}

/* A byte run that fills its last word, followed by one word of zeros that the size counts. */
static bool has_terminator_word(const struct fxl_decoded *decoded, const struct fxl_fault *fault) {
    uint64_t extra = fault->place.word + fault->expected;
    if (fault->found != fault->expected + 1 || extra >= decoded->frame.available ||
        word_at(decoded, extra) != 0) {
        return false;
    }
    for (size_t i = 0; i < decoded->byte_run_count; i++) {
        const struct fxl_byte_run *byte_run = &decoded->byte_runs[i];
        if (byte_run->length &&
            byte_run->first_word * FXT_WORD_BYTES + byte_run->length == extra * FXT_WORD_BYTES) {
            return true;
        }
    }
    return false;
}

static void trailing_words(struct fxl_text *hint, const struct fxl_decoded *decoded,
                           const struct fxl_fault *fault) {
    if (has_terminator_word(decoded, fault)) {
        fxl_text_add(hint, "a stream whose length is a multiple of 8 gets no terminator and no "
                           "padding");
    } else {
        fxl_add_size_hint(hint, fault->found, fault->expected);
    }
}

static void reserved_bits(struct fxl_text *hint, const struct fxl_fault *fault) {
    enum fxl_layout_id layout = fault->place.layout;
    uint64_t bits = fault->place.bits;
    if (layout == LAYOUT_PROVIDER_SECTION && !(bits & ~fxl_field_mask(FXT_F_PROVIDER_EVENT))) {
        fxl_text_add(hint, "these bits hold a provider event's id: that record has metadata type "
                           "3, and 2 is a section");
        return;
    }
    for (const struct fxtlint_field *field = fxl_layouts[layout].fields; field->label; field++) {
        if (field->high < 63 && bits == UINT64_C(2) << field->high) {
            fxl_text_add(hint,
                         "this bit is just above the %s, which may have overflowed: it holds "
                         "at most %" PRIu64,
                         field->label, (UINT64_C(2) << (field->high - field->low)) - 1);
        }
    }
}

static void bad_text(struct fxl_text *hint, const struct fxl_fault *fault) {
    const struct fxt_string *string = fault->byte_run->string;
    const uint8_t *bad = (const uint8_t *)string->text + fault->found;
    size_t left = string->length - (size_t)fault->found;
    if (fault->rule == RULE_NUL_IN_STRING && left == 1) {
        fxl_text_add(hint, "the length counts a terminator, but strings have none");
    } else if (fault->rule == RULE_NUL_IN_STRING && left < 8 && string->length % 8 == 0) {
        fxl_text_add(hint, "the length seems to count the padding, which it must not");
    } else if (fault->rule == RULE_INVALID_UTF8 && fxl_utf8_matched(bad, left) == left) {
        fxl_text_add(hint, "the string is cut in the middle of a character: shorten it at a "
                           "character's edge");
    }
}

/* Mistakes that leave a record's parts out of place, which shows under several rules. */
static bool misplaced_parts(struct fxl_text *hint, const struct fxl_case *about,
                            const struct fxl_fault *fault) {
    if (fxl_fits(about->decoded) && fault->rule != RULE_NONZERO_PADDING) {
        return fault->rule != RULE_UNDEFINED_STRING && counter_id_first(hint, about);
    }
    return swapped_provider_fields(hint, about) || shifted_blob_length(hint, about) ||
           counter_id_first(hint, about) || wrapped_argument_count(hint, about->decoded) ||
           length_in_words(hint, about, fault);
}

static void record_overrun(struct fxl_text *hint, const struct fxl_case *about,
                           const struct fxl_fault *fault) {
    const struct fxl_decoded *decoded = about->decoded;
    if (decoded->layout == LAYOUT_EVENT && decoded->record.thread.ref == 0 &&
        reads_well_with(about, fxl_with_field(decoded->frame.header, FXT_F_EVENT_THREAD, 1))) {
        fxl_text_add(hint, "the record fits with an indexed thread, so index 256 may have wrapped "
                           "to 0; past 255 threads, write the ids inline");
    } else if (fault->place.argument == FXL_IN_RECORD) {
        fxl_add_size_hint(hint, fault->found, fault->expected);
        if (fault->found + 1 == fault->expected) {
            fxl_text_add(hint, "; or the size is right, and a word was never written");
        }
    } else {
        uint64_t size = fxt_field_get(fault->place.value, FXT_F_ARG_SIZE);
        if (size % FXT_WORD_BYTES == 0 &&
            size / FXT_WORD_BYTES <= decoded->frame.words - fault->place.word) {
            fxl_add_size_hint(hint, size, size / FXT_WORD_BYTES);
        }
    }
}

static const char *fixed_hint(const struct fxl_fault *fault) {
    switch (fault->rule) {
    case RULE_INDEX_ZERO:
        return "indexes start at 1; if a full table wrapped round to 0, go inline instead";
    case RULE_NEGATIVE_DURATION:
        return "the last word is the end time, not the length, and must come from the same clock "
               "as the start";
    case RULE_ARGUMENT_TYPE:
        return fault->expected == FXT_ARG_KOID
                   ? "readers look this argument up by name and type, and an integer is not a koid"
                   : "readers look this argument up by name and type, and convert no other type";
    case RULE_REDECLARED_PROVIDER:
        return "come back to a provider with a section record";
    default:
        return NULL;
    }
}

void fxl_add_hint(struct fxl_text *hint, const struct fxl_case *about,
                  const struct fxl_fault *fault) {
    const char *fixed = fixed_hint(fault);
    if (fixed) {
        fxl_text_add(hint, "%s", fixed);
        return;
    }
    if (fxl_rules[fault->rule].severity == FXTLINT_NOTE || bool_in_name(hint, about, fault) ||
        misplaced_parts(hint, about, fault)) {
        return;
    }
    switch (fault->rule) {
    case RULE_UNDEFINED_STRING:
    case RULE_UNDEFINED_THREAD:
        undefined_reference(hint, about->tables, fault);
        break;
    case RULE_ARGUMENT_OVERRUN:
        argument_size(hint, about->decoded, fault);
        break;
    case RULE_RECORD_OVERRUN:
        record_overrun(hint, about, fault);
        break;
    case RULE_TRAILING_WORDS:
        trailing_words(hint, about->decoded, fault);
        break;
    case RULE_RESERVED_BITS:
        reserved_bits(hint, fault);
        break;
    case RULE_INVALID_UTF8:
    case RULE_NUL_IN_STRING:
        bad_text(hint, fault);
        break;
    default:
        break;
    }
}
