/* What recovery changed, as text or JSON, and where that is written. */
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/emitter.h"
#include "common/escape.h"
#include "fxttool/recover/session.h"

static void start_line(struct session *session) {
    const char *name = session->job->input_name;
    progress_clear(&session->job->progress);
    write_terminal_text(session->report.stream, name, strlen(name));
}

bool report_change(void *context, const struct fxtlint_change *change) {
    struct session *session = context;
    FILE *stream = session->report.stream;
    if (session->json) {
        struct emitter json = {.stream = stream, .follows = change_count(&session->changes) > 0};
        emit_change(&json, change, session->recovery);
    } else {
        start_line(session);
        if (change->length) {
            fprintf(stream, ": bytes %" PRIu64 "-%" PRIu64, change->offset,
                    change->offset + change->length - 1);
        } else {
            fprintf(stream, ": byte %" PRIu64, change->offset);
        }
        fprintf(stream, ": %s[%s]: ", change_kind_name(change->kind), change->cause->id);
        write_terminal_text(stream, change->message, strlen(change->message));
        fputc('\n', stream);
    }
    count_change(&session->changes, change, session->recovery);
    return output_ok(&session->report);
}

void report_start(struct session *session) {
    if (session->json) {
        struct emitter json = {.stream = session->report.stream};
        emit_object(&json, NULL);
        emit_number(&json, "version", 1);
        emit_text(&json, "path", session->job->input_path);
        emit_array(&json, "changes");
    }
}

static void end_json(const struct session *session, enum exit_status status, uint64_t records) {
    struct emitter json = {.stream = session->report.stream};
    emit_end_array(&json);
    if (session->folder.text) {
        emit_line_break(&json, 1);
        emit_array(&json, "providers");
        fputs(session->folder.text, json.stream);
        emit_end_array(&json);
    }
    const struct original *original = &session->job->original;
    if (original->reader) {
        emit_line_break(&json, 1);
        emit_object(&json, "converted");
        emit_text(&json, "format", original->reader->name);
        emit_number(&json, "count", original->count);
        emit_number(&json, "errors", original->errors);
        emit_end_object(&json);
    }
    emit_line_break(&json, 1);
    emit_number(&json, "status", status);
    emit_number(&json, "records", records);
    emit_change_totals(&json, &session->changes);
    emit_end_document(&json);
}

void report_end(struct session *session, enum exit_status status) {
    FILE *stream = session->report.stream;
    uint64_t records = fxtlint_recovery_record_count(session->recovery);
    records -= records < session->image.added_records ? records : session->image.added_records;
    if (session->json) {
        end_json(session, status, records);
        return;
    }
    fputs(session->folder.text ? session->folder.text : "", stream);
    const struct original *original = &session->job->original;
    if (original->reader && status != STATUS_TROUBLE) {
        start_line(session);
        fprintf(stream,
                ": converted to FXT; %ss: %" PRIu64 ", errors: %" PRIu64 ", records: %" PRIu64 "\n",
                original->reader->counted, original->count, original->errors, records);
    } else if (status == STATUS_CLEAN) {
        start_line(session);
        fprintf(stream, ": nothing %s; records: %" PRIu64 "\n",
                session->image.head.usable ? "is lost" : "to change", records);
    } else if (status == STATUS_FAULTY) {
        start_line(session);
        fprintf(stream,
                ": recovered; records: %" PRIu64 ", bytes dropped: %" PRIu64 ", repairs: %" PRIu64
                ", additions: %" PRIu64,
                records, session->changes.dropped_bytes, session->changes.of_kind[FXTLINT_REPAIRED],
                session->changes.of_kind[FXTLINT_ADDED]);
        if (session->changes.of_kind[FXL_SUSPECT]) {
            fprintf(stream, ", suspect records: %" PRIu64, session->changes.suspect_records);
        }
        fputc('\n', stream);
    }
}

/* "-" stands for the descriptor. */
static bool find_file(const char *path, int fd, struct stat *file) {
    return (strcmp(path, "-") == 0 ? fstat(fd, file) : stat(path, file)) == 0 &&
           !S_ISCHR(file->st_mode) && !S_ISSOCK(file->st_mode);
}

static bool same_file(const char *a, int a_fd, const char *b, int b_fd) {
    struct stat one;
    struct stat other;
    return find_file(a, a_fd, &one) && find_file(b, b_fd, &other) && one.st_dev == other.st_dev &&
           one.st_ino == other.st_ino;
}

bool names_input(const struct job *job, const char *path) {
    return same_file(job->input_path, STDIN_FILENO, path, STDOUT_FILENO);
}

static bool names_output(const struct job *job, const char *path) {
    const char *output = job->output_path ? job->output_path : "-";
    return strcmp(output, path) == 0 || same_file(output, STDOUT_FILENO, path, STDOUT_FILENO);
}

bool report_has_own_place(const struct session *session) {
    const struct job *job = session->job;
    const char *path = session->report_path;
    if (path && (names_input(job, path) || names_output(job, path))) {
        usage_error(job->program, "the report needs a place of its own, not '%s'", path);
        return false;
    }
    return true;
}

bool report_open(struct session *session) {
    const struct job *job = session->job;
    const char *path = session->report_path;
    if (!report_has_own_place(session)) {
        return false;
    }
    if (!path && names_output(job, "-")) {
        output_open_stderr(&session->report, job->program);
        return true;
    }
    return output_open(&session->report, job->program, path);
}
