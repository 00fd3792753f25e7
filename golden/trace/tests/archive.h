/* Reads an archive as it arrives. Any error in it, or a numbered event that is wrong, is a fault.
 */
#ifndef TRACE_TESTS_ARCHIVE_H
#define TRACE_TESTS_ARCHIVE_H

#include <fxtlint/parser.h>

#include "board.h"
#include "support/testing.h"

struct archive {
    struct fxtlint_parser *parser;
    const struct board *board;
    char fault[300]; /* the first */
    FILE *log;
    char *lines; /* one for each other event: "TYPE category name id key=value..." */
    size_t lines_length;
    fxtlint_record_fn *also; /* sees every record, with the archive as its context */
    bool reports_drops;
    uint64_t numbered_bytes;
    struct {
        uint64_t tid;
        uint64_t time;
        uint32_t kept;
        uint32_t first;
        uint32_t next;
        uint32_t sure_but_missing; /* after the first that was kept */
    } writers[WRITERS];
};

void archive_open(struct archive *archive, const struct board *board);
bool archive_take(void *archive, const uint8_t *bytes, size_t length);

/* Fails the test if there was a fault. The lines are then whole, and the caller's to free. */
void archive_close(struct archive *archive);

/* How many of a writer's events from `from` up to `to` cannot have been dropped. */
uint32_t count_sure(const struct board *board, unsigned writer, uint32_t from, uint32_t to);

/* What tracing promises about numbered events, however the program ended. Returns how many are
 * missing that had not been overwritten. */
uint64_t check_numbered(const struct archive *archive, bool is_circular, uint64_t dropped);

#endif
