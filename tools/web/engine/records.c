/* Finds the records around a place, and words them as `fxttool dump --text` does. */
#include "common/emitter.h"
#include "core/utf8.h"
#include "engine.h"
#include "fxt/parser.h"
#include "input/parse.h"
#include "text/people.h"

enum {
    MOST_LINE_BYTES = 600
};

static struct {
    struct fxl_input *input;
    struct fxtlint_parser *parser;
    bool ended;
    uint64_t count;
    uint64_t frontier;

    /* The task. Each is UINT64_MAX until a task sets it. */
    uint64_t stop_offset;
    uint64_t first_listed;
    uint64_t stop_count;
    bool more; /* a record came after those of the task */

    struct emitter json;
    /* The rules that the record at `faulty_record` breaks. They are known before it comes. */
    uint64_t faulty_record;
    bool broken[RULE_COUNT];
    struct text_output out;
    uint8_t line[MOST_LINE_BYTES];
    size_t line_length;
    bool line_is_cut;
} reading;

static bool add_to_line(void *context, const uint8_t *bytes, size_t length) {
    (void)context;
    size_t room = MOST_LINE_BYTES - reading.line_length;
    size_t kept = length < room ? length : room;
    memcpy(reading.line + reading.line_length, bytes, kept);
    reading.line_length += kept;
    reading.line_is_cut |= kept < length;
    return true;
}

static void list_record(const struct fxt_record *record) {
    struct emitter *json = &reading.json;
    reading.line_length = 0;
    reading.line_is_cut = false;
    fxt_text_describe(&reading.out, record);
    fxt_text_flush(&reading.out);
    emit_object(json, NULL);
    emit_number(json, "offset", record->source.offset);
    emit_number(json, "size", record->source.size);
    emit_sized_text(json, "line", reading.line,
                    fxl_utf8_valid_prefix(reading.line, reading.line_length));
    emit_bool(json, "is_cut", reading.line_is_cut);
    emit_array(json, "rules");
    for (size_t i = 0; i < RULE_COUNT && reading.faulty_record == record->source.offset; i++) {
        if (reading.broken[i]) {
            emit_text(json, NULL, fxl_rules[i].id);
        }
    }
    emit_end_array(json);
    emit_end_object(json);
}

static bool on_record(void *context, const struct fxt_record *record) {
    (void)context;
    uint64_t offset = record->source.offset;
    if (offset >= reading.stop_offset || reading.count == reading.stop_count) {
        reading.more = true;
        return false;
    }
    if (reading.count >= reading.first_listed) {
        list_record(record);
    }
    reading.count++;
    reading.frontier = offset + 1;
    return true;
}

static void on_finding(void *context, const struct fxtlint_rule *rule, uint64_t record) {
    (void)context;
    if (record != reading.faulty_record) {
        memset(reading.broken, 0, sizeof reading.broken);
        reading.faulty_record = record;
    }
    reading.broken[rule - fxl_rules] = true;
}

/* Damage shows as room between the records. */
static void on_damage(void *context, uint64_t start, uint64_t end) {
    (void)context;
    (void)start;
    (void)end;
}

bool web_records_open(void) {
    static const struct fxl_surveyor surveyor = {.on_finding = on_finding, .on_damage = on_damage};
    reading.stop_offset = reading.first_listed = reading.stop_count = UINT64_MAX;
    reading.json.stream = stdout;
    reading.out.sink = add_to_line;
    reading.input = fxl_input_open("-", false);
    reading.parser = fxtlint_parser_new(NULL, NULL);
    if (reading.input == NULL || reading.parser == NULL) {
        return false;
    }
    fxtlint_parser_set(reading.parser, FXTLINT_OPTION_TIMELINE, 0);
    fxtlint_parser_on_record(reading.parser, on_record, NULL);
    fxl_parser_survey_with(reading.parser, &surveyor);
    return true;
}

bool web_records_step(void) {
    reading.ended = reading.ended || !fxl_parse_piece(reading.parser, reading.input);
    return !reading.ended;
}

uint64_t web_records_position(void) {
    return fxl_parser_received(reading.parser);
}

uint64_t web_records_count(void) {
    return reading.count;
}

uint64_t web_records_frontier(void) {
    return reading.frontier;
}

void web_records_stop_at(uint64_t offset) {
    reading.stop_offset = offset;
}

void web_records_list(uint64_t first, uint64_t end) {
    reading.first_listed = first;
    reading.stop_count = end;
    emit_object(&reading.json, NULL);
    emit_array(&reading.json, "records");
}

void web_records_answer(void) {
    struct emitter *json = &reading.json;
    emit_end_array(json);
    emit_bool(json, "more", reading.more);
    const char *failure = fxtlint_parser_failure(reading.parser);
    if (failure != NULL && !reading.more) {
        emit_text(json, "failure", failure);
    }
    emit_end_document(json);
    fflush(stdout);
}
