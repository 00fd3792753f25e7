/* Harms CTF streams without packets from a seed, and measures salvage against what they held. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "common/help.h"
#include "common/options.h"
#include "common/system.h"
#include "damage/ctf/stream_trial.h"
#include "damage/report.h"
#include "support/trace.h"

static const char program[] = "damage ctf";

enum {
    OPTION_SEED,
    OPTION_TRIALS,
    OPTION_TRIAL,
    OPTION_HELP,
    FEWEST_EVENTS = 60,
    MOST_EVENTS = 600,
    SHOWN_FAILURES = 12
};

static const struct option_spec specs[] = {
    [OPTION_SEED] = {"seed", "N", "of the streams and the harms (default: a fresh one)", 0},
    [OPTION_TRIALS] = {"trials", "N", "on each layout; the harms take turns (1000)", 0},
    [OPTION_TRIAL] = {"trial", "N", "run only this trial, and list what it loses and invents", 0},
    [OPTION_HELP] = {"help", NULL, "show this help", 'h'},
    {0},
};

struct request {
    uint64_t numbers[OPTION_HELP]; /* by option */
    uint32_t layout_bits;
};

static void write_help(FILE *stream) {
    fputs("Usage: tools/dev damage ctf [OPTION...] [LAYOUT...]\n\n"
          "Each trial writes a CTF stream without packets, of 60 to 600 events, harms it in one\n"
          "place and reads it. The status is 1 unless 99% of the trials of each layout lose at\n"
          "most 3 untouched events and invent at most 2. tools/damage/ctf/stream_trial.h says how\n"
          "events are counted.\n\n",
          stream);
    options_write_help(stream, specs);
    fputs("\nLayouts:\n", stream);
    for (size_t i = 0; i < LAYOUTS; i++) {
        fprintf(stream, "  %-8s %s\n", layouts[i].name, layouts[i].description);
    }
    fputs("\nHarms:", stream);
    for (size_t i = 0; i < STREAM_HARMS; i++) {
        fprintf(stream, " %s", stream_harm_name(i));
    }
    fputc('\n', stream);
}

static struct stream_result run_trial(uint64_t seed, size_t layout, uint64_t number, FILE *log) {
    seed = fxl_random(&seed) ^ layout;
    seed = fxl_random(&seed) ^ number;
    struct written_stream stream;
    size_t events = FEWEST_EVENTS + random_below(&seed, MOST_EVENTS - FEWEST_EVENTS + 1);
    stream_write(&stream, &layouts[layout], events, fxl_random(&seed));
    struct damaged damaged;
    stream_strike(&damaged, &stream, (size_t)(number % STREAM_HARMS), fxl_random(&seed));
    if (log) {
        print_pieces(&damaged);
    }
    struct stream_result result = stream_judge(&damaged, &stream, log);
    damaged_free(&damaged);
    stream_free(&stream);
    return result;
}

static bool run_layout(const struct request *request, size_t layout) {
    uint64_t only = request->numbers[OPTION_TRIAL];
    uint64_t trials = only ? 1 : request->numbers[OPTION_TRIALS];
    uint64_t failures[SHOWN_FAILURES];
    uint64_t failed = 0;
    uint64_t lost = 0;
    uint64_t invented = 0;
    uint64_t shifted = 0;
    for (uint64_t i = 0; i < trials; i++) {
        uint64_t number = only ? only : i + 1;
        struct stream_result result =
            run_trial(request->numbers[OPTION_SEED], layout, number, only ? stdout : NULL);
        if (!is_within_limits(result) && failed++ < SHOWN_FAILURES) {
            failures[failed - 1] = number;
        }
        lost += result.lost;
        invented += result.invented;
        shifted += result.is_shifted;
    }
    printf("%-8s %8" PRIu64 "/%-6" PRIu64 " %6" PRIu64 " %8" PRIu64 " %7" PRIu64 " ",
           layouts[layout].name, trials - failed, trials, lost, invented, shifted);
    for (uint64_t i = 0; i < failed && i < SHOWN_FAILURES; i++) {
        printf(" #%" PRIu64 ":%s", failures[i],
               stream_harm_name((size_t)(failures[i] % STREAM_HARMS)));
    }
    putchar('\n');
    return failed <= trials / 100;
}

static bool take_layout(const char *name, struct request *request) {
    for (size_t i = 0; i < LAYOUTS; i++) {
        if (strcmp(name, layouts[i].name) == 0) {
            request->layout_bits |= UINT32_C(1) << i;
            return true;
        }
    }
    usage_error(program, "there is no layout '%s'", name);
    return false;
}

int main(int argc, char **argv) {
    struct options options = {.program = program, .specs = specs, .rest = argv + (argc > 0)};
    uint64_t fresh = now_ms() << 24 ^ (uint64_t)getpid();
    struct request request = {
        .numbers = {[OPTION_SEED] = fxl_random(&fresh) >> 32, [OPTION_TRIALS] = 1000}};
    program_start();
    for (int option = 0; (option = options_next(&options)) != OPTIONS_END;) {
        if (option == OPTION_HELP) {
            return (int)show_help(program, write_help);
        }
        if (option == OPTIONS_OPERAND
                ? !take_layout(options.value, &request)
                : option < 0 || !options_number(&options, &request.numbers[option])) {
            return STATUS_TROUBLE;
        }
    }
    printf("--seed %" PRIu64 "\n\nlayout     within limits   lost invented shifted  past limits\n",
           request.numbers[OPTION_SEED]);
    bool passes = true;
    for (size_t i = 0; i < LAYOUTS; i++) {
        if (!request.layout_bits || request.layout_bits >> i & 1) {
            passes &= run_layout(&request, i);
        }
    }
    if (fflush(stdout) != 0) {
        return STATUS_TROUBLE;
    }
    return passes ? STATUS_CLEAN : STATUS_FAULTY;
}
