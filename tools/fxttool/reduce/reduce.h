/* A reduction makes candidates from the smallest trace so far, and keeps each that still fails. */
#ifndef TOOLS_FXTTOOL_REDUCE_REDUCE_H
#define TOOLS_FXTTOOL_REDUCE_REDUCE_H

#include "fxt/rules.h"
#include "fxttool/reduce/anatomy.h"
#include "fxttool/reduce/program.h"

/* Bytes that --anonymize could not replace. */
struct leftover {
    enum part_kind kind;
    size_t at;
    size_t length;
};

struct reduction {
    struct job *job;
    const struct fxtlint_rule *rule; /* NULL with a program */
    struct program program;
    uint64_t seconds;
    struct fxl_budget budget;
    uint64_t table_memory;
    uint64_t timeline_memory;
    unsigned perfetto_release; /* 0 for the newest */

    struct trace best;
    uint64_t counts[RULE_COUNT]; /* of its findings */
    uint64_t first_hint;         /* a hash of the hint that the finding has in the input, or 0 */
    bool hint_changed;
    uint64_t deadline_ms;
    uint64_t trials;
    uint64_t kept_trials;
    bool out_of_time;
    bool failed; /* the cause has been printed */

    struct leftover *leftovers;
    size_t leftover_count;
    size_t leftover_capacity;
};

static inline bool goes_on(const struct reduction *reduction) {
    return !reduction->failed && !reduction->out_of_time;
}

/* trial.c */

/* Judges the input, which is `best`. False, with a message, unless it fails. */
bool trial_first(struct reduction *reduction);

void trial_start_clock(struct reduction *reduction);

/* A candidate's bytes, to be filled in. False if there is no room or no time, or if it is empty. */
bool trial_begin(struct reduction *reduction, struct trace *candidate, size_t length);

/* Makes the candidate the best if it still fails, and frees it otherwise. */
bool trial_end(struct reduction *reduction, struct trace *candidate);

/* Ends the reduction with a message, and returns false. */
bool trial_no_memory(struct reduction *reduction);

/* records.c. Definitions stay while a kept record refers to them. `keeps_context` likewise keeps
 * the magic, provider and initialization records that are in force for it. */
void drop_records(struct reduction *reduction, bool keeps_context);

/* inside.c: arguments, and words of long texts, payloads and damage. */
void shrink_pieces(struct reduction *reduction);

/* anonymize.c. It lists the leftovers. */
void anonymize(struct reduction *reduction);

/* report.c */
struct summary {
    size_t input_bytes;
    size_t input_records;
    bool finished;
    bool anonymized;
};

void report_text(FILE *stream, const struct reduction *reduction, const struct summary *summary);
void report_json(FILE *stream, const struct reduction *reduction, const struct summary *summary);

#endif
