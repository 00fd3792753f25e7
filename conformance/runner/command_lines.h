/* The commands that reports show, quoted for a shell. */
#ifndef CONFORM_COMMAND_LINES_H
#define CONFORM_COMMAND_LINES_H

#include "runner/settings.h"

const char *adapter_command(const struct settings *settings, struct pool *pool);
/* The name that it declares, or else that command. */
const char *implementation_name(const struct settings *settings, struct pool *pool);
const char *rerun_command(const struct settings *settings, struct pool *pool,
                          const struct test_case *test);
const char *update_command(char **argv, struct pool *pool);

#endif
