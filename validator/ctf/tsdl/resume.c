/* Goes on after a syntax error. The text up to the next block is left out. */
#include "ctf/tsdl/parser.h"

static bool is_at(const struct ctf_text *source, size_t at, const char *text) {
    return at <= source->length && fxl_starts_with(source->text + at, source->length - at, text);
}

/* After the first `end` from `at` on, or the end of the text. */
static size_t after(const struct ctf_text *source, size_t at, const char *end) {
    while (at < source->length && !is_at(source, at, end)) {
        at++;
    }
    return at < source->length ? at + strlen(end) : source->length;
}

/* After the comment, string, word or letter that starts here. It takes any text. */
static size_t after_piece(const struct ctf_text *source, size_t at) {
    const char *text = source->text;
    if (is_at(source, at, "//") || is_at(source, at, "/*")) {
        return after(source, at + 2, text[at + 1] == '/' ? "\n" : "*/");
    }
    size_t end = at + 1;
    if (text[at] == '"') {
        while (end < source->length && text[end] != '"' && text[end] != '\n') {
            end += text[end] == '\\' ? 2 : 1;
        }
        return end < source->length ? end + 1 : source->length;
    }
    while (tsdl_is_word_letter(text[at]) && end < source->length &&
           tsdl_is_word_letter(text[end])) {
        end++;
    }
    return end;
}

static bool is_word_among(const struct ctf_text *source, size_t at, const char *words) {
    char word[16] = "";
    size_t length = at < source->length ? after_piece(source, at) - at : 0;
    if (length == 0 || length >= sizeof word || !tsdl_is_word_letter(source->text[at])) {
        return false;
    }
    return tsdl_is_among(memcpy(word, source->text + at, length), words);
}

static bool starts_block(const struct ctf_text *source, size_t at) {
    if (!is_word_among(source, at, "event stream trace clock env callsite")) {
        return false;
    }
    at = after_piece(source, at);
    while (at < source->length &&
           (source->text[at] == ' ' || (source->text[at] >= '\t' && source->text[at] <= '\r'))) {
        at++;
    }
    return is_at(source, at, "{");
}

/* Returns false if every event depends on the declaration. */
static bool note_loss(struct tsdl_parser *parser) {
    const struct ctf_text *source = parser->source;
    size_t at = parser->block_is_read ? parser->token.spot.offset : parser->declaration.offset;
    if (!starts_block(source, at)) {
        /* A brace too many has closed the block before. */
        if (parser->latest_block &&
            is_word_among(source, at, "fields context id stream_id event packet")) {
            parser->latest_block->is_in_doubt = true;
        }
        parser->may_lack_event = true;
        parser->may_lack_other = true;
        return true;
    }
    if (parser->block_is_read) {
        return true;
    }
    parser->may_lack_event |= is_word_among(source, at, "event");
    parser->may_lack_stream |= is_word_among(source, at, "stream");
    parser->may_lack_other |= parser->may_lack_stream;
    return !is_word_among(source, at, "trace clock");
}

bool tsdl_resume(struct tsdl_parser *parser) {
    const struct ctf_text *source = parser->source;
    if (++parser->syntax_errors > CTF_MAX_SYNTAX_ERRORS || !note_loss(parser)) {
        return false;
    }
    parser->at = parser->declaration;
    size_t next = parser->at.offset;
    do {
        next = after_piece(source, next);
    } while (next < source->length && !starts_block(source, next) &&
             !(source->text[next - 1] == '\n' && is_word_among(source, next, "typealias")));
    while (parser->at.offset < next) {
        tsdl_pass_letter(parser);
    }
    while (parser->scope->outer) {
        parser->scope = parser->scope->outer;
    }
    parser->depth = 0;
    parser->block_is_read = false;
    return true;
}
