/* The plain main: runs a target once on each file that its arguments match. */
#include <stdio.h>

#include "harness/harness.h"
#include "harness/inputs.h"

static void replay(void *context, const char *path, struct fxt_bytes input) {
    (void)context;
    fprintf(stderr, "running %s\n", path);
    LLVMFuzzerTestOneInput(input.data, input.length);
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fprintf(stderr, "Usage: %s FILE_OR_PATTERN...\n", argv[0]);
        return 2;
    }
    for (int i = 1; i < argc; i++) {
        if (!for_each_input(argv[i], replay, NULL)) {
            return 2;
        }
    }
    return 0;
}
