#include "provider/command.h"

#include "provider/cases.h"
#include "runner/suite.h"

static void fill(struct catalog *catalog) {
    add_session_cases(catalog);
    add_buffer_cases(catalog);
    add_restart_cases(catalog);
    add_name_cases(catalog);
}

enum exit_status provider_command(char **argv) {
    static const struct live_side side = {
        "Usage: " PROGRAM " provider [OPTION...] -- COMMAND...\n"
        "Runs COMMAND once for each case, and plays the manager of its trace provider.\n"
        "COMMAND finds the manager by " FXB_ADDRESS_VARIABLE ". It reads lines such as\n"
        "`instants gfx 1 10`, writes those events, and answers `ok` or `unsupported`.\n\n",
        fill, trial_play};
    return suite_command(LIVE_PROVIDERS, &side, argv);
}
