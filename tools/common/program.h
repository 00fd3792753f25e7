/* What every program does alike: exit statuses, start-up and messages. */
#ifndef TOOLS_COMMON_PROGRAM_H
#define TOOLS_COMMON_PROGRAM_H

#include <stdarg.h>

#if defined(__GNUC__)
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
#else
#define PRINTF_LIKE(text, first)
#endif

/* Of several, the highest wins. */
enum exit_status {
    STATUS_CLEAN = 0,  /* nothing is wrong */
    STATUS_FAULTY = 1, /* the input or the implementation is at fault */
    STATUS_TROUBLE = 2 /* the tool could not do its job: usage, I/O, a limit */
};

/* Call first. A closed pipe or a file size limit becomes a failed write instead of a signal, and no
 * file that is opened later can take the place of a closed standard stream. */
void program_start(void);

/* Prints "PROGRAM: MESSAGE" as one line on standard error, with control characters escaped. */
void complain(const char *program, const char *format, ...) PRINTF_LIKE(2, 3);
void vcomplain(const char *program, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

#endif
