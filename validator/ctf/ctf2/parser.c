/* Splits the text into fragments, and places findings in it. */
#include "ctf/ctf2/parser.h"

#include <inttypes.h>

static struct ctf2_mark advance(const struct ctf2_parser *parser, struct ctf2_mark mark,
                                size_t offset) {
    const char *text = parser->source->text;
    for (const char *feed; (feed = memchr(text + mark.offset, '\n', offset - mark.offset));) {
        mark = (struct ctf2_mark){(size_t)(feed - text) + 1, mark.line + 1, 1};
    }
    for (; mark.offset < offset; mark.offset++) {
        mark.column += ((uint8_t)text[mark.offset] & 0xc0) != 0x80;
    }
    return mark;
}

void ctf2_report_at(struct ctf2_parser *parser, enum ctf_rule rule, struct ctf2_spot spot,
                    const char *format, ...) {
    parser->faults++;
    /* Finding the line and the path takes time in proportion to the fragment. */
    if (parser->findings == CTF_MAX_FRAGMENT_FINDINGS) {
        return;
    }
    parser->findings++;
    struct fxl_text message = {0};
    va_list arguments;
    va_start(arguments, format);
    fxl_text_vadd(&message, format, arguments);
    va_end(arguments);
    if (spot.json && spot.json->parent) {
        fxl_text_add(&message, " (at ");
        fxl_json_add_path(&message, spot.json);
        if (spot.fragment.offset != parser->fragment.offset) {
            fxl_text_add(&message, ", as the fragment in line %" PRIu32 " uses it",
                         parser->fragment.line);
        }
        fxl_text_add(&message, ")");
    }
    size_t within = spot.json ? spot.json->place.offset : 0;
    struct ctf2_mark mark = advance(parser, spot.fragment, spot.fragment.offset + within);
    ctf_report(parser->report, rule,
               ctf_text_place(parser->source, mark.offset, mark.line, mark.column), "%s",
               message.data);
}

void ctf2_give_up(struct ctf2_parser *parser, const char *format, ...) {
    struct fxl_text message = {0};
    va_list arguments;
    va_start(arguments, format);
    fxl_text_vadd(&message, format, arguments);
    va_end(arguments);
    ctf_fail(parser->report, parser->source->file, "line %" PRIu32 ": %s", parser->fragment.line,
             message.data);
    longjmp(parser->escape, 1);
}

void ctf2_within_limit(struct ctf2_parser *parser, uint64_t count, const char *what, int limit) {
    if (count > (uint64_t)limit) {
        ctf2_give_up(parser, "%s is past the limit of %d", what, limit);
    }
}

void ctf2_spend(struct ctf2_parser *parser, uint64_t steps) {
    parser->steps += steps;
    ctf2_within_limit(parser, parser->steps, "the number of steps to lengths and selectors",
                      CTF_MAX_LOCATION_STEPS);
}

static void *require_memory(struct ctf2_parser *parser, void *taken) {
    if (!taken) {
        ctf_fail_memory(parser->report, parser->source->file);
        longjmp(parser->escape, 1);
    }
    return taken;
}

void *ctf2_scratch(struct ctf2_parser *parser, size_t count, size_t size) {
    return require_memory(parser, fxl_arena_take(&parser->scratch, count, size));
}

void *ctf2_keep(struct ctf2_parser *parser, size_t count, size_t size) {
    return require_memory(parser, fxl_arena_take(&parser->schema->arena, count, size));
}

void *ctf2_entry(struct ctf2_parser *parser, struct fxl_map *map, uint64_t first, uint64_t second) {
    return require_memory(parser, fxl_map_at(map, first, second));
}

const char *ctf2_keep_text(struct ctf2_parser *parser, const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(ctf2_keep(parser, size, 1), text, size);
}

const char *ctf2_name(struct ctf2_parser *parser, const struct fxl_json *string) {
    ctf2_within_limit(parser, string->length, "the length of a name", CTF_MAX_NAME_BYTES);
    const char **name = (const char **)require_memory(
        parser, fxl_map_at_bytes(&parser->names, 0, 0, string->text, string->length));
    if (!*name) {
        /* The text of a NUL, as the flattener writes it, since a name ends at the first one. */
        char text[4 * CTF_MAX_NAME_BYTES + 1];
        char *end = text;
        for (size_t i = 0; i < string->length; i++) {
            size_t size = string->text[i] ? 1 : 4;
            end = (char *)memcpy(end, string->text[i] ? string->text + i : "\\x00", size) + size;
        }
        *end = 0;
        *name = ctf2_keep_text(parser, text);
    }
    return *name;
}

static void report_failure(struct ctf2_parser *parser, const struct fxl_json_failure *failure,
                           bool is_last) {
    if (failure->fault == FXL_JSON_NO_MEMORY) {
        require_memory(parser, NULL);
    }
    if (failure->fault == FXL_JSON_LIMIT) {
        ctf2_give_up(parser, "the JSON is past the limit of %zu %s", failure->limit, failure->what);
    }
    if (is_last && parser->source->is_cut) {
        return;
    }
    size_t offset = parser->fragment.offset + failure->place.offset;
    struct ctf2_spot spot = {NULL, advance(parser, parser->fragment, offset)};
    if (failure->fault == FXL_JSON_REPEATED_KEY) {
        ctf2_report_at(parser, CTF_RULE_REDEFINITION, spot, "there is already a property %s here",
                       CTF2_QUOTE(parser, failure->key));
    } else if (failure->fault == FXL_JSON_TEXT_AFTER) {
        ctf2_report_at(parser, CTF_RULE_SYNTAX, spot,
                       "more follows the fragment, without the byte 0x1e that starts the next");
    } else {
        ctf2_report_at(parser, CTF_RULE_SYNTAX, spot, "%s%s%s", failure->what,
                       failure->key ? ", after the key " : "",
                       failure->key ? CTF2_QUOTE(parser, failure->key) : "");
    }
}

static void parse_fragment(struct ctf2_parser *parser, size_t length, bool is_last) {
    /* A structure takes three levels, and attributes may nest further. */
    static const struct fxl_json_rules rules = {
        .max_depth = (size_t)4 * CTF_MAX_DEPTH, .max_values = SIZE_MAX, .max_keys = SIZE_MAX};
    const char *text = parser->source->text + parser->fragment.offset;
    struct fxl_json_failure failure;
    const struct fxl_json *json = fxl_json_parse(text, length, &rules, &parser->json, &failure);
    /* The tree of an alias is kept, for faults that show only where it is used. */
    if (fxl_json_equals(fxl_json_get(json, "type"), "field-class-alias")) {
        json = fxl_json_parse(text, length, &rules, &parser->scratch, &failure);
    }
    parser->findings = 0;
    if (json) {
        ctf2_read_fragment(parser, json);
    } else {
        report_failure(parser, &failure, is_last);
        ctf2_lose_fragment(parser);
    }
    fxl_arena_free(&parser->json);
    parser->fragment_count++;
}

static void parse_sequence(struct ctf2_parser *parser) {
    const char *text = parser->source->text;
    size_t length = parser->source->length;
    while (length > 0 && text[length - 1] == 0) {
        length--;
    }
    size_t at = 0;
    if (length > 0 && text[0] != CTF2_SEPARATOR) {
        CTF2_REPORT(parser, METADATA_SIGNATURE, NULL, "%s",
                    ctf_mark_length(text, length) > 0
                        ? CTF_STARTS_WITH_MARK
                        : "the metadata of CTF 2 does not start with the byte 0x1e");
        const char *first = memchr(text, CTF2_SEPARATOR, length);
        at = first && text[0] != '{' ? (size_t)(first - text) : 0;
    }
    while (at < length && !ctf_given_up(parser->report)) {
        const char *next = memchr(text + at, CTF2_SEPARATOR, length - at);
        size_t end = next ? (size_t)(next - text) : length;
        if (end > at) {
            parser->fragment = advance(parser, parser->fragment, at);
            parse_fragment(parser, end - at, !next);
        }
        at = end + 1;
    }
    parser->fragment = advance(parser, parser->fragment, length);
    parser->findings = 0;
    if (length < parser->source->length) {
        CTF2_REPORT(parser, TRAILING_BYTES, NULL, "zeros follow the last fragment");
    }
    ctf2_link(parser);
}

static bool runs_to_its_end(struct ctf2_parser *parser) {
    if (setjmp(parser->escape) != 0) {
        return false;
    }
    parse_sequence(parser);
    return true;
}

bool ctf2_parse(struct ctf_schema *schema, const struct ctf_text *source,
                struct ctf_report *report) {
    struct fxl_budget *budget = &report->budget;
    struct ctf2_parser parser = {.source = source,
                                 .report = report,
                                 .schema = schema,
                                 .scratch.budget = budget,
                                 .json.budget = budget,
                                 .fragment = {.line = 1, .column = 1},
                                 .names = FXL_MAP_OF(void *, budget),
                                 .members = FXL_MAP_OF(void *, budget),
                                 .slots = FXL_MAP_OF(uint32_t, budget),
                                 .aliases = FXL_MAP_OF(struct ctf2_alias, budget),
                                 .clocks = FXL_MAP_OF(void *, budget),
                                 .streams = FXL_MAP_OF(struct ctf2_stream, budget),
                                 .events = FXL_MAP_OF(struct ctf2_event, budget)};
    struct fxl_map *maps[] = {&parser.names,  &parser.members, &parser.slots,  &parser.aliases,
                              &parser.clocks, &parser.streams, &parser.events, NULL};
    for (struct fxl_map **map = maps; *map; map++) {
        (*map)->arena = &parser.scratch;
    }
    schema->content_ends_packet = true;
    bool parsed = runs_to_its_end(&parser);
    for (struct fxl_map **map = maps; *map; map++) {
        fxl_map_free(*map);
    }
    fxl_arena_free(&parser.json);
    fxl_arena_free(&parser.scratch);
    return parsed && !parser.unusable && !ctf_given_up(report);
}
