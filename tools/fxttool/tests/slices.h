/* Traces of slices with given durations, one after the other on one thread. */
#ifndef TOOLS_FXTTOOL_TESTS_SLICES_H
#define TOOLS_FXTTOOL_TESTS_SLICES_H

#include <inttypes.h>
#include <stdio.h>

#include "source.h"

struct slices {
    const char *name; /* as in a JSON string */
    const uint64_t *durations;
    size_t count;
};

static inline void make_slices(const char *path, const struct slices *groups, size_t group_count) {
    FILE *file = fopen("slices.jsonl", "w");
    require(file, "cannot write slices.jsonl");
    uint64_t time = 0;
    for (const struct slices *group = groups; group < groups + group_count; group++) {
        for (size_t i = 0; i < group->count; time += group->durations[i++]) {
            fprintf(file,
                    "{\"type\": \"duration_complete\", \"pid\": 1, \"tid\": 2, \"category\": \"\", "
                    "\"name\": \"%s\", \"ts\": \"%" PRIu64 "\", \"end\": \"%" PRIu64 "\"}\n",
                    group->name, time, time + group->durations[i]);
        }
    }
    assert_int_equal(fclose(file), 0);
    expect(TOOL("encode", "slices.jsonl", "-o", path), 0, "", "");
}

#endif
