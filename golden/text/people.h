/* Records as lines for people. */
#ifndef FXT_TEXT_PEOPLE_H
#define FXT_TEXT_PEOPLE_H

#include "text/line.h"
#include "json/output.h"

void fxt_text_describe(struct text_output *out, const struct fxt_record *record);

#endif
