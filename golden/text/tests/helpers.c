#include "helpers.h"

#include "input/input.h"
#include "text/dump.h"
#include "text/encode.h"

static struct fxt_text_buffer empty_buffer(void) {
    struct fxt_text_buffer buffer = {0};
    require(fxt_text_append(&buffer, NULL, 0), "no memory");
    return buffer;
}

struct fxt_text_buffer encoded(const void *text, size_t length) {
    struct fxt_text_buffer trace = empty_buffer();
    char failure[512];
    enum fxt_text_status status =
        fxt_text_encode(text, length, fxt_text_append, &trace, failure, sizeof failure);
    require(status == FXT_TEXT_OK, "%s", failure);
    return trace;
}

struct fxt_text_buffer dumped(struct fxt_text_buffer trace, enum fxt_text_form form,
                              enum fxt_text_status *status) {
    struct fxt_text_buffer text = empty_buffer();
    struct fxt_text_dump_setup setup = {form, fxt_text_append, &text, NULL, NULL};
    struct fxt_text_dumper *dumper = fxt_text_dumper_new(&setup);
    require(dumper != NULL, "out of memory");
    fxt_text_dumper_push(dumper, trace.data, trace.length);
    enum fxt_text_status result = fxt_text_dumper_finish(dumper, FXTLINT_END_OF_INPUT, NULL);
    fxt_text_dumper_free(dumper);
    require(result == FXT_TEXT_OK || (status && result == FXT_TEXT_INVALID), "status %d", result);
    if (status) {
        *status = result;
    }
    return text;
}

struct fxt_text_buffer loaded(const char *path) {
    struct fxt_text_buffer content = empty_buffer();
    struct fxl_input *input = fxl_input_open(path, false);
    require(input, "cannot open %s", path);
    const uint8_t *bytes = NULL;
    size_t length = 0;
    while (fxl_input_read(input, &bytes, &length) == FXL_INPUT_MORE) {
        assert_true(fxt_text_append(&content, bytes, length));
    }
    require(!fxl_input_problem(input), "%s: %s", path, fxl_input_problem(input));
    fxl_input_close(input);
    return content;
}

void assert_same(struct fxt_text_buffer found, struct fxt_text_buffer expected, const char *what) {
    size_t at = 0;
    while (at < found.length && at < expected.length && found.data[at] == expected.data[at]) {
        at++;
    }
    require(at == found.length && at == expected.length, "%s differs at byte %zu", what, at);
}
