#include "common/nearest.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    LONGEST_WORD = 64,
    LONGEST_NAME = 256,
    SHORTEST_PART = 3
};

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool alike(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b) || (a == '_' && b == '-');
}

/* Insertions, deletions, replacements and swaps of neighbours; or at least `bound`. */
static size_t edit_distance(const char *a, size_t a_length, bool a_is_glob, const char *b,
                            size_t b_length, size_t bound) {
    size_t rows[3][LONGEST_NAME + 1];
    for (size_t j = 0; j <= b_length; j++) {
        rows[0][j] = j;
    }
    for (size_t i = 1; i <= a_length; i++) {
        size_t *cost = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        size_t step = a_is_glob && a[i - 1] == '*' ? 0 : 1;
        bool any = a_is_glob && a[i - 1] == '?';
        size_t least = cost[0] = above[0] + step;
        for (size_t j = 1; j <= b_length; j++) {
            cost[j] = smaller(smaller(above[j], cost[j - 1]) + step,
                              above[j - 1] + !(any || alike(a[i - 1], b[j - 1])));
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1])) {
                cost[j] = smaller(cost[j], two_above[j - 2] + 1);
            }
            least = smaller(least, cost[j]);
        }
        if (least >= bound) {
            return least;
        }
    }
    return rows[a_length % 3][b_length];
}

static bool contains(const char *whole, size_t whole_length, const char *part, size_t part_length) {
    for (size_t at = 0; part_length >= SHORTEST_PART && at + part_length <= whole_length; at++) {
        if (memcmp(whole + at, part, part_length) == 0) {
            return true;
        }
    }
    return false;
}

void nearest_offer(struct nearest *nearest, const char *candidate) {
    const char *word = nearest->word;
    size_t length = nearest->length != 0 ? nearest->length : strlen(word);
    size_t candidate_length = strlen(candidate);
    if (length > LONGEST_WORD || candidate_length > LONGEST_WORD) {
        return;
    }
    size_t distance = edit_distance(word, length, false, candidate, candidate_length, SIZE_MAX);
    if (contains(candidate, candidate_length, word, length)) {
        distance = smaller(distance, 2); /* counts as a near match: "utf8" for "invalid-utf8" */
    } else if (distance > (length + 1) / 2) {
        return;
    }
    if (nearest->best == NULL || distance < nearest->distance) {
        nearest->best = candidate;
        nearest->distance = distance;
    }
}

void nearest_offer_name(struct nearest_name *nearest, const char *name, size_t length) {
    size_t glob_length = strlen(nearest->glob);
    size_t bound = nearest->best == NULL ? SIZE_MAX : nearest->distance / 2 + 1;
    /* In half edits, so that a name that holds the whole glob ranks between one edit and two. */
    size_t distance = 2 * edit_distance(nearest->glob, glob_length, true, name,
                                        smaller(length, LONGEST_NAME), bound);
    if (contains(name, length, nearest->glob, glob_length)) {
        distance = smaller(distance, 3);
    }
    if (nearest->best == NULL || distance < nearest->distance) {
        *nearest = (struct nearest_name){nearest->glob, name, length, distance};
    }
}
