/* `fxtconform reader` and `fxtconform writer`. */
#ifndef CONFORM_SUITE_H
#define CONFORM_SUITE_H

#include "common/program.h"

/* Each takes the whole command line. */
enum exit_status reader_command(char **argv);
enum exit_status writer_command(char **argv);

#endif
