#include "common/help.h"

#include "common/output.h"

const struct option_spec main_specs[] = {
    [MAIN_HELP] = {"help", NULL, "show this help; each command has its own", 'h'},
    [MAIN_VERSION] = {"version", NULL, "show the version", 0},
    {0},
};

enum exit_status show_help(const char *program, void (*write_help)(FILE *stream)) {
    struct output output;
    output_open(&output, program, NULL);
    write_help(output.stream);
    return output_commit(&output) ? STATUS_CLEAN : STATUS_TROUBLE;
}

enum exit_status show_version(const char *program) {
    struct output output;
    output_open(&output, program, NULL);
    fprintf(output.stream, "%s %s\n", program, FXTLINT_VERSION);
    return output_commit(&output) ? STATUS_CLEAN : STATUS_TROUBLE;
}
