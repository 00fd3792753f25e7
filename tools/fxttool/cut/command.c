#include <stdlib.h>
#include <string.h>

#include "fxttool/cut/cut.h"

#define DEFAULT_MEMORY (UINT64_C(1) << 30)

enum {
    OPTION_FROM = OPTION_FIRST_OWN,
    OPTION_TO,
    OPTION_ABSOLUTE,
    OPTION_EVERY,
    OPTION_MIN_DURATION,
    OPTION_CATEGORY,
    OPTION_THREAD,
    OPTION_MEMORY
};

static const struct option_spec specs[] = {
    COMMON_OPTIONS,
    [OPTION_FROM] = {"from", "TIME", "start this long after the trace's earliest time: 1.5s", 0},
    [OPTION_TO] = {"to", "TIME", "stop this long after it; the units are s, ms, us and ns", 0},
    [OPTION_ABSOLUTE] = {"absolute", NULL, "count both from 0 on the trace's clock instead", 0},
    [OPTION_EVERY] = {"every", "TIME", "write parts of this length, numbered after -o", 0},
    [OPTION_MIN_DURATION] = {"min-duration", "TIME", "leave out the slices that are shorter", 0},
    [OPTION_CATEGORY] = {"category", "NAME", "keep only this category; may be repeated, or A,B", 0},
    [OPTION_THREAD] = {"thread", "THREAD", "keep only this thread id or name; likewise", 0},
    [OPTION_MEMORY] = {"memory", "SIZE", "limit for pairing events (default 1G)", 0},
    {0},
};

bool cut_no_memory(struct cut *cut) {
    return job_no_memory(cut->scan.job, &cut->budget, "pairing the events", "");
}

static bool add_choice(struct choices *choices, const struct options *options,
                       struct choice choice) {
    struct choice *items = realloc(choices->items, (choices->count + 1) * sizeof *items);
    if (!items) {
        complain(options->program, "out of memory");
        return false;
    }
    const char *end = options_read_digits(choice.text, &choice.tid);
    choice.is_tid = end == choice.text + choice.length;
    choices->items = items;
    items[choices->count++] = choice;
    return true;
}

/* A name may hold a comma, so the whole value is matched as well as each item. */
static bool add_choices(struct choices *choices, const struct options *options) {
    const char *text = options->value;
    bool is_list = strchr(text, ',') != NULL;
    bool ok = add_choice(choices, options,
                         (struct choice){.text = text, .length = strlen(text), .is_list = is_list});
    for (bool more = is_list; ok && more;) {
        size_t length = strcspn(text, ",");
        ok = add_choice(choices, options,
                        (struct choice){.text = text, .length = length, .is_item = true});
        more = text[length] == ',';
        text += length + 1;
    }
    return ok;
}

static bool read_option(struct cut *cut, const struct options *options, int option) {
    struct cut_request *request = &cut->request;
    switch (option) {
    case OPTION_FROM:
        return options_time(options, &request->from_ns);
    case OPTION_TO:
        request->has_to = true;
        return options_time(options, &request->to_ns);
    case OPTION_ABSOLUTE:
        request->absolute = true;
        return true;
    case OPTION_EVERY:
        return options_time(options, &request->every_ns) &&
               (request->every_ns > 0 || options_refuse(options, "a time above 0"));
    case OPTION_MIN_DURATION:
        return options_time(options, &request->min_duration_ns);
    case OPTION_CATEGORY:
        return add_choices(&request->categories, options);
    case OPTION_THREAD:
        return add_choices(&request->threads, options);
    default:
        return options_size(options, &cut->budget.limit);
    }
}

static enum exit_status run_opened(struct job *job, struct cut *cut) {
    bool has_parts = cut->request.every_ns > 0;
    if ((!has_parts && !job_can_write_trace(job)) || !cut_plan(cut)) {
        return job_close(job, STATUS_TROUBLE, false);
    }
    if (cut->scan.first.count == 0) {
        return job_close(job, STATUS_FAULTY, false);
    }
    if (!(has_parts ? cut_write_parts(cut) : cut_write(cut))) {
        return job_close(job, STATUS_TROUBLE, false);
    }
    return job_close(job, job_sum_up_errors(job, cut->scan.first.errors), true);
}

static enum exit_status read_and_run(struct job *job, struct cut *cut) {
    for (int option = job_next_option(job); option != JOB_READY; option = job_next_option(job)) {
        if (option == JOB_DONE || !read_option(cut, &job->options, option)) {
            return job->status;
        }
    }
    if (cut->request.has_to && cut->request.to_ns <= cut->request.from_ns) {
        usage_error(job->program, "--to must be later than --from; it is not a length");
        return STATUS_TROUBLE;
    }
    job->may_read_twice = true;
    if (cut->request.every_ns == 0) {
        return job_spares_input(job) && job_open(job) ? run_opened(job, cut) : STATUS_TROUBLE;
    }
    char *pattern = cut_pattern_of_parts(job);
    if (!pattern) {
        return STATUS_TROUBLE;
    }
    job->output_path = pattern;
    output_open(&job->output, job->program, NULL);
    progress_start(&job->progress);
    enum exit_status status = job_open_input(job) ? run_opened(job, cut) : STATUS_TROUBLE;
    job->output_path = NULL;
    free(pattern);
    return status;
}

static enum exit_status run(struct job *job) {
    struct cut cut = {.scan.job = job, .budget.limit = DEFAULT_MEMORY};
    cut.chosen_tids = FXL_MAP_OF(bool, &cut.budget);
    enum exit_status status = read_and_run(job, &cut);
    fxl_map_free(&cut.chosen_tids);
    free(cut.fates);
    free(cut.request.categories.items);
    free(cut.request.threads.items);
    return status;
}

const struct command cut_command = {
    "cut", "Write an excerpt of a trace, by time, category, thread or duration", specs, run};
