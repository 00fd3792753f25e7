#include <stdlib.h>
#include <string.h>

#include "fxttool/merge/merge.h"

#define DEFAULT_MEMORY (UINT64_C(1) << 30)

enum {
    OPTION_IDS = OPTION_FIRST_OWN,
    OPTION_MEMORY
};

static const struct option_spec specs[] = {
    COMMON_OPTIONS,
    [OPTION_IDS] = {"ids", "auto|keep|separate",
                    "change ids where inputs clash (the default), never, or wherever they repeat",
                    0},
    [OPTION_MEMORY] = {"memory", "SIZE", "limit for telling ids apart (default 1G)", 0},
    {0},
};

bool merge_no_memory(struct merge *merge) {
    return job_no_memory(merge->job, &merge->budget, "telling the ids apart",
                         ", or give --ids keep");
}

static bool read_option(struct merge *merge, const struct options *options, int option) {
    if (option == JOB_OPERAND) {
        merge->sources[merge->count++].path = options->value;
        return true;
    }
    if (option == OPTION_MEMORY) {
        return options_size(options, &merge->budget.limit);
    }
    int choice = options_choice(options);
    merge->policy = choice < 0 ? IDS_AUTO : (enum id_policy)choice;
    return choice >= 0;
}

static bool has_usable_inputs(struct merge *merge) {
    struct job *job = merge->job;
    size_t standard_inputs = 0;
    for (size_t i = 0; i < merge->count; i++) {
        standard_inputs += strcmp(merge->sources[i].path, "-") == 0;
        job_name_input(job, merge->sources[i].path);
        if (!job_spares_input(job)) {
            return false;
        }
    }
    if (merge->count == 0 || standard_inputs > 1) {
        usage_error(job->program, merge->count == 0 ? "no input; give the traces to merge"
                                                    : "only one trace can be standard input");
        return false;
    }
    return true;
}

static enum exit_status read_and_run(struct job *job, struct merge *merge) {
    for (int option = job_next_option(job); option != JOB_READY; option = job_next_option(job)) {
        if (option == JOB_DONE || !read_option(merge, &job->options, option)) {
            return job->status;
        }
    }
    if (!has_usable_inputs(merge) || !job_open_output(job)) {
        return STATUS_TROUBLE;
    }
    if (!job_can_write_trace(job) || !merge_survey(merge)) {
        return job_close(job, STATUS_TROUBLE, false);
    }
    if (!merge->has_records) {
        return job_close(job, STATUS_FAULTY, false);
    }
    if (!merge_write(merge)) {
        return job_close(job, STATUS_TROUBLE, false);
    }
    return job_close(job, merge->errors > 0 ? STATUS_FAULTY : STATUS_CLEAN, true);
}

static void free_merge(struct merge *merge) {
    for (size_t i = 0; i < merge->count; i++) {
        fxl_input_close(merge->sources[i].kept);
        fxl_map_free(&merge->sources[i].new_ids);
        fxl_map_free(&merge->sources[i].open);
    }
    fxl_map_free(&merge->lanes);
    fxl_map_free(&merge->ids);
    fxl_map_free(&merge->unfinished);
    fxl_arena_free(&merge->arena);
    free(merge->sources);
}

static enum exit_status run(struct job *job) {
    size_t words = 0;
    while (job->options.rest[words]) {
        words++;
    }
    struct merge merge = {.job = job,
                          .budget.limit = DEFAULT_MEMORY,
                          .sources = calloc(words + 1, sizeof *merge.sources)};
    if (!merge.sources) {
        complain(job->program, "out of memory");
        return STATUS_TROUBLE;
    }
    job->usage = "[OPTION...] PATH...";
    job->remark = "Each PATH may be compressed; - is standard input.";
    job->has_many_inputs = true;
    job->may_read_twice = true;
    enum exit_status status = read_and_run(job, &merge);
    free_merge(&merge);
    return status;
}

const struct command merge_command = {"merge", "Make one archive of several traces", specs, run};
