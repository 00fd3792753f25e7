#include "text/encode_raw.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/words.h"
#include "text/buffer.h"

static bool refuse_misfit(const struct fxl_misfit *misfit, struct text_problem *problem) {
    if (misfit->argument >= 0) {
        problem->list = "args";
        problem->item = (size_t)misfit->argument;
    }
    return TEXT_REFUSE(problem, "the %s is %" PRIu64 ", but the format holds at most %" PRIu64,
                       misfit->label, misfit->value, misfit->max);
}

static bool apply_patch(const struct fxt_text_patch *patch, struct fxt_text_buffer *record,
                        bool big_endian, struct text_problem *problem) {
    size_t words = record->length / FXT_WORD_BYTES;
    if (patch->word >= words) {
        problem->key = "word";
        return TEXT_REFUSE(problem, "the record's words are 0 to %zu", words - 1);
    }
    if (patch->low > patch->high) {
        problem->key = "high";
        return TEXT_REFUSE(problem, "is below \"low\"");
    }
    uint64_t max = UINT64_MAX >> (63 - patch->high + patch->low);
    if (patch->value > max) {
        problem->key = "value";
        return TEXT_REFUSE(problem, "these bits hold at most %" PRIu64, max);
    }
    uint8_t *at = record->data + (size_t)patch->word * FXT_WORD_BYTES;
    uint64_t others = fxl_load(at, big_endian) & ~(max << patch->low);
    fxl_store(at, others | patch->value << patch->low, big_endian);
    return true;
}

static bool put_altered(const struct fxt_text_line *line, struct fxt_text_buffer *record,
                        const struct fxl_sink *sink, struct text_problem *problem) {
    problem->list = "patch";
    for (problem->item = 0; problem->item < line->patch_count; problem->item++) {
        if (!apply_patch(&line->patches[problem->item], record, sink->big_endian, problem)) {
            return false;
        }
    }
    problem->list = NULL;
    if (line->keep > record->length) {
        problem->key = "keep";
        return TEXT_REFUSE(problem, "the record has only %zu bytes", record->length);
    }
    return sink->put(sink->context, record->data, line->keep > 0 ? line->keep : record->length) ||
           fxt_text_write_failed(problem);
}

static bool put_record(const struct fxt_text_line *line, const struct fxt_record *record,
                       const struct fxl_sink *sink, struct text_problem *problem) {
    struct fxl_misfit misfit;
    uint64_t words = fxl_measure(record, &misfit);
    if (words == 0) {
        return refuse_misfit(&misfit, problem);
    }
    if (line->patch_count == 0 && line->keep == 0) {
        return fxl_encode_measured(record, words, sink) || fxt_text_write_failed(problem);
    }
    struct fxt_text_buffer bytes = {0};
    struct fxl_sink to_memory = {fxt_text_append, &bytes, sink->big_endian};
    bool put = fxl_encode_measured(record, words, &to_memory)
                   ? put_altered(line, &bytes, sink, problem)
                   : fxt_text_no_memory(problem);
    free(bytes.data);
    return put;
}

/* Sets the record's text to the line's, with the index appended. */
static bool number_text(const struct fxt_text_line *line, struct fxt_record *record,
                        struct fxt_text_buffer *text) {
    const struct fxt_string *stem = &line->record.name;
    char digits[8];
    (void)snprintf(digits, sizeof digits, "%u", (unsigned)record->as.definition.index);
    text->length = 0;
    bool appended = fxt_text_append(text, (const uint8_t *)stem->text, stem->length) &&
                    fxt_text_append(text, (const uint8_t *)digits, strlen(digits));
    record->name = (struct fxt_string){.text = (const char *)text->data, .length = text->length};
    return appended;
}

static bool put_definitions(const struct fxt_text_line *line, const struct fxl_sink *sink,
                            struct text_problem *problem) {
    struct fxt_record record = line->record;
    if (line->through < record.as.definition.index) {
        problem->key = "through";
        return TEXT_REFUSE(problem, "is below \"index\"");
    }
    struct fxt_text_buffer text = {0};
    bool put = true;
    for (; put && record.as.definition.index <= line->through; record.as.definition.index++) {
        if (record.kind == FXT_KIND_STRING) {
            put = number_text(line, &record, &text) || fxt_text_no_memory(problem);
        }
        put = put && put_record(line, &record, sink, problem);
        record.thread.tid++;
    }
    free(text.data);
    return put;
}

bool fxt_text_encode_raw(const struct fxt_text_line *line, const struct fxl_sink *sink,
                         struct text_problem *problem) {
    const struct fxt_bytes *literal = &line->record.extra;
    if (line->content != FXT_TEXT_RECORD) {
        return literal->length == 0 || sink->put(sink->context, literal->data, literal->length) ||
               fxt_text_write_failed(problem);
    }
    return line->through > 0 ? put_definitions(line, sink, problem)
                             : put_record(line, &line->record, sink, problem);
}
