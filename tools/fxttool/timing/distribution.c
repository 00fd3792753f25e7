#include "fxttool/timing/distribution.h"

#include <string.h>

#include "core/numbers.h"

enum {
    OCTAVE = 1 << BUCKET_BITS,
    GROWTH = 4 /* DISTRIBUTION_EXACT is a power of it */
};

static void release_cells(const struct distribution *distribution, struct fxl_budget *budget) {
    fxl_release(budget, distribution->cells,
                (distribution->room + distribution->bucket_count) * sizeof(uint64_t));
}

/* Makes a histogram of the whole octaves from the shortest duration to the longest. */
static bool spread(struct distribution *distribution, uint64_t duration,
                   struct fxl_budget *budget) {
    uint64_t longest = duration > distribution->max ? duration : distribution->max;
    uint32_t first = bucket_of(fxl_min(duration, distribution->min)) / OCTAVE * OCTAVE;
    uint32_t count = (bucket_of(longest) / OCTAVE + 1) * OCTAVE - first;
    uint64_t *cells = fxl_allocate(budget, count * sizeof *cells);
    if (!cells) {
        return false;
    }
    if (distribution->bucket_count > 0) {
        memcpy(cells + (distribution->first_bucket - first), distribution->cells,
               distribution->bucket_count * sizeof *cells);
    } else {
        for (size_t i = 0; i < distribution->count; i++) {
            cells[bucket_of(distribution->cells[i]) - first]++;
        }
    }
    cells[bucket_of(duration) - first]++;
    release_cells(distribution, budget);
    distribution->cells = cells;
    distribution->room = 0;
    distribution->first_bucket = first;
    distribution->bucket_count = count;
    return true;
}

bool distribution_store(struct distribution *distribution, uint64_t duration,
                        struct fxl_budget *budget) {
    if (distribution->count >= DISTRIBUTION_EXACT) {
        return spread(distribution, duration, budget);
    }
    size_t count = distribution->room;
    size_t room = count > 0 ? count * GROWTH : 1;
    uint64_t *cells = fxl_allocate(budget, room * sizeof *cells);
    if (!cells) {
        return false;
    }
    if (count > 0) {
        memcpy(cells, distribution->cells, count * sizeof *cells);
    } else {
        distribution->min = duration;
    }
    cells[count] = duration;
    release_cells(distribution, budget);
    distribution->cells = cells;
    distribution->room = room;
    return true;
}

/* The one that sorting would put at `place`. It reorders them. */
static uint64_t select_duration(uint64_t *cells, int count, int place) {
    for (int first = 0, last = count - 1; first < last;) {
        uint64_t pivot = cells[place];
        int up = first;
        int down = last;
        while (up <= down) {
            while (cells[up] < pivot) {
                up++;
            }
            while (cells[down] > pivot) {
                down--;
            }
            if (up <= down) {
                uint64_t moved = cells[up];
                cells[up++] = cells[down];
                cells[down--] = moved;
            }
        }
        first = down < place ? up : first;
        last = up > place ? down : last;
    }
    return cells[place];
}

static struct estimate exactly(uint64_t duration) {
    return (struct estimate){duration, duration, duration};
}

static struct estimate middle_of(const struct distribution *distribution, uint32_t bucket) {
    uint32_t shift = bucket < OCTAVE ? 0 : bucket / OCTAVE - 1;
    uint64_t least = (uint64_t)(bucket - shift * OCTAVE) << shift;
    uint64_t most = fxl_min(least + ((UINT64_C(1) << shift) - 1), distribution->max);
    least = least > distribution->min ? least : distribution->min;
    return (struct estimate){least + (most - least) / 2, least, most};
}

struct estimate distribution_at(const struct distribution *distribution, uint64_t rank) {
    if (rank <= 1 || rank >= distribution->count) {
        return exactly(rank <= 1 ? distribution->min : distribution->max);
    }
    if (distribution->bucket_count == 0) {
        return exactly(
            select_duration(distribution->cells, (int)distribution->count, (int)rank - 1));
    }
    uint32_t place = 0;
    for (; distribution->cells[place] < rank; place++) {
        rank -= distribution->cells[place];
    }
    return middle_of(distribution, distribution->first_bucket + place);
}

uint64_t distribution_rank(const struct distribution *distribution, unsigned percent) {
    uint64_t count = distribution->count;
    return count / 100 * percent + (count % 100 * percent + 99) / 100;
}

uint64_t distribution_percentile(const struct distribution *distribution, unsigned percent) {
    return distribution_at(distribution, distribution_rank(distribution, percent)).value;
}

void distribution_free(struct distribution *distribution, struct fxl_budget *budget) {
    release_cells(distribution, budget);
    *distribution = (struct distribution){0};
}
