/* A user's program. Built with the released headers, it holds their macros and inline functions as
 * a released binary does. Built with today's, it shows that they still mean the same.
 *
 *   write                  prints a trace
 *   lint                   prints the findings and records of standard input, as JSON Lines
 *   manage                 prints the archive of a session that traces this process's child
 *   trace-once, trace      make events for a manager
 *   trace-and-kill-parent  likewise, and leaves the manager no time to finish */
#define _XOPEN_SOURCE 700
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include <fxtlint/parser.h>
#include <fxtmanager/manager.h>
#include <fxttrace/trace.h>
#include <fxtwriter/events.h>

#define MUST(condition) \
    ((condition) ? (void)0 : (fprintf(stderr, "failed: %s\n", #condition), exit(1)))

static bool print_bytes(void *context, const uint8_t *bytes, size_t length) {
    return fwrite(bytes, 1, length, context) == length;
}

static void write_trace(void) {
    /* The small buffer makes fxtwriter_emit take both of its ways. */
    struct fxtwriter_config config = {0, NULL, 256, print_bytes, stdout, NULL, 0, 0};
    struct fxtwriter *writer = NULL;
    MUST(!fxtwriter_new(&writer, &config) && !fxtwriter_provider(writer, 1, "caller", 1000));

    struct fxtwriter_argument frame = FXTWRITER_ARGUMENT(FXT_ARG_UINT64, "frame");
    struct fxtwriter_event draw = {FXT_EVENT_DURATION_COMPLETE,
                                   FXTWRITER_THREAD(10, 11),
                                   FXTWRITER_NAME("gfx"),
                                   FXTWRITER_NAME("draw"),
                                   &frame,
                                   1};
    const struct fxt_argument arguments[] = {
        {.type = FXT_ARG_INT32, .name = fxtwriter_string("narrow")},
        {.type = FXT_ARG_DOUBLE, .name = fxtwriter_string("wide")},
        {.type = FXT_ARG_BOOL, .name = fxtwriter_string("odd")}};
    const struct fxt_record counter = {.kind = FXT_KIND_EVENT,
                                       .thread = {.pid = 10, .tid = 11},
                                       .name = fxtwriter_string("load"),
                                       .arguments = arguments,
                                       .argument_count = 3,
                                       .as.event.type = FXT_EVENT_COUNTER};
    struct fxtwriter_prepared prepared;
    MUST(!fxtwriter_prepare(writer, &prepared, &counter));
    for (unsigned i = 0; i < 6; i++) {
        const struct fxtwriter_value values[] = {{FXT_ARG_INT32, {.int_value = -(int)i}},
                                                 {FXT_ARG_DOUBLE, {.double_value = i / 2.0}},
                                                 {FXT_ARG_BOOL, {.uint_value = i % 2}}};
        frame.as.uint_value = fxt_words_for(i * 4) + fxt_field_get(FXT_MAGIC, FXT_F_RECORD_SIZE) +
                              fxt_field_put(FXT_F_RECORD_SIZE, fxt_field_max(FXT_F_RECORD_TYPE));
        MUST(!fxtwriter_emit(writer, &prepared, FXT_EVENT_COUNTER, i * 10, 7, values, 3));
        MUST(!fxtwriter_write_event(writer, &draw, i * 10, i * 10 + 5));
    }
    MUST(!fxtwriter_close(writer));
}

static bool print_finding(void *context, const struct fxtlint_finding *finding) {
    return fprintf(context, "{\"rule\": \"%s\", \"record\": %d}\n", finding->rule->id,
                   (int)finding->record) > 0;
}

static bool print_record(void *context, const struct fxt_record *record) {
    return fprintf(context, "{\"kind\": %d, \"name_length\": %d, \"arguments\": %d}\n",
                   (int)record->kind, (int)record->name.length, (int)record->argument_count) > 0;
}

static void lint(void) {
    static char bytes[4096];
    struct fxtlint_parser *parser = fxtlint_parser_new(print_finding, stdout);
    MUST(parser && !fxtlint_parser_set(parser, FXTLINT_OPTION_TIMELINE, 0));
    MUST(!fxtlint_parser_on_record(parser, print_record, NULL));
    MUST(!fxtlint_parser_push(parser, bytes, fread(bytes, 1, sizeof bytes, stdin)));
    MUST(!fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL));
    fxtlint_parser_free(parser);
}

static void trace(void) {
    FXTTRACE_DURATION("gfx", "all", FXTTRACE_STRING("string", "text"));
    FXTTRACE_BEGIN("gfx", "slice", FXTTRACE_NULL("null"), FXTTRACE_INT32("int32", -1),
                   FXTTRACE_UINT32("uint32", 2), FXTTRACE_INT64("int64", -3),
                   FXTTRACE_UINT64("uint64", 4), FXTTRACE_DOUBLE("double", 0.5),
                   FXTTRACE_POINTER("pointer", NULL), FXTTRACE_KOID("koid", 6),
                   FXTTRACE_BOOL("bool", true));
    FXTTRACE_INSTANT("gfx", "instant");
    FXTTRACE_COUNTER("gfx", "counter", 1, FXTTRACE_INT32("value", 7));
    FXTTRACE_ASYNC_BEGIN("gfx", "async", 2);
    FXTTRACE_ASYNC_INSTANT("gfx", "async", 2);
    FXTTRACE_ASYNC_END("gfx", "async", 2);
    FXTTRACE_FLOW_BEGIN("gfx", "flow", 3);
    FXTTRACE_FLOW_STEP("gfx", "flow", 3);
    FXTTRACE_FLOW_END("gfx", "flow", 3);
    FXTTRACE_END("gfx", "slice");
    FXTTRACE_DURATION("gfx", "empty");
}

/* Enough for the manager to save some halves of a small buffer, and slow enough to drop nothing. */
static void trace_for_a_while(void) {
    for (int i = 0; i < 8; i++) {
        trace();
        nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
    }
}

static void manage(char *self) {
    const char *const categories[] = {"gfx"};
    const struct fxtmanager_spec spec = {"caller", 1 << 16, {categories, 1}};
    const struct fxtmanager_config config = {
        .on_output = print_bytes, .context = stdout, .specs = &spec, .spec_count = 1};
    struct fxtmanager *manager = fxtmanager_new(NULL, NULL, NULL);
    MUST(manager && !fxtmanager_initialize(manager, &config));
    MUST(!fxtmanager_start(manager, FXTMANAGER_RETAIN, NULL));
    setenv(FXTMANAGER_VARIABLE, fxtmanager_address(manager), 1);
    pid_t child = fork();
    if (child == 0) {
        execl(self, self, "trace-once", (char *)NULL);
        _exit(1);
    }
    while (waitpid(child, NULL, WNOHANG) == 0) {
        MUST(!fxtmanager_run(manager, 10));
    }
    MUST(!fxtmanager_terminate(manager) && !fxtmanager_wait(manager));
    fxtmanager_free(manager);
}

int main(int argc, char **argv) {
    MUST(argc == 2);
    if (strcmp(argv[1], "write") == 0) {
        write_trace();
    } else if (strcmp(argv[1], "lint") == 0) {
        lint();
    } else if (strcmp(argv[1], "manage") == 0) {
        manage(argv[0]);
    } else if (strcmp(argv[1], "trace-once") == 0) {
        trace();
    } else {
        trace_for_a_while();
    }
    if (strcmp(argv[1], "trace-and-kill-parent") == 0) {
        pid_t parent = getppid();
        MUST(kill(parent, SIGKILL) == 0);
        while (getppid() == parent) {
            nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        }
    }
    return 0;
}
