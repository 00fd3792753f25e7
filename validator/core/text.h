/* A short line of text for a finding. What does not fit is cut, at a character's edge. */
#ifndef FXL_CORE_TEXT_H
#define FXL_CORE_TEXT_H

#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include "core/compiler.h"
#include "core/memory.h"

enum {
    FXL_QUOTED_BYTES = 60 /* how much of a string from the trace a finding shows */
};

struct fxl_text {
    size_t length;
    char data[768];
};

void fxl_text_clear(struct fxl_text *text);
FXL_PRINTF(2) void fxl_text_add(struct fxl_text *text, const char *format, ...);
FXL_VPRINTF(2) void fxl_text_vadd(struct fxl_text *text, const char *format, va_list values);

/* Adds "1 word" or "2 words". */
void fxl_text_count(struct fxl_text *text, uint64_t count, const char *noun);

/* Adds "256 MiB" or "1000 bytes". */
void fxl_text_size(struct fxl_text *text, uint64_t bytes);

/* Says why the budget gave no memory: "out of memory", or `past_limit` and " of 256 MiB". */
void fxl_text_no_memory(struct fxl_text *text, const struct fxl_budget *budget,
                        const char *past_limit);

/* Adds untrusted bytes, with controls and invalid UTF-8 escaped. */
void fxl_text_escape(struct fxl_text *text, const char *bytes, size_t length);

/* Adds the start of an untrusted string in quotes. Reads at most FXL_QUOTED_BYTES of it. */
void fxl_text_quote(struct fxl_text *text, const char *bytes, size_t length);

#endif
