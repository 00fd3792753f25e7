#include "github/annotations.h"

#include <stdlib.h>
#include <string.h>

#include "common/order.h"

bool annotations_offer(struct annotations *annotations, struct entry entry, size_t file,
                       const char *line) {
    struct annotation *best = annotations->best[entry.rule];
    size_t place = 0;
    while (place < MOST_ANNOTATIONS && best[place].line != NULL &&
           best[place].entry.earlier <= entry.earlier) {
        place++;
    }
    if (place == MOST_ANNOTATIONS) {
        return true;
    }
    char *copy = strdup(line);
    if (copy != NULL) {
        free(best[MOST_ANNOTATIONS - 1].line);
        memmove(best + place + 1, best + place, (MOST_ANNOTATIONS - 1 - place) * sizeof *best);
        best[place] = (struct annotation){copy, entry, file, annotations->offered++};
    }
    return copy != NULL;
}

struct choice {
    const struct annotation *chosen[MOST_ANNOTATIONS];
    size_t count;
};

/* How much of what it says is said already; SIZE_MAX if it has been chosen. To repeat a rule in one
 * file weighs most, then to repeat a rule, then a file. */
static size_t staleness(const struct choice *choice, const struct annotation *annotation) {
    const size_t weight = MOST_ANNOTATIONS + 1;
    size_t sum = annotation->entry.earlier * weight * weight;
    for (size_t i = 0; i < choice->count; i++) {
        const struct annotation *chosen = choice->chosen[i];
        if (chosen == annotation) {
            return SIZE_MAX;
        }
        sum += (chosen->entry.rule == annotation->entry.rule ? weight : 0) +
               (chosen->file == annotation->file);
    }
    return sum;
}

static bool choose_next(const struct annotations *annotations, enum grade grade,
                        struct choice *choice) {
    const struct annotation *next = NULL;
    size_t least = SIZE_MAX;
    for (size_t rule = 0; rule <= UNCHECKED_FILE; rule++) {
        const struct annotation *best = annotations->best[rule];
        for (size_t i = 0; i < MOST_ANNOTATIONS && best[i].line != NULL; i++) {
            size_t stale = best[i].entry.grade == grade ? staleness(choice, &best[i]) : SIZE_MAX;
            if (stale < least ||
                (stale == least && next != NULL && best[i].serial < next->serial)) {
                next = &best[i];
                least = stale;
            }
        }
    }
    if (next != NULL) {
        choice->chosen[choice->count++] = next;
    }
    return next != NULL;
}

static int in_report_order(const void *left, const void *right) {
    return compare_numbers(((const struct annotation *)left)->serial,
                           ((const struct annotation *)right)->serial);
}

size_t annotations_write(const struct annotations *annotations, FILE *stream) {
    struct annotation all[(GRADE_ERROR - GRADE_NOTE + 1) * MOST_ANNOTATIONS];
    size_t count = 0;
    for (enum grade grade = GRADE_NOTE; grade <= GRADE_ERROR; grade++) {
        struct choice choice = {.count = 0};
        while (choice.count < MOST_ANNOTATIONS && choose_next(annotations, grade, &choice)) {
            all[count++] = *choice.chosen[choice.count - 1];
        }
    }
    qsort(all, count, sizeof *all, in_report_order);
    for (size_t i = 0; i < count; i++) {
        fputs(all[i].line, stream);
    }
    return count;
}

void annotations_free(struct annotations *annotations) {
    for (size_t rule = 0; rule <= UNCHECKED_FILE; rule++) {
        for (size_t i = 0; i < MOST_ANNOTATIONS; i++) {
            free(annotations->best[rule][i].line);
        }
    }
}
