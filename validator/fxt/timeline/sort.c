/* A stable merge sort that moves only what is out of place: real traces are nearly sorted. */
#include "fxt/timeline/order.h"

#include <string.h>

enum {
    BLOCK = 16
};

struct spare {
    struct fxl_budget *budget;
    struct fxl_mark *items;
    size_t capacity;
};

static void insertion_sort(struct fxl_mark *first, const struct fxl_mark *end) {
    for (struct fxl_mark *next = first + 1; next < end; next++) {
        if (next->time < next[-1].time) {
            struct fxl_mark moving = *next;
            struct fxl_mark *hole = next;
            for (; hole > first && moving.time < hole[-1].time; hole--) {
                *hole = hole[-1];
            }
            *hole = moving;
        }
    }
}

static struct fxl_mark *first_later_than(struct fxl_mark *first, size_t count, uint64_t time) {
    while (count) {
        size_t half = count / 2;
        bool later = first[half].time > time;
        first += later ? 0 : half + 1;
        count = later ? half : count - half - 1;
    }
    return first;
}

/* Both set the shorter side aside, and fill the place from the end at which it left room. */
static void merge_up(struct fxl_mark *out, const struct fxl_mark *right, const struct fxl_mark *end,
                     const struct fxl_mark *left, const struct fxl_mark *left_end) {
    while (left < left_end && right < end) {
        *out++ = right->time < left->time ? *right++ : *left++;
    }
    memcpy(out, left, (size_t)(left_end - left) * sizeof *out);
}

static void merge_down(struct fxl_mark *first, const struct fxl_mark *middle, struct fxl_mark *end,
                       const struct fxl_mark *right, const struct fxl_mark *right_end) {
    while (right_end > right && middle > first) {
        *--end = right_end[-1].time < middle[-1].time ? *--middle : *--right_end;
    }
    memcpy(first, right, (size_t)(right_end - right) * sizeof *first);
}

static bool merge(struct fxl_mark *first, struct fxl_mark *middle, struct fxl_mark *end,
                  struct spare *spare) {
    if (middle[-1].time <= middle->time) {
        return true;
    }
    first = first_later_than(first, (size_t)(middle - first), middle->time);
    end = first_later_than(middle, (size_t)(end - middle), middle[-1].time - 1);
    size_t left = (size_t)(middle - first);
    size_t right = (size_t)(end - middle);
    size_t aside = left < right ? left : right;
    struct fxl_mark *items =
        fxl_grow(spare->budget, spare->items, &spare->capacity, aside, sizeof *items);
    if (!items) {
        return false;
    }
    spare->items = items;
    memcpy(items, left < right ? first : middle, aside * sizeof *items);
    if (left < right) {
        merge_up(first, middle, end, items, items + aside);
    } else {
        merge_down(first, middle, end, items, items + aside);
    }
    return true;
}

bool fxl_sort_marks(struct fxl_marks *marks, struct fxl_budget *budget) {
    struct fxl_mark *items = marks->items;
    size_t count = marks->count;
    if (count == 0) {
        return true;
    }
    /* The room that doubling left over is of more use for merging. */
    items = fxl_shrink(budget, items, &marks->capacity, count, sizeof *items);
    marks->items = items;
    for (size_t at = 0; at < count; at += BLOCK) {
        insertion_sort(items + at, items + (count - at < BLOCK ? count : at + BLOCK));
    }
    struct spare spare = {budget, NULL, 0};
    bool ok = true;
    for (size_t width = BLOCK; ok && width < count; width *= 2) {
        for (size_t at = 0; ok && at + width < count; at += 2 * width) {
            size_t end = count - at < 2 * width ? count : at + 2 * width;
            ok = merge(items + at, items + at + width, items + end, &spare);
        }
    }
    fxl_release(budget, spare.items, spare.capacity * sizeof *items);
    return ok;
}
