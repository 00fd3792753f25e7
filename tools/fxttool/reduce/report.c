#include <inttypes.h>
#include <string.h>

#include "common/emitter.h"
#include "common/escape.h"
#include "common/plural.h"
#include "fxttool/reduce/reduce.h"

enum {
    SHOWN_LEFTOVERS = 20,
    SHOWN_BYTES = 64
};

static const char *const kind_names[] = {
    [PART_TEXT] = "text", [PART_PAYLOAD] = "payload", [PART_UNDECODED] = "undecoded"};

static void write_leftovers(FILE *stream, const struct reduction *reduction) {
    fprintf(stream,
            "Times, ids and numeric values are unchanged. Texts and payloads are filler%s\n",
            reduction->leftover_count ? ", except:" : ".");
    for (size_t i = 0; i < reduction->leftover_count && i < SHOWN_LEFTOVERS; i++) {
        const struct leftover *left = &reduction->leftovers[i];
        fprintf(stream, "  byte %zu, %s, %zu byte%s: ", left->at, kind_names[left->kind],
                left->length, plural(left->length));
        write_terminal_text(stream, (const char *)reduction->best.bytes + left->at,
                            left->length < SHOWN_BYTES ? left->length : SHOWN_BYTES);
        fputs(left->length > SHOWN_BYTES ? "...\n" : "\n", stream);
    }
    if (reduction->leftover_count > SHOWN_LEFTOVERS) {
        fprintf(stream, "  and %zu more, which --format json lists\n",
                reduction->leftover_count - SHOWN_LEFTOVERS);
    }
}

void report_text(FILE *stream, const struct reduction *reduction, const struct summary *summary) {
    const struct trace *best = &reduction->best;
    fprintf(stream, "Reduced %zu record%s (%zu bytes) to %zu (%zu bytes) in %" PRIu64 " trial%s.\n",
            summary->input_records, plural(summary->input_records), summary->input_bytes,
            best->records, best->length, reduction->trials, plural(reduction->trials));
    if (!reduction->rule) {
        fputs("The command still ends with ", stream);
        write_terminal_text(stream, reduction->program.failure, strlen(reduction->program.failure));
        fputs("\n", stream);
    } else if (best->anchor != NO_ANCHOR) {
        fprintf(stream, "The finding of %s is at byte %zu.\n", reduction->rule->id, best->anchor);
    }
    if (reduction->hint_changed) {
        fputs("On the input, fxtlint gives another hint at the cause: quote that one.\n", stream);
    }
    if (!summary->finished) {
        fputs("The time ran out. Reduce the output again, or raise --time.\n", stream);
    }
    if (summary->anonymized) {
        write_leftovers(stream, reduction);
    }
}

static void emit_size(struct emitter *json, const char *key, size_t records, size_t bytes) {
    emit_object(json, key);
    emit_number(json, "records", records);
    emit_number(json, "bytes", bytes);
    emit_end_object(json);
}

void report_json(FILE *stream, const struct reduction *reduction, const struct summary *summary) {
    const struct trace *best = &reduction->best;
    struct emitter json = {.stream = stream};
    emit_object(&json, NULL);
    emit_number(&json, "version", 1);
    emit_text(&json, "rule", reduction->rule ? reduction->rule->id : NULL);
    if (best->anchor != NO_ANCHOR) {
        emit_number(&json, "record", best->anchor);
    } else {
        emit_null(&json, "record");
    }
    emit_text(&json, "failure", reduction->rule ? NULL : reduction->program.failure);
    emit_size(&json, "input", summary->input_records, summary->input_bytes);
    emit_size(&json, "output", best->records, best->length);
    emit_number(&json, "trials", reduction->trials);
    emit_bool(&json, "hint_changed", reduction->hint_changed);
    emit_bool(&json, "finished", summary->finished);
    emit_bool(&json, "anonymized", summary->anonymized);
    emit_array(&json, "left");
    for (size_t i = 0; i < reduction->leftover_count; i++) {
        const struct leftover *left = &reduction->leftovers[i];
        emit_object_line(&json, 2);
        emit_text(&json, "kind", kind_names[left->kind]);
        emit_number(&json, "offset", left->at);
        emit_number(&json, "length", left->length);
        write_json_hex(emit_key(&json, "hex"), best->bytes + left->at, left->length);
        emit_end_object(&json);
    }
    emit_end_array(&json);
    emit_end_document(&json);
}
