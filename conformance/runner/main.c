#include <string.h>

#include "common/help.h"
#include "fuzz/command.h"
#include "matrix/matrix.h"
#include "model/pool.h"
#include "provider/command.h"
#include "runner/suite.h"

/* Each gets the whole command line. */
static const struct {
    const char *name;
    enum exit_status (*run)(char **argv);
    const char *summary;
} commands[] = {
    {"reader", reader_command, "give traces to a reader, and check what it makes of them"},
    {"writer", writer_command, "give scenarios to a writer, and check its traces"},
    {"fuzz", fuzz_command, "search a reader or writer for bugs with new inputs"},
#ifdef HAS_PROVIDER_COMMAND
    {"provider", provider_command, "play the manager of a live provider, and check what it does"},
#endif
    {"report", matrix_command, "make one HTML page from JSON results"},
};

static void write_help(FILE *stream) {
    fputs("Usage: " PROGRAM " COMMAND [OPTION...]\n"
          "Tests an implementation of the Fuchsia trace format.\n\n",
          stream);
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        fprintf(stream, "  %-10s%s\n", commands[i].name, commands[i].summary);
    }
    fputc('\n', stream);
    options_write_help(stream, main_specs);
    fputs("\nTry: " PROGRAM " reader -- fxttool dump -\n", stream);
}

int main(int argc, char **argv) {
    program_start();
    if (argc < 2) {
        write_help(stderr);
        return STATUS_TROUBLE;
    }
    struct options options = {.program = PROGRAM, .specs = main_specs, .rest = argv + 1};
    int option = options_next(&options);
    if (option >= 0) {
        return (int)(option == MAIN_VERSION ? show_version(PROGRAM)
                                            : show_help(PROGRAM, write_help));
    }
    if (option == OPTIONS_ERROR) {
        return STATUS_TROUBLE;
    }
    struct nearest nearest = {.word = argv[1]};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (strcmp(argv[1], commands[i].name) == 0) {
            return (int)commands[i].run(argv);
        }
        nearest_offer(&nearest, commands[i].name);
    }
    if (strcmp(argv[1], "provider") == 0) {
        complain(PROGRAM, "provider needs live tracing, which is for Linux and not in this build");
    } else {
        usage_unknown(PROGRAM, "command", "", &nearest);
    }
    return STATUS_TROUBLE;
}
