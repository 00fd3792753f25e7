#include "fxt/recovery/state.h"

#include "core/utf8.h"
#include "core/words.h"
#include "fxt/decode/checks.h"
#include "fxt/explain/describe.h"

enum {
    /* A repair can uncover more: what follows an overrun was not checked. */
    MAX_ROUNDS = 4
};

_Static_assert(RULE_COUNT <= 64, "a set of rules is one word");

struct copy {
    const struct fxl_checker *checker;
    uint8_t *bytes;
    struct fxl_frame frame;
    uint64_t repaired_rules;
};

static void set_word(struct copy *copy, uint64_t index, uint64_t value) {
    fxl_store(copy->bytes + index * FXT_WORD_BYTES, value, copy->frame.big_endian);
    if (index == 0) {
        copy->frame.header = value;
    }
}

static uint64_t get_word(const struct copy *copy, uint64_t index) {
    return fxl_load(copy->bytes + index * FXT_WORD_BYTES, copy->frame.big_endian);
}

static void set_field(struct copy *copy, enum fxt_field field, uint64_t value) {
    set_word(copy, 0, fxl_with_field(copy->frame.header, field, value));
}

static bool set_size(struct copy *copy, uint64_t words) {
    enum fxt_field field = fxl_size_field(copy->frame.header);
    if (words > fxt_field_max(field)) {
        return false;
    }
    set_field(copy, field, words);
    copy->frame.words = words;
    copy->frame.available = words;
    return true;
}

static bool is_known_string(const struct fxl_provider *provider, uint64_t ref) {
    return !fxl_is_indexed((uint16_t)ref) || fxl_find_string(provider->strings, ref);
}

static bool is_known_event(const struct fxl_provider *provider, uint64_t header) {
    uint64_t thread = fxt_field_get(header, FXT_F_EVENT_THREAD);
    return fxt_field_get(header, FXT_F_RECORD_TYPE) == FXT_RECORD_EVENT &&
           (thread == 0 || fxl_find_thread(provider, thread)) &&
           is_known_string(provider, fxt_field_get(header, FXT_F_EVENT_CATEGORY)) &&
           is_known_string(provider, fxt_field_get(header, FXT_F_EVENT_NAME));
}

/* Keeps an event and the arguments before the bad one. Noise must not become an event this way, so
 * its references must all be known. */
static bool cut_arguments(struct copy *copy, const struct fxl_fault *fault) {
    const struct fxl_decoded *decoded = &copy->checker->decoded;
    unsigned type = decoded->record.as.event.type;
    uint64_t words = decoded->argument_places[fault->place.argument].word;
    if (!is_known_event(copy->checker->tables.current, copy->frame.header) ||
        type > FXT_EVENT_FLOW_END) {
        return false;
    }
    if (fxt_event_has_data_word(type)) {
        uint64_t last = get_word(copy, copy->frame.words - 1);
        if (words + 1 == copy->frame.words ||
            (type == FXT_EVENT_DURATION_COMPLETE && last < decoded->record.timestamp)) {
            return false;
        }
        set_word(copy, words++, last);
    }
    set_field(copy, FXT_F_EVENT_ARGUMENT_COUNT, (uint64_t)fault->place.argument);
    return set_size(copy, words);
}

static bool repair_overrun(struct copy *copy, const struct fxl_fault *fault) {
    /* Without its provider info, a provider's records would go to the one before. */
    if (copy->checker->decoded.layout == LAYOUT_PROVIDER_INFO) {
        if (copy->repaired_rules >> RULE_RESERVED_BITS & 1) {
            return false; /* with two faults, it is more likely noise */
        }
        size_t length = (size_t)(copy->frame.words - 1) * FXT_WORD_BYTES;
        while (length && copy->bytes[FXT_WORD_BYTES + length - 1] == 0) {
            length--;
        }
        set_field(copy, FXT_F_PROVIDER_NAME_LENGTH, length);
        return true;
    }
    return fault->place.argument != FXL_IN_RECORD && cut_arguments(copy, fault);
}

static bool repair(struct copy *copy, const struct fxl_fault *fault) {
    const struct fxl_place *place = &fault->place;
    uint8_t *word = copy->bytes + place->word * FXT_WORD_BYTES;
    switch (fault->rule) {
    case RULE_BAD_MAGIC:
        set_word(copy, 0, FXT_MAGIC);
        return set_size(copy, 1);
    case RULE_RESERVED_BITS:
    case RULE_OUTGOING_RUNNING:
        set_word(copy, place->word, get_word(copy, place->word) & ~place->bits);
        return true;
    case RULE_NONZERO_PADDING:
        fxl_store(word, fxl_load(word, false) & ~place->bits, false);
        return true;
    case RULE_INVALID_UTF8:
        fxl_replace_bad_utf8(copy->bytes + fault->byte_run->first_word * FXT_WORD_BYTES,
                             (size_t)fault->byte_run->length);
        return true;
    case RULE_ZERO_TICK_RATE:
        set_word(copy, place->word, copy->checker->tables.current->ticks_per_second);
        return true;
    default:
        return repair_overrun(copy, fault);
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
                         actions[rule] ? actions[rule] : "repaired a fault");
            fxl_describe_header(&recovery->message, recovery->checker->decoded.frame.header);
            fxl_report_change(recovery, FXTLINT_REPAIRED, (enum fxl_rule)rule,
                              fxl_record_offset(recovery), length);
        }
    }
}

/* Returns how many faults it repaired, or -1 if one is past repair. */
static int repair_all(struct copy *copy) {
    const struct fxl_decoded *decoded = &copy->checker->decoded;
    int repaired = 0;
    for (size_t i = 0; i < decoded->fault_count; i++) {
        const struct fxl_fault *fault = &decoded->faults[i];
        if (is_in_the_bytes(fault)) {
            if (!repair(copy, fault)) {
                return -1;
            }
            copy->repaired_rules |= UINT64_C(1) << fault->rule;
            repaired++;
        }
    }
    return repaired;
}

bool fxl_repair(struct fxtlint_recovery *recovery, enum fxl_standing standing) {
    struct fxl_checker *checker = recovery->checker;
    struct copy copy = {checker, NULL, checker->decoded.frame, 0};
    uint64_t length = copy.frame.words * FXT_WORD_BYTES;
    fxl_backlog_drop(&recovery->copy, recovery->copy.length);
    if (!fxl_backlog_append(&recovery->copy, copy.frame.bytes,
                            (size_t)copy.frame.available * FXT_WORD_BYTES)) {
        fxl_fail(recovery->parser, FXTLINT_NO_MEMORY);
        return false;
    }
    copy.bytes = recovery->copy.storage;
    copy.frame.bytes = copy.bytes;
    if (standing == STANDING_RESIZED) {
        bool sizeless = fxl_record_words(copy.frame.header) == 0;
        copy.repaired_rules = UINT64_C(1) << (sizeless ? RULE_ZERO_SIZE : RULE_LOST_FRAMING);
        if (!set_size(&copy, copy.frame.words)) {
            return false;
        }
    }
    int repaired = 1;
    for (int round = 0; round < MAX_ROUNDS && repaired > 0; round++) {
        repaired = repair_all(&copy);
        if (repaired >= 0) {
            fxl_examine(&checker->decoded, copy.frame, fxl_record_offset(recovery),
                        &checker->tables);
        }
    }
    if (repaired == 0) {
        report_repairs(recovery, copy.repaired_rules, length);
    }
    return repaired == 0;
}
