/* The adapter for this project's provider library. */
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <fxttrace/trace.h>

enum {
    MAX_THREADS = 64,
    MAX_TEXT_BYTES = 4096
};

#define IS(word, text) (strcmp(word, text) == 0)
#define NUMBER FXTTRACE_UINT64("n", n)

static void write_instant(const char *category, uint64_t n) {
    if (IS(category, "gfx")) {
        FXTTRACE_INSTANT("gfx", "step", NUMBER);
    } else if (IS(category, "gfx.draw")) {
        FXTTRACE_INSTANT("gfx.draw", "step", NUMBER);
    } else {
        FXTTRACE_INSTANT("net", "step", NUMBER);
    }
}

static void write_event(const char *type, uint64_t n) {
    if (IS(type, "duration_complete")) {
        FXTTRACE_DURATION("gfx", "step", NUMBER);
    } else if (IS(type, "duration_begin")) {
        FXTTRACE_BEGIN("gfx", "step", NUMBER);
    } else if (IS(type, "duration_end")) {
        FXTTRACE_END("gfx", "step", NUMBER);
    } else if (IS(type, "counter")) {
        FXTTRACE_COUNTER("gfx", "step", n, NUMBER);
    } else if (IS(type, "async_begin")) {
        FXTTRACE_ASYNC_BEGIN("gfx", "step", n, NUMBER);
    } else if (IS(type, "async_instant")) {
        FXTTRACE_ASYNC_INSTANT("gfx", "step", n, NUMBER);
    } else if (IS(type, "async_end")) {
        FXTTRACE_ASYNC_END("gfx", "step", n, NUMBER);
    } else if (IS(type, "flow_begin")) {
        FXTTRACE_FLOW_BEGIN("gfx", "step", n, NUMBER);
    } else if (IS(type, "flow_step")) {
        FXTTRACE_FLOW_STEP("gfx", "step", n, NUMBER);
    } else {
        FXTTRACE_FLOW_END("gfx", "step", n, NUMBER);
    }
}

static void write_text(const char *length, uint64_t n) {
    char text[MAX_TEXT_BYTES + 1] = {0};
    size_t count = strtoul(length, NULL, 10);
    memset(text, 'x', count < MAX_TEXT_BYTES ? count : MAX_TEXT_BYTES);
    FXTTRACE_INSTANT("gfx", "step", NUMBER, FXTTRACE_STRING("text", text));
}

struct series {
    void (*write)(const char *word, uint64_t n);
    const char *word;
    uint64_t first, count;
};

static void *write_series(void *context) {
    const struct series *series = context;
    for (uint64_t i = 0; i < series->count; i++) {
        series->write(series->word, series->first + i);
    }
    return NULL;
}

static void write_on_threads(uint64_t wanted, uint64_t first, uint64_t count) {
    pthread_t threads[MAX_THREADS];
    struct series parts[MAX_THREADS];
    size_t started = 0;
    for (; started < wanted && started < MAX_THREADS; started++) {
        parts[started] = (struct series){write_instant, "gfx", first + started * count, count};
        if (pthread_create(&threads[started], NULL, write_series, &parts[started]) != 0) {
            abort();
        }
    }
    while (started > 0) {
        pthread_join(threads[--started], NULL);
    }
}

static bool obey(const char *line) {
    char verb[16] = "";
    char word[32] = "";
    char third[32] = "";
    char fourth[32] = "";
    sscanf(line, "%15s %31s %31s %31s", verb, word, third, fourth);
    struct series series = {NULL, word, strtoull(third, NULL, 10), strtoull(fourth, NULL, 10)};
    if (IS(verb, "instants") || IS(verb, "event")) {
        series.write = IS(verb, "event") ? write_event : write_instant;
    } else if (IS(verb, "text")) {
        series.write = write_text;
    } else if (IS(verb, "threads")) {
        write_on_threads(strtoull(word, NULL, 10), series.first, series.count);
    } else if (IS(verb, "alert")) {
        fxttrace_alert(word);
    } else if (IS(verb, "describe")) {
        fxttrace_describe_category(word, third);
    } else {
        return false;
    }
    if (series.write) {
        write_series(&series);
    }
    return true;
}

int main(void) {
    for (char line[128]; fgets(line, sizeof line, stdin);) {
        puts(obey(line) ? "ok" : "unsupported");
        fflush(stdout);
    }
    return 0;
}
