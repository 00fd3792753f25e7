/* Which bytes of a buffer hold records. A chunked buffer's header says so. Fuchsia's may be out of
 * date, so the records' times decide: what is left from an earlier use of a region is older than
 * the region's first record. */
#include "provider/walker.h"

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

/* What a pass through an area found. */
struct survey {
    uint64_t certain_end;  /* of the last record with a time that is not early */
    uint64_t likely_end;   /* and of the records without a time right after it */
    uint64_t end;          /* of the last record of any kind */
    uint64_t used_end;     /* of the last word that is not zero */
    struct fxl_piece next; /* the first piece after `end` that is not zero, if there is one */
    bool stale_tail;       /* a stale record follows `certain_end` */
    uint64_t newest;
};

static void aim(struct planner *planner, uint64_t limit) {
    planner->unreadable |= planner->walker->unreadable;
    fxl_walker_aim(planner->walker, planner->buffer, planner->head->big_endian, limit);
    fxl_sieve_start(planner->walker);
}

static bool more(const struct planner *planner, const struct fxl_sieve *sieve) {
    return sieve->at < planner->walker->limit && !planner->walker->unreadable;
}

/* 0 if no record has a time. */
static uint64_t first_time(struct planner *planner, const struct area *area) {
    struct fxl_sieve sieve = {.at = area->start, .expected = area->start, .wary = true};
    aim(planner, area->limit);
    while (more(planner, &sieve)) {
        struct fxl_piece piece = fxl_sieve_next(planner->walker, &sieve);
        if (piece.timed) {
            return piece.time;
        }
    }
    return 0;
}

static void add_record(struct survey *found, const struct fxl_piece *piece) {
    uint64_t end = piece->offset + piece->size;
    if (piece->timed && piece->kind == PIECE_RECORD) {
        found->certain_end = end;
        found->likely_end = end;
        found->stale_tail = false;
        found->newest = piece->time > found->newest ? piece->time : found->newest;
    } else if (!piece->timed && piece->offset == found->likely_end) {
        found->likely_end = end;
    }
    found->end = end;
    found->used_end = end;
    found->next = (struct fxl_piece){.kind = PIECE_ZERO};
}

static struct survey survey(struct planner *planner, const struct area *area,
                            struct fxl_sieve sieve) {
    uint64_t start = area->start;
    struct survey found = {start, start, start, start, {.kind = PIECE_ZERO}, false, 0};
    sieve.at = start;
    sieve.expected = start;
    sieve.wary = true;
    aim(planner, area->limit);
    while (more(planner, &sieve)) {
        struct fxl_piece piece = fxl_sieve_next(planner->walker, &sieve);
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
    if ((region.unsettled != 0 || area->published == area->start) && used_end > region.end) {
        region.stale = used_end - region.end;
    }
    return region;
}

static struct fxl_region plan_rolling(const struct area *area, const struct survey *found,
                                      struct fxl_sieve sieve, bool settled) {
    bool reused = found->stale_tail || (sieve.floor != 0 && !sieve.soft_floor);
    /* Past a settled end, only a time shows that tracing went on. */
    bool went_on = !settled || found->certain_end > area->published || found->newest == 0;
    struct fxl_region region =
        extend(area, went_on ? end_of_records(found, reused) : 0, found->used_end, settled);
    region.floor = reused ? sieve.floor : 0;
    region.soft_floor = sieve.soft_floor;
    return region;
}

/* Indexes are not recycled, so a second definition is left from a run before the last clear. */
static uint64_t first_redefinition(struct planner *planner, const struct area *area) {
    uint8_t defined[(FXT_MAX_STRING_INDEX + 1 + FXT_MAX_THREAD_INDEX + 1) / 8] = {0};
    struct fxl_sieve sieve = {.at = area->start, .expected = area->start, .wary = true};
    aim(planner, area->limit);
    while (more(planner, &sieve)) {
        struct fxl_piece piece = fxl_sieve_next(planner->walker, &sieve);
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
    struct survey found = survey(planner, &fresh, (struct fxl_sieve){0});
    return extend(area, end_of_records(&found, false),
                  fresh.limit < area->limit ? area->limit : found.used_end, true);
}

static void plan_oneshot(struct planner *planner, const struct area *area, struct fxl_plan *plan) {
    /* The end is published at a stop, but also when a record is refused for lack of room. */
    bool settled = planner->head->header.num_records_dropped != 0 ||
                   area->limit - area->published >= FXT_MAX_RECORD_WORDS * FXT_WORD_BYTES;
    struct fxl_sieve sieve = {.floor = first_time(planner, area), .soft_floor = true};
    struct survey found = survey(planner, area, sieve);
    settled &= area->published != area->start;
    plan->regions[FXL_REGION_NEWER] = plan_rolling(area, &found, sieve, settled);
}

static uint64_t between(uint64_t earlier, uint64_t later) {
    return later - (later - earlier) / 2;
}

/* The half whose records come first, if both have any. */
static uint32_t first_half(const struct fxl_buffer_header *header) {
    bool has_end[2] = {header->rolling_data_end[0] != 0, header->rolling_data_end[1] != 0};
    if (has_end[0] != has_end[1]) {
        return has_end[1];
    }
    if (has_end[0]) {
        return header->wrapped_count != 0 && header->wrapped_count % 2 == 0;
    }
    return header->wrapped_count % 2;
}

static void plan_halves(struct planner *planner, const struct area halves[2],
                        struct fxl_plan *plan) {
    const struct fxl_buffer_header *header = &planner->head->header;
    uint32_t index = first_half(header);
    const struct area *first = &halves[index];
    struct area second = halves[!index];
    bool stopped = header->durable_data_end != 0;
    if (header->wrapped_count == 0 && first->published != first->start) {
        second.published = second.start; /* a clear leaves it behind */
    }

    uint64_t oldest = first_time(planner, first);
    uint64_t other = first_time(planner, &second);
    struct fxl_sieve sieve = {.floor = oldest, .soft_floor = true, .rolling = true};
    if (other != 0 && other < oldest && header->wrapped_count != 0) {
        sieve = (struct fxl_sieve){.floor = between(other, oldest), .rolling = true};
    }
    struct survey found = survey(planner, first, sieve);
    struct fxl_region older = plan_rolling(first, &found, sieve, stopped);

    uint64_t newest = found.newest;
    sieve = (struct fxl_sieve){.floor = between(oldest, newest > oldest ? newest : oldest),
                               .rolling = true};
    found = survey(planner, &second, sieve);
    bool switched = header->buffering_mode == FXL_MODE_CIRCULAR
                        ? !stopped && first->published != first->start
                        : header->wrapped_count % 2 != index;
    if (switched || second.published != second.start || found.newest > newest) {
        /* What a switch has published is exact. */
        if (first->published != first->start && found.newest > newest &&
            (header->buffering_mode == FXL_MODE_CIRCULAR || second.published != second.start)) {
            older.end = first->published;
            older.unsettled = stopped ? 0 : older.end - older.start;
            older.published = 0;
            older.stale = 0;
        }
        plan->regions[FXL_REGION_OLDER] = older;
        plan->regions[FXL_REGION_NEWER] = plan_rolling(&second, &found, sieve, stopped);
    } else {
        plan->regions[FXL_REGION_NEWER] = older;
    }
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
    bool went_on = plan->regions[FXL_REGION_OLDER].published != 0 ||
                   plan->regions[FXL_REGION_NEWER].published != 0;
    if (!oneshot && (header->durable_data_end == 0 || went_on)) {
        plan->regions[FXL_REGION_DURABLE] = plan_durable(&planner, &durable);
    }
    return !planner.unreadable && !walker->unreadable;
}
