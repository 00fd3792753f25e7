#include <inttypes.h>
#include <string.h>

#include "common/escape.h"
#include "core/utf8.h"
#include "report.h"

/* A member after the first. Left out if there is no text. */
static void add_text(FILE *stream, const char *key, const char *text) {
    if (text != NULL) {
        fprintf(stream, ", \"%s\": ", key);
        write_json_string(stream, text, strlen(text));
    }
}

static void add_number(FILE *stream, const char *key, uint64_t number) {
    fprintf(stream, ", \"%s\": %" PRIu64, key, number);
}

/* Opens an object with its first member. */
static void open_object(FILE *stream, const char *key, const char *text) {
    fprintf(stream, "{\"%s\": ", key);
    write_json_string(stream, text, strlen(text));
}

static void add_counts(FILE *stream, const struct counts *counts) {
    add_number(stream, "records", counts->records);
    add_number(stream, "errors", counts->errors);
    add_number(stream, "warnings", counts->warnings);
    add_number(stream, "notes", counts->notes);
}

static void add_word(FILE *stream, const struct fxtlint_word *word) {
    fputs(", \"word\": ", stream);
    open_object(stream, "label", word->label);
    fprintf(stream, ", \"value\": \"0x%016" PRIx64 "\", \"bad_bits\": \"0x%016" PRIx64 "\"",
            word->value, word->bad_bits);
    fputs(", \"fields\": [", stream);
    for (size_t i = 0; i < word->field_count; i++) {
        const struct fxtlint_field *field = &word->fields[i];
        fputs(i == 0 ? "" : ", ", stream);
        open_object(stream, "label", field->label);
        add_number(stream, "low", field->low);
        add_number(stream, "high", field->high);
        fprintf(stream, ", \"value\": \"0x%" PRIx64 "\"}", field_bits(word->value, field));
    }
    fputs("]}", stream);
}

static void add_place(FILE *stream, const struct fxtlint_place *place) {
    add_text(stream, "file", place->file);
    if (place->line != 0) {
        add_number(stream, "line", place->line);
        add_number(stream, "column", place->column);
    }
    if (place->has_call) {
        add_number(stream, "call", place->call);
    }
}

static void begin_run(const struct report *report) {
    fputs("{\"version\": 1, \"files\": [", report->stream);
}

static void begin_file(const struct report *report, const struct file_result *file) {
    FILE *stream = report->stream;
    size_t length = strlen(file->path);
    fputs(file->index == 0 ? "\n  " : ",\n  ", stream);
    open_object(stream, "path", file->path);
    if (fxl_utf8_valid_prefix((const uint8_t *)file->path, length) != length) {
        fputs(", \"path_hex\": ", stream);
        write_json_hex(stream, file->path, length);
    }
    fputs(", \"findings\": [", stream);
}

static void write_finding(const struct report *report, const struct file_result *file,
                          const struct fxtlint_finding *finding, enum grade grade) {
    FILE *stream = report->stream;
    fputs(file->shown == 0 ? "\n    " : ",\n    ", stream);
    open_object(stream, "rule", finding->rule->id);
    add_text(stream, "severity", grade_name(grade));
    add_number(stream, "record", finding->record);
    add_number(stream, "offset", finding->offset);
    if (finding->place != NULL) {
        add_place(stream, finding->place);
    }
    add_text(stream, "message", finding->message);
    add_text(stream, "subject", finding->subject);
    add_text(stream, "expected", finding->expected);
    add_text(stream, "found", finding->found);
    add_text(stream, "hint", finding->hint);
    if (finding->word != NULL) {
        add_word(stream, finding->word);
    }
    fputc('}', stream);
}

static void end_file(const struct report *report, const struct file_result *file) {
    FILE *stream = report->stream;
    fputs(file->shown == 0 ? "]" : "\n  ]", stream);
    add_text(stream, "format", file->format);
    add_counts(stream, &file->counts);
    fputs(", \"counts\": {", stream);
    for (size_t i = 0; i < file->rule_count; i++) {
        fprintf(stream, "%s\"%s\": %" PRIu64, i == 0 ? "" : ", ", file->rules[i].rule->id,
                file->rules[i].count);
    }
    fputc('}', stream);
    add_text(stream, "failure", file->failure);
    add_number(stream, "status", file->status);
    fputc('}', stream);
}

static void end_run(const struct report *report, const struct run_result *run) {
    fputs("\n]", report->stream);
    add_counts(report->stream, &run->counts);
    add_number(report->stream, "status", run->status);
    fputs("}\n", report->stream);
}

static void write_rules(const struct report *report, const struct fxtlint_rule *only) {
    FILE *stream = report->stream;
    const char *separator = "\n  ";
    fputs("{\"version\": 1, \"rules\": [", stream);
    for (size_t i = 0; rule_at(i) != NULL; i++) {
        const struct fxtlint_rule *rule = rule_at(i);
        if (only != NULL && rule != only) {
            continue;
        }
        fputs(separator, stream);
        separator = ",\n  ";
        open_object(stream, "rule", rule->id);
        add_text(stream, "severity", grade_name(default_grade(rule)));
        fputs(", \"formats\": [", stream);
        write_formats(stream, rule, "\"");
        fputc(']', stream);
        add_text(stream, "target", rule_target(rule));
        add_text(stream, "summary", rule->summary);
        add_text(stream, "check", rule->check);
        add_text(stream, "harm", rule->harm);
        add_text(stream, "fix", rule->fix);
        fputc('}', stream);
    }
    fputs("\n]}\n", stream);
}

const struct report_format json_format = {
    .begin_run = begin_run,
    .begin_file = begin_file,
    .finding = write_finding,
    .end_file = end_file,
    .end_run = end_run,
    .rules = write_rules,
};
