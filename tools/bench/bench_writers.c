/* bench-writers: times each way of writing an event, and prints every round as JSON. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include <fxtlint/parser.h>

#include "bench/scripts.h"
#include "common/options.h"

static const char program[] = "bench-writers";

enum {
    OTHER_NAMES = 200
};

struct settings {
    uint64_t events;
    uint64_t rounds;
    const char *scratch;
    bool warm_up;
    bool plain_only;
};

struct bench_case {
    const struct path *path;
    uint64_t events;
    unsigned arguments;
    bool clock;
    bool to_file;
    const struct script *script; /* NULL for complete events */
};

/* With neither a file nor a parser, the bytes are only counted. */
struct sink {
    FILE *file;
    struct fxtlint_parser *parser;
    uint64_t bytes;
    uint64_t events;
};

static bool take_bytes(void *context, const uint8_t *bytes, size_t length) {
    struct sink *sink = context;
    sink->bytes += length;
    return (!sink->file || fwrite(bytes, 1, length, sink->file) == length) &&
           (!sink->parser || fxtlint_parser_push(sink->parser, bytes, length) == FXTLINT_OK);
}

static bool stop_at_finding(void *context, const struct fxtlint_finding *finding) {
    (void)context;
    complain(program, "%s: %s", finding->rule->id, finding->message);
    return false;
}

static bool count_event(void *context, const struct fxt_record *record) {
    ((struct sink *)context)->events += record->kind == FXT_KIND_EVENT;
    return true;
}

/* A lookup takes longer in a table that holds a real program's worth of names. */
static bool fill_table(struct fxtwriter *writer) {
    for (unsigned i = 0; i < OTHER_NAMES; i++) {
        char name[16];
        snprintf(name, sizeof name, "other %u", i);
        struct fxtwriter_prepared unused;
        const struct fxt_record event = {.kind = FXT_KIND_EVENT, .name = fxtwriter_string(name)};
        if (fxtwriter_prepare(writer, &unused, &event) != FXTWRITER_OK) {
            return false;
        }
    }
    return true;
}

/* Writes one trace. Only the loop and its flushes are timed. */
static bool write_trace(const struct bench_case *bench, struct sink *sink, uint64_t *nanoseconds) {
    static _Alignas(64) uint8_t buffer[BENCH_BUFFER_SIZE];
    static uint8_t memory[64 << 10];
    const struct fxtwriter_config config = {.buffer = buffer,
                                            .buffer_size = sizeof buffer,
                                            .flush = take_bytes,
                                            .context = sink,
                                            .memory = memory,
                                            .memory_size = sizeof memory};
    struct run run = {NULL,
                      buffer,
                      take_bytes,
                      sink,
                      bench->events,
                      0,
                      1,
                      bench->arguments,
                      bench->clock,
                      bench->script ? (unsigned)(bench->script - scripts) : 0};
    if (fxtwriter_init(&run.writer, &config) != FXTWRITER_OK ||
        fxtwriter_provider(run.writer, 1, program, FXT_DEFAULT_TICKS_PER_SECOND) != FXTWRITER_OK ||
        !fill_table(run.writer) || fxtwriter_flush(run.writer) != FXTWRITER_OK) {
        return false;
    }
    uint64_t start = read_clock(CLOCK_THREAD_CPUTIME_ID);
    bool written = run_measured(bench->path, &run);
    *nanoseconds = read_clock(CLOCK_THREAD_CPUTIME_ID) - start;
    return fxtwriter_close(run.writer) == FXTWRITER_OK && written &&
           sink->bytes >=
               bench->events * (bench->script ? 2 : 3 + bench->arguments) * FXT_WORD_BYTES;
}

static bool run_round(const struct settings *settings, const struct bench_case *bench,
                      struct sink *sink, uint64_t *nanoseconds) {
    if (!bench->to_file) {
        return write_trace(bench, sink, nanoseconds);
    }
    sink->file = fopen(settings->scratch, "wb");
    if (!sink->file) {
        complain(program, "%s: %s", settings->scratch, strerror(errno));
        return false;
    }
    setvbuf(sink->file, NULL, _IONBF, 0);
    bool written = write_trace(bench, sink, nanoseconds);
    written = fclose(sink->file) == 0 && written;
    return remove(settings->scratch) == 0 && written;
}

/* Runs the loop that is timed, and lints its output. Sets the size that each round must match. */
static bool warm_up(const struct settings *settings, const struct bench_case *bench,
                    uint64_t *bytes) {
    struct sink sink = {0};
    uint64_t untimed = 0;
    bool sound = true;
    if (bench->path->is_fxt) {
        sink.parser = fxtlint_parser_new(stop_at_finding, &sink);
        sound =
            sink.parser && fxtlint_parser_on_record(sink.parser, count_event, NULL) == FXTLINT_OK;
    }
    sound = sound && run_round(settings, bench, &sink, &untimed);
    if (sink.parser) {
        sound = sound &&
                fxtlint_parser_finish(sink.parser, FXTLINT_END_OF_INPUT, NULL) == FXTLINT_OK &&
                sink.events == bench->events;
        fxtlint_parser_free(sink.parser);
    }
    *bytes = sink.bytes;
    return sound;
}

static bool run_case(const struct settings *settings, const struct bench_case *bench) {
    uint64_t bytes = 0;
    if (settings->warm_up && !warm_up(settings, bench, &bytes)) {
        return false;
    }
    printf("\n{\"path\": \"%s\", \"script\": \"%s\", \"arguments\": %u, \"clock\": %s, \"sink\": "
           "\"%s\", "
           "\"events\": %" PRIu64 ", \"ns_per_event\": [",
           bench->path->name, bench->script ? bench->script->name : "", bench->arguments,
           bench->clock ? "true" : "false", bench->to_file ? "file" : "memory", bench->events);
    for (uint64_t round = 0; round < settings->rounds; round++) {
        struct sink sink = {0};
        uint64_t nanoseconds = 0;
        if (!run_round(settings, bench, &sink, &nanoseconds) || (bytes && sink.bytes != bytes)) {
            return false;
        }
        printf("%s%.3f", round ? ", " : "", (double)nanoseconds / (double)bench->events);
    }
    printf("]}");
    return true;
}

static bool list_case(const struct settings *settings, const struct bench_case *bench,
                      char *separator) {
    putchar(*separator);
    *separator = ',';
    if (!run_case(settings, bench)) {
        complain(program, "%s did not write the trace that it should", bench->path->name);
        return false;
    }
    return true;
}

/* The paths are the inner loop, so that those to be compared run close together. */
static bool run_complete_events(const struct settings *settings, char *separator) {
    static const unsigned argument_counts[] = {0, 2, BENCH_MAX_ARGUMENTS};
    for (unsigned variant = 0; variant < (settings->plain_only ? 3 : 3 * 2 * 2); variant++) {
        for (const struct path *path = paths; path->name; path++) {
            const struct bench_case bench = {path,
                                             (settings->events - 1) / path->slowness + 1,
                                             argument_counts[variant % 3],
                                             variant / 3 % 2 != 0,
                                             variant / 6 != 0,
                                             NULL};
            if (bench.arguments >= path->min_arguments && bench.arguments <= path->max_arguments &&
                !list_case(settings, &bench, separator)) {
                return false;
            }
        }
    }
    return true;
}

static bool run_scripts(const struct settings *settings, char *separator) {
    for (const struct script *script = scripts; script < scripts + SCRIPT_COUNT; script++) {
        for (const struct path *path = script_paths; path->name; path++) {
            uint64_t turns = (settings->events - 1) / path->slowness / script->length + 1;
            const struct bench_case bench = {
                .path = path, .events = turns * script->length, .script = script};
            if (can_run_script(path, script) && !list_case(settings, &bench, separator)) {
                return false;
            }
        }
    }
    return true;
}

static bool run_cases(const struct settings *settings) {
    char separator = '[';
    return run_complete_events(settings, &separator) && run_scripts(settings, &separator) &&
           puts("\n]") >= 0 && fflush(stdout) == 0;
}

int main(int argc, char **argv) {
    enum {
        EVENTS,
        ROUNDS,
        SCRATCH,
        NO_WARM_UP,
        PLAIN
    };
    static const struct option_spec specs[] = {
        {"events", "N", "in a round", 0},
        {"rounds", "N", "timed runs of each case", 0},
        {"scratch", "PATH", "a file to overwrite and remove", 0},
        {"no-warm-up", NULL, "and so no linting; for counting instructions", 0},
        {"plain", NULL, "only to memory and without the clock", 0},
        {0},
    };
    struct options options = {.program = program, .specs = specs, .rest = argv + (argc > 0)};
    struct settings settings = {.warm_up = true};
    bool understood = true;
    program_start();
    for (int option = 0; understood && (option = options_next(&options)) != OPTIONS_END;) {
        if (option == SCRATCH) {
            settings.scratch = options.value;
        } else if (option == NO_WARM_UP) {
            settings.warm_up = false;
        } else if (option == PLAIN) {
            settings.plain_only = true;
        } else {
            understood =
                option >= 0 &&
                options_number(&options, option == EVENTS ? &settings.events : &settings.rounds);
        }
    }
    if (!understood || !settings.events || !settings.rounds || !settings.scratch) {
        fprintf(stderr, "Usage: %s --events N --rounds N --scratch PATH\n\n", program);
        options_write_help(stderr, specs);
        return STATUS_TROUBLE;
    }
    return run_cases(&settings) ? STATUS_CLEAN : STATUS_TROUBLE;
}
