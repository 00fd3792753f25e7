/* Runs a built program as a user would. A report from a sanitizer fails the test. */
#ifndef TEST_SUPPORT_RUN_H
#define TEST_SUPPORT_RUN_H

#include "testing.h"

/* A list of strings that ends with NULL. */
#define STRINGS(...) ((const char *const[]){__VA_ARGS__, NULL})

enum run_sink {
    RUN_PIPE,        /* captured */
    RUN_TERMINAL,    /* captured through a pseudo-terminal */
    RUN_FULL_DISK,   /* /dev/full */
    RUN_BROKEN_PIPE, /* nobody reads */
    RUN_CLOSED
};

/* Only `argv` is required. Without `input` or `input_path`, standard input is empty. */
struct run_setup {
    const char *const *argv;
    const char *const *env; /* "NAME=VALUE" sets and "NAME" unsets */
    const char *input_path; /* opened as standard input */
    const void *input;      /* sent through a pipe */
    size_t input_length;
    unsigned input_pause_ms; /* after the first half of `input` */
    int signal;              /* sent after `input`, in place of its end: make it over 1 MiB, so that
                                the program must have started to read */
    uint64_t file_size_limit; /* in bytes; 0 is none */
    enum run_sink out;
    enum run_sink err;
};

struct run {
    int status; /* 128 + N after signal N */
    char *out;  /* both end with an added NUL */
    char *err;
    size_t out_length;
    size_t err_length;
};

struct run run_program(const struct run_setup *setup);
void run_free(struct run *run);

/* Checks a run and frees it. Each stream must contain its text, or be empty if the text is. */
void expect_at(const char *file, int line, struct run run, int status, const char *out,
               const char *err);
#define expect(...) expect_at(__FILE__, __LINE__, __VA_ARGS__)

/* RUN(.argv = STRINGS(program, "--help"), .out = RUN_TERMINAL) */
#define RUN(...) run_program(&(struct run_setup){__VA_ARGS__})

#define assert_status(run, expected)                                                        \
    require((run).status == (expected), "status %d, not %d:\n%.4000s%.4000s", (run).status, \
            expected, (run).out, (run).err)

#endif
