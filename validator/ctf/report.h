/* Where findings go, and why a job was given up. One report serves all the files of an input. */
#ifndef FXL_CTF_REPORT_H
#define FXL_CTF_REPORT_H

#include "core/compiler.h"
#include "core/map.h"
#include "core/reporter.h"
#include "ctf/rules.h"

struct ctf_place {
    const char *file;
    uint64_t record; /* byte offset of the packet or event */
    uint64_t offset;
    uint32_t line; /* from 1 in the text of the metadata; else 0 */
    uint32_t column;
};

/* It points into itself, so it must stay where ctf_report_start found it. */
struct ctf_report {
    struct fxl_reporter reporter;
    uint64_t counts[CTF_RULE_COUNT];
    const char *root; /* files are named from this folder on; may be NULL */
    struct fxl_budget budget;
    struct fxl_text failure; /* empty unless the job was given up */
    struct fxl_text quoted[2];
    unsigned last_quoted;
};

void ctf_report_start(struct ctf_report *report, fxtlint_finding_fn *on_finding, void *context);

FXL_PRINTF(4)
void ctf_report(struct ctf_report *report, enum ctf_rule rule, struct ctf_place place,
                const char *format, ...);

FXL_PRINTF(5)
void ctf_report_with_hint(struct ctf_report *report, enum ctf_rule rule, struct ctf_place place,
                          const char *hint, const char *format, ...);

/* Text from the trace, quoted and escaped for a message. The last two results are valid. */
const char *ctf_quote(struct ctf_report *report, const char *text);

/* Gives the job up. The first reason stands. Both return false. */
FXL_PRINTF(3) bool ctf_fail(struct ctf_report *report, const char *file, const char *format, ...);
bool ctf_fail_memory(struct ctf_report *report, const char *file);

/* As fxl_map_at, but without memory it also gives the job up. */
void *ctf_map_at(struct ctf_report *report, struct fxl_map *map, uint64_t first, uint64_t second);

static inline bool ctf_given_up(const struct ctf_report *report) {
    return report->failure.length > 0 || report->reporter.stopped;
}

uint64_t ctf_error_count(const struct ctf_report *report);

#endif
