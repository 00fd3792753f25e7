/* Which bytes of a buffer hold records. A chunked buffer's header says so. Fuchsia's may be out of
 * date, so the records' times decide: what is left from an earlier use of a region is older than
 * the region's first record. */
#include "provider/walker.h"

enum {
    OPENING_RECORDS = 15
};

/* A region as the header has it. */
struct area {
    uint64_t start;
    uint64_t limit;
    uint64_t published;
};

struct planner {
    struct fxl_walker *walker;
    const struct fxl_buffer *buffer;
    const struct fxl_buffer_head *head;
    bool unreadable;
};

/* All are 0 if no record has a time. */
struct opening {
    uint64_t first;
    uint64_t typical;
};

/* What a pass through an area found. */
struct survey {
    uint64_t vouched_end;  /* of the last record with a time that is neither early nor doubtful */
    uint64_t likely_end;   /* of the last that is not early, and those without a time after it */
    uint64_t end;          /* of the last record of any kind */
    uint64_t used_end;     /* of the last word that is not zero */
    struct fxl_piece next; /* the first piece after `end` that is not zero, if there is one */
    bool stale_tail;       /* a stale record follows `likely_end` */
    uint64_t newest;
};

static bool has_end(const struct area *area) {
    return area->published != area->start;
}

static void aim(struct planner *planner, uint64_t limit) {
    planner->unreadable |= planner->walker->unreadable;
    fxl_walker_aim(planner->walker, planner->buffer, planner->head->big_endian, limit);
    fxl_scan_start(planner->walker);
}

static bool more(const struct planner *planner, const struct fxl_scan *scan) {
    return scan->at < planner->walker->limit && !planner->walker->unreadable;
}

/* The times of an area's first records, any one of which may be torn or stale. */
static struct opening read_opening(struct planner *planner, const struct area *area) {
    uint64_t times[OPENING_RECORDS];
    uint64_t sorted[OPENING_RECORDS];
    size_t count = 0;
    struct fxl_scan scan = {.at = area->start, .expected = area->start, .wary = true};
    aim(planner, area->limit);
    while (count < OPENING_RECORDS && more(planner, &scan)) {
        struct fxl_piece piece = fxl_scan_next(planner->walker, &scan);
        if (piece.timed) {
            size_t place = count;
            for (; place != 0 && sorted[place - 1] > piece.time; place--) {
                sorted[place] = sorted[place - 1];
            }
            sorted[place] = piece.time;
            times[count++] = piece.time;
        }
    }
    struct opening opening = {.typical = count != 0 ? sorted[(count - 1) / 2] : 0};
    for (size_t i = count; i-- > 0;) {
        if (times[i] <= opening.typical || times[i] - opening.typical <= FXL_WILD_TICKS) {
            opening.first = times[i];
        }
    }
    return opening;
}

static struct fxl_scan own_floor(struct opening opening) {
    return (struct fxl_scan){.floor = opening.first, .latest = opening.typical, .soft_floor = true};
}

static void add_record(struct survey *found, const struct fxl_piece *piece) {
    uint64_t end = piece->offset + piece->size;
    if (piece->timed && piece->kind == PIECE_RECORD) {
        found->vouched_end = piece->doubtful ? found->vouched_end : end;
        found->likely_end = end;
        found->stale_tail = false;
        found->newest = piece->time > found->newest ? piece->time : found->newest;
    } else if (!piece->timed && !piece->doubtful && piece->offset == found->likely_end) {
        found->likely_end = end;
    }
    found->end = end;
    found->used_end = end;
    found->next = (struct fxl_piece){.kind = PIECE_ZERO};
}

static struct survey survey(struct planner *planner, const struct area *area,
                            struct fxl_scan scan) {
    uint64_t start = area->start;
    struct survey found = {start, start, start, start, {.kind = PIECE_ZERO}, false, 0};
    scan.at = start;
    scan.expected = start;
    scan.wary = true;
    aim(planner, area->limit);
    while (more(planner, &scan)) {
        struct fxl_piece piece = fxl_scan_next(planner->walker, &scan);
        if (piece.kind <= PIECE_EARLY) {
            add_record(&found, &piece);
        } else if (piece.kind != PIECE_ZERO) {
            found.used_end = piece.offset + FXT_WORD_BYTES;
            found.stale_tail |= piece.kind == PIECE_STALE;
            found.next = found.next.kind == PIECE_ZERO ? piece : found.next;
        }
    }
    return found;
}

/* A last record that is torn or faulty counts if nothing follows it, as in unused memory. */
static uint64_t end_of_records(const struct survey *found, bool reused) {
    const struct fxl_piece *next = &found->next;
    if (found->stale_tail) {
        return found->likely_end;
    }
    bool last = next->kind == PIECE_TORN || (next->kind == PIECE_FAULTY && !reused);
    return last && next->offset + next->size >= found->used_end ? next->offset + next->size
                                                                : found->end;
}

static struct fxl_region as_published(const struct area *area) {
    return (struct fxl_region){.start = area->start, .end = area->published};
}

/* `settled` says that the writers had left when the area's end was published. */
static struct fxl_region extend(const struct area *area, uint64_t end, uint64_t used_end,
                                bool settled) {
    struct fxl_region region = as_published(area);
    if (end > area->published) {
        region.published = area->published;
        region.end = end;
    }
    region.unsettled = region.end - (settled ? area->published : area->start);
    if ((region.unsettled != 0 || !has_end(area)) && used_end > region.end) {
        region.stale = used_end - region.end;
    }
    return region;
}

static struct fxl_region plan_rolling(const struct area *area, const struct survey *found,
                                      struct fxl_scan scan, bool settled) {
    bool reused = found->stale_tail || (scan.floor != 0 && !scan.soft_floor);
    /* Past a settled end, only a record with a time shows that tracing went on. */
    bool went_on = !settled || found->vouched_end > area->published || found->newest == 0;
    struct fxl_region region =
        extend(area, went_on ? end_of_records(found, reused) : 0, found->used_end, settled);
    region.floor = reused ? scan.floor : 0;
    region.typical_time = scan.latest;
    region.soft_floor = scan.soft_floor;
    return region;
}

/* Indexes are not recycled, so a second definition is left from a run before the last clear. */
static uint64_t first_redefinition(struct planner *planner, const struct area *area) {
    uint8_t defined[(FXT_MAX_STRING_INDEX + 1 + FXT_MAX_THREAD_INDEX + 1) / 8] = {0};
    struct fxl_scan scan = {.at = area->start, .expected = area->start, .wary = true};
    aim(planner, area->limit);
    while (more(planner, &scan)) {
        struct fxl_piece piece = fxl_scan_next(planner->walker, &scan);
        const struct fxt_record *record = &planner->walker->decoded.record;
        if (piece.kind != PIECE_RECORD ||
            (record->kind != FXT_KIND_STRING && record->kind != FXT_KIND_THREAD)) {
            continue;
        }
        unsigned bit = record->as.definition.index +
                       (record->kind == FXT_KIND_THREAD ? FXT_MAX_STRING_INDEX + 1U : 0);
        if ((defined[bit / 8] >> bit % 8 & 1) && piece.offset >= area->published) {
            return piece.offset;
        }
        defined[bit / 8] |= (uint8_t)(1U << bit % 8);
    }
    return area->limit;
}

static struct fxl_region plan_durable(struct planner *planner, const struct area *area) {
    struct area fresh = *area;
    fresh.limit = first_redefinition(planner, area);
    struct survey found = survey(planner, &fresh, (struct fxl_scan){0});
    return extend(area, end_of_records(&found, false),
                  fresh.limit < area->limit ? area->limit : found.used_end, true);
}

static void plan_oneshot(struct planner *planner, const struct area *area, struct fxl_plan *plan) {
    /* The end is published at a stop, but also when a record is refused for lack of room. */
    bool settled = planner->head->header.num_records_dropped != 0 ||
                   area->limit - area->published >= FXT_MAX_RECORD_WORDS * FXT_WORD_BYTES;
    struct fxl_scan scan = own_floor(read_opening(planner, area));
    struct survey found = survey(planner, area, scan);
    settled &= has_end(area);
    /* Among stale bytes, a record past the end counts only if it has a time. */
    if (has_end(area) && found.stale_tail && found.vouched_end <= area->published) {
        found.likely_end = area->published;
    }
    plan->regions[FXL_REGION_NEWER] = plan_rolling(area, &found, scan, settled);
}

static uint32_t newer_half(const struct fxl_buffer_header *header, const struct area halves[2],
                           const struct survey found[2]) {
    bool both_have_ends = has_end(&halves[0]) && has_end(&halves[1]);
    if (both_have_ends && header->wrapped_count != 0) {
        return header->wrapped_count % 2;
    }
    /* Until it stops, circular mode publishes an end only for the half that it leaves. */
    if (header->buffering_mode == FXL_MODE_CIRCULAR && header->durable_data_end == 0 &&
        has_end(&halves[0]) != has_end(&halves[1])) {
        return has_end(&halves[0]);
    }
    if (found[0].newest == found[1].newest || found[0].newest == 0 || found[1].newest == 0) {
        return header->wrapped_count % 2;
    }
    return found[1].newest > found[0].newest;
}

static void plan_halves(struct planner *planner, const struct area halves[2],
                        struct fxl_plan *plan) {
    const struct fxl_buffer_header *header = &planner->head->header;
    bool stopped = header->durable_data_end != 0;
    struct opening openings[2];
    struct survey found[2];
    for (size_t i = 0; i < 2; i++) {
        openings[i] = read_opening(planner, &halves[i]);
        found[i] = survey(planner, &halves[i], own_floor(openings[i]));
    }
    uint32_t newer = newer_half(header, halves, found);
    uint32_t older = !newer;
    /* Streaming zeroes the end of a half that is saved, and a clear may leave half 1's behind. */
    bool leftover = newer == 0 && header->wrapped_count == 0 && has_end(&halves[0]) && stopped;
    bool keeps_older = has_end(&halves[older]) && !leftover;
    if (keeps_older) {
        struct fxl_region *region = &plan->regions[FXL_REGION_OLDER];
        *region = extend(&halves[older], 0, 0, stopped);
        region->floor = openings[older].first;
        region->typical_time = openings[older].typical;
        region->soft_floor = true;
    }
    struct fxl_scan scan = own_floor(openings[newer]);
    if ((keeps_older || header->wrapped_count != 0) && openings[older].typical != 0) {
        /* Stale records in this half are older than the first record of the other half. */
        scan = (struct fxl_scan){.floor = openings[older].typical, .latest = found[older].newest};
        found[newer] = survey(planner, &halves[newer], scan);
    }
    plan->regions[FXL_REGION_NEWER] = plan_rolling(&halves[newer], &found[newer], scan, stopped);
}

static struct area area_at(uint64_t start, uint64_t size, uint64_t end) {
    return (struct area){start, start + size, start + end};
}

bool fxl_plan_buffer(struct fxl_walker *walker, const struct fxl_buffer *buffer,
                     const struct fxl_buffer_head *head, struct fxl_plan *plan) {
    const struct fxl_buffer_header *header = &head->header;
    const struct area durable =
        area_at(sizeof *header, header->durable_buffer_size, header->durable_data_end);
    const struct area halves[2] = {
        area_at(fxl_half_start(header, 0), header->rolling_buffer_size,
                header->rolling_data_end[0]),
        area_at(fxl_half_start(header, 1), header->rolling_buffer_size,
                header->rolling_data_end[1]),
    };
    bool oneshot = header->buffering_mode == FXL_MODE_ONESHOT;
    *plan = (struct fxl_plan){{as_published(&durable)}};
    if (head->chunked && !head->ends_lost) {
        uint32_t active = oneshot ? 0 : header->wrapped_count % 2;
        plan->regions[FXL_REGION_NEWER] = as_published(&halves[active]);
        if (!oneshot) {
            plan->regions[FXL_REGION_OLDER] = as_published(&halves[!active]);
        }
        return true;
    }
    struct planner planner = {walker, buffer, head, false};
    walker->unreadable = false;
    if (oneshot) {
        plan_oneshot(&planner, &halves[0], plan);
    } else {
        plan_halves(&planner, halves, plan);
    }
    bool went_on = plan->regions[FXL_REGION_NEWER].published != 0;
    if (!oneshot && (header->durable_data_end == 0 || went_on)) {
        plan->regions[FXL_REGION_DURABLE] = plan_durable(&planner, &durable);
    }
    return !planner.unreadable && !walker->unreadable;
}
