#include "runner/grading/mismatch.h"

#include <string.h>

#include "common/order.h"
#include "core/map.h"
#include "format/ticks.h"
#include "runner/grading/show.h"
#include "json/output.h"

/* Each compare_ function says whether its two sides are alike. If they are not and `found` is not
 * NULL, it describes the difference there. */

struct comparison comparison_for(struct scenario *scenario) {
    const struct declaration *declaration = scenario->declaration;
    return (struct comparison){.pool = &scenario->pool,
                               .declaration = declaration,
                               .rounded_times = declaration->nanoseconds && !scenario->for_writer,
                               .typed = declares_key(declaration, "args", "type")};
}

static bool is_nan(uint64_t bits) {
    return (bits & ~FXT_TEXT_SIGN) > FXT_TEXT_INFINITY;
}

static bool same_value(const struct comparison *how, const struct text_key *key,
                       struct value expected, struct value observed) {
    if (holds_bytes(key)) {
        if (how->may_shorten && observed.bytes.length < expected.bytes.length) {
            expected.bytes.length = observed.bytes.length;
        }
        return compare_bytes(expected.bytes, observed.bytes) == 0;
    }
    return expected.number == observed.number ||
           (key->value == VALUE_DOUBLE && is_nan(expected.number) && is_nan(observed.number));
}

static const char *shape_of(const struct text_key *key, struct value expected,
                            struct value observed) {
    if (holds_text(key)) {
        return shape_of_text(expected.bytes, observed.bytes);
    }
    return holds_bytes(key) ? shape_of_bytes(expected.bytes, observed.bytes)
                            : shape_of_number(expected.number, observed.number);
}

static void describe_key(const struct comparison *how, const char *label,
                         const struct text_key *key, struct value expected, struct value observed,
                         struct mismatch *found) {
    if (found) {
        found->message = show_difference(how->pool, label, key, expected, observed);
        found->symptom = difference_symptom(how->pool, holds_time(key) ? key->name : label,
                                            shape_of(key, expected, observed));
    }
}

static bool compare_key(const struct comparison *how, const struct text_key *key,
                        const struct fxt_record *expected, const struct fxt_record *observed,
                        struct mismatch *found) {
    struct value wanted = get_value(expected, key);
    struct value got = get_value(observed, key);
    bool same = same_value(how, key, wanted, got);
    describe_key(how, key->name, key, wanted, got, same ? NULL : found);
    return same;
}

uint64_t time_slack(const struct comparison *how, const struct row *observed) {
    const struct declaration *declaration = how->declaration;
    uint64_t rate =
        declaration->own_rate ? observed->record.source.ticks_per_second : declaration->tick_rate;
    return rate == 0 ? 1 : nanoseconds_per_tick(rate);
}

static bool compare_time(const struct comparison *how, const struct text_key *key,
                         const struct row *expected, const struct row *observed,
                         struct mismatch *found) {
    uint64_t rate = expected->record.source.ticks_per_second;
    uint64_t observed_rate = observed->record.source.ticks_per_second;
    if (rate == observed_rate && !how->rounded_times) {
        return compare_key(how, key, &expected->record, &observed->record, found);
    }
    uint64_t wanted = fxl_ticks_to_ns(get_value(&expected->record, key).number, rate);
    uint64_t got = fxl_ticks_to_ns(get_value(&observed->record, key).number, observed_rate);
    bool same = (wanted > got ? wanted - got : got - wanted) <= time_slack(how, observed);
    if (!same && found) {
        describe_key(how, pool_format(how->pool, "%s in nanoseconds", key->name), key,
                     (struct value){.number = wanted}, (struct value){.number = got}, found);
    }
    return same;
}

/* The value as text, which is alike for whichever type holds it. */
static struct fxt_argument without_type(struct pool *pool, const struct fxt_argument *argument) {
    struct fxt_argument plain = *argument;
    if (argument->type != FXT_ARG_STRING) {
        const struct text_key *key = value_key(argument);
        const char *text = spell_value(pool, key, get_value(argument, key));
        /* In JSON, -0 is often the integer 0. */
        text = strcmp(text, "-0") == 0 ? "0" : text;
        plain.type = FXT_ARG_STRING;
        plain.as.string = (struct fxt_string){.text = text, .length = strlen(text)};
    }
    return plain;
}

uint64_t digest_of_arguments(const struct comparison *how, const struct row *row) {
    const struct text_key *key = key_named(row->type, "args");
    bool compared = key && row->keys & key_bit(row->type, key);
    uint64_t digest = 0;
    for (size_t i = 0; compared && i < row->record.argument_count; i++) {
        struct fxt_argument plain = without_type(how->pool, &row->record.arguments[i]);
        uint64_t name = fxl_mix_bytes(0, plain.name.text, plain.name.length, FXL_FIXED_MULTIPLIER);
        digest +=
            fxl_mix_bytes(name, plain.as.string.text, plain.as.string.length, FXL_FIXED_MULTIPLIER);
    }
    return digest;
}

static const char *argument_label(struct pool *pool, const struct fxt_argument *argument) {
    return pool_format(pool, "argument %s", show_text(pool, bytes_of(argument->name), 0));
}

static struct symptom argument_symptom(struct pool *pool, const struct fxt_argument *argument,
                                       const char *shape) {
    const char *type = fxt_text_argument_type(argument)->name;
    return difference_symptom(pool, pool_format(pool, "%s argument", type), shape);
}

static bool compare_argument(const struct comparison *how, const struct fxt_argument *expected,
                             const struct fxt_argument *observed, struct mismatch *found) {
    struct pool *pool = how->pool;
    struct fxt_argument wanted = how->typed ? *expected : without_type(pool, expected);
    struct fxt_argument got = how->typed ? *observed : without_type(pool, observed);
    const struct text_key *key = value_key(&wanted);
    bool same = wanted.type == got.type &&
                same_value(how, key, get_value(&wanted, key), get_value(&got, key));
    if (same || !found) {
        return same;
    }
    const char *label = argument_label(pool, expected);
    if (wanted.type != got.type) {
        found->message =
            pool_format(pool, "type of %s: expected %s, got %s", label,
                        fxt_text_argument_type(&wanted)->name, fxt_text_argument_type(&got)->name);
        found->symptom = argument_symptom(pool, expected, "another type");
        return false;
    }
    struct value values[] = {get_value(&wanted, key), get_value(&got, key)};
    found->message = show_difference(pool, label, key, values[0], values[1]);
    /* The digits of a number that lost its type do not show what became of its bits. */
    found->symptom = argument_symptom(
        pool, expected, wanted.type == expected->type ? shape_of(key, values[0], values[1]) : NULL);
    return false;
}

/* `other` is the first observed argument that no earlier one matched, or NULL. */
static void describe_missing(const struct comparison *how, const struct fxt_argument *wanted,
                             const struct fxt_argument *other, struct mismatch *found) {
    found->message = pool_format(how->pool, "%s: missing", argument_label(how->pool, wanted));
    found->symptom =
        other ? difference_symptom(how->pool, "argument name",
                                   shape_of_text(bytes_of(wanted->name), bytes_of(other->name)))
              : argument_symptom(how->pool, wanted, "missing");
}

static const struct fxt_argument *first_unmatched(const struct fxt_record *record,
                                                  const bool *matched) {
    for (size_t i = 0; i < record->argument_count; i++) {
        if (!matched[i]) {
            return &record->arguments[i];
        }
    }
    return NULL;
}

static bool match_arguments(const struct comparison *how, const struct fxt_record *expected,
                            const struct fxt_record *observed, bool *matched,
                            struct mismatch *found) {
    const struct text_key *name = fxt_text_argument_types[0].keys;
    for (size_t i = 0; i < expected->argument_count; i++) {
        const struct fxt_argument *wanted = &expected->arguments[i];
        size_t at = 0;
        while (at < observed->argument_count &&
               (matched[at] || !same_value(how, name, get_value(wanted, name),
                                           get_value(&observed->arguments[at], name)))) {
            at++;
        }
        if (at < observed->argument_count) {
            matched[at] = true;
            if (!compare_argument(how, wanted, &observed->arguments[at], found)) {
                return false;
            }
        } else if (!how->may_shorten) {
            if (found) {
                bool renamed = observed->argument_count == expected->argument_count;
                describe_missing(how, wanted, renamed ? first_unmatched(observed, matched) : NULL,
                                 found);
            }
            return false;
        }
    }
    const struct fxt_argument *spare = first_unmatched(observed, matched);
    if (spare && found) {
        found->message =
            pool_format(how->pool, "%s: not expected", argument_label(how->pool, spare));
        found->symptom = difference_symptom(how->pool, "argument", "not expected");
    }
    return !spare;
}

static bool compare_arguments(const struct comparison *how, const struct fxt_record *expected,
                              const struct fxt_record *observed, struct mismatch *found) {
    bool usual[FXT_MAX_ARGUMENTS] = {false};
    bool *matched = observed->argument_count <= FXT_MAX_ARGUMENTS
                        ? usual
                        : pool_take(how->pool, observed->argument_count * sizeof *matched);
    return match_arguments(how, expected, observed, matched, found);
}

static bool compare_any_key(const struct comparison *how, const struct text_key *key,
                            const struct row *expected, const struct row *observed,
                            struct mismatch *found) {
    if (!(expected->keys & key_bit(expected->type, key))) {
        return true;
    }
    if (key->value == VALUE_ARGUMENTS) {
        return compare_arguments(how, &expected->record, &observed->record, found);
    }
    return holds_time(key) ? compare_time(how, key, expected, observed, found)
                           : compare_key(how, key, &expected->record, &observed->record, found);
}

size_t rows_apart(const struct comparison *how, const struct row *expected,
                  const struct row *observed) {
    if (expected->type != observed->type) {
        return SIZE_MAX;
    }
    size_t apart = 0;
    FOR_EACH_KEY (key, expected->type) {
        apart += !compare_any_key(how, key, expected, observed, NULL);
    }
    return apart;
}

struct mismatch first_mismatch(const struct comparison *how, const struct row *expected,
                               const struct row *observed) {
    struct mismatch found = {0};
    if (expected->type != observed->type) {
        found.message = pool_format(how->pool, "type: expected %s, got %s", expected->type->name,
                                    observed->type->name);
        found.symptom = difference_symptom(
            how->pool, pool_format(how->pool, "%s record", expected->type->name), "another type");
    }
    FOR_EACH_KEY (key, expected->type) {
        if (!found.message) {
            compare_any_key(how, key, expected, observed, &found);
        }
    }
    return found;
}
