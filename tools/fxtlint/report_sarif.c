/* SARIF 2.1.0: one run, which describes every rule. */
#include <string.h>

#include "common/emitter.h"
#include "core/utf8.h"
#include "report.h"

/* Inside a JSON string. In a SARIF message, brackets make a link and braces a placeholder. */
static void write_message_text(FILE *stream, const char *text) {
    for (size_t left = strlen(text); left != 0;) {
        uint32_t code_point = 0;
        size_t size = fxl_utf8_decode((const uint8_t *)text, left, &code_point);
        if (size == 0 || fxl_is_control(code_point)) {
            fputs("\\ufffd", stream);
        } else if (*text == '"') {
            fputs("\\\"", stream);
        } else if (*text == '\\') {
            fputs("\\\\\\\\", stream);
        } else if (*text == '[' || *text == ']') {
            fprintf(stream, "\\\\%c", *text);
        } else if (*text == '{' || *text == '}') {
            fprintf(stream, "%c%c", *text, *text);
        } else {
            fwrite(text, 1, size, stream);
        }
        size = size != 0 ? size : 1;
        text += size;
        left -= size;
    }
}

static const char *without_dot(const char *path) {
    while (strncmp(path, "./", 2) == 0 && path[1 + strspn(path + 1, "/")] != '\0') {
        path += 1 + strspn(path + 1, "/");
    }
    return path;
}

static void write_uri(FILE *stream, const char *path) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
    path = without_dot(path);
    fputs(*path == '/' ? "\"file://" : "\"", stream);
    for (; *path != '\0'; path++) {
        if (strchr(plain, *path) != NULL) {
            fputc(*path, stream);
        } else {
            fprintf(stream, "%%%02X", (unsigned char)*path);
        }
    }
    fputc('"', stream);
}

/* `finding` may be NULL. */
static void add_location(struct emitter *json, const char *path,
                         const struct fxtlint_finding *finding) {
    emit_array(json, "locations");
    emit_object(json, NULL);
    emit_object(json, "physicalLocation");
    emit_object(json, "artifactLocation");
    write_uri(emit_key(json, "uri"), path);
    emit_end_object(json);
    emit_object(json, "region");
    if (finding != NULL && is_in_text(finding)) {
        emit_number(json, "startLine", finding->place->line);
        emit_number(json, "startColumn", finding->place->column);
    } else {
        /* GitHub's code scanning needs a line, even in a file that has none. */
        emit_number(json, "startLine", 1);
        if (finding != NULL) {
            emit_number(json, "byteOffset", finding->offset);
        }
    }
    emit_end_object(json);
    emit_end_object(json);
    emit_end_object(json);
    emit_end_array(json);
}

/* The first text in quotes, which is the name that a finding is about; or none. */
static struct fxt_bytes name_in(const char *text) {
    const char *start = text != NULL ? strchr(text, '"') : NULL;
    if (start == NULL) {
        return (struct fxt_bytes){(const uint8_t *)"", 0};
    }
    const char *end = start + 1;
    while (*end != '\0' && *end != '"') {
        end += *end == '\\' && end[1] != '\0' ? 2 : 1;
    }
    return (struct fxt_bytes){(const uint8_t *)start, (size_t)(end - start)};
}

/* Code scanning follows an alert from run to run by this. Offsets, times and thread ids change with
 * each recording, so it is made of the rule, the file and the name, and a count of its like. The
 * result for the findings that are not shown has no `finding`, and the count 0. */
static void add_fingerprint(struct emitter *json, const struct file_result *file, const char *path,
                            const struct fxtlint_rule *rule,
                            const struct fxtlint_finding *finding) {
    struct fxt_bytes name = name_in(finding != NULL ? finding->subject : NULL);
    if (finding != NULL && name.length == 0) {
        name = name_in(finding->message);
    }
    path = without_dot(path);
    uint64_t hash = fxl_mix_bytes(0, rule->id, strlen(rule->id), FXL_FIXED_MULTIPLIER);
    hash = fxl_mix_bytes(hash, path, strlen(path), FXL_FIXED_MULTIPLIER);
    hash = fxl_mix_bytes(hash, name.data, name.length, FXL_FIXED_MULTIPLIER);
    uint64_t count = 0;
    if (finding != NULL) {
        uint64_t *tally = file->tallies != NULL ? fxl_map_at(file->tallies, hash, 0) : NULL;
        count = tally != NULL ? ++*tally : file->shown + 1;
    }
    emit_object(json, "partialFingerprints");
    emit_quoted(json, "primaryLocationLineHash", "%016" PRIx64 ":%" PRIu64, hash, count);
    emit_end_object(json);
}

/* The message's text goes to the returned stream, until end_message. */
static FILE *begin_message(struct emitter *json, const char *key) {
    emit_object(json, key);
    fputc('"', emit_key(json, "text"));
    return json->stream;
}

static void end_message(struct emitter *json) {
    fputc('"', json->stream);
    emit_end_object(json);
}

static void add_message(struct emitter *json, const char *key, const char *text) {
    write_message_text(begin_message(json, key), text);
    end_message(json);
}

static void add_rule(struct emitter *json, const struct fxtlint_rule *rule) {
    emit_object_line(json, 2);
    emit_text(json, "id", rule->id);
    add_message(json, "shortDescription", rule->summary);
    add_message(json, "fullDescription", rule->check);
    FILE *help = begin_message(json, "help");
    write_message_text(help, rule->harm);
    fputs("\\n\\n", help);
    write_message_text(help, rule->fix);
    end_message(json);
    emit_object(json, "defaultConfiguration");
    emit_text(json, "level", grade_name(default_grade(rule)));
    emit_end_object(json);
    emit_end_object(json);
}

static void begin_run(const struct report *report) {
    struct emitter *json = &(struct emitter){.stream = report->stream};
    emit_object(json, NULL);
    emit_text(json, "$schema",
              "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
              "sarif-schema-2.1.0.json");
    emit_text(json, "version", "2.1.0");
    emit_array(json, "runs");
    emit_object(json, NULL);
    emit_object(json, "tool");
    emit_object(json, "driver");
    emit_text(json, "name", "fxtlint");
    emit_text(json, "version", FXTLINT_VERSION);
    emit_array(json, "rules");
    for (size_t i = 0; rule_at(i) != NULL; i++) {
        add_rule(json, rule_at(i));
    }
    emit_line_break(json, 0);
    emit_end_array(json);
    emit_end_object(json);
    emit_end_object(json);
    emit_array(json, "results");
}

static struct emitter begin_result(const struct report *report, const struct file_result *file,
                                   const struct fxtlint_rule *rule, enum grade grade) {
    struct emitter json = {.stream = report->stream, .follows = file->follows || file->shown != 0};
    emit_object_line(&json, 2);
    emit_text(&json, "ruleId", rule->id);
    emit_text(&json, "level", grade_name(grade));
    return json;
}

static void write_finding(const struct report *report, const struct file_result *file,
                          const struct fxtlint_finding *finding, enum grade grade) {
    struct emitter json = begin_result(report, file, finding->rule, grade);
    FILE *message = begin_message(&json, "message");
    write_location(message, finding);
    write_message_text(message, finding->message);
    write_details(message, finding, "\\n", write_message_text);
    end_message(&json);
    char room[FINDING_PATH_SIZE];
    const char *path = finding_path(file, finding, room);
    add_location(&json, path, finding);
    add_fingerprint(&json, file, path, finding->rule, finding);
    emit_object(&json, "properties");
    emit_number(&json, "record", finding->record);
    if (finding->place != NULL && finding->place->has_call) {
        emit_number(&json, "call", finding->place->call);
    }
    emit_end_object(&json);
    emit_end_object(&json);
}

static void end_file(const struct report *report, const struct file_result *file) {
    for (size_t i = 0; i < file->rule_count && file->shown != 0; i++) {
        const struct rule_result *result = &file->rules[i];
        uint64_t unshown = result->count - result->shown;
        if (unshown != 0) {
            struct emitter json = begin_result(report, file, result->rule, result->grade);
            fprintf(begin_message(&json, "message"), UNSHOWN_FORMAT, unshown);
            end_message(&json);
            emit_number(&json, "occurrenceCount", unshown);
            add_location(&json, file->path, NULL);
            add_fingerprint(&json, file, file->path, result->rule, NULL);
            emit_end_object(&json);
        }
    }
}

static void add_notifications(struct emitter *json, const struct run_result *run) {
    emit_array(json, "toolExecutionNotifications");
    for (size_t i = 0; i < run->failure_count; i++) {
        emit_object_line(json, 2);
        emit_text(json, "level", "error");
        add_message(json, "message", run->failures[i].cause);
        add_location(json, run->failures[i].path, NULL);
        emit_end_object(json);
    }
    if (run->unchecked > run->failure_count) {
        emit_object_line(json, 2);
        emit_text(json, "level", "error");
        fprintf(begin_message(json, "message"), "%zu more files were not fully checked",
                run->unchecked - run->failure_count);
        end_message(json);
        emit_end_object(json);
    }
    emit_end_array(json);
}

static void end_run(const struct report *report, const struct run_result *run) {
    struct emitter *json = &(struct emitter){.stream = report->stream};
    emit_line_break(json, 0);
    emit_end_array(json);
    emit_array(json, "invocations");
    emit_object(json, NULL);
    emit_bool(json, "executionSuccessful", run->status != STATUS_TROUBLE);
    emit_number(json, "exitCode", run->status);
    add_notifications(json, run);
    emit_end_object(json);
    emit_end_array(json);
    emit_end_object(json);
    emit_end_array(json);
    emit_end_document(json);
}

const struct report_format sarif_format = {
    .joint = ",",
    .begin_run = begin_run,
    .finding = write_finding,
    .end_file = end_file,
    .end_run = end_run,
};
