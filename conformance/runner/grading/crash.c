#include "runner/grading/crash.h"

#include <string.h>

enum {
    LONGEST_NAME = 120
};

struct report {
    struct pool *pool;
    const char *text; /* all of standard error */
    const char *mark; /* in it */
    const char *kind;
    const char *frame; /* NULL if it names none */
};

static const char *after(const char *text, const char *part) {
    const char *found = text ? strstr(text, part) : NULL;
    return found ? found + strlen(part) : NULL;
}

static const char *line_start(const struct report *report, const char *at) {
    while (at > report->text && at[-1] != '\n') {
        at--;
    }
    return at;
}

/* NULL stays NULL. */
static const char *up_to(const struct report *report, const char *at, const char *stops) {
    size_t length = at ? strcspn(at, stops) : 0;
    return at ? pool_copy(report->pool, at, length < LONGEST_NAME ? length : LONGEST_NAME) : NULL;
}

static bool starts_with_any(const char *text, const char *const *prefixes) {
    while (*prefixes && strncmp(text, *prefixes, strlen(*prefixes)) != 0) {
        prefixes++;
    }
    return *prefixes != NULL;
}

/* The file of a place such as src/read.c:10:3, whose numbers change with every edit. */
static const char *file_name(const struct report *report, const char *place) {
    const char *path = up_to(report, place, ":\n");
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}

/* Frames are lines such as `#1 0x55d0 in parse read.c:10`, or `#1 0x55d0 (reader+0x12f4)` without
 * symbols. The sanitizer's own and the C library's say nothing about the bug. */
static const char *sanitizer_frame(const struct report *report) {
    static const char *const runtime[] = {"__",      "operator new", "operator delete", "malloc ",
                                          "calloc ", "realloc ",     "free ",           NULL};
    static const char *const libraries[] = {"sanitizer_common", "libsanitizer", "compiler-rt",
                                            "san.so",           "libc.so",      "sysdeps/"};
    const char *next_report = strstr(report->mark, "==ERROR: ");
    for (const char *at = report->mark;
         (at = after(at, " #")) != NULL && (!next_report || at < next_report);) {
        const char *line = pool_copy(report->pool, at, strcspn(at, "\n"));
        const char *function = after(line, " in ");
        bool skipped = !strstr(line, " 0x") || (function && starts_with_any(function, runtime));
        at += strlen(line);
        for (size_t i = 0; i < COUNT_OF(libraries); i++) {
            skipped = skipped || strstr(line, libraries[i]);
        }
        if (!skipped && (function || strchr(line, '('))) {
            return function ? up_to(report, function, " (")
                            : file_name(report, up_to(report, after(line, "("), ")"));
        }
    }
    return NULL;
}

/* `ERROR: AddressSanitizer: heap-buffer-overflow on address 0x...` */
static void read_sanitizer(struct report *report) {
    static const char *const endings[] = {" on ", " (", ": ", " 0x"};
    char *kind =
        pool_format(report->pool, "%s", up_to(report, after(report->mark, "Sanitizer: "), "\n"));
    for (size_t i = 0; i < COUNT_OF(endings); i++) {
        if (strstr(kind, endings[i])) {
            *strstr(kind, endings[i]) = '\0';
        }
    }
    report->kind = *kind ? kind : "crash";
    report->frame = sanitizer_frame(report);
}

/* `read.c:10:3: runtime error: shift exponent 64 is too large`, often without frames. */
static void read_undefined(struct report *report) {
    report->kind = after(report->mark, "error: ");
    report->frame = sanitizer_frame(report);
    report->frame =
        report->frame ? report->frame : file_name(report, line_start(report, report->mark));
}

static void read_go(struct report *report) {
    static const char *const runtime[] = {"runtime.", "runtime/", "internal/",
                                          "panic(",   "\t",       NULL};
    const char *kind = after(report->text, "panic: ");
    kind = kind ? kind : after(report->text, "fatal error: ");
    report->kind = up_to(report, kind ? kind : "panic", "[\n");
    for (const char *at = report->mark + 1; !report->frame && (at = after(at, "\n")) != NULL;) {
        if (!starts_with_any(at, runtime)) {
            const char *call = up_to(report, at, "\n");
            const char *arguments = strrchr(call, '(');
            report->frame =
                arguments
                    ? file_name(report, pool_copy(report->pool, call, (size_t)(arguments - call)))
                    : NULL;
        }
    }
}

/* `panicked at src/read.rs:10:3:` and the message on the next line, or before Rust 1.73
 * `panicked at 'message', src/read.rs:10:3`. */
static void read_rust(struct report *report) {
    const char *rest = after(report->mark, " at ");
    const char *place = rest[0] == '\'' ? after(rest, "', ") : NULL;
    const char *message = place ? up_to(report, rest + 1, "'\n") : after(rest, "\n");
    report->kind = message && *message ? message : "panic";
    report->frame = file_name(report, place ? place : rest);
}

/* The innermost frame comes last, and then the exception on a line that is not indented. */
static void read_python(struct report *report) {
    const char *last = report->mark;
    for (const char *at = last; (at = after(at, "\n  File \"")) != NULL;) {
        last = at;
    }
    report->frame = up_to(report, after(up_to(report, after(last, ", line "), "\n"), ", in "), "");
    do {
        last = after(last, "\n");
    } while (last && *last == ' ');
    report->kind = last && *last ? up_to(report, last, ":\n") : "exception";
}

static void read_java(struct report *report) {
    static const char *const runtime[] = {"java.", "jdk.", NULL};
    const char *kind = after(report->mark + strlen("Exception in thread \""), "\" ");
    report->kind = kind ? up_to(report, kind, ":\n") : "exception";
    for (const char *at = kind; !report->frame && (at = after(at, "\tat ")) != NULL;) {
        report->frame = starts_with_any(at, runtime) ? NULL : up_to(report, at, "(\n");
    }
}

/* The error is on the line above the first frame. */
static void read_node(struct report *report) {
    const char *first = strstr(report->text, "\n    at ");
    report->kind = first ? line_start(report, first) : "exception";
    for (const char *at = first; !report->frame && (at = after(at, "    at ")) != NULL;) {
        const char *line = pool_copy(report->pool, at, strcspn(at, "\n"));
        if (!strstr(line, "node:")) {
            report->frame = strchr(line, '(') ? up_to(report, line, " (") : file_name(report, line);
        }
    }
}

static const char sanitizer[] = "a sanitizer's report";
static const char exception[] = "an uncaught exception";

/* A panic in Go may say "runtime error" too, so it comes before the sanitizers. */
static const struct {
    const char *mark;
    const char *reporter;
    void (*read)(struct report *report);
    enum failure_kind kind;
} runtimes[] = {
    {" panicked at ", "a panic", read_rust, FAILURE_CRASH},
    {"\ngoroutine ", "a panic", read_go, FAILURE_CRASH},
    {"\nNode.js v", exception, read_node, FAILURE_CRASH},
    {"Exception in thread \"", exception, read_java, FAILURE_CRASH},
    {"Traceback (most recent call last)", exception, read_python, FAILURE_CRASH},
    {"ERROR: AddressSanitizer: ", sanitizer, read_sanitizer, FAILURE_CRASH},
    {": runtime error: ", sanitizer, read_undefined, FAILURE_CRASH},
    {"LeakSanitizer: detected memory leaks", sanitizer, read_sanitizer, FAILURE_LEAK},
    {"Sanitizer: ", sanitizer, read_sanitizer, FAILURE_CRASH},
};

struct crash read_crash(struct pool *pool, struct fxt_bytes errors) {
    char *text = pool_copy(pool, errors.data, errors.length);
    for (size_t i = 0; i < errors.length; i++) {
        text[i] = (char)(text[i] == '\0' ? ' ' : text[i]);
    }
    for (size_t i = 0; i < COUNT_OF(runtimes); i++) {
        struct report report = {pool, text, strstr(text, runtimes[i].mark), NULL, NULL};
        if (!report.mark) {
            continue;
        }
        runtimes[i].read(&report);
        const char *kind = without_particulars(pool, report.kind);
        size_t length = strlen(kind);
        length -= length > 0 && kind[length - 1] == ' ';
        report.frame = report.frame && *report.frame ? report.frame : NULL;
        const char *key = pool_format(pool, "%.*s%s%s", (int)length, kind,
                                      report.frame ? " in " : "", report.frame ? report.frame : "");
        return (struct crash){
            runtimes[i].reporter,
            {.kind = runtimes[i].kind, .key = key, .located = report.frame != NULL}};
    }
    return (struct crash){0};
}
