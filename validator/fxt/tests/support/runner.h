/* Runs the parser over a trace, second pass included, and keeps what it reports. */
#ifndef TESTS_RUNNER_H
#define TESTS_RUNNER_H

#include <fxtlint/parser.h>

#include "trace.h"

enum {
    MAX_RULES = 128
};

/* All zero is the parser's default, with the bytes in one piece. But the timeline then has no
 * prelude, which would hold the whole of a short trace and leave the other ways untested. */
struct settings {
    size_t chunk;
    bool big_endian;
    bool reference_only; /* turns the accept path off */
    bool keep_records;
    size_t stop_after; /* this many kept records, the callback stops the parser */
    bool notes;
    bool no_timeline;
    bool windowed;
    bool decline; /* refuses a second pass */
    enum fxtlint_ending ending;
    uint64_t max_per_rule;
    uint64_t table_memory;
    uint64_t timeline_memory;
    size_t prelude; /* events */
};

struct kept_finding {
    const struct fxtlint_rule *rule;
    uint64_t record;
    uint64_t offset;
    uint64_t value;
    uint64_t bad_bits;
    char *text; /* from describe_finding */
};

struct kept_record {
    enum fxt_kind kind;
    struct fxt_source source; /* without the data pointer */
    size_t findings_before;
    char *text;       /* from describe_record */
    uint64_t members; /* from hash_members */
};

struct outcome {
    char label[200];
    enum fxtlint_status status;
    char failure[200];
    bool second_pass;
    uint64_t record_count;
    uint64_t totals[MAX_RULES]; /* by the rule's position */
    struct kept_finding *findings;
    size_t count;
    struct kept_record *records;
    size_t kept_count;
};

/* Returns the parser. */
struct fxtlint_parser *with_prelude(struct fxtlint_parser *parser, size_t events);

/* Both fail the test if a finding or a record breaks what the public headers promise of all. */
struct outcome run_bytes(const char *label, const void *bytes, size_t length,
                         struct settings settings);
struct outcome run_trace(const struct trace *trace, struct settings settings);
void free_outcome(struct outcome *outcome);

/* The rule with this id, which must exist. */
const struct fxtlint_rule *rule_named(const char *id);

/* As the parser counted them. */
uint64_t total_of(const struct outcome *outcome, const char *rule);
uint64_t total_at_least(const struct outcome *outcome, enum fxtlint_severity severity);

/* The first that matches, or NULL. */
const struct kept_finding *finding_of(const struct outcome *outcome, const char *rule,
                                      uint64_t record);
const struct kept_finding *finding_on(const struct outcome *outcome, uint64_t record,
                                      enum fxtlint_severity at_least);
const struct kept_record *record_at(const struct outcome *outcome, uint64_t offset);

#endif
