#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <string.h>
#include <unistd.h>

#include "binding/counter.h"
#include "common/emitter.h"
#include "fxttool/record/record.h"

enum {
    STOP_TIMEOUT_MS = 10000,
    CANNOT_RUN = 126, /* as in a shell */
    NOT_FOUND = 127
};

struct recording {
    struct job *job;
    struct request request;
    struct fxtmanager *manager;
    struct child child;
    uint64_t start_ns; /* of the program */
    struct output transcript;
    struct output report;
    bool is_triggered;
    bool has_failure;
    int ending_signal;
    bool is_signal_shared;
    uint64_t trace_bytes;
    size_t listed;
    bool has_drops;
};

static bool on_output(void *context, const uint8_t *bytes, size_t length) {
    struct recording *recording = context;
    recording->trace_bytes += length;
    return job_write(recording->job, bytes, length);
}

static bool on_transcript(void *context, const uint8_t *bytes, size_t length) {
    return output_write(&((struct recording *)context)->transcript, bytes, length);
}

static void on_event(void *context, const struct fxtmanager_event *event) {
    struct recording *recording = context;
    const struct word_list *triggers = &recording->request.triggers;
    if (event->kind == FXTMANAGER_EVENT_ALERT) {
        for (size_t i = 0; i < triggers->count; i++) {
            recording->is_triggered |= strcmp(triggers->items[i], event->text) == 0;
        }
        fxtmanager_watch_alert(recording->manager);
    } else if (event->kind != FXTMANAGER_EVENT_STATE) {
        recording->has_failure |= event->kind == FXTMANAGER_EVENT_FAILURE;
        complain_of_event(recording->job->program, event);
    }
}

static void on_stats(void *context, const struct fxtmanager_stats *stats) {
    struct recording *recording = context;
    write_provider_stats(recording->report.stream, stats, recording->request.json,
                         recording->listed++);
    recording->has_drops |= stats->records_dropped > 0;
}

static void write_report(struct recording *recording) {
    FILE *stream = recording->report.stream;
    struct emitter json = {.stream = stream};
    if (recording->request.json) {
        emit_object(&json, NULL);
        emit_number(&json, "version", 1);
        emit_text(&json, "path", recording->job->output_path);
        emit_array(&json, "providers");
    }
    fxtmanager_get_stats(recording->manager, on_stats, recording);
    if (recording->request.json) {
        emit_end_array(&json);
        emit_end_document(&json);
    } else if (recording->listed == 0 && !recording->has_failure) {
        fputs("Nothing was recorded: no process is a provider, or no event matched.\n", stream);
    } else if (recording->has_drops) {
        fprintf(stream, "To drop fewer records, raise --buffer-size%s.\n",
                recording->request.config.buffering_mode == FXTMANAGER_STREAMING
                    ? ""
                    : " or use --buffering-mode streaming");
    }
}

/* How long the next wait may take; 0 once the duration is over. */
static int milliseconds_left(uint64_t duration_ns, uint64_t start) {
    uint64_t spent = fxb_monotonic() - start;
    if (duration_ns == 0) {
        return -1;
    }
    uint64_t left =
        spent < duration_ns ? (duration_ns - spent - 1) / FXB_NANOSECONDS_PER_MS + 1 : 0;
    return left < INT_MAX ? (int)left : INT_MAX;
}

/* Until there is a reason to end. Serves the manager, if there is one, and returns false as soon as
 * that fails. */
static bool await_end(struct recording *recording) {
    struct child *child = &recording->child;
    struct fxtmanager *manager = recording->manager;
    struct pollfd waits[] = {{.fd = manager ? fxtmanager_fd(manager) : -1, .events = POLLIN},
                             {.fd = child->signals, .events = POLLIN}};
    while ((child->pid != 0 || (manager && recording->request.decouples)) &&
           !recording->is_triggered && recording->ending_signal == 0) {
        int left = milliseconds_left(recording->request.duration_ns, recording->start_ns);
        if (left == 0) {
            break;
        }
        poll(waits, 2, left);
        if (manager && fxtmanager_run(manager, 0) != FXTMANAGER_OK) {
            return false;
        }
        if (waits[1].revents != 0) {
            recording->ending_signal = child_poll(child, &recording->is_signal_shared);
        }
    }
    return true;
}

static bool start_tracing(struct recording *recording) {
    struct fxtmanager_config *config = &recording->request.config;
    const char *program = recording->job->program;
    config->on_output = on_output;
    config->on_transcript = recording->transcript.stream ? on_transcript : NULL;
    config->context = recording;
    config->stop_timeout_ms = STOP_TIMEOUT_MS;
    /* A slow compressor, or a slow reader of the output, must not delay the saving of buffers. */
    config->defer_transfer =
        recording->job->output.compression || !recording->job->output.is_staged;
    recording->manager = fxtmanager_new(NULL, on_event, recording);
    if (!recording->manager || !child_catch_signals(&recording->child)) {
        complain(program, "cannot listen for providers: %s", strerror(errno));
        return false;
    }
    if (fxtmanager_initialize(recording->manager, config) != FXTMANAGER_OK ||
        fxtmanager_watch_alert(recording->manager) != FXTMANAGER_OK ||
        fxtmanager_start(recording->manager, FXTMANAGER_CLEAR_ENTIRE, NULL) != FXTMANAGER_OK) {
        complain(program, "%s%s%s", config->buffer_dir ? config->buffer_dir : "",
                 config->buffer_dir ? ": " : "", fxtmanager_failure(recording->manager));
        return false;
    }
    return true;
}

static bool finish_tracing(struct recording *recording) {
    struct job *job = recording->job;
    fxtmanager_terminate(recording->manager);
    if (fxtmanager_wait(recording->manager) == FXTMANAGER_OK) {
        return output_finish(&job->output);
    }
    /* An output prints its own error. */
    if (output_ok(&job->output) &&
        (!recording->transcript.stream || output_ok(&recording->transcript))) {
        complain(job->program, "%s", fxtmanager_failure(recording->manager));
    }
    return false;
}

static bool commit_outputs(struct recording *recording) {
    if (!output_commit(&recording->job->output)) {
        return false;
    }
    write_report(recording);
    bool has_transcript = !recording->transcript.stream || output_commit(&recording->transcript);
    return output_commit(&recording->report) && has_transcript;
}

/* A program that a duration or a trigger cuts short has not failed. */
static int settle_child(struct recording *recording) {
    struct child *child = &recording->child;
    int number = recording->ending_signal;
    child_poll(child, &(bool){false});
    if (child->pid == 0) {
        return child->status;
    }
    if (recording->request.detaches) {
        return 0;
    }
    if (number != 0) {
        child_end(child, recording->is_signal_shared ? 0 : number);
        return child->status;
    }
    child_end(child, SIGTERM);
    return child->status == 128 + SIGTERM || child->status == 128 + SIGKILL ? 0 : child->status;
}

static void discard_outputs(struct recording *recording) {
    output_discard(&recording->job->output);
    output_discard(&recording->transcript);
    output_discard(&recording->report);
}

/* A failure of tracing is no reason to end the program. */
static void let_program_run(struct recording *recording) {
    if (recording->ending_signal == 0) {
        recording->ending_signal = child_poll(&recording->child, &recording->is_signal_shared);
    }
    if (recording->child.pid == 0) {
        return;
    }
    complain(recording->job->program, "tracing has stopped; %s goes on running",
             recording->request.argv[0]);
    if (!recording->request.detaches) {
        await_end(recording);
    }
}

static int record(struct recording *recording) {
    char **argv = recording->request.argv;
    if (!start_tracing(recording)) {
        return STATUS_TROUBLE;
    }
    int error = child_launch(&recording->child, argv, fxtmanager_address(recording->manager));
    if (error != 0) {
        complain(recording->job->program, "cannot run %s: %s", argv[0], strerror(error));
        return error == ENOENT ? NOT_FOUND : CANNOT_RUN;
    }
    recording->start_ns = fxb_monotonic();
    bool has_failed_early = !await_end(recording);
    bool is_whole = finish_tracing(recording);
    bool is_written = is_whole && commit_outputs(recording);
    /* So that a process that starts now does not wait for an answer. */
    fxtmanager_free(recording->manager);
    recording->manager = NULL;
    /* A buffer folder has more than the output, and the magic record alone is worth nothing. */
    if (!is_whole && !recording->request.config.buffer_dir &&
        recording->trace_bytes > FXT_WORD_BYTES) {
        salvage_trace(recording->job);
    }
    discard_outputs(recording); /* now, since the program may need the room */
    if (!is_written && recording->request.config.buffer_dir) {
        complain(recording->job->program, "fxttool recover can still read %s",
                 recording->request.config.buffer_dir);
    }
    if (has_failed_early) {
        let_program_run(recording);
    }
    int status = settle_child(recording);
    return is_written && !recording->has_failure ? status : STATUS_TROUBLE;
}

static void keep_from_child(const struct output *output) {
    if (output->stream && fileno(output->stream) > STDERR_FILENO) {
        fcntl(fileno(output->stream), F_SETFD, FD_CLOEXEC);
    }
}

static bool open_outputs(struct recording *recording) {
    struct job *job = recording->job;
    const char *transcript = recording->request.transcript_path;
    const char *report = recording->request.report_path;
    if (!output_open_compressing(&job->output, job->program, job->output_path) ||
        !job_can_write_trace(job) ||
        (transcript &&
         !output_open_compressing(&recording->transcript, job->program, transcript)) ||
        (report && !output_open(&recording->report, job->program, report))) {
        return false;
    }
    if (!report) {
        output_open_stderr(&recording->report, job->program);
    }
    if (output_is_same_place(&job->output, &recording->transcript) ||
        output_is_same_place(&job->output, &recording->report) ||
        output_is_same_place(&recording->transcript, &recording->report)) {
        usage_error(job->program, "the trace, the transcript and the report each need a place");
        return false;
    }
    recording->child.spares_stdout = job->output.stream == stdout ||
                                     recording->transcript.stream == stdout ||
                                     recording->report.stream == stdout;
    keep_from_child(&job->output);
    keep_from_child(&recording->transcript);
    keep_from_child(&recording->report);
    return true;
}

static enum exit_status run(struct job *job) {
    struct recording recording = {.job = job};
    int status = STATUS_TROUBLE;
    if (!request_read(&recording.request, job)) {
        status = (int)job->status;
    } else if (open_outputs(&recording)) {
        status = record(&recording);
    }
    fxtmanager_free(recording.manager);
    discard_outputs(&recording);
    request_free(&recording.request);
    return (enum exit_status)status;
}

const struct command record_command = {"record", "Run a program, and trace it and its children",
                                       record_specs, run};
