/* `fxtconform provider`. */
#ifndef CONFORM_PROVIDER_COMMAND_H
#define CONFORM_PROVIDER_COMMAND_H

#include "common/program.h"

/* Takes the whole command line. */
enum exit_status provider_command(char **argv);

#endif
