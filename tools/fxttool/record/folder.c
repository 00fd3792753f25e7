#include "fxttool/record/folder.h"

#include "fxttool/record/record.h"

struct pass {
    struct job *job;
    struct fxtlint_recovery *recovery;
    struct folder_report *report;
    FILE *stream; /* NULL in a second pass, which has nothing new to tell */
    enum fxtlint_status status;
    size_t listed;
};

static bool on_output(void *context, const uint8_t *bytes, size_t length) {
    struct pass *pass = context;
    if (pass->status == FXTLINT_OK) {
        pass->status = fxtlint_recovery_push(pass->recovery, bytes, length);
    }
    return pass->status == FXTLINT_OK || pass->status == FXTLINT_ENOUGH;
}

static void on_event(void *context, const struct fxtmanager_event *event) {
    struct pass *pass = context;
    if (event->kind == FXTMANAGER_EVENT_FAULT && pass->stream) {
        complain_of_event(pass->job->program, event);
        pass->report->has_faults = true;
    } else if (event->kind == FXTMANAGER_EVENT_FAILURE && pass->status == FXTLINT_OK) {
        job_complain(pass->job, "%s", event->text);
    }
}

static void on_stats(void *context, const struct fxtmanager_stats *stats) {
    struct pass *pass = context;
    if (pass->stream) {
        write_provider_stats(pass->stream, stats, pass->report->json, pass->listed++);
    }
}

static enum fxtlint_status run_pass(struct pass pass) {
    if (fxtmanager_recover(pass.job->input_path, on_output, on_event, on_stats, &pass) ==
        FXTMANAGER_OK) {
        return fxtlint_recovery_finish(pass.recovery, FXTLINT_END_OF_INPUT, NULL);
    }
    return pass.status == FXTLINT_OK || pass.status == FXTLINT_ENOUGH ? FXTLINT_STOPPED
                                                                      : pass.status;
}

struct fxl_outcome recover_folder(struct job *job, struct fxtlint_recovery *recovery,
                                  struct folder_report *report) {
    static const struct fxl_outcome no_memory = {FXTLINT_NO_MEMORY, "out of memory"};
    FILE *stream = open_memstream(&report->text, &report->length);
    if (!stream) {
        return no_memory;
    }
    enum fxtlint_status status = run_pass((struct pass){job, recovery, report, .stream = stream});
    if (fclose(stream) != 0) {
        return no_memory;
    }
    if (status == FXTLINT_AGAIN) {
        status = run_pass((struct pass){job, recovery, report, .stream = NULL});
    }
    bool is_told = status == FXTLINT_OK || status == FXTLINT_STOPPED;
    return (struct fxl_outcome){status, is_told ? NULL : fxtlint_recovery_failure(recovery)};
}
