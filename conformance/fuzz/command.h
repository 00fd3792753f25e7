/* fxtconform fuzz */
#ifndef CONFORM_FUZZ_COMMAND_H
#define CONFORM_FUZZ_COMMAND_H

#include "common/program.h"

/* Takes the whole command line. */
enum exit_status fuzz_command(char **argv);

#endif
