/* What several formats write alike. */
#include "report.h"

void write_details(FILE *stream, const struct fxtlint_finding *finding, const char *separator,
                   void (*write_text)(FILE *stream, const char *text)) {
    const char *const details[][2] = {
        {"record", finding->subject},
        {"expected", finding->expected},
        {"found", finding->found},
        {"hint", finding->hint},
    };
    for (size_t i = 0; i < sizeof details / sizeof details[0]; i++) {
        if (details[i][1] != NULL) {
            fprintf(stream, "%s%s: ", separator, details[i][0]);
            write_text(stream, details[i][1]);
        }
    }
}
