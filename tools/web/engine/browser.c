/* Takes the place of the parts that a browser has no use for: threads, temporary files, and the
 * readers of other formats. */
#include <errno.h>

#include "apitrace/reader.h"
#include "common/output.h"
#include "input/ahead.h"
#include "input/temporary.h"
#include "provider/buffer.h"
#include "provider/transcript.h"
#include "readers/reader.h"

/* The input then reads on its own thread, and calls neither of the next two. */
struct fxl_ahead *fxl_ahead_start(fxl_piece_fn *make, void *context) {
    (void)make;
    (void)context;
    return NULL;
}

struct fxl_piece fxl_ahead_take(struct fxl_ahead *ahead) {
    (void)ahead;
    return (struct fxl_piece){0};
}

void fxl_ahead_stop(struct fxl_ahead *ahead) {
    (void)ahead;
}

/* Only a pipe needs these two, and the page's input can always seek. */
int fxl_temporary_file(void) {
    errno = ENOTSUP;
    return -1;
}

int fxl_append_to_temporary(int fd, uint64_t size, const uint8_t *bytes, size_t length) {
    (void)fd;
    (void)size;
    (void)bytes;
    (void)length;
    return ENOTSUP;
}

bool output_ok(struct output *output) {
    return !ferror(output->stream);
}

/* Other formats are recognised as the programs do it, so that none is taken for damaged FXT. */
static void refuse(struct fxl_check *check) {
    fxl_text_add(&check->failure, "this page reads only FXT; the fxtlint program checks this too");
}

static bool starts_like(struct fxl_input *input, bool (*starts)(const uint8_t *, size_t)) {
    const uint8_t *bytes = NULL;
    size_t length = fxl_input_peek(input, FXT_WORD_BYTES, &bytes);
    return starts(bytes, length);
}

static bool is_buffer(struct fxl_input *input) {
    return starts_like(input, fxl_starts_buffer);
}

static bool is_transcript(struct fxl_input *input) {
    return starts_like(input, fxl_starts_transcript);
}

#define REFUSED(format, recogniser) \
    { .name = (format), .counted = "record", .recognises = (recogniser), .check = refuse }

const struct fxl_reader fxl_apitrace_reader = REFUSED("apitrace", fxl_apitrace_recognises);
const struct fxl_reader fxl_buffer_reader = REFUSED("buffer", is_buffer);
const struct fxl_reader fxl_fifo_reader = REFUSED("fifo", is_transcript);
const struct fxl_reader fxl_ctf_reader = REFUSED("ctf", NULL);
