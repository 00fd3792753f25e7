#include "text/parse.h"

#include <stdlib.h>
#include <string.h>

#include "core/bytes.h"
#include "core/words.h"
#include "text/parse_keys.h"

struct fxt_text_reader *fxt_text_reader_new(void) {
    return calloc(1, sizeof(struct fxt_text_reader));
}

static void forget_line(struct fxt_text_reader *reader) {
    reader->json = NULL;
    fxt_text_release(&reader->arena);
}

void fxt_text_reader_free(struct fxt_text_reader *reader) {
    if (reader) {
        forget_line(reader);
        free(reader);
    }
}

struct text_problem *fxt_text_reader_problem(struct fxt_text_reader *reader) {
    return &reader->problem;
}

/* The first line sets the form. A later header, as in joined files, may change the byte order. */
static bool check_form(struct fxt_text_reader *reader, const struct text_type *type) {
    if (!reader->started && type->content == FXT_TEXT_RAW_HEADER) {
        reader->form = FXT_TEXT_RAW;
    }
    reader->started = true;
    return fxt_text_in_form(type->flags, reader->form) ||
           fxt_text_refuse_raw_only(reader, "this type");
}

static void read_line(struct fxt_text_reader *reader, struct fxt_text_line *line) {
    const struct text_type *type =
        fxt_text_read_type(reader, reader->json, fxt_text_line_types,
                           "a type of record such as \"duration_complete\"");
    if (!type || !check_form(reader, type)) {
        return;
    }
    struct fxt_record *record = &line->record;
    line->content = type->content;
    record->kind = type->kind;
    record->source.provider = reader->provider;
    record->source.big_endian = reader->big_endian;
    if (type->kind == FXT_KIND_EVENT) {
        record->as.event.type = type->number;
    }
    if (!fxt_text_read_members(reader, type, line)) {
        return;
    }
    if (type->kind == FXT_KIND_PROVIDER_INFO) {
        record->source.provider = record->as.provider.id;
    }
    reader->provider = record->source.provider;
    reader->big_endian = record->source.big_endian;
}

static bool is_space(char character) {
    return character == ' ' || character == '\t' || character == '\r' || character == '\n';
}

/* Files that were joined may have a byte order mark on any line. */
static struct fxt_string trim(const char *text, size_t length) {
    size_t start = fxl_starts_with(text, length, "\xef\xbb\xbf") ? 3 : 0;
    while (start < length && is_space(text[start])) {
        start++;
    }
    while (length > start && is_space(text[length - 1])) {
        length--;
    }
    return (struct fxt_string){.text = start < length ? text + start : "",
                               .length = length - start};
}

static void refuse_json(struct fxl_json_failure failure, const char *text, size_t length,
                        struct text_problem *problem) {
    const char *advice = "";
    switch (failure.fault) {
    case FXL_JSON_NO_MEMORY:
        fxt_text_no_memory(problem);
        return;
    case FXL_JSON_LIMIT:
        fxt_text_fail(problem, FXT_TEXT_LIMIT, "over the limit of %zu %s", failure.limit,
                      failure.what);
        return;
    case FXL_JSON_CUT_SHORT:
        TEXT_REFUSE(problem, "the object does not end on this line; write one object a line");
        return;
    case FXL_JSON_TEXT_AFTER:
        failure.what = "text after the object";
        break;
    case FXL_JSON_REPEATED_KEY:
        failure.what = "given twice, again";
        break;
    case FXL_JSON_NOT_UTF8:
        advice = " (save the file as UTF-8, or use {\"hex\": ...})";
        break;
    case FXL_JSON_LONE_SURROGATE:
        advice = " (give such text as {\"hex\": ...})";
        break;
    default:
        break;
    }
    size_t at = failure.place.offset;
    problem->key = failure.key;
    TEXT_REFUSE(problem, "%s%s at column %zu: %s", failure.what, advice, at + 1,
                fxt_text_excerpt(text + at, length - at).text);
    problem->key = NULL;
}

const struct fxl_json *fxt_text_parse_json(const char *text, size_t length, struct fxl_arena *arena,
                                           struct text_problem *problem) {
    static const struct fxl_json_rules rules = {FXT_TEXT_MAX_DEPTH, FXT_TEXT_MAX_VALUES,
                                                FXT_TEXT_MAX_KEYS, .has_comments = true};
    struct fxl_json_failure failure = {
        .what = fxl_starts_with(text, length, "[")
                    ? "expected one JSON object a line (jq -c '.[]' makes that), not an array"
                    : "expected one JSON object a line, but found other text"};
    const struct fxl_json *object = fxl_starts_with(text, length, "{")
                                        ? fxl_json_parse(text, length, &rules, arena, &failure)
                                        : NULL;
    if (!object) {
        refuse_json(failure, text, length, problem);
    }
    return object;
}

static bool check_text(struct text_problem *problem, const char *text, size_t length) {
    if (length > FXT_TEXT_MAX_LINE_BYTES) {
        return fxt_text_fail(problem, FXT_TEXT_LIMIT, "longer than the limit of %d MiB",
                             FXT_TEXT_MAX_LINE_BYTES >> 20);
    }
    if (fxl_starts_with(text, length, "\xff\xfe") || fxl_starts_with(text, length, "\xfe\xff") ||
        (length >= 2 && (memcmp(text, "{\0", 2) == 0 || memcmp(text, "\0{", 2) == 0))) {
        return TEXT_REFUSE(problem, "the file is in UTF-16; save it as UTF-8");
    }
    if (length >= FXT_WORD_BYTES && (fxl_load((const uint8_t *)text, false) == FXT_MAGIC ||
                                     fxl_load((const uint8_t *)text, true) == FXT_MAGIC)) {
        return TEXT_REFUSE(problem, "this is an FXT trace, not its text form");
    }
    return true;
}

enum fxt_text_status fxt_text_parse(struct fxt_text_reader *reader, const char *text, size_t length,
                                    struct fxt_text_line *line) {
    struct text_problem *problem = &reader->problem;
    forget_line(reader);
    *problem = (struct text_problem){.line = problem->line + 1};
    memset(line, 0, sizeof *line);
    line->content = FXT_TEXT_NOTHING;
    if (!check_text(problem, text, length)) {
        return problem->status;
    }
    struct fxt_string trimmed = trim(text, length);
    if (trimmed.length > 0) {
        reader->json =
            fxt_text_parse_json(trimmed.text, trimmed.length, &reader->arena.memory, problem);
    }
    if (reader->json && (fxt_text_count_keys(reader->json) > 0 || reader->json->count == 0)) {
        read_line(reader, line);
    }
    line->form = reader->form;
    return problem->status;
}
