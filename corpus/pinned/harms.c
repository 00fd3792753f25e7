/* tools/damage judges recovery against the truth, within bounds. This shows any change of verdict.
 */
#include "harms.h"

#include <inttypes.h>
#include <stdio.h>

#include "core/array.h"
#include "core/random.h"
#include "core/words.h"
#include "format/layout.h"
#include "harness/harness.h"
#include "passes.h"

enum {
    TRIALS = 12,
    MOST_LISTED = 4
};

struct site {
    struct fxt_bytes trace;
    size_t at;
    size_t length;
    uint64_t seed;
};

/* The byte that stands at this position of the site after the harm. */
typedef uint8_t byte_fn(struct site *site, size_t position);

static uint8_t zero(struct site *site, size_t position) {
    (void)site, (void)position;
    return 0;
}

static uint8_t noise(struct site *site, size_t position) {
    (void)position;
    return (uint8_t)fxl_random(&site->seed);
}

static uint8_t text(struct site *site, size_t position) {
    static const char line[] = "warning: the frame took too long\n";
    (void)site;
    return (uint8_t)line[position % (sizeof line - 1)];
}

static uint8_t small_numbers(struct site *site, size_t position) {
    return (site->at + position) % FXT_WORD_BYTES ? 0 : noise(site, position) & 0x3f;
}

static uint8_t earlier_bytes(struct site *site, size_t position) {
    return site->trace.data[site->at / 2 / FXT_WORD_BYTES * FXT_WORD_BYTES + position];
}

static uint8_t flipped_bit(struct site *site, size_t position) {
    uint8_t bit = (uint8_t)(1U << fxl_random(&site->seed) % 8);
    return site->trace.data[site->at + position] ^ bit;
}

enum place {
    ANYWHERE,
    SIZE_BYTE,
    TO_THE_END,
    FROM_THE_START
};

static const struct harm {
    const char *name;
    enum place place;
    bool removes;
    byte_fn *adds;
} harms[] = {
    {"zeros over", ANYWHERE, true, zero},
    {"noise over", ANYWHERE, true, noise},
    {"text over", ANYWHERE, true, text},
    {"small numbers over", ANYWHERE, true, small_numbers},
    {"earlier bytes over", ANYWHERE, true, earlier_bytes},
    {"noise added at", ANYWHERE, false, noise},
    {"small numbers added at", ANYWHERE, false, small_numbers},
    {"removed", ANYWHERE, true, NULL},
    {"a bit flipped in", SIZE_BYTE, true, flipped_bit},
    {"a bit flipped in", SIZE_BYTE, true, flipped_bit},
    {"zeros over", TO_THE_END, true, zero},
    {"noise over", FROM_THE_START, true, noise},
};

/* One of the two lowest bytes of the last header at or before `at`. */
static size_t size_byte_near(struct fxt_bytes trace, size_t at) {
    bool big_endian = fxl_load(trace.data, true) == FXT_MAGIC;
    size_t header = 0;
    for (size_t next = 0; next <= at;) {
        header = next;
        next += (size_t)fxl_record_words(fxl_load(trace.data + next, big_endian)) * FXT_WORD_BYTES;
    }
    size_t byte = at % 3 == 0;
    return header + (big_endian ? FXT_WORD_BYTES - 1 - byte : byte);
}

static struct site choose_site(struct fxt_bytes trace, enum place place, uint64_t *seed) {
    size_t unit = fxl_random(seed) % 3 ? FXT_WORD_BYTES : 1;
    size_t at = (size_t)(fxl_random(seed) % trace.length);
    size_t scale = (size_t)16 << fxl_random(seed) % 6;
    size_t length = (size_t)(fxl_random(seed) % scale) / unit * unit + unit;
    struct site site = {trace, at / unit * unit, length, fxl_random(seed)};
    if (place == SIZE_BYTE) {
        site.at = size_byte_near(trace, at);
        site.length = 1;
    } else if (place == FROM_THE_START) {
        site.length = site.at;
        site.at = 0;
    } else if (place == TO_THE_END || site.length > trace.length - site.at) {
        site.length = trace.length - site.at;
    }
    return site;
}

static bool list_finding(void *context, const struct fxtlint_finding *finding) {
    if (++*(unsigned *)context <= MOST_LISTED) {
        printf(" %s in %" PRIu64 " at %" PRIu64 "%s,", finding->rule->id, finding->record,
               finding->offset, finding->hint ? " with a hint" : "");
    }
    return true;
}

static bool list_change(void *context, const struct fxtlint_change *change) {
    if (change->kind != FXTLINT_ADDED) {
        printf(" %s %" PRIu64 "+%" PRIu64 ",", change_name(change), change->offset, change->length);
    }
    (void)context;
    return true;
}

static void print_trial(const struct harm *harm, struct site site) {
    struct fxt_text_buffer harmed = {0};
    buffer_add(&harmed, site.trace.data, site.at);
    for (size_t i = 0; harm->adds && i < site.length; i++) {
        buffer_add(&harmed, &(uint8_t){harm->adds(&site, i)}, 1);
    }
    size_t rest = site.at + (harm->removes ? site.length : 0);
    buffer_add(&harmed, site.trace.data + rest, site.trace.length - rest);

    unsigned findings = 0;
    struct fxt_text_buffer output = {0};
    printf("%s %zu+%zu:", harm->name, site.at, site.length);
    uint64_t records = check_whole(bytes_of(&harmed), false, list_finding, &findings);
    printf(" findings %u, records %" PRIu64 ";", findings, records);
    records = recover_whole(bytes_of(&harmed), false, list_change, &output);
    printf(" kept %" PRIu64 "\n", records);
    buffer_free(&output);
    buffer_free(&harmed);
}

void print_harms(void *context, const char *path, struct fxt_bytes input) {
    uint64_t seed = input.length + input.data[0];
    (void)context;
    printf("\n== %s, %zu bytes\n", path, input.length);
    for (const struct harm *harm = harms; harm < harms + COUNT_OF(harms); harm++) {
        for (int trial = 0; trial < TRIALS; trial++) {
            print_trial(harm, choose_site(input, harm->place, &seed));
        }
    }
}
