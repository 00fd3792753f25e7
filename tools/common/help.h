/* --help and --version. Each function prints to standard output and returns the exit status. */
#ifndef TOOLS_COMMON_HELP_H
#define TOOLS_COMMON_HELP_H

#include "common/options.h"

/* The options that a program with commands takes in place of one. */
enum {
    MAIN_HELP,
    MAIN_VERSION
};
extern const struct option_spec main_specs[];

enum exit_status show_help(const char *program, void (*write_help)(FILE *stream));
enum exit_status show_version(const char *program);

#endif
