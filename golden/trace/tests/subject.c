#include "subject.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "every_macro.h"

struct board *board;

void give_up(const char *condition) {
    fprintf(stderr, "subject: not true: %s\n", condition);
    _exit(3);
}

void checkpoint(void) {
    unsigned number = ++board->reached;
    while (board->allowed < number) {
        usleep(200);
    }
}

/* The second time, every site has its cache. */
static void macros(void) {
    errno = EDOM;
    every_macro();
    every_macro();
    CHECK(errno == EDOM);
}

static void unmanaged(void) {
    int evaluated = 0;
    FXTTRACE_DURATION("any", "scope", FXTTRACE_INT32("n", ++evaluated));
    FXTTRACE_COUNTER("any", "counter", (uint64_t)++evaluated);
    FXTTRACE_DURATION_DYNAMIC("any", ++evaluated ? "a" : "b");
    FXTTRACE_INSTANT_DYNAMIC("any", ++evaluated ? "a" : "b");
    fxttrace_name_thread("nobody");
    CHECK(evaluated == 0 && !fxttrace_alert("alert"));
}

static void categories(void) {
    for (int run = 0; run < 3; run++) {
        int evaluated = 0;
        FXTTRACE_INSTANT("gfx", "a");
        FXTTRACE_INSTANT("gfx:draw", "b");
        FXTTRACE_INSTANT("GFX", "c", FXTTRACE_INT32("n", ++evaluated));
        FXTTRACE_INSTANT("net", "d");
        FXTTRACE_INSTANT("network", "e");
        FXTTRACE_INSTANT("a*b", "f");
        FXTTRACE_INSTANT("axb", "g");
        FXTTRACE_INSTANT("", "h");
        CHECK(evaluated == 0);
        checkpoint();
    }
}

static void known_categories(void) {
    char long_text[402] = {0};
    memset(long_text, 'x', sizeof long_text - 1);
    CHECK(fxttrace_describe_category("gfx", "first") &&
          fxttrace_describe_category("gfx", "Drawing"));
    CHECK(!fxttrace_describe_category("", "") && !fxttrace_describe_category("\xff", ""));
    CHECK(!fxttrace_describe_category(long_text + 300, "") &&
          !fxttrace_describe_category("long", long_text));
    FXTTRACE_INSTANT("gfx", "a");
    FXTTRACE_INSTANT("net", "b");
    CHECK(fxttrace_alert("fourteen-bytes") && fxttrace_alert("x"));
    CHECK(!fxttrace_alert("fifteen---bytes") && !fxttrace_alert(""));
    checkpoint();
}

static void odd_text(void) {
    static char text[40001];
    static const size_t lengths[] = {40000, 28649, 28648};
    memset(text, 'x', sizeof text - 1);
    fxttrace_name_thread(
        "0123456789012345678901234567890123456789012345678901234567890\xe2\x82\xac");
    FXTTRACE_INSTANT("odd", "bad\xff", FXTTRACE_STRING("\xc3", "\xc3\xa9\xed\xa0\x80!"));
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        text[lengths[i]] = '\0';
        FXTTRACE_INSTANT("odd", "long", FXTTRACE_STRING("s", text));
    }
}

static void made_names(void) {
    static char name[40001];
    for (int i = 0; i < 3; i++) {
        snprintf(name, sizeof name, "job %d", i);
        FXTTRACE_DURATION_DYNAMIC("made", name);
        name[0] = '\xff';
        FXTTRACE_INSTANT_DYNAMIC("made", i < 2 ? name : NULL);
    }
    memset(name, 'x', sizeof name - 1);
    FXTTRACE_INSTANT_DYNAMIC("made", name);
    name[1000] = '\0';
    FXTTRACE_INSTANT_DYNAMIC("made", name);
    memcpy(name + 254, "\xc3\xa9", 3);
    FXTTRACE_DURATION_DYNAMIC("made", name);
}

/* Each has ended before the next begins. */
static void *trace_a_little(void *is_last) {
    if (is_last) {
        macros();
    } else {
        FXTTRACE_INSTANT("earlier", "thread");
    }
    return NULL;
}

static void threads_without_an_index(void) {
    for (int i = 0; i <= 255; i++) {
        pthread_t thread;
        CHECK(pthread_create(&thread, NULL, trace_a_little, i == 255 ? board : NULL) == 0 &&
              pthread_join(thread, NULL) == 0);
    }
}

#define FIFTY "..................................................."
#define LONG_NAMED(digit) FXTTRACE_INSTANT("long", #digit FIFTY FIFTY, FXTTRACE_NULL(#digit FIFTY))

static void long_names(void) {
    for (int i = 0; i < 2; i++) {
        LONG_NAMED(1);
        LONG_NAMED(2);
        LONG_NAMED(3);
        LONG_NAMED(4);
    }
}

static void phases(void) {
    for (uint64_t phase = 1; phase <= board->parameter; phase++) {
        /* Fewer each time, so that a clear leaves stale records behind the new ones. */
        for (uint64_t i = phase; i <= board->parameter; i++) {
            FXTTRACE_ASYNC_INSTANT("phase", "phase", phase);
        }
        checkpoint();
    }
}

static void one_duration(void) {
    FXTTRACE_DURATION("time", "nap");
    checkpoint();
}

static void durations(void) {
    one_duration();
    one_duration();
}

int main(int argc, char **argv) {
#define SCENARIO(name) \
    { #name, name }
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        SCENARIO(macros),
        SCENARIO(unmanaged),
        SCENARIO(categories),
        SCENARIO(odd_text),
        SCENARIO(known_categories),
        SCENARIO(long_names),
        SCENARIO(phases),
        SCENARIO(durations),
        SCENARIO(forks),
        SCENARIO(signals_inside_fork),
        SCENARIO(forks_among_writers),
        SCENARIO(forks_beside_a_deaf_manager),
        SCENARIO(main_thread_ends_first),
        SCENARIO(cancelled_thread),
        SCENARIO(unloads),
        SCENARIO(reuses_descriptors),
        SCENARIO(hands_flows_over),
        SCENARIO(threads_without_an_index),
        SCENARIO(made_names),
        SCENARIO(many_threads),
        SCENARIO(thread_churn),
        SCENARIO(traces_in_destructors),
        SCENARIO(idle_thread),
        SCENARIO(writers_until_told),
        SCENARIO(paused_thread),
        SCENARIO(writers_until_killed),
    };
    int fd = open(BOARD_FILE, O_RDWR);
    board = mmap(NULL, sizeof *board, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    CHECK(argc == 2 && board != MAP_FAILED && close(fd) == 0);
    for (size_t i = 0; i < sizeof scenarios / sizeof *scenarios; i++) {
        if (strcmp(argv[1], scenarios[i].name) == 0) {
            scenarios[i].run();
            return 0;
        }
    }
    return 2;
}
