#include "archive.h"

#include <inttypes.h>

static bool fault(struct archive *archive, const char *what, uint64_t number) {
    if (archive->fault[0] == '\0') {
        snprintf(archive->fault, sizeof archive->fault, "%s (%#" PRIx64 ")", what, number);
    }
    return true;
}

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    struct archive *archive = context;
    if (strcmp(finding->rule->id, "buffer-full") == 0) {
        archive->reports_drops = true;
        return true;
    }
    return fault(archive, finding->message, finding->offset);
}

static bool equals(struct fxt_string string, const char *text, size_t length) {
    return string.length == length && (length == 0 || memcmp(string.text, text, length) == 0);
}
#define IS(string, literal) equals(string, literal, sizeof(literal) - 1)

uint32_t count_sure(const struct board *board, unsigned writer, uint32_t from, uint32_t to) {
    uint32_t count = 0;
    for (uint32_t number = from; number < to; number++) {
        count += board->writers[writer].is_sure[number];
    }
    return count;
}

static bool has_its_content(const struct fxt_record *record) {
    char text[NUMBERED_TEXT_BYTES];
    uint64_t id = record->as.event.id;
    if (!numbered_has_text(id) && numbered_has_numbers(id)) {
        return IS(record->name, "numbers") && record->argument_count == 2 &&
               record->arguments[0].as.uint_value == (uint32_t)id &&
               record->arguments[1].as.uint_value == ~id;
    }
    if (!numbered_has_text(id)) {
        return IS(record->name, "plain") && record->argument_count == 0;
    }
    size_t length = numbered_text(record->as.event.id, text);
    return IS(record->name, "text") && record->argument_count == 1 &&
           IS(record->arguments[0].name, "s") && record->arguments[0].type == FXT_ARG_STRING &&
           equals(record->arguments[0].as.string, text, length);
}

static bool take_numbered(struct archive *archive, const struct fxt_record *record) {
    uint64_t id = record->as.event.id;
    uint32_t number = (uint32_t)id;
    unsigned index = (unsigned)(id >> 32);
    if (index >= WRITERS || number >= MOST_NUMBERED || !has_its_content(record)) {
        return fault(archive, "an event is torn", id);
    }
    __typeof__(archive->writers[0]) *writer = &archive->writers[index];
    if (writer->kept == 0) {
        writer->tid = record->thread.tid;
        writer->first = writer->next = number;
    }
    if (number < writer->next || record->timestamp < writer->time ||
        record->thread.tid != writer->tid) {
        return fault(archive, "an event is stale, repeated or on another thread", id);
    }
    writer->sure_but_missing += count_sure(archive->board, index, writer->next, number);
    writer->next = number + 1;
    writer->time = record->timestamp;
    writer->kept++;
    archive->numbered_bytes += record->source.size;
    return true;
}

static void log_text(FILE *log, const char *before, struct fxt_string string) {
    if (string.length > PAUSE_TEXT_BYTES + 10) {
        fprintf(log, "%s<%zu bytes>", before, string.length);
    } else {
        fprintf(log, "%s%.*s", before, (int)string.length, string.length ? string.text : "");
    }
}

static void log_argument(FILE *log, const struct fxt_argument *argument) {
    log_text(log, " ", argument->name);
    fprintf(log, ":%d", argument->type);
    if (argument->type == FXT_ARG_INT32 || argument->type == FXT_ARG_INT64) {
        fprintf(log, "=%" PRId64, argument->as.int_value);
    } else if (argument->type == FXT_ARG_DOUBLE) {
        fprintf(log, "=%g", argument->as.double_value);
    } else if (argument->type == FXT_ARG_STRING) {
        log_text(log, "=", argument->as.string);
    } else if (argument->type == FXT_ARG_BOOL) {
        fprintf(log, "=%d", argument->as.bool_value);
    } else if (argument->type != FXT_ARG_NULL) {
        fprintf(log, "=%" PRIx64, argument->as.uint_value);
    }
}

static bool on_record(void *context, const struct fxt_record *record) {
    struct archive *archive = context;
    if (archive->also && !archive->also(archive, record)) {
        fault(archive, "the test refuses a record", record->source.offset);
    }
    if (record->kind == FXT_KIND_BLOB) {
        return fault(archive, "a filler was not stripped", record->source.offset);
    }
    if (record->kind != FXT_KIND_EVENT) {
        return true;
    }
    if (IS(record->category, "numbered")) {
        return take_numbered(archive, record);
    }
    fprintf(archive->log, "%d", record->as.event.type);
    log_text(archive->log, " ", record->category);
    log_text(archive->log, " ", record->name);
    fprintf(archive->log, " %" PRIx64, record->as.event.id);
    for (size_t i = 0; i < record->argument_count; i++) {
        log_argument(archive->log, &record->arguments[i]);
    }
    fputc('\n', archive->log);
    return true;
}

void archive_open(struct archive *archive, const struct board *board) {
    *archive = (struct archive){.parser = fxtlint_parser_new(on_finding, archive), .board = board};
    archive->log = open_memstream(&archive->lines, &archive->lines_length);
    require(archive->parser && archive->log, "out of memory");
    assert_int_equal(fxtlint_parser_set(archive->parser, FXTLINT_OPTION_TIMELINE, 0), FXTLINT_OK);
    assert_int_equal(fxtlint_parser_on_record(archive->parser, on_record, NULL), FXTLINT_OK);
}

bool archive_take(void *archive, const uint8_t *bytes, size_t length) {
    return fxtlint_parser_push(((struct archive *)archive)->parser, bytes, length) == FXTLINT_OK;
}

void archive_close(struct archive *archive) {
    assert_int_equal(fxtlint_parser_finish(archive->parser, FXTLINT_END_OF_INPUT, NULL),
                     FXTLINT_OK);
    fxtlint_parser_free(archive->parser);
    assert_int_equal(fclose(archive->log), 0);
    assert_string_equal(archive->fault, "");
}

uint64_t check_numbered(const struct archive *archive, bool is_circular, uint64_t dropped) {
    uint64_t missing = 0;
    for (unsigned i = 0; i < WRITERS; i++) {
        __typeof__(archive->writers[0]) *writer = &archive->writers[i];
        uint32_t returned = archive->board->writers[i].returned;
        if (is_circular && writer->kept == 0) {
            continue;
        }
        uint32_t from = is_circular ? writer->first : 0;
        /* One call may have written its event and not returned. */
        assert_in_range(writer->next, 0, returned + 1);
        assert_int_equal(count_sure(archive->board, i, from, writer->first), 0);
        assert_int_equal(writer->sure_but_missing, 0);
        assert_int_equal(count_sure(archive->board, i, writer->next, returned), 0);
        missing += (writer->next > returned ? writer->next : returned) - from - writer->kept;
    }
    assert_in_range(missing, 0, dropped);
    assert_int_equal(archive->reports_drops, dropped > 0);
    return missing;
}
