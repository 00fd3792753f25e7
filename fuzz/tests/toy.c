/* A fuzz target with known faults, for the test of the campaign. TOY_FIXED turns them off. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static volatile uint8_t sink;

static void read_past_the_end(const uint8_t *data, size_t size) {
    uint8_t *copy = malloc(size);
    if (copy) {
        memcpy(copy, data, size);
        sink = copy[size];
    }
    free(copy);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2) {
        return 0;
    }
    if (data[0] & 0x80) {
        if (!getenv("TOY_FIXED")) {
            fputs("property failed: the first byte is ASCII\n", stderr);
            abort();
        }
    } else if (data[1] & 0x80) {
        if (!getenv("TOY_FIXED")) {
            read_past_the_end(data, size);
        }
    }
    return 0;
}
