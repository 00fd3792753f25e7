/* Draws a faulty word: its value, its fields, and marks on the bad bits. */
#ifndef TOOLS_FXTLINT_WORD_PICTURE_H
#define TOOLS_FXTLINT_WORD_PICTURE_H

#include "report.h"

/* Continues the present line, which has reached column `margin`, and ends the last one. */
void draw_word(const struct report *report, const struct fxtlint_word *word, int margin,
               const char *mark_colour);

/* Whether the word is 8 bytes of a string or a payload, and not a number. */
bool is_byte_run_word(const struct fxtlint_word *word);

#endif
