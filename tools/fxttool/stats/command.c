#include <unistd.h>

#include "fxttool/scan.h"
#include "fxttool/stats/stats.h"

enum {
    DEFAULT_TEXT_TOP = 10
};

enum {
    OPTION_FORMAT = OPTION_FIRST_OWN,
    OPTION_TOP,
    OPTION_MEMORY,
    OPTION_TIMELINE_MEMORY,
    OPTION_NO_DURATIONS
};

static const struct option_spec specs[] = {
    COMMON_OPTIONS,
    [OPTION_FORMAT] = {"format", "text|json", "of the tables (default text)", 0},
    [OPTION_TOP] = {"top", "N", "rows of each table (default 10 in text, all in json; 0: all)", 0},
    [OPTION_MEMORY] = {"memory", "SIZE", "limit for the tables (default 256M)", 0},
    [OPTION_TIMELINE_MEMORY] = TIMELINE_MEMORY_OPTION,
    [OPTION_NO_DURATIONS] = {"no-durations", NULL, "only records and bytes, always in one pass", 0},
    {0},
};

struct request {
    bool json;
    bool has_top;
    uint64_t top;
    uint64_t memory;
    uint64_t timeline_memory;
    bool no_durations;
};

static bool read_option(struct request *request, const struct options *options, int option) {
    switch (option) {
    case OPTION_FORMAT:
        return options_wants_json(options, &request->json);
    case OPTION_TOP:
        request->has_top = true;
        return options_number(options, &request->top);
    case OPTION_NO_DURATIONS:
        request->no_durations = true;
        return true;
    default:
        return options_size(options,
                            option == OPTION_MEMORY ? &request->memory : &request->timeline_memory);
    }
}

static enum exit_status report(struct job *job, const struct request *request,
                               struct stats *stats) {
    struct scan scan = {.job = job};
    if (!scan_pass(&scan, stats_count, stats_count_rest, stats)) {
        return STATUS_TROUBLE;
    }
    if (stats->total.records == 0) {
        return STATUS_FAULTY;
    }
    stats->errors = scan.first.errors;
    if (stats->timings) {
        (void)timings_finish(stats->timings, &scan); /* the other tables stand without them */
    }
    if (!stats_finish(stats, request->has_top || request->json ? request->top : DEFAULT_TEXT_TOP)) {
        job_complain(job, "out of memory");
        return STATUS_TROUBLE;
    }
    progress_clear(&job->progress);
    FILE *stream = job->output.stream;
    if (request->json) {
        stats_print_json(stats, stream);
    } else {
        stats_print_text(stats, stream, isatty(fileno(stream)));
    }
    if (stats->incomplete || (stats->timings && stats->timings->full)) {
        job_complain(job, "the tables are full, so what came later is counted among the others; "
                          "raise --memory");
    }
    return job_sum_up_errors(job, scan.first.errors);
}

static enum exit_status run(struct job *job) {
    struct request request = {.memory = DEFAULT_NAME_MEMORY,
                              .timeline_memory = FXL_DEFAULT_TIMELINE_MEMORY};
    for (int option = job_next_option(job); option != JOB_READY; option = job_next_option(job)) {
        if (option == JOB_DONE || !read_option(&request, &job->options, option)) {
            return job->status;
        }
    }
    job->may_read_twice = !request.no_durations;
    if (!job_writes_plain_text(job) || !job_spares_input(job) || !job_open(job)) {
        return STATUS_TROUBLE;
    }
    progress_start(&job->progress); /* also beside a terminal: nothing is printed until the end */
    struct timings timings;
    timings_start(&timings, request.memory, request.timeline_memory);
    struct stats stats;
    stats_start(&stats, request.memory, request.no_durations ? NULL : &timings);
    enum exit_status status = report(job, &request, &stats);
    bool printed = status != STATUS_TROUBLE && stats.total.records > 0;
    stats_free(&stats);
    timings_free(&timings);
    return job_close(job, status, printed);
}

const struct command stats_command = {"stats", "Show where a trace's bytes and time go", specs,
                                      run};
