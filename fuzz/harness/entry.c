#include <stdlib.h>

#include "core/words.h"
#include "harness/harness.h"

static struct choices choices_for(struct fxt_bytes input) {
    struct choices choices = {input.length};
    size_t at = 0;
    for (; at + FXT_WORD_BYTES <= input.length; at += FXT_WORD_BYTES) {
        choices.state = choose_word(&choices) ^ fxl_load(input.data + at, false);
    }
    for (; at < input.length; at++) {
        choices.state = choose_word(&choices) ^ input.data[at];
    }
    return choices;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const char *variants = getenv("FUZZ_VARIANTS");
    struct fxt_bytes input = {data, size};
    struct choices choices = choices_for(input);
    check_input(input, &choices);
    for (long left = variants ? strtol(variants, NULL, 10) : 1; left > 1; left--) {
        check_input(input, &choices);
    }
    return 0;
}
