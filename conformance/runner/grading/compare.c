#include "runner/grading/compare.h"

#include <stdlib.h>
#include <string.h>

#include "common/order.h"
#include "format/ticks.h"
#include "runner/grading/show.h"
#include "json/output.h"

struct comparison {
    struct pool *pool;
    bool rounded_times;
    bool typed;
    bool may_shorten;
};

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

static const char *compare_key(const struct comparison *how, const char *label,
                               const struct text_key *key, const void *expected,
                               const void *observed) {
    struct value wanted = get_value(expected, key);
    struct value got = get_value(observed, key);
    return same_value(how, key, wanted, got) ? NULL
                                             : show_difference(how->pool, label, key, wanted, got);
}

static const char *compare_time(const struct comparison *how, const struct text_key *key,
                                const struct fxt_record *expected,
                                const struct fxt_record *observed) {
    uint64_t rate = expected->source.ticks_per_second;
    uint64_t observed_rate = observed->source.ticks_per_second;
    if (rate == observed_rate && !how->rounded_times) {
        return compare_key(how, key->name, key, expected, observed);
    }
    struct value wanted = {.number = fxl_ticks_to_ns(get_value(expected, key).number, rate)};
    struct value got = {.number = fxl_ticks_to_ns(get_value(observed, key).number, observed_rate)};
    uint64_t apart =
        wanted.number > got.number ? wanted.number - got.number : got.number - wanted.number;
    return apart <= 1
               ? NULL
               : show_difference(how->pool, pool_format(how->pool, "%s in nanoseconds", key->name),
                                 key, wanted, got);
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

static const char *argument_label(struct pool *pool, const struct fxt_argument *argument) {
    return pool_format(pool, "argument %s", show_text(pool, bytes_of(argument->name), 0));
}

static const char *compare_argument(const struct comparison *how, struct fxt_argument expected,
                                    struct fxt_argument observed) {
    if (!how->typed) {
        expected = without_type(how->pool, &expected);
        observed = without_type(how->pool, &observed);
    }
    const char *label = argument_label(how->pool, &expected);
    if (expected.type != observed.type) {
        return pool_format(how->pool, "type of %s: expected %s, got %s", label,
                           fxt_text_argument_type(&expected)->name,
                           fxt_text_argument_type(&observed)->name);
    }
    return compare_key(how, label, value_key(&expected), &expected, &observed);
}

static const char *compare_arguments(const struct comparison *how,
                                     const struct fxt_record *expected,
                                     const struct fxt_record *observed) {
    const struct text_key *name = fxt_text_argument_types[0].keys;
    bool *matched = pool_take(how->pool, observed->argument_count * sizeof *matched);
    for (size_t i = 0; i < expected->argument_count; i++) {
        const struct fxt_argument *wanted = &expected->arguments[i];
        size_t at = 0;
        while (at < observed->argument_count &&
               (matched[at] || !same_value(how, name, get_value(wanted, name),
                                           get_value(&observed->arguments[at], name)))) {
            at++;
        }
        const char *difference = NULL;
        if (at < observed->argument_count) {
            matched[at] = true;
            difference = compare_argument(how, *wanted, observed->arguments[at]);
        } else if (!how->may_shorten) {
            difference = pool_format(how->pool, "%s: missing", argument_label(how->pool, wanted));
        }
        if (difference) {
            return difference;
        }
    }
    for (size_t at = 0; at < observed->argument_count; at++) {
        if (!matched[at]) {
            return pool_format(how->pool, "%s: not expected",
                               argument_label(how->pool, &observed->arguments[at]));
        }
    }
    return NULL;
}

static const char *compare_row(const struct comparison *how, const struct row *expected,
                               const struct row *observed) {
    if (expected->type != observed->type) {
        return pool_format(how->pool, "type: expected %s, got %s", expected->type->name,
                           observed->type->name);
    }
    const char *difference = NULL;
    FOR_EACH_KEY (key, expected->type) {
        if (difference || !(expected->keys & key_bit(expected->type, key))) {
            continue;
        }
        if (key->value == VALUE_ARGUMENTS) {
            difference = compare_arguments(how, &expected->record, &observed->record);
        } else if (holds_time(key)) {
            difference = compare_time(how, key, &expected->record, &observed->record);
        } else {
            difference = compare_key(how, key->name, key, &expected->record, &observed->record);
        }
    }
    return difference;
}

static uint64_t time_of(const struct row *row) {
    const struct text_key *key = key_named(row->type, "ts");
    return key && row->keys & key_bit(row->type, key)
               ? fxl_ticks_to_ns(row->record.timestamp, row->record.source.ticks_per_second)
               : 0;
}

/* By time, type, then the other keys that count. */
static int order_rows(const void *first, const void *second) {
    const struct row *a = first;
    const struct row *b = second;
    int order = compare_numbers(time_of(a), time_of(b));
    order = order ? order : strcmp(a->type->name, b->type->name);
    FOR_EACH_KEY (key, a->type) {
        if (order == 0 && a->keys & key_bit(a->type, key)) {
            struct value left = get_value(&a->record, key);
            struct value right = get_value(&b->record, key);
            order = holds_bytes(key) ? compare_bytes(left.bytes, right.bytes)
                                     : compare_numbers(left.number, right.number);
        }
    }
    return order;
}

static void sort_rows(struct meaning *meaning) {
    if (meaning->count > 1) {
        qsort(meaning->rows, meaning->count, sizeof *meaning->rows, order_rows);
    }
}

static struct comparison comparison_for(struct scenario *scenario) {
    return (struct comparison){.pool = &scenario->pool,
                               .rounded_times =
                                   scenario->declaration->nanoseconds && !scenario->for_writer,
                               .typed = declares_key(scenario->declaration, "args", "type")};
}

struct difference compare_meanings(struct scenario *scenario, struct meaning *expected,
                                   struct meaning *observed) {
    struct comparison how = comparison_for(scenario);
    if (scenario->declaration->any_order || scenario->declaration->paired) {
        sort_rows(expected);
        sort_rows(observed);
    }
    const char *tally = expected->count == observed->count
                            ? ""
                            : pool_format(how.pool, "; records: expected %zu, got %zu",
                                          expected->count, observed->count);
    if (observed->count < expected->count && observed->strange_type) {
        tally = pool_format(how.pool, "%s; the text form has no type \"%s\"", tally,
                            observed->strange_type);
    }
    for (size_t i = 0; i < expected->count || i < observed->count; i++) {
        const struct row *row = i < expected->count ? &expected->rows[i] : &observed->rows[i];
        const char *message = i < expected->count ? "missing" : "not expected";
        if (i < expected->count && i < observed->count) {
            message = compare_row(&how, row, &observed->rows[i]);
        }
        if (message) {
            return (struct difference){pool_format(how.pool, "record %zu (%s), %s%s", i + 1,
                                                   row->type->name, message, tally),
                                       i};
        }
    }
    return (struct difference){0};
}

static bool is_blob(const struct row *row) {
    return key_named(row->type, "payload") != NULL;
}

const char *harmless_loss(struct scenario *scenario, const struct meaning *expected,
                          const struct meaning *observed) {
    const char *loss = NULL;
    size_t at = 0;
    for (const struct row *row = expected->rows; row < expected->rows + expected->count; row++) {
        struct comparison how = comparison_for(scenario);
        how.may_shorten = row->oversized;
        bool same = at < observed->count && !compare_row(&how, row, &observed->rows[at]);
        if (!same && !row->oversized) {
            return NULL;
        }
        at += same;
        if (row->oversized) {
            loss = same ? "shortened" : "dropped";
            for (; is_blob(row) && at < observed->count && is_blob(&observed->rows[at]); at++) {
                loss = "split or moved to a large blob";
            }
        }
    }
    return at == observed->count ? loss : NULL;
}
