/* read-records FILE: takes a trace's records from the library, with the timeline off, and prints
 * how many there are. This is the least that any reader of records pays. */
#include <inttypes.h>
#include <stdio.h>

#include <fxtlint/parser.h>

static bool count_record(void *context, const struct fxt_record *record) {
    (void)record;
    ++*(uint64_t *)context;
    return true;
}

static enum fxtlint_status read_all(struct fxtlint_parser *parser, FILE *file) {
    static uint8_t piece[256 * 1024];
    enum fxtlint_status status = FXTLINT_OK;
    while (status == FXTLINT_OK && !feof(file) && !ferror(file)) {
        status = fxtlint_parser_push(parser, piece, fread(piece, 1, sizeof piece, file));
    }
    return fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL);
}

int main(int argc, char **argv) {
    if (argc != 2) {
        (void)fputs("usage: read-records FILE\n", stderr);
        return 2;
    }
    FILE *file = fopen(argv[1], "rb");
    if (!file) {
        perror(argv[1]);
        return 2;
    }
    uint64_t count = 0;
    struct fxtlint_parser *parser = fxtlint_parser_new(NULL, &count);
    bool is_read = parser && fxtlint_parser_set(parser, FXTLINT_OPTION_TIMELINE, 0) == FXTLINT_OK &&
                   fxtlint_parser_on_record(parser, count_record, NULL) == FXTLINT_OK &&
                   read_all(parser, file) == FXTLINT_OK && !ferror(file);
    fxtlint_parser_free(parser);
    (void)fclose(file);
    if (!is_read) {
        (void)fprintf(stderr, "%s: cannot be read to its end\n", argv[1]);
        return 2;
    }
    return printf("%" PRIu64 "\n", count) < 0 ? 2 : 0;
}
