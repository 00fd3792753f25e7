/* `fxtconform report`: result files to one HTML page of implementations against cases. */
#ifndef CONFORMANCE_MATRIX_H
#define CONFORMANCE_MATRIX_H

#include "common/program.h"

#define MATRIX_PROGRAM "fxtconform report"

/* Takes the whole command line. Failed cases do not affect the status. */
enum exit_status matrix_command(char **argv);

#endif
