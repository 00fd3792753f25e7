/* The first round. */
#include <string.h>
#include <sys/stat.h>

#include "fxttool/merge/merge.h"
#include "fxttool/times.h"

struct survey {
    struct merge *merge;
    struct source *source;
};

static bool take_record(void *context, const struct fxt_record *record) {
    const struct survey *survey = context;
    struct merge *merge = survey->merge;
    struct time_span span = {0};
    if (record->source.condition != FXT_SOUND) {
        return true;
    }
    if (record_has_time(record)) {
        merge->converts |= merge->rate && merge->rate != record->source.ticks_per_second;
        merge->rate = record->source.ticks_per_second;
        time_span_add(&span, record);
    }
    const struct range times = {span.known, span.first_ns, span.last_ns};
    return merge->policy == IDS_KEEP ||
           (threads_take(merge, survey->source, record, times) &&
            operations_take(survey->source, record, times)) ||
           merge_no_memory(merge);
}

static bool take_again(void *source, const struct fxt_record *record) {
    if (record->source.condition == FXT_SOUND) {
        operations_take_again(source, record);
    }
    return true;
}

/* The others stay open. Files do not, as there may be thousands. */
static bool can_open_again(const struct job *job) {
    struct stat info;
    return !job->original.reader && strcmp(job->input_path, "-") != 0 &&
           stat(job->input_path, &info) == 0 && S_ISREG(info.st_mode);
}

static bool survey_input(struct merge *merge, struct source *source) {
    struct job *job = merge->job;
    struct survey survey = {merge, source};
    struct scan scan = {.job = job};
    if (!job_next_input(job, source->path) || !scan_pass(&scan, take_record, NULL, &survey)) {
        return false;
    }
    source->records = scan.first.count;
    merge->errors += scan.first.errors;
    (void)job_sum_up_errors(job, scan.first.errors);
    if (source->records == 0) {
        job_complain(job, "it has no record, and is left out");
        return true;
    }
    merge->has_records = true;
    if (!threads_end_input(merge, source)) {
        return merge_no_memory(merge);
    }
    if (operations_need_again(source) && !scan_pass(&scan, take_again, NULL, source)) {
        return false;
    }
    if (!can_open_again(job)) {
        source->kept = job->input;
        job->input = NULL;
    }
    return operations_end_input(merge, source) || merge_no_memory(merge);
}

bool merge_survey(struct merge *merge) {
    threads_start(merge);
    operations_start(merge);
    for (size_t i = 0; i < merge->count; i++) {
        if (!survey_input(merge, &merge->sources[i])) {
            return false;
        }
    }
    operations_decide(merge);
    return threads_decide(merge) || merge_no_memory(merge);
}
