/* The reports of a run. Each keeps what an adapter printed as plain text. */
#ifndef CONFORM_REPORT_H
#define CONFORM_REPORT_H

#include "common/emitter.h"
#include "runner/causes/causes.h"
#include "runner/known.h"

struct summary {
    const struct settings *settings;
    const char *implementation;
    const struct result *results;
    size_t count;
    struct causes causes;
    struct known known;
    const char *update_command;
    size_t totals[VERDICT_COUNT];
    size_t new_failures;
    size_t stale;
    const char *empty_run; /* why the passes prove nothing, or NULL */
};

/* For a terminal: the causes and the totals, and before them each result as it comes if the user
 * asked for that or for one case. */
bool shows_each_result(const struct summary *summary);
void write_text_result(FILE *stream, const struct result *result);
void write_text_summary(FILE *stream, const struct summary *summary);

void write_json_report(FILE *stream, const struct summary *summary);
void write_junit_report(FILE *stream, const struct summary *summary);

/* The parts of the JSON report that the fuzzer's has too. */
void open_json_report(struct emitter *json, const char *mode, const char *name,
                      const char *version);
void emit_excerpts(struct emitter *json, const struct result *result);

#endif
