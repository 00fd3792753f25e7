/* Reads stored inputs. A file named *.hex holds two hexadecimal digits a byte, with comments from #
 * to the line's end. */
#ifndef FUZZ_HARNESS_INPUTS_H
#define FUZZ_HARNESS_INPUTS_H

#include <fxtlint/record.h>

typedef void input_fn(void *context, const char *path, struct fxt_bytes input);

/* Takes the files in the order of their names. Fails, and says so, if there is none or one cannot
 * be read. */
bool for_each_input(const char *pattern, input_fn *take, void *context);

#endif
