/* The adapter for this project's parser. */
#include <stdio.h>

#include "common/program.h"
#include "serve.h"
#include "text/dump.h"

static bool to_stream(void *stream, const uint8_t *bytes, size_t length) {
    return fwrite(bytes, 1, length, stream) == length;
}

static bool on_error(void *context, const struct fxtlint_finding *finding) {
    (void)context;
    complain("fxt-reader-adapter", "%s", finding->message);
    return true;
}

static int handle(FILE *input, FILE *output) {
    struct fxt_text_dump_setup setup = {FXT_TEXT_RESOLVED, to_stream, output, on_error, NULL};
    struct fxt_text_dumper *dumper = fxt_text_dumper_new(&setup);
    if (!dumper) {
        return STATUS_TROUBLE;
    }
    uint8_t piece[1 << 16];
    while (!feof(input) && !ferror(input)) {
        fxt_text_dumper_push(dumper, piece, fread(piece, 1, sizeof piece, input));
    }
    enum fxt_text_status status = fxt_text_dumper_finish(dumper, FXTLINT_END_OF_INPUT, NULL);
    fxt_text_dumper_free(dumper);
    if (ferror(input) || fflush(output) != 0 || status > FXT_TEXT_INVALID) {
        return STATUS_TROUBLE;
    }
    return status == FXT_TEXT_OK ? STATUS_CLEAN : STATUS_FAULTY;
}

int main(void) {
    return serve(handle);
}
