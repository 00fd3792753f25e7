#include "ctf/tsdl/parser.h"

#include <string.h>

struct ctf_place tsdl_place(const struct tsdl_parser *parser, struct tsdl_spot spot) {
    return ctf_text_place(parser->source, spot.offset, spot.line, spot.column);
}

void tsdl_syntax_error(struct tsdl_parser *parser, struct tsdl_spot spot, const char *message) {
    parser->ended_early = parser->at.offset == parser->source->length;
    if (!parser->ended_early || !parser->source->is_cut) {
        TSDL_REPORT(parser, SYNTAX, spot, "%s", message);
    }
    longjmp(parser->escape, 1);
}

void tsdl_past_limit(struct tsdl_parser *parser, const char *what, int limit) {
    if (parser->token.kind == TSDL_END) {
        ctf_fail(parser->report, parser->source->file, "%s is past the limit of %d", what, limit);
    } else {
        ctf_fail(parser->report, parser->source->file, "line %lu: %s is past the limit of %d",
                 (unsigned long)parser->at.line, what, limit);
    }
    longjmp(parser->escape, 1);
}

void *tsdl_require_memory(struct tsdl_parser *parser, void *taken) {
    if (!taken) {
        ctf_fail_memory(parser->report, parser->source->file);
        longjmp(parser->escape, 1);
    }
    return taken;
}

void *tsdl_scratch(struct tsdl_parser *parser, size_t count, size_t size) {
    return tsdl_require_memory(parser, fxl_arena_take(&parser->scratch, count, size));
}

void *tsdl_keep(struct tsdl_parser *parser, size_t count, size_t size) {
    return tsdl_require_memory(parser, fxl_arena_take(&parser->schema->arena, count, size));
}

const char *tsdl_keep_text(struct tsdl_parser *parser, const char *text) {
    size_t size = strlen(text) + 1;
    return memcpy(tsdl_keep(parser, size, 1), text, size);
}

static void parse_declarations(struct tsdl_parser *parser) {
    if (!parser->scope) {
        parser->scope = tsdl_scratch(parser, 1, sizeof *parser->scope);
    }
    parser->declaration = parser->at;
    tsdl_advance(parser);
    while (parser->token.kind != TSDL_END) {
        parser->declaration = parser->token.spot;
        parser->block_is_read = false;
        if (!tsdl_block(parser)) {
            tsdl_declaration(parser, NULL);
        }
    }
}

static bool runs_to_its_end(struct tsdl_parser *parser, void (*stage)(struct tsdl_parser *)) {
    if (setjmp(parser->escape) != 0) {
        return false;
    }
    stage(parser);
    return true;
}

bool tsdl_parse(struct ctf_schema *schema, const struct ctf_text *source,
                struct ctf_report *report) {
    struct tsdl_parser parser = {.source = source,
                                 .report = report,
                                 .schema = schema,
                                 .scratch.budget = &report->budget,
                                 .at = {.line = 1, .column = 1},
                                 .names = FXL_MAP_OF(void *, &report->budget)};
    parser.names.arena = &parser.scratch;
    parser.at.offset = ctf_mark_length(source->text, source->length);
    bool parsed = runs_to_its_end(&parser, parse_declarations);
    while (!parsed && !parser.ended_early && !ctf_given_up(report) && tsdl_resume(&parser)) {
        parsed = runs_to_its_end(&parser, parse_declarations);
    }
    /* Tracers append to their metadata, so the whole declarations before a cut still hold. */
    parser.ended_early |= parsed && source->is_cut;
    parser.token.kind = TSDL_END;
    bool has_enough = parser.trace && parser.events.count > 0 &&
                      (parser.streams.count > 0 || !parser.may_lack_other);
    bool is_whole = !parser.ended_early && parser.syntax_errors == 0;
    bool linked = (parsed || parser.ended_early) && (is_whole || has_enough) &&
                  runs_to_its_end(&parser, tsdl_link);
    fxl_map_free(&parser.names);
    fxl_arena_free(&parser.scratch);
    return linked && !parser.unusable && !ctf_given_up(report);
}
