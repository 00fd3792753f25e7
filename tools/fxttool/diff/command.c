#include <stdlib.h>
#include <string.h>

#include "common/globs.h"
#include "fxttool/diff/diff.h"
#include "fxttool/times.h"

enum {
    DEFAULT_TOP = 20,
    DEFAULT_MIN_COUNT = 5,
    DEFAULT_MIN_NS = 10000,
    MOST_GLOBS = 256,
    LARGEST_PERCENT = 1000000
};

enum format {
    FORMAT_TEXT,
    FORMAT_JSON,
    FORMAT_MARKDOWN
};

enum {
    OPTION_FORMAT = OPTION_FIRST_OWN,
    OPTION_TOP,
    OPTION_NAME,
    OPTION_MAX_INCREASE,
    OPTION_MIN_COUNT,
    OPTION_MIN_DURATION,
    OPTION_MEMORY,
    OPTION_TIMELINE_MEMORY
};

static const struct option_spec specs[] = {
    COMMON_OPTIONS,
    [OPTION_FORMAT] = {"format", "text|json|markdown", "of the table (default text)", 0},
    [OPTION_TOP] = {"top", "N", "rows (default 20, all in json; 0: all)", 0},
    [OPTION_NAME] = {"name", "GLOB", "compare only such names; may be repeated", 0},
    [OPTION_MAX_INCREASE] = {"max-increase", "PERCENT", "fail if a name's median rises by more", 0},
    [OPTION_MIN_COUNT] = {"min-count", "N", "judge no name with fewer durations (default 5)", 0},
    [OPTION_MIN_DURATION] = {"min-duration", "TIME", "nor with a shorter median (default 10us)", 0},
    [OPTION_MEMORY] = {"memory", "SIZE", "limit for each trace's names (default 256M)", 0},
    [OPTION_TIMELINE_MEMORY] = TIMELINE_MEMORY_OPTION,
    {0},
};

struct request {
    const char *paths[2];
    size_t path_count;
    int format;
    bool has_top;
    uint64_t top;
    struct {
        const char *text;
        bool matched;
    } globs[MOST_GLOBS];
    size_t glob_count;
    struct limit limit;
    const char *needs_limit; /* an option that means nothing without one */
    uint64_t memory;
    uint64_t timeline_memory;
};

static bool read_percent(const struct options *options, uint64_t *thousandths) {
    uint64_t whole = 0;
    const char *rest = options_read_digits(options->value, &whole);
    *thousandths = whole * PER_PERCENT;
    if (rest && *rest == '.') {
        rest++;
        for (uint64_t worth = PER_PERCENT / 10; worth && *rest >= '0' && *rest <= '9';
             worth /= 10) {
            *thousandths += (uint64_t)(*rest++ - '0') * worth;
        }
    }
    return (rest && whole <= LARGEST_PERCENT && strcmp(rest + (*rest == '%'), "") == 0) ||
           options_refuse(options, "a percentage up to 1000000, such as 10 or 2.5");
}

static bool read_option(struct request *request, const struct options *options, int option) {
    switch (option) {
    case JOB_OPERAND:
        if (request->path_count == 2) {
            usage_error(options->program, "a third input: '%s'; name the output with -o",
                        options->value);
            return false;
        }
        request->paths[request->path_count++] = options->value;
        return true;
    case OPTION_FORMAT:
        request->format = options_choice(options);
        return request->format >= 0;
    case OPTION_TOP:
        request->has_top = true;
        return options_number(options, &request->top);
    case OPTION_NAME:
        if (request->glob_count == MOST_GLOBS) {
            usage_error(options->program, "--name may be given at most %d times", MOST_GLOBS);
            return false;
        }
        request->globs[request->glob_count++].text = options->value;
        return true;
    case OPTION_MAX_INCREASE:
        request->limit.given = true;
        return read_percent(options, &request->limit.increase);
    case OPTION_MIN_COUNT:
        request->needs_limit = options->current->name;
        return options_number(options, &request->limit.min_count);
    case OPTION_MIN_DURATION:
        request->needs_limit = options->current->name;
        return options_time(options, &request->limit.min_ns);
    default:
        return options_size(options,
                            option == OPTION_MEMORY ? &request->memory : &request->timeline_memory);
    }
}

static bool makes_sense(struct job *job, const struct request *request) {
    if (request->path_count < 2) {
        usage_error(job->program, "give two traces, the old and the new");
        return false;
    }
    if (strcmp(request->paths[0], "-") == 0 && strcmp(request->paths[1], "-") == 0) {
        usage_error(job->program, "only one trace can be standard input");
        return false;
    }
    if (request->needs_limit && !request->limit.given) {
        usage_error(job->program, "--%s needs --max-increase", request->needs_limit);
        return false;
    }
    for (size_t i = 2; i-- > 0;) {
        job_name_input(job, request->paths[i]);
        if (!job_spares_input(job)) {
            return false;
        }
    }
    return job_writes_plain_text(job);
}

/* Anything but STATUS_CLEAN means that there is nothing to compare. */
static enum exit_status measure(struct job *job, struct timings *timings, uint64_t *errors) {
    struct scan scan = {.job = job};
    if (!timings_pass(timings, &scan)) {
        return STATUS_TROUBLE;
    }
    if (scan.first.count == 0) {
        return STATUS_FAULTY;
    }
    if (!timings_finish(timings, &scan)) {
        return STATUS_TROUBLE;
    }
    if (timings->full) {
        job_complain(job, "the table of names is full; raise --memory");
        return STATUS_TROUBLE;
    }
    (void)job_sum_up_errors(job, scan.first.errors);
    *errors += scan.first.errors;
    return STATUS_CLEAN;
}

static void keep_named_rows(struct request *request, struct timings *timings) {
    size_t kept = 0;
    for (size_t i = 0; i < timings->row_count; i++) {
        struct timing *row = timings->rows[i];
        bool wanted = false;
        for (size_t glob = 0; glob < request->glob_count; glob++) {
            if (glob_matches(request->globs[glob].text, row->name.data, row->name.length)) {
                wanted = request->globs[glob].matched = true;
            }
        }
        timings->rows[kept] = row;
        kept += wanted;
    }
    timings->row_count = kept;
}

/* A mistyped name must not make a limit that cannot fail. */
static bool choose_names(const struct job *job, struct request *request, struct timings *traces) {
    keep_named_rows(request, &traces[0]);
    keep_named_rows(request, &traces[1]);
    for (size_t i = 0; i < request->glob_count; i++) {
        if (!request->globs[i].matched) {
            complain(
                job->program,
                "--name '%s' matches nothing in either trace; --top 0 without it lists them all",
                request->globs[i].text);
            return false;
        }
    }
    return true;
}

static enum exit_status report(struct job *job, struct diff *diff, int format) {
    if (!diff_compare(diff)) {
        complain(job->program, "out of memory");
        return STATUS_TROUBLE;
    }
    if (format == FORMAT_JSON) {
        diff_print_json(diff, job->output.stream);
    } else {
        diff_print_table(diff, job->output.stream, format == FORMAT_MARKDOWN);
    }
    /* A log should say why a step failed, also when the report goes elsewhere. */
    bool is_news = diff_fails(diff) || (diff->limit.given && diff->judged == 0);
    if (is_news && (format != FORMAT_TEXT || job->output_path)) {
        complain(job->program, "%s", diff_conclusion(diff).text);
    }
    free(diff->changes);
    return diff_fails(diff) || diff->errors > 0 ? STATUS_FAULTY : STATUS_CLEAN;
}

static enum exit_status compare(struct job *job, struct request *request) {
    struct timings traces[2];
    for (size_t i = 0; i < 2; i++) {
        timings_start(&traces[i], request->memory, request->timeline_memory);
        traces[i].counts_instants = true;
    }
    bool shows_all = !request->has_top && request->format == FORMAT_JSON;
    struct diff diff = {.before = &traces[0],
                        .after = &traces[1],
                        .limit = request->limit,
                        .top = shows_all ? 0 : request->top};
    enum exit_status status = measure(job, &traces[0], &diff.errors);
    if (status == STATUS_CLEAN) {
        status = job_next_input(job, request->paths[1]) ? measure(job, &traces[1], &diff.errors)
                                                        : STATUS_TROUBLE;
    }
    progress_clear(&job->progress);
    if (status == STATUS_CLEAN && request->glob_count > 0 && !choose_names(job, request, traces)) {
        status = STATUS_TROUBLE;
    }
    bool measured = status == STATUS_CLEAN;
    status = measured ? report(job, &diff, request->format) : status;
    timings_free(&traces[0]);
    timings_free(&traces[1]);
    return job_close(job, status, measured && status != STATUS_TROUBLE);
}

static enum exit_status run(struct job *job) {
    struct request request = {.top = DEFAULT_TOP,
                              .limit = {.min_count = DEFAULT_MIN_COUNT, .min_ns = DEFAULT_MIN_NS},
                              .memory = DEFAULT_NAME_MEMORY,
                              .timeline_memory = FXL_DEFAULT_TIMELINE_MEMORY};
    job->usage = "[OPTION...] OLD NEW";
    job->remark = "Both may be compressed; - is standard input.";
    job->has_many_inputs = true;
    job->may_read_twice = true;
    for (int option = job_next_option(job); option != JOB_READY; option = job_next_option(job)) {
        if (option == JOB_DONE || !read_option(&request, &job->options, option)) {
            return job->status;
        }
    }
    if (!makes_sense(job, &request) || !job_open(job)) {
        return STATUS_TROUBLE;
    }
    progress_start(&job->progress); /* also beside a terminal: nothing is printed until the end */
    return compare(job, &request);
}

const struct command diff_command = {"diff", "Compare the counts and durations of two traces",
                                     specs, run};
