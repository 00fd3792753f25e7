#include <inttypes.h>
#include <stdlib.h>

#include "common/plural.h"
#include "core/sniff.h"
#include "fxttool/convert/conversion.h"
#include "readers/reader.h"

static const struct option_spec specs[] = {COMMON_OPTIONS, {0}};

/* The first that recognises the input converts it. */
static const struct converter *const converters[] = {&ctf_converter, &apitrace_converter, NULL};

static void report(const struct conversion *conversion, const struct converter *converter) {
    struct job *job = conversion->job;
    const struct flat_losses *losses = flattener_losses(conversion->flat);
    job_complain(job, "%" PRIu64 " %s%s converted", conversion->converted, converter->unit,
                 plural(conversion->converted));
    conversion_tell(job, losses->blobs, "blob", "shortened to the size in bytes");
    conversion_tell(job, losses->packed, "value",
                    "past the 14th argument moved into the JSON string " FLAT_REST_NAME);
    conversion_tell(job, losses->omitted, "value", "left out, since a record has limited room");
    conversion_tell(job, losses->cut, "text", "cut short");
    conversion_tell(job, losses->escaped, "text", "with NUL or invalid UTF-8 written as \\xNN");
}

static void explain_refusal(struct job *job) {
    const uint8_t *bytes = NULL;
    size_t length = fxl_input_peek(job->input, FXL_MAX_PEEK, &bytes);
    if (length == 0 && fxl_input_problem(job->input)) {
        job_complain(job, "%s", fxl_input_problem(job->input));
    } else if (fxl_reader_of_input(job->input) == &fxl_fxt_reader) {
        job_complain(job, "this is FXT already");
    } else {
        struct fxl_guess guess = fxl_sniff(bytes, length);
        job_complain(job, "this is %s, which cannot be converted%s%s", guess.name,
                     guess.advice[0] != '\0' ? "; " : "", guess.advice);
    }
}

static const struct converter *find_converter(struct job *job) {
    for (const struct converter *const *converter = converters; *converter; converter++) {
        if ((*converter)->recognises(job)) {
            return *converter;
        }
    }
    explain_refusal(job);
    return NULL;
}

static bool convert(struct conversion *conversion, const struct converter *converter) {
    if (!conversion->flat) {
        job_complain(conversion->job, "out of memory");
        return false;
    }
    const struct fxtwriter_config config = {.flush = job_write, .context = conversion->job};
    return conversion_succeeded(conversion, fxtwriter_new(&conversion->writer, &config)) &&
           converter->convert(conversion) &&
           conversion_succeeded(conversion, fxtwriter_flush(conversion->writer));
}

static enum exit_status run(struct job *job) {
    if (job_next_option(job) != JOB_READY) {
        return job->status;
    }
    if (!job_spares_input(job) || !job_open(job)) {
        return STATUS_TROUBLE;
    }
    const struct converter *converter = job_can_write_trace(job) ? find_converter(job) : NULL;
    struct conversion conversion = {.job = job, .flat = flattener_new()};
    bool done = converter && convert(&conversion, converter);
    done = fxtwriter_close(conversion.writer) == FXTWRITER_OK && done;
    enum exit_status status = job_close(job, done ? STATUS_CLEAN : STATUS_TROUBLE, done);
    if (done && status == STATUS_CLEAN) {
        report(&conversion, converter);
        status = job_sum_up_errors(job, conversion.errors);
        if (conversion.past_limit) {
            job_complain(job, "the output holds only what precedes the limit");
            status = STATUS_TROUBLE;
        }
    }
    free(conversion.flat);
    return status;
}

const struct command convert_command = {"convert", "Make an FXT trace of an apitrace or CTF trace",
                                        specs, run};
