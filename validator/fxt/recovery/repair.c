#include "fxt/recovery/state.h"

#include "core/utf8.h"
#include "core/words.h"
#include "fxt/explain/describe.h"

enum {
    /* A repair can uncover more: what follows an overrun was not checked. */
    MAX_ROUNDS = 4
};

_Static_assert(RULE_COUNT <= 64, "a set of rules is one word");

struct patient {
    struct fxtlint_parser *parser;
    uint8_t *bytes;
    struct fxl_frame frame;
    uint64_t repaired_rules;
};

static void set_word(struct patient *patient, uint64_t index, uint64_t value) {
    fxl_store(patient->bytes + index * FXT_WORD_BYTES, value, patient->frame.big_endian);
    if (index == 0) {
        patient->frame.header = value;
    }
}

static uint64_t get_word(const struct patient *patient, uint64_t index) {
    return fxl_load(patient->bytes + index * FXT_WORD_BYTES, patient->frame.big_endian);
}

static void set_field(struct patient *patient, enum fxt_field field, uint64_t value) {
    set_word(patient, 0, fxl_with_field(patient->frame.header, field, value));
}

static bool set_size(struct patient *patient, uint64_t words) {
    enum fxt_field field = fxl_size_field(patient->frame.header);
    if (words > fxt_field_max(field)) {
        return false;
    }
    set_field(patient, field, words);
    patient->frame.words = words;
    patient->frame.available = words;
    return true;
}

/* One byte for one, so that no length changes. */
static void replace_bad_utf8(uint8_t *text, size_t length) {
    for (size_t at = fxl_utf8_valid_prefix(text, length); at < length;) {
        text[at++] = '?';
        at += fxl_utf8_valid_prefix(text + at, length - at);
    }
}

/* Keeps an event and the arguments before the bad one. Noise must not become an event this way, so
 * its references must all be known. */
static bool cut_arguments(struct patient *patient, const struct fxl_fault *fault) {
    const struct fxl_decoded *decoded = &patient->parser->decoded;
    unsigned type = decoded->record.as.event.type;
    uint64_t words = decoded->argument_places[fault->place.argument].word;
    if (!fxl_is_familiar_event(&patient->parser->framing.probe, patient->frame.header) ||
        type > FXT_EVENT_FLOW_END) {
        return false;
    }
    if (fxt_event_has_data_word(type)) {
        uint64_t last = get_word(patient, patient->frame.words - 1);
        if (words + 1 == patient->frame.words ||
            (type == FXT_EVENT_DURATION_COMPLETE && last < decoded->record.timestamp)) {
            return false;
        }
        set_word(patient, words++, last);
    }
    set_field(patient, FXT_F_EVENT_ARGUMENT_COUNT, (uint64_t)fault->place.argument);
    return set_size(patient, words);
}

static bool mend_overrun(struct patient *patient, const struct fxl_fault *fault) {
    /* Without its provider info, a provider's records would go to the one before. */
    if (patient->parser->decoded.layout == LAYOUT_PROVIDER_INFO) {
        size_t length = (size_t)(patient->frame.words - 1) * FXT_WORD_BYTES;
        while (length && patient->bytes[FXT_WORD_BYTES + length - 1] == 0) {
            length--;
        }
        set_field(patient, FXT_F_PROVIDER_NAME_LENGTH, length);
        return true;
    }
    return fault->place.argument != FXL_IN_RECORD && cut_arguments(patient, fault);
}

static bool mend(struct patient *patient, const struct fxl_fault *fault) {
    const struct fxl_place *place = &fault->place;
    uint8_t *word = patient->bytes + place->word * FXT_WORD_BYTES;
    switch (fault->rule) {
    case RULE_BAD_MAGIC:
        set_word(patient, 0, FXT_MAGIC);
        return set_size(patient, 1);
    case RULE_RESERVED_BITS:
    case RULE_OUTGOING_RUNNING:
        set_word(patient, place->word, get_word(patient, place->word) & ~place->bits);
        return true;
    case RULE_NONZERO_PADDING:
        fxl_store(word, fxl_load(word, false) & ~place->bits, false);
        return true;
    case RULE_INVALID_UTF8:
        replace_bad_utf8(patient->bytes + fault->byte_run->first_word * FXT_WORD_BYTES,
                         (size_t)fault->byte_run->length);
        return true;
    case RULE_ZERO_TICK_RATE:
        set_word(patient, place->word, patient->parser->tables.current->ticks_per_second);
        return true;
    default:
        return mend_overrun(patient, fault);
    }
}

static bool is_in_the_bytes(const struct fxl_fault *fault) {
    return fxl_is_error(fault) && !fxl_lacks_definition(fault);
}

static void report_repairs(struct fxtlint_recovery *recovery, uint64_t rules, uint64_t length) {
    static const char *const actions[RULE_COUNT] = {
        [RULE_BAD_MAGIC] = "restored the value",
        [RULE_ZERO_SIZE] = "set the size from the content",
        [RULE_LOST_FRAMING] = "set the size from the content",
        [RULE_RECORD_OVERRUN] = "left out what overran the end",
        [RULE_ARGUMENT_OVERRUN] = "left out the argument that overran, and any after it,",
        [RULE_RESERVED_BITS] = "cleared the reserved bits",
        [RULE_NONZERO_PADDING] = "cleared the padding",
        [RULE_INVALID_UTF8] = "put \"?\" for each byte that was not UTF-8 in the text",
        [RULE_ZERO_TICK_RATE] = "put the rate in force for the rate 0",
        [RULE_OUTGOING_RUNNING] = "put 0 (ready to run) for the outgoing state \"running\"",
    };
    for (unsigned rule = 0; rule < RULE_COUNT; rule++) {
        if (rules >> rule & 1) {
            fxl_text_add(&recovery->message, "%s of this ",
                         actions[rule] ? actions[rule] : "mended a fault");
            fxl_describe_header(&recovery->message, recovery->parser->decoded.frame.header);
            fxl_report_change(recovery, FXTLINT_REPAIRED, (enum fxl_rule)rule,
                              recovery->parser->pass.at, length);
        }
    }
}

/* Returns how many faults it mended, or -1 if one is past mending. */
static int mend_all(struct patient *patient) {
    const struct fxl_decoded *decoded = &patient->parser->decoded;
    int mended = 0;
    for (size_t i = 0; i < decoded->fault_count; i++) {
        const struct fxl_fault *fault = &decoded->faults[i];
        if (is_in_the_bytes(fault)) {
            if (!mend(patient, fault)) {
                return -1;
            }
            patient->repaired_rules |= UINT64_C(1) << fault->rule;
            mended++;
        }
    }
    return mended;
}

bool fxl_repair(struct fxtlint_recovery *recovery, enum fxl_standing standing) {
    struct fxtlint_parser *parser = recovery->parser;
    struct patient patient = {parser, NULL, parser->decoded.frame, 0};
    uint64_t length = patient.frame.words * FXT_WORD_BYTES;
    fxl_backlog_drop(&recovery->copy, recovery->copy.length);
    if (!fxl_backlog_append(&recovery->copy, patient.frame.bytes,
                            (size_t)patient.frame.available * FXT_WORD_BYTES)) {
        fxl_fail(parser, FXTLINT_NO_MEMORY);
        return false;
    }
    patient.bytes = recovery->copy.storage;
    patient.frame.bytes = patient.bytes;
    if (standing == STANDING_RESIZED) {
        bool sizeless = fxl_record_words(patient.frame.header) == 0;
        patient.repaired_rules = UINT64_C(1) << (sizeless ? RULE_ZERO_SIZE : RULE_LOST_FRAMING);
        if (!set_size(&patient, patient.frame.words)) {
            return false;
        }
    }
    int mended = 1;
    for (int round = 0; round < MAX_ROUNDS && mended > 0; round++) {
        mended = mend_all(&patient);
        if (mended >= 0) {
            fxl_examine(parser, patient.frame);
        }
    }
    if (mended == 0) {
        report_repairs(recovery, patient.repaired_rules, length);
    }
    return mended == 0;
}
