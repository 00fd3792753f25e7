/* Files may be checked in other processes, so each part of the report has an emitter of its own. */
#include <string.h>

#include "common/emitter.h"
#include "common/escape.h"
#include "core/utf8.h"
#include "report.h"

static void add_optional(struct emitter *json, const char *key, const char *text) {
    if (text != NULL) {
        emit_text(json, key, text);
    }
}

static void add_counts(struct emitter *json, const struct counts *counts) {
    emit_number(json, "records", counts->records);
    emit_number(json, "errors", counts->errors);
    emit_number(json, "warnings", counts->warnings);
    emit_number(json, "notes", counts->notes);
}

static void add_word(struct emitter *json, const struct fxtlint_word *word) {
    emit_object(json, "word");
    emit_text(json, "label", word->label);
    emit_quoted(json, "value", "0x%016" PRIx64, word->value);
    emit_quoted(json, "bad_bits", "0x%016" PRIx64, word->bad_bits);
    emit_array(json, "fields");
    for (size_t i = 0; i < word->field_count; i++) {
        const struct fxtlint_field *field = &word->fields[i];
        emit_object(json, NULL);
        emit_text(json, "label", field->label);
        emit_number(json, "low", field->low);
        emit_number(json, "high", field->high);
        emit_quoted(json, "value", "0x%" PRIx64, field_bits(word->value, field));
        emit_end_object(json);
    }
    emit_end_array(json);
    emit_end_object(json);
}

static void add_place(struct emitter *json, const struct fxtlint_place *place) {
    add_optional(json, "file", place->file);
    if (place->line != 0) {
        emit_number(json, "line", place->line);
        emit_number(json, "column", place->column);
    }
    if (place->has_call) {
        emit_number(json, "call", place->call);
    }
}

static void begin_run(const struct report *report) {
    struct emitter *json = &(struct emitter){.stream = report->stream};
    emit_object(json, NULL);
    emit_number(json, "version", 1);
    emit_array(json, "files");
}

static void begin_file(const struct report *report, const struct file_result *file) {
    struct emitter *json = &(struct emitter){.stream = report->stream, .follows = file->index != 0};
    size_t length = strlen(file->path);
    emit_object_line(json, 2);
    emit_text(json, "path", file->path);
    if (fxl_utf8_valid_prefix((const uint8_t *)file->path, length) != length) {
        write_json_hex(emit_key(json, "path_hex"), file->path, length);
    }
    emit_array(json, "findings");
}

static void write_finding(const struct report *report, const struct file_result *file,
                          const struct fxtlint_finding *finding, enum grade grade) {
    struct emitter *json = &(struct emitter){.stream = report->stream, .follows = file->shown != 0};
    emit_object_line(json, 4);
    emit_text(json, "rule", finding->rule->id);
    emit_text(json, "severity", grade_name(grade));
    emit_number(json, "record", finding->record);
    emit_number(json, "offset", finding->offset);
    if (finding->place != NULL) {
        add_place(json, finding->place);
    }
    add_optional(json, "message", finding->message);
    add_optional(json, "subject", finding->subject);
    add_optional(json, "expected", finding->expected);
    add_optional(json, "found", finding->found);
    add_optional(json, "hint", finding->hint);
    if (finding->word != NULL) {
        add_word(json, finding->word);
    }
    emit_end_object(json);
}

static void end_file(const struct report *report, const struct file_result *file) {
    struct emitter *json = &(struct emitter){.stream = report->stream};
    if (file->shown != 0) {
        emit_line_break(json, 2);
    }
    emit_end_array(json);
    add_optional(json, "format", file->format);
    add_counts(json, &file->counts);
    emit_object(json, "counts");
    for (size_t i = 0; i < file->rule_count; i++) {
        emit_number(json, file->rules[i].rule->id, file->rules[i].count);
    }
    emit_end_object(json);
    add_optional(json, "failure", file->failure);
    emit_number(json, "status", file->status);
    emit_end_object(json);
}

static void end_run(const struct report *report, const struct run_result *run) {
    struct emitter *json = &(struct emitter){.stream = report->stream};
    emit_line_break(json, 0);
    emit_end_array(json);
    add_counts(json, &run->counts);
    emit_number(json, "status", run->status);
    emit_end_document(json);
}

static void add_rule(struct emitter *json, const struct fxtlint_rule *rule) {
    emit_object_line(json, 2);
    emit_text(json, "rule", rule->id);
    emit_text(json, "severity", grade_name(default_grade(rule)));
    emit_array(json, "formats");
    write_formats(json->stream, rule, "\"");
    emit_end_array(json);
    add_optional(json, "target", rule_target(rule));
    struct fxl_releases releases = rule_releases(rule);
    if (releases.last > 0) {
        emit_number(json, "first_release", releases.first);
        emit_number(json, "last_release", releases.last);
    }
    add_optional(json, "summary", rule->summary);
    add_optional(json, "check", rule->check);
    add_optional(json, "harm", rule->harm);
    add_optional(json, "fix", rule->fix);
    emit_end_object(json);
}

static void write_rules(const struct report *report, const struct fxtlint_rule *only) {
    struct emitter *json = &(struct emitter){.stream = report->stream};
    emit_object(json, NULL);
    emit_number(json, "version", 1);
    emit_array(json, "rules");
    for (size_t i = 0; rule_at(i) != NULL; i++) {
        if (only == NULL || rule_at(i) == only) {
            add_rule(json, rule_at(i));
        }
    }
    emit_line_break(json, 0);
    emit_end_array(json);
    emit_end_document(json);
}

const struct report_format json_format = {
    .begin_run = begin_run,
    .begin_file = begin_file,
    .finding = write_finding,
    .end_file = end_file,
    .end_run = end_run,
    .rules = write_rules,
};
