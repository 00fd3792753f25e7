#include <string.h>

#include "common/help.h"
#include "fxttool/command.h"

static const char program[] = "fxttool";

static const struct command *const commands[] = {
    &dump_command,
    &encode_command,
    &recover_command,
    &stats_command,
    &diff_command,
    &cut_command,
    &merge_command,
    &reduce_command,
    &convert_command,
#if HAS_LIVE_TRACING
    &record_command,
#endif
    NULL,
};

static void write_help(FILE *stream) {
    fputs("Usage: fxttool COMMAND [OPTION...] PATH\n"
          "Look into, compare, build, repair, cut, merge, reduce, convert and record traces.\n\n",
          stream);
    for (const struct command *const *command = commands; *command; command++) {
        fprintf(stream, "  %-8s %s\n", (*command)->name, (*command)->summary);
    }
    fputs("\n", stream);
    options_write_help(stream, main_specs);
    fputs(
        "\nAn input may also be an apitrace trace or a CTF folder, except for encode and reduce.\n",
        stream);
    fputs("Exit status: 0 nothing wrong, 1 the input is at fault, 2 the job was not done.\n",
          stream);
}

static enum exit_status run(const char *name, char **arguments) {
    struct nearest nearest = {.word = name};
    for (const struct command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0) {
            struct job job = {.command = *command};
            snprintf(job.program, sizeof job.program, "%s %s", program, (*command)->name);
            job.options = (struct options){
                .program = job.program, .specs = (*command)->options, .rest = arguments};
            return (*command)->run(&job);
        }
        nearest_offer(&nearest, (*command)->name);
    }
    if (strcmp(name, "record") == 0) {
        complain(program, "record needs live tracing, which is for Linux and not in this build");
    } else {
        usage_unknown(program, "command", "", &nearest);
    }
    return STATUS_TROUBLE;
}

int main(int argc, char **argv) {
    program_start();
    struct options options = {.program = program, .specs = main_specs, .rest = argv + (argc > 0)};
    int option = options_next(&options);
    switch (option) {
    case OPTIONS_OPERAND:
        return (int)run(options.value, options.rest);
    case OPTIONS_END:
        usage_error(program, "no command");
        return STATUS_TROUBLE;
    case OPTIONS_ERROR:
        return STATUS_TROUBLE;
    case MAIN_VERSION:
        return (int)show_version(program);
    default:
        return (int)show_help(program, write_help);
    }
}
