/* A small program on the shared parts, for the tests to run. It prints its options, or with -o it
 * copies standard input to a path. */
#include <inttypes.h>

#include "common/options.h"
#include "common/output.h"

enum {
    OUTPUT,
    DISCARD,
    COUNT,
    SIZE,
    COLOUR,
    HELP
};

static const struct option_spec specs[] = {
    [OUTPUT] = {"output", "PATH", "copy there", 'o'},
    [DISCARD] = {"discard", NULL, "then give up", 'd'},
    [COUNT] = {"count", "N", "a number", 'n'},
    [SIZE] = {"size", "SIZE", "a size", 0},
    [COLOUR] = {"colour", "red|green|blue", "a choice", 0},
    [HELP] = {"help", NULL, "this", 0},
    {0},
};

static bool copy(const char *path, bool discard) {
    struct output output;
    if (!output_open(&output, "probe", path)) {
        return false;
    }
    char buffer[4096];
    size_t length = 0;
    while (output_ok(&output) && (length = fread(buffer, 1, sizeof buffer, stdin)) != 0) {
        fwrite(buffer, 1, length, output.stream);
    }
    if (discard) {
        output_discard(&output);
        return true;
    }
    return output_commit(&output);
}

static bool apply(const struct options *options, int option, bool *discard) {
    uint64_t number = 0;
    switch (option) {
    case OPTIONS_OPERAND:
        return printf("[%s]", options->value) > 0;
    case OUTPUT:
        return copy(options->value, *discard);
    case DISCARD:
        *discard = true;
        return true;
    case COUNT:
        return options_number(options, &number) && printf("%" PRIu64 ";", number) > 0;
    case SIZE:
        return options_size(options, &number) && printf("%" PRIu64 ";", number) > 0;
    case COLOUR:
        option = options_choice(options);
        return option >= 0 && printf("%d;", option) > 0;
    case HELP:
        options_write_help(stdout, specs);
        return true;
    default:
        return false;
    }
}

int main(int argc, char **argv) {
    program_start();
    struct options options = {.program = "probe", .specs = specs, .rest = argv + (argc > 0)};
    bool discard = false;
    for (int option = options_next(&options); option != OPTIONS_END;
         option = options_next(&options)) {
        if (!apply(&options, option, &discard)) {
            return STATUS_TROUBLE;
        }
    }
    return STATUS_CLEAN;
}
