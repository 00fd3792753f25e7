/* Sets of integer ranges: the mappings of an integer, the flags of a bit map, and selectors. */
#include <inttypes.h>
#include <stdlib.h>

#include "core/numbers.h"
#include "ctf/ctf2/parser.h"

static bool is_less(struct ctf2_integer a, struct ctf2_integer b) {
    return a.is_negative != b.is_negative ? a.is_negative : a.bits < b.bits;
}

static bool fits(struct ctf2_integer integer, bool is_signed) {
    return is_signed ? integer.is_negative || integer.bits <= INT64_MAX : !integer.is_negative;
}

/* The first item of a set, or NULL. */
static const struct fxl_json *first_range(struct ctf2_parser *parser, const struct fxl_json *set,
                                          enum ctf_rule rule) {
    if (!ctf2_as(parser, set, FXL_JSON_ARRAY)) {
        return NULL;
    }
    if (!set->first) {
        ctf2_report_at(parser, rule, ctf2_spot_of(parser, set), "%s has no range",
                       CTF2_QUOTE(parser, set->key));
    }
    return set->first;
}

static bool read_range(struct ctf2_parser *parser, const struct fxl_json *json, enum ctf_rule rule,
                       struct ctf2_range *range) {
    if (json->type != FXL_JSON_ARRAY || json->count != 2) {
        ctf2_wrong_value(parser, json, "an array of two integers");
        return false;
    }
    if (!ctf2_integer(parser, json->first, &range->low) ||
        !ctf2_integer(parser, json->first->next, &range->high)) {
        return false;
    }
    if (is_less(range->high, range->low)) {
        ctf2_report_at(parser, rule, ctf2_spot_of(parser, json),
                       "the range ends at %s, before it starts at %s", json->first->next->text,
                       json->first->text);
        return false;
    }
    return true;
}

void ctf2_read_mappings(struct ctf2_object *object, struct ctf_field *field) {
    struct ctf2_parser *parser = object->parser;
    const struct fxl_json *mappings = ctf2_optional_as(object, "mappings", FXL_JSON_OBJECT);
    if (!mappings || mappings->count == 0) {
        return;
    }
    size_t capacity = 0;
    FXL_JSON_FOR_EACH (set, mappings) {
        capacity += set->count;
    }
    struct ctf_ranges *ranges = ctf2_keep(parser, 1, sizeof *ranges);
    ranges->items = ctf2_keep(parser, capacity, sizeof *ranges->items);
    ranges->is_signed = field->is_signed;
    FXL_JSON_FOR_EACH (set, mappings) {
        const char *label = ctf2_keep_text(parser, set->key);
        for (const struct fxl_json *json = first_range(parser, set, CTF_RULE_ENUMERATION); json;
             json = json->next) {
            struct ctf2_range range;
            if (!read_range(parser, json, CTF_RULE_ENUMERATION, &range)) {
                continue;
            }
            if (!fits(range.low, field->is_signed) || !fits(range.high, field->is_signed)) {
                CTF2_REPORT(parser, ENUMERATION, json, "no %s integer of 64 bits holds this range",
                            field->is_signed ? "signed" : "unsigned");
                continue;
            }
            ranges->items[ranges->count] = (struct ctf_range){
                ctf_key(range.low.bits, field->is_signed),
                ctf_key(range.high.bits, field->is_signed), label, (uint32_t)ranges->count};
            ranges->count++;
        }
    }
    ctf_ranges_settle(ranges);
    field->ranges = ranges;
}

static uint64_t read_mask(struct ctf2_parser *parser, const struct fxl_json *set, uint32_t bits) {
    uint64_t mask = 0;
    for (const struct fxl_json *json = first_range(parser, set, CTF_RULE_ENUMERATION); json;
         json = json->next) {
        struct ctf2_range range;
        if (!read_range(parser, json, CTF_RULE_ENUMERATION, &range) || bits == 0) {
            continue;
        }
        if (range.low.is_negative || range.high.bits >= bits) {
            CTF2_REPORT(parser, ENUMERATION, json, "the bit map has only the bits 0 to %" PRIu32,
                        bits - 1);
        } else if (bits <= 64) {
            mask |= UINT64_MAX << range.low.bits & UINT64_MAX >> (63 - range.high.bits);
        }
    }
    return mask;
}

void ctf2_read_flags(struct ctf2_object *object, struct ctf_field *field) {
    struct ctf2_parser *parser = object->parser;
    const struct fxl_json *flags = ctf2_required_as(object, "flags", FXL_JSON_OBJECT);
    if (!flags) {
        return;
    }
    if (flags->count == 0) {
        CTF2_REPORT(parser, ENUMERATION, flags, "the bit map has no flag");
    }
    ctf2_within_limit(parser, flags->count, "the number of flags", CTF_MAX_FLAGS);
    struct ctf_flag *flag = ctf2_keep(parser, flags->count + 1, sizeof *flag);
    field->flags = flag;
    FXL_JSON_FOR_EACH (set, flags) {
        flag->name = ctf2_keep_text(parser, set->key);
        flag++->mask = read_mask(parser, set, field->bits);
    }
}

struct ctf2_choices *ctf2_new_choices(struct ctf2_parser *parser, const struct fxl_json *json,
                                      size_t capacity) {
    struct ctf2_choices *choices = ctf2_scratch(parser, 1, sizeof *choices);
    choices->spot = ctf2_spot_of(parser, json);
    choices->items = ctf2_scratch(parser, capacity, sizeof *choices->items);
    return choices;
}

void ctf2_add_choices(struct ctf2_parser *parser, struct ctf2_choices *choices,
                      const struct fxl_json *set, uint32_t option) {
    bool can_be_unsigned = true;
    bool can_be_signed = true;
    for (const struct fxl_json *json = first_range(parser, set, CTF_RULE_SELECTOR_RANGES); json;
         json = json->next) {
        struct ctf2_range range = {.option = option};
        if (read_range(parser, json, CTF_RULE_SELECTOR_RANGES, &range)) {
            choices->items[choices->count++] = range;
            can_be_unsigned &= fits(range.low, false);
            can_be_signed &= fits(range.high, true);
        }
    }
    if (!can_be_unsigned && !can_be_signed) {
        CTF2_REPORT(parser, SELECTOR_RANGES, set,
                    "no integer of 64 bits holds both the lowest and the highest of these values");
    }
}

static int compare_starts(const void *first, const void *second) {
    const struct ctf_range *a = first;
    const struct ctf_range *b = second;
    int order = compare_numbers(a->low, b->low);
    return order != 0 ? order : compare_numbers(a->option, b->option);
}

/* The lowest key that two options share is the start of the range that is returned. */
static const struct ctf_range *find_overlap(struct ctf_ranges *ranges) {
    qsort(ranges->items, ranges->count, sizeof *ranges->items, compare_starts);
    const struct ctf_range *furthest = ranges->items;
    for (size_t i = 1; i < ranges->count; i++) {
        const struct ctf_range *range = &ranges->items[i];
        if (range->low <= furthest->high && range->option != furthest->option) {
            return range;
        }
        furthest = range->high > furthest->high ? range : furthest;
    }
    return NULL;
}

/* Values that the selector cannot have are left out. */
static struct ctf_ranges *keys_of(struct ctf2_parser *parser, const struct ctf2_choices *choices,
                                  bool is_signed) {
    struct ctf_ranges *ranges = ctf2_keep(parser, 1, sizeof *ranges);
    ranges->items = ctf2_keep(parser, choices->count, sizeof *ranges->items);
    ranges->is_signed = is_signed;
    for (size_t i = 0; i < choices->count; i++) {
        const struct ctf2_range *range = &choices->items[i];
        bool has_low = fits(range->low, is_signed);
        bool has_high = fits(range->high, is_signed);
        if (has_low || has_high) {
            ranges->items[ranges->count++] = (struct ctf_range){
                .low = has_low ? ctf_key(range->low.bits, is_signed) : 0,
                .high = has_high ? ctf_key(range->high.bits, is_signed) : UINT64_MAX,
                .option = range->option};
        }
    }
    return ranges;
}

const struct ctf_ranges *ctf2_settle_choices(struct ctf2_parser *parser,
                                             struct ctf2_choices *choices, bool is_signed) {
    /* The accept path takes a table of the ranges for each use. */
    ctf2_spend(parser, choices->count);
    if (choices->for_sign[is_signed] || choices->overlap[is_signed]) {
        return choices->for_sign[is_signed];
    }
    struct ctf_ranges *ranges = keys_of(parser, choices, is_signed);
    const struct ctf_range *shared = find_overlap(ranges);
    if (shared) {
        uint64_t value = ctf_key(shared->low, is_signed);
        bool negative = is_signed && value > INT64_MAX;
        ctf2_report_at(parser, CTF_RULE_SELECTOR_RANGES, choices->spot,
                       "the value %s%" PRIu64 " selects two options", negative ? "-" : "",
                       negative ? 0 - value : value);
        choices->overlap[is_signed] = true;
        return NULL;
    }
    ctf_ranges_settle(ranges);
    choices->for_sign[is_signed] = ranges;
    return ranges;
}
