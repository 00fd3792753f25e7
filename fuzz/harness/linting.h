/* Runs the FXT parser, and checks what must hold of any run. */
#ifndef FUZZ_HARNESS_LINTING_H
#define FUZZ_HARNESS_LINTING_H

#include <fxtlint/parser.h>

#include "fxt/rules.h"
#include "harness/harness.h"

/* All zeros is the parser's default, with the input in one piece. But the timeline then has no
 * prelude, which would hold the whole of a short trace. */
struct lint_setup {
    bool notes;
    bool no_hints;
    bool no_timeline;
    bool no_accept_path;
    bool decline; /* a second pass */
    uint64_t max_per_rule;
    uint64_t table_memory;
    uint64_t timeline_memory;
    size_t prelude; /* events */
    enum fxtlint_ending ending;
    struct choices *pieces;
    fxtlint_record_fn *on_record; /* its result is ignored */
    void *context;
    uint64_t stop_after; /* this many records, the callback stops the parser */
};

struct lint_result {
    enum fxtlint_status status; /* OK, LIMIT or STOPPED */
    uint64_t errors;
    uint64_t counts[RULE_COUNT];
    struct fxt_text_buffer
        transcript; /* a line for each finding, each record if asked for, and the end */
    struct fxt_text_buffer verdicts; /* only the rule and place of each finding */
};

struct lint_result lint(struct fxt_bytes input, const struct lint_setup *setup);
void lint_result_free(struct lint_result *result);

/* Padding that is long enough for its body to read as several records. */
bool has_long_padding(struct fxt_bytes input);

bool has_finding(const struct lint_result *result, enum fxl_rule rule, uint64_t record);

/* Fails with the findings if there is an error. */
void require_no_error(const struct lint_result *result, const char *property);

/* Now and then a limit that a small trace can reach; otherwise 0. */
uint64_t choose_memory(struct choices *choices);
enum fxtlint_ending choose_ending(struct choices *choices);

/* What a container's decoder might say about that ending. */
const char *ending_detail(enum fxtlint_ending ending);

/* The properties of the parser. */
void check_parser(struct fxt_bytes input, struct choices *choices);

#endif
