/* Small traces for tests, from the text form with ' in place of ". */
#ifndef TOOLS_FXTTOOL_TESTS_SOURCE_H
#define TOOLS_FXTTOOL_TESTS_SOURCE_H

#include "support/files.h"
#include "support/run.h"
#include "support/text.h"

#define LINE(type, rest) "{'type': '" type "', " rest "}\n"
#define EVENT(type, ts, tid, category, name, rest)                                \
    LINE(type, "'ts': " #ts ", 'pid': 1, 'tid': " #tid ", 'category': '" category \
               "', 'name': '" name "'" rest)
#define THREAD_NAME(tid, name) \
    LINE("kernel_object", "'koid': " #tid ", 'object_type': 2, 'name': '" name "'")

#define TOOL(...) RUN(.argv = STRINGS(FXTTOOL, __VA_ARGS__))

/* Writes in.fxt. */
static inline void make_input(const char *source) {
    char *text = with_quotes(source, '\'');
    expect(RUN(.argv = STRINGS(FXTTOOL, "encode", "-o", "in.fxt"), .input = text,
               .input_length = strlen(text)),
           0, "", "");
    free(text);
}

#endif
