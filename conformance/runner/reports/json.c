#include "runner/reports/report.h"

/* In this report, a missing text is empty, not null. */
static void add_text(struct emitter *json, const char *key, const char *text) {
    emit_text(json, key, text ? text : "");
}

static void add_excerpt(struct emitter *json, const char *key, struct fxt_bytes text) {
    emit_sized_text(json, key, text.data ? (const char *)text.data : "", text.length);
}

void emit_excerpts(struct emitter *json, const struct result *result) {
    add_excerpt(json, "expected", result->expected);
    add_excerpt(json, "observed", result->observed);
    add_excerpt(json, "stderr", result->errors);
}

static void add_result(struct emitter *json, const struct result *result) {
    emit_object_line(json, 2);
    add_text(json, "name", result->name);
    add_text(json, "requirement", result->requirement);
    add_text(json, "verdict", verdict_names[result->verdict]);
    emit_bool(json, "known", result->known);
    add_text(json, "message", result->message);
    add_text(json, "symptom", result->verdict == VERDICT_FAIL ? result->symptom.key : NULL);
    emit_excerpts(json, result);
    add_text(json, "rerun", result->rerun);
    emit_end_object(json);
}

static void add_cause(struct emitter *json, const struct cause *cause) {
    const struct result *example = example_of(cause);
    emit_object_line(json, 2);
    add_text(json, "key", example->symptom.key);
    add_text(json, "kind", failure_kind_names[example->symptom.kind]);
    emit_number(json, "count", cause->count);
    emit_bool(json, "known", cause->new_count == 0);
    add_text(json, "smallest", example->name);
    add_text(json, "message", example->message);
    add_text(json, "rerun", example->rerun);
    add_text(json, "shared", cause->shared);
    emit_array(json, "symptoms");
    for (size_t i = 0; i < cause->sign_count; i++) {
        add_text(json, NULL, cause->signs[i]->example->symptom.key);
    }
    emit_end_array(json);
    emit_array(json, "cases");
    for (size_t i = 0; i < cause->count; i++) {
        add_text(json, NULL, cause->results[i]->name);
    }
    emit_end_array(json);
    emit_end_object(json);
}

void open_json_report(struct emitter *json, const char *mode, const char *name,
                      const char *version) {
    emit_object(json, NULL);
    emit_number(json, "version", 1);
    add_text(json, "mode", mode);
    emit_object(json, "implementation");
    add_text(json, "name", name);
    add_text(json, "version", version);
    emit_end_object(json);
    emit_line_break(json, 1);
}

void write_json_report(FILE *stream, const struct summary *summary) {
    const struct settings *settings = summary->settings;
    struct emitter *json = &(struct emitter){.stream = stream};
    open_json_report(json, mode_name(settings), summary->implementation,
                     settings->declaration.version);
    emit_array(json, "command");
    for (char **word = settings->command; *word; word++) {
        add_text(json, NULL, *word);
    }
    emit_end_array(json);

    emit_line_break(json, 1);
    emit_object(json, "totals");
    for (size_t i = 0; i < VERDICT_COUNT; i++) {
        emit_number(json, verdict_names[i], summary->totals[i]);
    }
    emit_end_object(json);

    emit_line_break(json, 1);
    emit_array(json, "stale");
    for (size_t i = 0; i < summary->known.count; i++) {
        if (summary->known.lines[i].stale) {
            add_text(json, NULL, summary->known.lines[i].name);
        }
    }
    emit_end_array(json);

    emit_line_break(json, 1);
    emit_array(json, "causes");
    for (size_t i = 0; i < summary->causes.count; i++) {
        add_cause(json, &summary->causes.items[i]);
    }
    emit_end_array(json);

    emit_line_break(json, 1);
    emit_array(json, "cases");
    for (size_t i = 0; i < summary->count; i++) {
        add_result(json, &summary->results[i]);
    }
    emit_end_array(json);
    emit_end_document(json);
}
