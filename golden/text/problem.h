/* Why a line was refused. */
#ifndef FXT_TEXT_PROBLEM_H
#define FXT_TEXT_PROBLEM_H

#include "core/compiler.h"
#include "text/line.h"

struct text_problem {
    enum fxt_text_status status;
    uint64_t line;
    /* Where reading is: the key, in this item of this list. Each name may be NULL. */
    const char *list;
    size_t item;
    const char *key;
    char message[512];
};

/* Each keeps the first problem, and returns false. */
FXL_PRINTF(3)
bool fxt_text_fail(struct text_problem *problem, enum fxt_text_status status, const char *format,
                   ...);
bool fxt_text_no_memory(struct text_problem *problem);
bool fxt_text_write_failed(struct text_problem *problem);

#define TEXT_REFUSE(problem, ...) fxt_text_fail(problem, FXT_TEXT_INVALID, __VA_ARGS__)

/* The start of some input, as printable ASCII. */
struct text_excerpt {
    char text[64];
};
struct text_excerpt fxt_text_excerpt(const char *text, size_t length);

#endif
