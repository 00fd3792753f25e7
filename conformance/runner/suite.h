/* Selects cases, runs them and reports. */
#ifndef CONFORM_SUITE_H
#define CONFORM_SUITE_H

#include "runner/settings.h"

/* Each takes the whole command line. */
enum exit_status reader_command(char **argv);
enum exit_status writer_command(char **argv);
enum exit_status suite_command(enum side side, const struct live_side *live, char **argv);

#endif
