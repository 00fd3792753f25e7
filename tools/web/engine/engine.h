/* What the page calls. The trace is standard input, and each answer is JSON on standard output.
 * An instance of the module does one job and is then dropped whole. */
#ifndef TOOLS_WEB_ENGINE_H
#define TOOLS_WEB_ENGINE_H

#include <stdbool.h>
#include <stdint.h>

enum {
    RECOVERED_FD = 3
};

/* What `fxtlint --list-rules --format json` prints. */
void web_list_rules(void);

/* {"file": as in fxtlint's JSON report, "strip": as strip_write gives it} */
void web_check(bool for_perfetto);

/* Writes the new trace to RECOVERED_FD. The answer is like that of `fxttool recover --format json`,
 * but lists only the first changes. It has "change_count", and a "failure" if there is no trace. */
void web_recover(void);

/* Reading records. All its state is in the module's memory, so a copy of that, taken between two
 * calls, is a place to go on from. First comes open, which returns false without memory. */
bool web_records_open(void);

/* Reads one piece. Returns false once the trace, or the task that was set below, has ended. */
bool web_records_step(void);

/* Every record that starts here or later is still to come. */
uint64_t web_records_position(void);

/* How many records have come, which is also the number of the next. */
uint64_t web_records_count(void);

/* Every record that has come starts before here. */
uint64_t web_records_frontier(void);

/* A task: to count only the records that start before `offset`. */
void web_records_stop_at(uint64_t offset);

/* A task: to list the records from number `first` up to, but without, number `end`. */
void web_records_list(uint64_t first, uint64_t end);

/* What has been listed: {"records": [...], "more": ...}, and perhaps a "failure". */
void web_records_answer(void);

#endif
