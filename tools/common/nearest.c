#include "common/nearest.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>

enum {
    LONGEST_WORD = 64,
    SHORTEST_PART = 3
};

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static bool alike(char a, char b) {
    return tolower((unsigned char)a) == tolower((unsigned char)b) || (a == '_' && b == '-');
}

/* Insertions, deletions, replacements and swaps of neighbours. */
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                                 cost[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1])) {
                cost[i][j] = smaller(cost[i][j], cost[i - 2][j - 2] + 1);
            }
        }
    }
    return cost[a_length][b_length];
}

static bool contains(const char *whole, size_t whole_length, const char *part, size_t length) {
    for (size_t at = 0; length >= SHORTEST_PART && at + length <= whole_length; at++) {
        if (memcmp(whole + at, part, length) == 0) {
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
    size_t distance = edit_distance(word, length, candidate, candidate_length);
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
