#include "runner/grading/compare.h"

#include <stdlib.h>
#include <string.h>

#include "common/order.h"
#include "format/ticks.h"
#include "runner/grading/mismatch.h"

enum {
    NEARBY_ROWS = 1000 /* in which to look for what became of a row */
};

static uint64_t time_of(const struct row *row) {
    return shows_time(row)
               ? fxl_ticks_to_ns(row->record.timestamp, row->record.source.ticks_per_second)
               : 0;
}

/* By time, type, the other keys that count, then arguments. */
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
    return order ? order : compare_numbers(a->digest, b->digest);
}

static void sort_rows(const struct comparison *how, struct meaning *meaning) {
    for (size_t i = 0; i < meaning->count; i++) {
        meaning->rows[i].digest = digest_of_arguments(how, &meaning->rows[i]);
    }
    if (meaning->count > 1) {
        qsort(meaning->rows, meaning->count, sizeof *meaning->rows, order_rows);
    }
}

static bool has_own_order(const struct comparison *how) {
    return how->declaration->any_order || how->declaration->paired;
}

static void swap_rows(struct row *a, struct row *b) {
    struct row first = *a;
    *a = *b;
    *b = first;
}

/* Whether the match of a row is at `first`, or could be brought there: rounded times may sort in
 * another order than the exact ones. */
static bool bring_match(const struct comparison *how, const struct row *wanted, struct row *first,
                        const struct row *end) {
    uint64_t time = time_of(wanted);
    for (struct row *row = first; row < end; row++) {
        if (same_row(how, wanted, row)) {
            swap_rows(first, row);
            return true;
        }
        if (!has_own_order(how) ||
            (time_of(row) > time && time_of(row) - time > time_slack(how, row))) {
            break;
        }
    }
    return false;
}

/* Returns how many rows match. A row is not the library's own if it repeats the last one, or if
 * too few would be left without it. */
static size_t line_up(const struct comparison *how, const struct meaning *expected,
                      struct meaning *observed) {
    struct row *rows = observed->rows;
    size_t matched = 0;
    size_t next = 0;
    /* Then a row of no certain meaning is known to have one counterpart, whatever that holds. */
    bool in_step = expected->count == observed->count && !has_own_order(how);
    for (; next < observed->count; next++) {
        const struct row *wanted = matched < expected->count ? &expected->rows[matched] : NULL;
        if (wanted && ((wanted->doubt && in_step) ||
                       bring_match(how, wanted, &rows[next], rows + observed->count))) {
            rows[matched++] = rows[next];
        } else if (observed->count - next <= expected->count - matched ||
                   !additions_allow(&how->declaration->additions, &rows[next].record) ||
                   (matched > 0 && same_row(how, &expected->rows[matched - 1], &rows[next]))) {
            break;
        }
    }
    if (next > matched) {
        memmove(rows + matched, rows + next, (observed->count - next) * sizeof *rows);
        observed->count -= next - matched;
    }
    return matched;
}

/* A wrong time sorts a row away from its place. This brings back the most likely one. */
static void bring_closest(const struct comparison *how, const struct row *wanted,
                          struct meaning *observed, size_t at) {
    size_t best = at;
    size_t least = rows_apart(how, wanted, &observed->rows[at]);
    for (size_t i = at + 1; i < observed->count && i - at < NEARBY_ROWS; i++) {
        size_t apart = rows_apart(how, wanted, &observed->rows[i]);
        if (apart > 0 && apart < least) {
            least = apart;
            best = i;
        }
    }
    swap_rows(&observed->rows[at], &observed->rows[best]);
}

/* What became of the row as a whole, or NULL if it is in its place. */
static const char *fate_of_row(const struct comparison *how, const struct meaning *expected,
                               const struct meaning *observed, size_t at, bool *is_spare) {
    bool skipped = at >= observed->count;
    bool delayed = at >= expected->count;
    for (size_t i = at + 1; at < expected->count && at < observed->count && i - at < NEARBY_ROWS;
         i++) {
        skipped = skipped ||
                  (i < expected->count && same_row(how, &expected->rows[i], &observed->rows[at]));
        delayed = delayed ||
                  (i < observed->count && same_row(how, &expected->rows[at], &observed->rows[i]));
    }
    *is_spare = delayed && observed->count > expected->count;
    if (*is_spare) {
        return at > 0 && same_row(how, &expected->rows[at - 1], &observed->rows[at])
                   ? "repeated"
                   : "not expected";
    }
    if (skipped && observed->count < expected->count) {
        return "missing";
    }
    return skipped && delayed && !has_own_order(how) ? "out of order" : NULL;
}

static const char *tally(struct pool *pool, const struct meaning *expected,
                         const struct meaning *observed) {
    if (expected->count == observed->count) {
        return "";
    }
    const char *counts =
        pool_format(pool, "; records: expected %zu, got %zu", expected->count, observed->count);
    return observed->count < expected->count && observed->strange_type
               ? pool_format(pool, "%s; the text form has no type \"%s\"", counts,
                             observed->strange_type)
               : counts;
}

static struct difference describe(const struct comparison *how, const struct meaning *expected,
                                  struct meaning *observed, size_t at) {
    struct pool *pool = how->pool;
    struct difference difference = {.row = at};
    const char *fate = fate_of_row(how, expected, observed, at, &difference.is_spare);
    const struct row *row = at < expected->count ? &expected->rows[at] : &observed->rows[at];
    struct mismatch mismatch = {.message = at < expected->count ? "missing" : "not expected"};
    if (at < expected->count && at < observed->count) {
        if (!fate && has_own_order(how)) {
            bring_closest(how, row, observed, at);
        }
        mismatch = first_mismatch(how, row, &observed->rows[at]);
    }
    const char *type = (difference.is_spare ? &observed->rows[at] : row)->type->name;
    difference.symptom = fate ? difference_symptom(pool, pool_format(pool, "%s record", type), fate)
                              : mismatch.symptom;
    difference.message = pool_format(pool, "record %zu (%s), %s%s", at + 1, row->type->name,
                                     mismatch.message, tally(pool, expected, observed));
    return difference;
}

struct difference compare_meanings(struct scenario *scenario, struct meaning *expected,
                                   struct meaning *observed) {
    struct comparison how = comparison_for(scenario);
    rebase_meaning(scenario, expected, observed);
    if (has_own_order(&how)) {
        sort_rows(&how, expected);
        sort_rows(&how, observed);
    }
    size_t matched = line_up(&how, expected, observed);
    return matched == expected->count && matched == observed->count
               ? (struct difference){0}
               : describe(&how, expected, observed, matched);
}

/* What a writer may spread over several records, or NULL. */
static const struct text_key *bulk_key(const struct row *row) {
    return key_named(row->type, row->record.kind == FXT_KIND_LOG ? "message" : "payload");
}

/* Whether a row holds the next bytes of `whole`, of which `done` are written and then more. */
static bool is_next_piece(const struct comparison *how, const struct row *whole,
                          const struct row *row, size_t *done) {
    if (!bulk_key(whole) || !bulk_key(row) || bulk_key(whole)->value != bulk_key(row)->value) {
        return false;
    }
    struct fxt_bytes all = get_value(&whole->record, bulk_key(whole)).bytes;
    struct fxt_bytes piece = get_value(&row->record, bulk_key(row)).bytes;
    bool is_next = piece.length <= all.length - *done &&
                   compare_bytes(piece, (struct fxt_bytes){all.data + *done, piece.length}) == 0;
    *done += is_next ? piece.length : 0;
    /* Sorting does not keep pieces in their order. */
    return is_next || has_own_order(how);
}

/* The first observed row from `at` on that matches `wanted`, if any, or is not the library's own.
 */
static size_t past_additions(const struct comparison *how, const struct row *wanted,
                             const struct meaning *observed, size_t at) {
    while (at < observed->count && !(wanted && same_row(how, wanted, &observed->rows[at])) &&
           additions_allow(&how->declaration->additions, &observed->rows[at].record)) {
        at++;
    }
    return at;
}

const char *harmless_loss(struct scenario *scenario, const struct meaning *expected,
                          const struct meaning *observed, bool refused) {
    struct comparison how = comparison_for(scenario);
    const char *loss = NULL;
    size_t at = 0;
    for (const struct row *row = expected->rows; row < expected->rows + expected->count; row++) {
        how.may_shorten = row->oversized;
        size_t next = past_additions(&how, row, observed, at);
        bool same = next < observed->count && same_row(&how, row, &observed->rows[next]);
        if (!same && !row->optional && !refused) {
            return NULL;
        }
        at = same ? next + 1 : at;
        loss = !same ? "dropped" : row->oversized ? "shortened" : loss;
        size_t done = 0;
        if (row->oversized && same) {
            is_next_piece(&how, row, &observed->rows[next], &done);
        }
        for (; row->oversized && at < observed->count &&
               is_next_piece(&how, row, &observed->rows[at], &done);
             at++) {
            loss = "split or moved to a large blob";
        }
    }
    return past_additions(&how, NULL, observed, at) == observed->count ? loss : NULL;
}
