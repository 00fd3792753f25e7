#include "fxt/timeline/order.h"

enum {
    /* While the prelude doubles, its memory can grow ninefold, if each event has a new thread. */
    PRELUDE_SHARE_OF_LIMIT = 16
};

void fxl_order_start(struct fxl_order *order) {
    order->mode = order->prelude ? ORDER_COLLECTING : ORDER_STREAMING;
}

void fxl_order_free(struct fxl_order *order) {
    fxl_release(order->budget, order->kept.items, order->kept.capacity * sizeof(struct fxl_mark));
    order->kept = (struct fxl_marks){0};
    order->merged = 0;
}

static void keep(struct fxl_order *order, const struct fxl_mark *mark) {
    struct fxl_marks *kept = &order->kept;
    if (kept->count == kept->capacity) {
        struct fxl_mark *items =
            fxl_grow(order->budget, kept->items, &kept->capacity, kept->count + 1, sizeof *mark);
        if (!items) {
            order->mode = ORDER_FAILED;
            return;
        }
        kept->items = items;
    }
    kept->items[kept->count++] = *mark;
}

/* They must be in order. */
static void give_all(struct fxl_order *order) {
    const struct fxl_marks *kept = &order->kept;
    order->mode = ORDER_STREAMING;
    if (kept->count) {
        order->give(order->context, kept->items, kept->count);
        order->now = kept->items[kept->count - 1].time;
    }
    fxl_order_free(order);
}

/* A late event follows those of its time that came in order, as it does in the file. */
static void give_late_through(struct fxl_order *order, uint64_t time) {
    size_t first = order->merged;
    while (order->merged < order->kept.count && order->kept.items[order->merged].time <= time) {
        order->merged++;
    }
    if (order->merged > first) {
        order->give(order->context, order->kept.items + first, order->merged - first);
    }
}

static bool is_sorted(const struct fxl_marks *marks) {
    for (size_t i = 1; i < marks->count; i++) {
        if (marks->items[i].time < marks->items[i - 1].time) {
            return false;
        }
    }
    return true;
}

void fxl_order_end_prelude(struct fxl_order *order) {
    bool under_way = order->prelude && order->mode == ORDER_COLLECTING;
    order->prelude = 0;
    if (under_way && is_sorted(&order->kept)) {
        give_all(order);
    }
}

static bool lacks_a_begin(const struct fxl_marks *marks) {
    size_t open = 0;
    for (size_t i = 0; i < marks->count; i++) {
        open += marks->items[i].type == FXT_EVENT_DURATION_BEGIN;
        if (marks->items[i].type == FXT_EVENT_DURATION_END && open-- == 0) {
            return true;
        }
    }
    return false;
}

static bool prelude_may_grow(const struct fxl_order *order) {
    size_t count = order->kept.count;
    return order->budget->used <= order->budget->limit / PRELUDE_SHARE_OF_LIMIT &&
           (count < order->prelude ||
            (count < order->longest_prelude && lacks_a_begin(&order->kept)));
}

bool fxl_order_admit(struct fxl_order *order, const struct fxl_mark *mark) {
    if (order->prelude && order->kept.count == order->kept.capacity && !prelude_may_grow(order)) {
        fxl_order_end_prelude(order);
    }
    if (order->mode == ORDER_COLLECTING) {
        keep(order, mark);
        return false;
    }
    if (mark->time >= order->now) {
        if (order->mode == ORDER_MERGING && mark->time > order->now) {
            give_late_through(order, mark->time - 1);
        }
        order->now = mark->time;
        return order->mode == ORDER_STREAMING || order->mode == ORDER_MERGING;
    }
    if (order->mode == ORDER_STREAMING) {
        order->mode = ORDER_UNSORTED;
    }
    if (order->mode == ORDER_UNSORTED && order->merges) {
        keep(order, mark);
    }
    return false;
}

void fxl_order_rewind(struct fxl_order *order) {
    order->now = 0;
    order->merged = 0;
    if (order->mode == ORDER_UNSORTED && order->merges) {
        order->mode = fxl_sort_marks(&order->kept, order->budget) ? ORDER_MERGING : ORDER_FAILED;
    } else if (order->mode != ORDER_MERGING) {
        fxl_order_free(order);
        order->mode = order->mode == ORDER_UNSORTED ? ORDER_COLLECTING : order->mode;
    }
}

bool fxl_order_finish(struct fxl_order *order) {
    fxl_order_end_prelude(order);
    if (order->mode == ORDER_MERGING) {
        give_late_through(order, UINT64_MAX);
    } else if (order->mode == ORDER_COLLECTING && fxl_sort_marks(&order->kept, order->budget)) {
        give_all(order);
    } else if (order->mode == ORDER_COLLECTING) {
        order->mode = ORDER_FAILED;
    }
    return order->mode == ORDER_STREAMING || order->mode == ORDER_MERGING;
}
