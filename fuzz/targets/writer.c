/* The input picks calls to the checked writer, and their arguments. */
#include "harness/harness.h"
#include "writer/tests/calls.h"

static bool next_byte(void *context, uint8_t *byte) {
    struct fxt_bytes *rest = context;
    if (rest->length == 0) {
        return false;
    }
    *byte = *rest->data++;
    rest->length--;
    return true;
}

void check_input(struct fxt_bytes input, struct choices *choices) {
    (void)choices;
    struct fxt_bytes rest = input;
    struct call_counts counts = {0};
    const char *failure = check_calls(next_byte, &rest, FXT_MAX_THREAD_INDEX + 2, &counts);
    if (failure) {
        property_failed("what the writer accepts lints and decodes to what was written", failure);
    }
}
