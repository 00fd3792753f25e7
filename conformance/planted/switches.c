#include "switches.h"

#include <ctype.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

#include "bytes.h"

enum {
    NAME_BYTES = 64
};

static struct bug_state {
    char name[NAME_BYTES];
    bool on;
    bool reached;
} * states;
static size_t state_count;

static void print_reached(void) {
    struct buffer names = {0};
    for (size_t i = 0; i < state_count; i++) {
        if (states[i].reached) {
            append(&names, states[i].name, strlen(states[i].name));
            append(&names, "\n", 1);
        }
    }
    write_all(&names, stderr);
    free(names.data);
}

/* A_NAME in the table is a-name on the command line. */
static void name_bugs(const struct bug_row *rows, size_t count) {
    states = allocate(count * sizeof *states);
    state_count = count;
    for (size_t i = 0; i < count; i++) {
        for (size_t k = 0; k < NAME_BYTES - 1 && rows[i].name[k]; k++) {
            states[i].name[k] = (char)(rows[i].name[k] == '_' ? '-' : tolower(rows[i].name[k]));
        }
    }
}

static void turn_on(const char *name) {
    for (size_t i = 0; i < state_count; i++) {
        if (strcmp(states[i].name, name) == 0) {
            states[i].on = true;
            return;
        }
    }
    fprintf(stderr, "no bug is named '%s'; --list has the names\n", name);
    exit(2);
}

void choose_bugs(char **argv, const struct bug_row *rows, size_t count) {
    name_bugs(rows, count);
    for (char **word = argv + 1; *word; word++) {
        if (strcmp(*word, "--bug") == 0 && word[1]) {
            turn_on(*++word);
        } else if (strcmp(*word, "--reached") == 0) {
            atexit(print_reached);
        } else if (strcmp(*word, "--list") == 0) {
            for (size_t i = 0; i < count; i++) {
                printf("%s\t%d\t%s\n", states[i].name, rows[i].batch, rows[i].description);
            }
            exit(0);
        } else {
            fprintf(stderr,
                    "Usage: %s [OPTION...] <INPUT\n"
                    "  --bug NAME  plant this bug; may be repeated\n"
                    "  --list      print the name, batch and description of each bug\n"
                    "  --reached   name on standard error the bugs that this input reaches\n",
                    argv[0]);
            exit(2);
        }
    }
}

bool bug(int id) {
    states[id].reached = true;
    return states[id].on;
}

uint64_t mistake(int id, uint64_t right, uint64_t wrong) {
    return bug_if(id, wrong != right) ? wrong : right;
}

uint64_t narrow(int id, uint64_t value, unsigned width) {
    return mistake(id, value, bits(value, 0, width - 1));
}

uint64_t sign_extend(int id, uint64_t value, unsigned width) {
    uint64_t sign = UINT64_C(1) << (width - 1);
    return mistake(id, value, (bits(value, 0, width - 1) ^ sign) - sign);
}

uint64_t cap(int id, uint64_t value, uint64_t most) {
    return bug_if(id, value > most) ? most : value;
}

uint64_t through_double(int id, uint64_t value) {
    double rounded = (double)value;
    return mistake(id, value, rounded < 0x1p64 ? (uint64_t)rounded : UINT64_MAX);
}

void crash_if(int id, bool applies) {
    if (bug_if(id, applies)) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
}

void hang_if(int id, bool applies) {
    while (bug_if(id, applies)) {
        pause();
    }
}
