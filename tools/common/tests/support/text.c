#include "text.h"

/* Under a sanitizer, each strstr would measure all the rest of the text. */
size_t occurrences(const char *text, const char *part) {
    size_t count = 0;
    for (const char *at = strchr(text, part[0]); at; at = strchr(at + 1, part[0])) {
        size_t same = 0;
        while (part[same] && at[same] == part[same]) {
            same++;
        }
        count += part[same] == '\0';
    }
    return count;
}

char *with_quotes(const char *text, char stand_in) {
    char *copy = strdup(text);
    require(copy != NULL, "out of memory");
    for (char *quote = copy; (quote = strchr(quote, stand_in)) != NULL;) {
        *quote = '"';
    }
    return copy;
}
