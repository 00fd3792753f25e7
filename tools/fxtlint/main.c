#include "run.h"

static enum exit_status perform(const struct settings *settings) {
    struct output output;
    if (!output_open(&output, PROGRAM, NULL)) {
        return STATUS_TROUBLE;
    }
    const struct report report = {output.stream, palette_for(output.stream), settings->quiet};
    enum exit_status status = STATUS_CLEAN;
    switch (settings->task) {
    case TASK_CHECK:
        status = check_paths(settings, &report, &output);
        break;
    case TASK_HELP:
        write_help(output.stream);
        break;
    case TASK_VERSION:
        fputs(PROGRAM " " FXTLINT_VERSION "\n", output.stream);
        break;
    case TASK_LIST_RULES:
        settings->format->rules(&report, NULL);
        break;
    case TASK_EXPLAIN:
        settings->format->rules(&report, settings->explained);
        break;
    }
    return output_commit(&output) ? status : STATUS_TROUBLE;
}

int main(int argc, char **argv) {
    program_start();
    struct settings settings;
    enum exit_status status =
        settings_read(&settings, argc, argv) ? perform(&settings) : STATUS_TROUBLE;
    settings_release(&settings);
    return (int)status;
}
