#include "common/help.h"
#include "run.h"

static enum exit_status perform(const struct settings *settings) {
    if (settings->task == TASK_HELP) {
        return show_help(PROGRAM, write_help);
    }
    if (settings->task == TASK_VERSION) {
        return show_version(PROGRAM);
    }
    struct output output;
    output_open(&output, PROGRAM, NULL);
    const struct report report = {output.stream, palette_for(output.stream), settings->quiet};
    enum exit_status status = STATUS_CLEAN;
    if (settings->task == TASK_CHECK) {
        status = check_paths(settings, &report, &output);
    } else {
        settings->format->rules(&report,
                                settings->task == TASK_EXPLAIN ? settings->explained : NULL);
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
