/* The first pass, and what the command line selects. */
#include "fxttool/cut/decide.h"

#include <string.h>

#include "format/kinds.h"

struct survey {
    struct cut *cut;
    struct decider decider;
    enum guess guess;
    /* Of the records since the rate last changed. It is 0 before the first. */
    uint64_t rate;
    uint64_t first_tick;
    uint64_t last_tick;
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

bool cut_is_chosen(const struct cut *cut, const struct fxt_record *record) {
    return chooses_category(cut, record) &&
           (chooses_tid(cut, record->thread.tid) ||
            (is_switch(record) && chooses_tid(cut, record->as.scheduling.incoming.tid)));
}

/* `name` is NULL where the record only uses the thread. */
static bool notice_thread(struct survey *survey, uint64_t tid, const struct fxt_string *name) {
    struct cut *cut = survey->cut;
    for (size_t i = 0; i < cut->request.threads.count; i++) {
        struct choice *choice = &cut->request.threads.items[i];
        if (choice->is_tid ? choice->tid == tid : name && is_named(choice, name)) {
            choice->found = true;
            /* Earlier events may be on a thread that is named only now. */
            if (!choice->is_tid && survey->rate && !chooses_tid(cut, tid)) {
                survey->guess = GUESS_WRONG_EVENTS;
            }
            if (!fxl_map_at(&cut->chosen_tids, tid, 0)) {
                return cut_no_memory(cut);
            }
        }
    }
    return true;
}

uint64_t cut_tick_at(uint64_t ns, uint64_t rate) {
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

/* Right if no later record is earlier, and none has another rate. */
static struct window guess_window(const struct cut_request *request, uint64_t tick, uint64_t rate) {
    uint64_t origin = request->absolute ? 0 : fxl_ticks_to_ns(tick, rate);
    return (struct window){cut_tick_at(origin + request->from_ns, rate),
                           cut_tick_at(origin + request->to_ns, rate), request->has_to};
}

static void add_to_span(const struct survey *survey) {
    time_span_add_ticks(&survey->cut->span, survey->first_tick, survey->last_tick, survey->rate);
}

/* For a record that has a new rate, or is the earliest so far at its rate. */
static FXL_COLD void notice_start(struct survey *survey, const struct fxt_record *record) {
    struct cut *cut = survey->cut;
    uint64_t rate = record->source.ticks_per_second;
    if (survey->rate == 0) {
        cut->window = guess_window(&cut->request, record->timestamp, rate);
        cut->min_duration = cut_tick_at(cut->request.min_duration_ns, rate);
    } else if (survey->rate != rate) {
        add_to_span(survey);
        survey->last_tick = 0;
        survey->guess = GUESS_WRONG_EVENTS;
        cut->converts = true;
    } else if (survey->guess == GUESS_RIGHT && !cut->request.absolute) {
        survey->guess = GUESS_WRONG_FATES;
        cut->window = (struct window){.bounded = true}; /* nothing is in it */
    }
    survey->rate = rate;
    survey->first_tick = record->timestamp;
}

static FXL_NEVER_INLINE bool notice_choices(struct survey *survey,
                                            const struct fxt_record *record) {
    const struct choices *categories = &survey->cut->request.categories;
    for (size_t i = 0; i < categories->count && has_category(record); i++) {
        categories->items[i].found |= is_named(&categories->items[i], &record->category);
    }
    return notice_thread(survey, record->thread.tid, NULL) &&
           (!is_switch(record) || notice_thread(survey, record->as.scheduling.incoming.tid, NULL));
}

static bool notice(void *context, const struct fxt_record *record) {
    struct survey *survey = context;
    struct cut *cut = survey->cut;
    cut->big_endian = record->source.big_endian;
    if (record->source.condition == FXT_UNREADABLE) {
        return true;
    }
    if (record->kind != FXT_KIND_EVENT && !record_has_time(record)) {
        return record->kind != FXT_KIND_KERNEL_OBJECT ||
               record->as.kernel_object.type != FXT_OBJECT_THREAD ||
               notice_thread(survey, record->as.kernel_object.koid, &record->name);
    }
    if (record->source.ticks_per_second != survey->rate || record->timestamp < survey->first_tick) {
        notice_start(survey, record);
    }
    uint64_t last_tick = record_last_tick(record);
    survey->last_tick = last_tick > survey->last_tick ? last_tick : survey->last_tick;
    return (cut->chooses_all || notice_choices(survey, record)) &&
           (record->source.condition != FXT_SOUND || survey->guess == GUESS_WRONG_EVENTS ||
            decider_take(&survey->decider, record));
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

static bool place_window(struct survey *survey) {
    struct cut *cut = survey->cut;
    const struct cut_request *request = &cut->request;
    const struct time_span *span = &cut->span;
    uint64_t origin = request->absolute ? 0 : span->first_ns;
    if (!window_meets_trace(cut, origin)) {
        refuse_window(cut, origin);
        return false;
    }
    struct window guessed = cut->window;
    struct window *window = &cut->window;
    cut->rate = cut->converts || !span->known ? FXT_DEFAULT_TICKS_PER_SECOND : survey->rate;
    cut->min_duration = cut_tick_at(request->min_duration_ns, cut->rate);
    window->from = cut_tick_at(origin + request->from_ns, cut->rate);
    window->bounded = request->has_to && request->to_ns <= span->last_ns - origin;
    if (window->bounded) {
        window->to = cut_tick_at(origin + request->to_ns, cut->rate);
    } else {
        window->to = cut->converts ? span->last_ns : survey->last_tick;
    }
    /* A bound past 2^64 ns was guessed wrong. */
    if (survey->guess == GUESS_RIGHT && guessed.bounded && !window->bounded &&
        guessed.to <= survey->last_tick) {
        survey->guess = GUESS_WRONG_FATES;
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

static bool conclude(struct survey *survey) {
    struct cut *cut = survey->cut;
    if (survey->rate) {
        add_to_span(survey);
    }
    /* A huge record is handed on before it is known to be whole. */
    if (survey->guess == GUESS_RIGHT && cut->scan.position > cut->scan.first.count) {
        survey->guess = GUESS_WRONG_FATES;
    }
    cut->lost_records = cut->scan.first.errors > 0 || cut->scan.first.reports_drops;
    return all_found(cut, &cut->request.categories, "category") &&
           all_found(cut, &cut->request.threads, "thread") && place_window(survey) &&
           (cut->request.every_ns || decider_finish(&survey->decider, survey->guess));
}

bool cut_plan(struct cut *cut) {
    struct survey survey = {.cut = cut,
                            .guess = cut->request.every_ns ? GUESS_WRONG_EVENTS : GUESS_RIGHT};
    decider_start(&survey.decider, cut);
    cut->chooses_all = cut->request.categories.count == 0 && cut->request.threads.count == 0;
    bool ok = scan_pass(&cut->scan, notice, NULL, &survey) &&
              (cut->scan.first.count == 0 || conclude(&survey));
    decider_free(&survey.decider);
    return ok;
}
