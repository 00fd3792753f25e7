/* The first pass, and what the command line selects. */
#include "fxttool/cut/cut.h"

#include <string.h>

#include "format/kinds.h"

struct survey {
    struct cut *cut;
    uint64_t last_tick;
    uint64_t last_paired_tick;
};

static bool is_named(const struct choice *choice, const struct fxt_string *name) {
    return choice->length == name->length &&
           (name->length == 0 || memcmp(choice->text, name->text, name->length) == 0);
}

static bool has_category(const struct fxt_record *record) {
    return (fxl_members(record->kind) & FXL_HAS_CATEGORY_REF) != 0;
}

static bool chooses_category(const struct cut *cut, const struct fxt_record *record) {
    const struct choices *categories = &cut->request.categories;
    for (size_t i = 0; i < categories->count && has_category(record); i++) {
        if (is_named(&categories->items[i], &record->category)) {
            return true;
        }
    }
    return categories->count == 0;
}

static bool chooses_tid(const struct cut *cut, uint64_t tid) {
    return cut->request.threads.count == 0 || fxl_map_find(&cut->chosen_tids, tid, 0);
}

bool cut_chooses(const struct cut *cut, const struct fxt_record *record) {
    return chooses_category(cut, record) &&
           (chooses_tid(cut, record->thread.tid) ||
            (is_switch(record) && chooses_tid(cut, record->as.scheduling.incoming.tid)));
}

/* `name` is NULL where the record only uses the thread. */
static bool notice_thread(struct cut *cut, uint64_t tid, const struct fxt_string *name) {
    for (size_t i = 0; i < cut->request.threads.count; i++) {
        struct choice *choice = &cut->request.threads.items[i];
        if (choice->is_tid ? choice->tid == tid : name && is_named(choice, name)) {
            choice->found = true;
            if (!fxl_map_at(&cut->chosen_tids, tid, 0)) {
                return cut_no_memory(cut);
            }
        }
    }
    return true;
}

static void notice_time(struct survey *survey, const struct fxt_record *record) {
    struct cut *cut = survey->cut;
    cut->converts |= cut->span.known && cut->rate != record->source.ticks_per_second;
    cut->rate = record->source.ticks_per_second;
    time_span_add(&cut->span, record);
    uint64_t last_tick = record_last_tick(record);
    survey->last_tick = last_tick > survey->last_tick ? last_tick : survey->last_tick;
    cut->needs_gathering |= is_flow(record) || cut->converts;
    if (is_duration_edge(record) || is_async(record)) {
        cut->needs_gathering |= record->timestamp < survey->last_paired_tick;
        survey->last_paired_tick = record->timestamp;
    }
}

static bool notice(void *context, const struct fxt_record *record) {
    struct survey *survey = context;
    struct cut *cut = survey->cut;
    cut->big_endian = record->source.big_endian;
    if (record->source.condition == FXT_UNREADABLE) {
        return true;
    }
    if (record->kind == FXT_KIND_KERNEL_OBJECT &&
        record->as.kernel_object.type == FXT_OBJECT_THREAD) {
        return notice_thread(cut, record->as.kernel_object.koid, &record->name);
    }
    if (!record_has_time(record)) {
        return true;
    }
    notice_time(survey, record);
    for (size_t i = 0; i < cut->request.categories.count && has_category(record); i++) {
        struct choice *choice = &cut->request.categories.items[i];
        choice->found |= is_named(choice, &record->category);
    }
    return notice_thread(cut, record->thread.tid, NULL) &&
           (!is_switch(record) || notice_thread(cut, record->as.scheduling.incoming.tid, NULL));
}

/* The first tick that is not before this time. */
static uint64_t tick_at(uint64_t ns, uint64_t rate) {
    uint64_t low = 0;
    uint64_t high = UINT64_MAX;
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (fxl_ticks_to_ns(middle, rate) < ns) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static bool window_meets_trace(const struct cut *cut, uint64_t origin) {
    const struct cut_request *request = &cut->request;
    return request->from_ns <= cut->span.last_ns - origin &&
           (!request->has_to || request->to_ns > cut->span.first_ns - origin);
}

static void refuse_window(struct cut *cut, uint64_t origin) {
    const struct time_span *span = &cut->span;
    if (!span->known) {
        job_complain(cut->scan.job, "the window is outside the trace, where no record has a time");
        return;
    }
    job_complain(cut->scan.job, "the window is outside the trace, which runs from %s to %s%s",
                 time_text(span->first_ns - origin).text, time_text(span->last_ns - origin).text,
                 window_meets_trace(cut, 0) ? "; for times on its own clock, add --absolute" : "");
}

static bool place_window(struct cut *cut, uint64_t last_tick) {
    const struct cut_request *request = &cut->request;
    const struct time_span *span = &cut->span;
    uint64_t origin = request->absolute ? 0 : span->first_ns;
    if (!window_meets_trace(cut, origin)) {
        refuse_window(cut, origin);
        return false;
    }
    cut->rate = cut->converts ? FXT_DEFAULT_TICKS_PER_SECOND : cut->rate;
    cut->from = tick_at(origin + request->from_ns, cut->rate);
    cut->bounded = request->has_to && request->to_ns <= span->last_ns - origin;
    if (cut->bounded) {
        cut->to = tick_at(origin + request->to_ns, cut->rate);
    } else {
        cut->to = cut->converts ? span->last_ns : last_tick;
    }
    return true;
}

static bool all_found(struct cut *cut, const struct choices *choices, const char *what) {
    bool list_found = false;
    for (size_t i = 0; i < choices->count; i++) {
        const struct choice *choice = &choices->items[i];
        if (choice->is_list) {
            list_found = choice->found;
        } else if (!choice->found && !(choice->is_item && list_found)) {
            job_complain(cut->scan.job, "no %s '%.*s'; fxttool stats --top 0 lists them all", what,
                         (int)choice->length, choice->text);
            return false;
        }
    }
    return true;
}

bool cut_survey(struct cut *cut) {
    struct survey survey = {.cut = cut};
    cut->scan.context = &survey;
    cut->rate = FXT_DEFAULT_TICKS_PER_SECOND;
    bool read = scan_pass(&cut->scan, notice, NULL);
    cut->scan.context = NULL;
    return read &&
           (cut->scan.first.count == 0 || (all_found(cut, &cut->request.categories, "category") &&
                                           all_found(cut, &cut->request.threads, "thread") &&
                                           place_window(cut, survey.last_tick)));
}
