#include "damage/report.h"

#include <inttypes.h>
#include <stdio.h>

static const char *const fate_names[FATES] = {"lost", "invented", "undecidable", "suspect"};

static void keep_worst(struct worst *worst, size_t count, uint64_t trial) {
    if (count > worst->count) {
        *worst = (struct worst){count, trial};
    }
}

static void count_trial(struct worst *trials, uint64_t trial) {
    if (trials->count++ == 0) {
        trials->trial = trial;
    }
}

void tally_add(struct tally *tally, uint64_t trial, const struct result *result,
               struct limits limits) {
    tally->trials++;
    if (!result) {
        count_trial(&tally->stopped, trial);
        return;
    }
    tally->within_limits += !is_past_limits(result, limits);
    for (size_t i = 0; i < FATES; i++) {
        keep_worst(&tally->records[i], result->score.records[i], trial);
    }
    keep_worst(&tally->hidden, result->hidden, trial);
    if (has_two_verdicts(result)) {
        count_trial(&tally->two_verdicts, trial);
    }
}

bool tally_passes(const struct tally *tally) {
    return tally->within_limits == tally->trials && tally->two_verdicts.count == 0;
}

void print_heading(void) {
    printf("%-9s %-11s %14s %14s %14s\n", "source", "harm", "lost", "invented", "within limits");
}

static void print_worst(struct worst worst) {
    char trial[32] = "";
    if (worst.count > 0) {
        (void)snprintf(trial, sizeof trial, "#%" PRIu64, worst.trial);
    }
    printf(" %8zu %-5s", worst.count, trial);
}

static void print_if_any(const char *label, struct worst worst) {
    if (worst.count > 0) {
        printf("  %s %zu #%" PRIu64, label, worst.count, worst.trial);
    }
}

void print_tally(const char *source, enum harm harm, const struct tally *tally) {
    printf("%-9s %-11s", source, harms[harm].name);
    print_worst(tally->records[FATE_LOST]);
    print_worst(tally->records[FATE_INVENTED]);
    printf(" %6" PRIu64 "/%-6" PRIu64 " %s", tally->within_limits, tally->trials,
           tally_passes(tally) ? "ok  " : "FAIL");
    print_if_any("hidden", tally->hidden);
    print_if_any(fate_names[FATE_UNDECIDABLE], tally->records[FATE_UNDECIDABLE]);
    print_if_any(fate_names[FATE_SUSPECT], tally->records[FATE_SUSPECT]);
    print_if_any("two-verdicts", tally->two_verdicts);
    print_if_any("stopped", tally->stopped);
    putchar('\n');
    fflush(stdout);
}

void print_markdown(const struct column *columns, size_t count) {
    printf("| Harm: lost / invented |");
    for (size_t i = 0; i < count; i++) {
        printf(" `%s` |", columns[i].source);
    }
    printf("\n| --- |");
    for (size_t i = 0; i < count; i++) {
        printf(" ---: |");
    }
    putchar('\n');
    for (size_t harm = 0; harm < HARMS; harm++) {
        if (count == 0 || columns[0].tallies[harm].trials == 0) {
            continue;
        }
        printf("| %s |", harms[harm].description);
        for (size_t i = 0; i < count; i++) {
            const struct worst *records = columns[i].tallies[harm].records;
            printf(" %zu / %zu |", records[FATE_LOST].count, records[FATE_INVENTED].count);
        }
        putchar('\n');
    }
}

void print_pieces(const struct damaged *damaged) {
    size_t at = 0;
    for (size_t i = 0; i < damaged->count; at += damaged->pieces[i++].length) {
        const struct piece *piece = &damaged->pieces[i];
        printf("input %zu-%zu: ", at, at + piece->length - 1);
        if (piece->origin == ORIGIN_FOREIGN) {
            puts("foreign bytes");
        } else {
            printf("the %s trace from %zu%s\n",
                   piece->origin == ORIGIN_FIRST ? "original" : "appended",
                   damaged_source_offset(damaged, piece),
                   piece->doubtful ? ", in the damaged member" : "");
        }
    }
}

void print_miss(void *context, const struct miss *miss) {
    (void)context;
    printf("%s: %zu bytes at ", fate_names[miss->fate], miss->record.length);
    if (miss->in_output) {
        printf("output %zu, after input %zu:", miss->offset, miss->near);
    } else {
        printf("input %zu:", miss->offset);
    }
    for (size_t i = 0; i < miss->record.length && i / FXT_WORD_BYTES < 3; i++) {
        printf("%s%02x", i % FXT_WORD_BYTES ? "" : " ", miss->record.data[i]);
    }
    putchar('\n');
}
