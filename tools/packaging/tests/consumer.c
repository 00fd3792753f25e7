/* A user's program, in C and C++ alike: it prints a trace that it has written and checked. */
#include <stdio.h>

#include <fxtlint/parser.h>
#include <fxtwriter/events.h>

int main(void) {
    static uint8_t trace[1024];
    static struct fxtwriter_config config;
    config.buffer = trace;
    config.buffer_size = sizeof trace;
    struct fxtwriter_event draw = {FXT_EVENT_DURATION_COMPLETE,
                                   FXTWRITER_THREAD(1, 2),
                                   FXTWRITER_NAME("gfx"),
                                   FXTWRITER_NAME("draw"),
                                   NULL,
                                   0};
    struct fxtwriter *writer = NULL;
    if (fxtwriter_new(&writer, &config) || fxtwriter_provider(writer, 1, "user", 1000000000) ||
        fxtwriter_write_event(writer, &draw, 0, 5000)) {
        return 1;
    }
    size_t size = (size_t)fxtwriter_size(writer);
    struct fxtlint_parser *parser = fxtlint_parser_new(NULL, NULL);
    bool ok = !fxtwriter_close(writer) && parser && !fxtlint_parser_push(parser, trace, size) &&
              !fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL) &&
              fxtlint_parser_record_count(parser) == 7;
    fxtlint_parser_free(parser);
    return ok && fwrite(trace, 1, size, stdout) == size ? 0 : 1;
}
