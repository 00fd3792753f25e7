/* make-workload: writes one of the traces that readers are measured on. */
#include <unistd.h>

#include "bench/workload.h"
#include "common/options.h"
#include "common/output.h"

static const char program[] = "make-workload";

enum {
    OPTION_WORKLOAD,
    OPTION_SIZE,
    OPTION_SEED,
    OPTION_OUTPUT,
    OPTION_HELP
};

static const struct option_spec specs[] = {
    {"workload", "dense|mixed|inline", "mixed by default", 'w'},
    {"size", "BYTES", "such as 64M; 256M by default", 's'},
    {"seed", "N", "1 by default", 0},
    {"output", "PATH", "standard output by default", 'o'},
    {"help", NULL, "show this help", 'h'},
    {0},
};

struct request {
    int workload;
    uint64_t size;
    uint64_t seed;
    const char *path;
    bool help;
};

static bool take_option(const struct options *options, int option, struct request *request) {
    switch (option) {
    case OPTION_WORKLOAD:
        request->workload = options_choice(options);
        return request->workload >= 0;
    case OPTION_SIZE:
        return options_size(options, &request->size);
    case OPTION_SEED:
        return options_number(options, &request->seed);
    case OPTION_OUTPUT:
        request->path = options->value;
        return true;
    case OPTION_HELP:
        request->help = true;
        return true;
    case OPTIONS_OPERAND:
        usage_error(program, "unexpected operand '%s'", options->value);
        return false;
    default:
        return false;
    }
}

static bool put(void *context, const uint8_t *bytes, size_t length) {
    struct output *output = context;
    fwrite(bytes, 1, length, output->stream);
    return output_ok(output);
}

static bool generate(const struct request *request, struct output *output) {
    const struct fxtwriter_config config = {
        .flags = FXTWRITER_ALLOW_UNPORTABLE, .flush = put, .context = output};
    struct fxtwriter *writer = NULL;
    if (isatty(fileno(output->stream))) {
        usage_error(program, "a trace is not for a terminal; give --output");
        return false;
    }
    enum fxtwriter_status status = fxtwriter_new(&writer, &config);
    if (status == FXTWRITER_OK) {
        status =
            write_workload(writer, (enum workload)request->workload, request->size, request->seed);
    }
    if (status != FXTWRITER_OK && status != FXTWRITER_IO_ERROR) {
        complain(program, "%s", fxtwriter_status_text(status));
    }
    return fxtwriter_close(writer) == FXTWRITER_OK && status == FXTWRITER_OK;
}

int main(int argc, char **argv) {
    struct options options = {.program = program, .specs = specs, .rest = argv + (argc > 0)};
    struct request request = {.workload = WORKLOAD_MIXED, .size = 256 << 20, .seed = 1};
    struct output output;
    program_start();
    for (int option = 0; (option = options_next(&options)) != OPTIONS_END;) {
        if (!take_option(&options, option, &request)) {
            return STATUS_TROUBLE;
        }
    }
    if (!output_open(&output, program, request.help ? NULL : request.path)) {
        return STATUS_TROUBLE;
    }
    if (request.help) {
        fprintf(output.stream, "Usage: %s [OPTION...]\n\n", program);
        options_write_help(output.stream, specs);
    } else if (!generate(&request, &output)) {
        output_discard(&output);
        return STATUS_TROUBLE;
    }
    return output_commit(&output) ? STATUS_CLEAN : STATUS_TROUBLE;
}
