/* Texts for tests. */
#ifndef TEST_SUPPORT_TEXT_H
#define TEST_SUPPORT_TEXT_H

#include "testing.h"

size_t occurrences(const char *text, const char *part);

/* A copy, to be freed, with a double quote for each `stand_in`: JSON without backslashes. */
char *with_quotes(const char *text, char stand_in);

#endif
