/* The names of the events that a finding may yet be about. Those that nothing refers to are swept
 * away now and then, so that a trace with ever new names takes no more memory. */
#include "targets/state.h"

#include <string.h>

enum {
    FEWEST_BETWEEN_SWEEPS = 16384
};

void fxl_titles_free(struct fxl_replay *replay) {
    struct fxl_titles *titles = &replay->titles;
    fxl_map_free(&titles->positions);
    fxl_release(&replay->budget, titles->items, titles->capacity * sizeof *titles->items);
    *titles = (struct fxl_titles){.positions = titles->positions};
}

/* Each of the three returns how many places it looked at. */
static size_t spare_marks(struct fxl_title *titles, const struct fxl_mark *marks, size_t count) {
    for (size_t i = 0; i < count; i++) {
        titles[marks[i].label].in_use = true;
    }
    return count;
}

static size_t spare_ids(struct fxl_title *titles, const struct fxl_id_set *set) {
    for (const struct fxl_open_id *item = NULL; (item = fxl_next_open_id(set, item));) {
        titles[item->label].in_use = true;
    }
    return set->item_count;
}

static size_t spare_all_in_use(const struct fxl_replay *replay) {
    struct fxl_title *titles = replay->titles.items;
    size_t places = spare_marks(titles, replay->order.kept.items, replay->order.kept.count) +
                    spare_ids(titles, &replay->operations) + spare_ids(titles, &replay->flows);
    for (size_t i = 0; i < replay->lanes.count; i++) {
        const struct fxl_lane *lane = fxl_lane_at(replay, i);
        places += spare_marks(titles, lane->stack, lane->depth) +
                  spare_marks(titles, &lane->early_flow, 1);
    }
    for (const void *covered = NULL; (covered = fxl_map_next(&replay->covered, covered));) {
        titles[fxl_map_words(covered).second].in_use = true;
    }
    for (const struct fxl_private_flow *flow = NULL;
         (flow = fxl_map_next(&replay->private_flows, flow));) {
        titles[flow->begin.label].in_use = true;
    }
    for (size_t i = 0; i < replay->held_count; i++) {
        titles[replay->held[i].mark.label].in_use = true;
        titles[replay->held[i].other.label].in_use = true;
    }
    return places + replay->private_flows.bucket_count + replay->covered.bucket_count +
           replay->held_count;
}

/* The next waits for as many new titles as this one had places to look at. */
static void sweep(struct fxl_targets *targets) {
    struct fxl_titles *titles = &targets->replay.titles;
    size_t places = spare_all_in_use(&targets->replay);
    for (size_t i = 1; i < titles->count; i++) {
        struct fxl_title *title = &titles->items[i];
        if (title->entry && !title->in_use) {
            fxl_map_remove(&titles->positions, title->entry);
            *title = (struct fxl_title){.next_free = titles->free};
            titles->free = (uint32_t)i;
        }
        title->in_use = false;
    }
    titles->sweep_at = titles->positions.count + places;
    fxl_forget_recent_strings(targets);
}

static bool add_free_title(struct fxl_replay *replay) {
    struct fxl_titles *titles = &replay->titles;
    size_t position = titles->count ? titles->count : 1;
    struct fxl_title *items = position < UINT32_MAX
                                  ? fxl_grow(&replay->budget, titles->items, &titles->capacity,
                                             position + 1, sizeof *items)
                                  : NULL;
    if (items) {
        items[position] = (struct fxl_title){0};
        titles->items = items;
        titles->count = position + 1;
        titles->free = (uint32_t)position;
    }
    return items != NULL;
}

static FXL_NEVER_INLINE fxl_label add_title(struct fxl_targets *targets, struct fxl_pair digests) {
    struct fxl_titles *titles = &targets->replay.titles;
    if (!titles->free && titles->positions.count >= titles->sweep_at + FEWEST_BETWEEN_SWEEPS) {
        sweep(targets);
    }
    uint32_t *entry = titles->free || add_free_title(&targets->replay)
                          ? fxl_map_at(&titles->positions, digests.first, digests.second)
                          : NULL;
    if (!entry) {
        return FXL_NO_TITLE;
    }
    const struct fxt_string *name = &targets->record->name;
    struct fxl_title *title = &titles->items[titles->free];
    *entry = titles->free;
    titles->free = title->next_free;
    title->entry = entry;
    title->length = (uint16_t)name->length;
    if (name->length) {
        memcpy(title->start, name->text,
               name->length < sizeof title->start ? name->length : sizeof title->start);
    }
    return *entry;
}

fxl_label fxl_find_title(struct fxl_targets *targets, uint64_t category_digest) {
    const struct fxt_string *name = &targets->record->name;
    struct fxl_pair digests = {category_digest, fxl_string_digest(targets, name)};
    const uint32_t *entry =
        fxl_map_find(&targets->replay.titles.positions, digests.first, digests.second);
    fxl_label title = entry ? *entry : add_title(targets, digests);
    struct fxl_recent_string *recent = fxl_recent_string(targets, name);
    if (recent && category_digest) {
        recent->category = category_digest;
        recent->async_title = title;
    } else if (recent) {
        recent->title = title;
    }
    return title;
}
