/* What several formats write alike. */
#include <string.h>

#include "common/escape.h"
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

void write_replacing(FILE *stream, const char *text, const char *specials,
                     const char *const *replacements) {
    while (*text != '\0') {
        size_t length = strcspn(text, specials);
        write_terminal_text(stream, text, length);
        text += length;
        if (*text == '\0') {
            return;
        }
        fputs(replacements[strchr(specials, *text) - specials], stream);
        /* Inside a line, as in List<T>::add, "::" is no command and needs no escape. */
        bool starts_line = *text++ == '\n';
        while (!starts_line && (*text == ' ' || *text == ':') && strchr(specials, *text) == NULL) {
            fputc(*text++, stream);
        }
    }
}
