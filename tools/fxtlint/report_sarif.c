/* SARIF 2.1.0: one run, which describes every rule. */
#include <string.h>

#include "core/utf8.h"
#include "report.h"

#define JOINT ","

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

static void write_uri(FILE *stream, const char *path) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-._~/";
    while (strncmp(path, "./", 2) == 0 && path[1 + strspn(path + 1, "/")] != '\0') {
        path += 1 + strspn(path + 1, "/");
    }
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
static void add_location(FILE *stream, const char *path, const struct fxtlint_finding *finding) {
    fputs(", \"locations\": [{\"physicalLocation\": {\"artifactLocation\": {\"uri\": ", stream);
    write_uri(stream, path);
    fputc('}', stream);
    if (finding != NULL && is_in_text(finding)) {
        fprintf(stream, ", \"region\": {\"startLine\": %" PRIu64 ", \"startColumn\": %" PRIu64 "}",
                finding->place->line, finding->place->column);
    } else if (finding != NULL) {
        fprintf(stream, ", \"region\": {\"byteOffset\": %" PRIu64 "}", finding->offset);
    }
    fputs("}}]", stream);
}

static void add_description(FILE *stream, const char *key, const char *text) {
    fprintf(stream, ", \"%s\": {\"text\": \"", key);
    write_message_text(stream, text);
    fputs("\"}", stream);
}

static void write_rule(FILE *stream, const struct fxtlint_rule *rule) {
    fprintf(stream, "\n  {\"id\": \"%s\"", rule->id);
    add_description(stream, "shortDescription", rule->summary);
    add_description(stream, "fullDescription", rule->check);
    fputs(", \"help\": {\"text\": \"", stream);
    write_message_text(stream, rule->harm);
    fputs("\\n\\n", stream);
    write_message_text(stream, rule->fix);
    fprintf(stream, "\"}, \"defaultConfiguration\": {\"level\": \"%s\"}}",
            grade_name(default_grade(rule)));
}

static void begin_run(const struct report *report) {
    FILE *stream = report->stream;
    fputs("{\"$schema\": \"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/"
          "sarif-schema-2.1.0.json\", \"version\": \"2.1.0\", \"runs\": [{\"tool\": {\"driver\": "
          "{\"name\": \"fxtlint\", \"version\": \"" FXTLINT_VERSION "\", \"rules\": [",
          stream);
    for (size_t i = 0; rule_at(i) != NULL; i++) {
        fputs(i == 0 ? "" : ",", stream);
        write_rule(stream, rule_at(i));
    }
    fputs("\n]}}, \"results\": [", stream);
}

/* Leaves the message's text open. */
static void begin_result(FILE *stream, const struct file_result *file,
                         const struct fxtlint_rule *rule, enum grade grade) {
    fprintf(stream, "%s\n  {\"ruleId\": \"%s\", \"level\": \"%s\", \"message\": {\"text\": \"",
            file->follows || file->shown != 0 ? JOINT : "", rule->id, grade_name(grade));
}

static void write_finding(const struct report *report, const struct file_result *file,
                          const struct fxtlint_finding *finding, enum grade grade) {
    FILE *stream = report->stream;
    begin_result(stream, file, finding->rule, grade);
    write_location(stream, finding);
    write_message_text(stream, finding->message);
    write_details(stream, finding, "\\n", write_message_text);
    fputs("\"}", stream);
    char room[FINDING_PATH_SIZE];
    add_location(stream, finding_path(file, finding, room), finding);
    fprintf(stream, ", \"properties\": {\"record\": %" PRIu64, finding->record);
    if (finding->place != NULL && finding->place->has_call) {
        fprintf(stream, ", \"call\": %" PRIu64, finding->place->call);
    }
    fputs("}}", stream);
}

static void end_file(const struct report *report, const struct file_result *file) {
    FILE *stream = report->stream;
    for (size_t i = 0; i < file->rule_count && file->shown != 0; i++) {
        const struct rule_result *result = &file->rules[i];
        uint64_t unshown = result->count - result->shown;
        if (unshown != 0) {
            begin_result(stream, file, result->rule, result->grade);
            fprintf(stream, UNSHOWN_FORMAT "\"}, \"occurrenceCount\": %" PRIu64, unshown, unshown);
            add_location(stream, file->path, NULL);
            fputc('}', stream);
        }
    }
}

static void end_run(const struct report *report, const struct run_result *run) {
    FILE *stream = report->stream;
    fprintf(stream,
            "\n], \"invocations\": [{\"executionSuccessful\": %s, \"exitCode\": %d, "
            "\"toolExecutionNotifications\": [",
            run->status == STATUS_TROUBLE ? "false" : "true", (int)run->status);
    for (size_t i = 0; i < run->failure_count; i++) {
        fprintf(stream, "%s\n  {\"level\": \"error\"", i == 0 ? "" : ",");
        add_description(stream, "message", run->failures[i].cause);
        add_location(stream, run->failures[i].path, NULL);
        fputc('}', stream);
    }
    if (run->unchecked > run->failure_count) {
        fprintf(stream,
                "%s\n  {\"level\": \"error\", \"message\": {\"text\": \"%zu more files were not "
                "fully checked\"}}",
                run->failure_count == 0 ? "" : ",", run->unchecked - run->failure_count);
    }
    fputs("]}]}]}\n", stream);
}

const struct report_format sarif_format = {
    .joint = JOINT,
    .begin_run = begin_run,
    .finding = write_finding,
    .end_file = end_file,
    .end_run = end_run,
};
