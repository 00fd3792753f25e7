/* What a run leaves for a step of GitHub Actions, beside its log: annotations and a job summary. */
#ifndef TOOLS_FXTLINT_GITHUB_STEP_H
#define TOOLS_FXTLINT_GITHUB_STEP_H

#include "report.h"

struct step;

/* Returns NULL without memory. */
struct step *step_new(void);
void step_free(struct step *step);

/* The digest of the next file. Returns false without memory. */
bool step_add(struct step *step, const char *digest, size_t length);

void step_annotate(const struct step *step, const struct report *report,
                   const struct run_result *run);

/* Markdown of at most `room` bytes. */
void step_summarize(const struct step *step, const struct run_result *run, FILE *stream,
                    size_t room);

/* Appends that to the file that the runner names, if it does. Says why if it fails. */
bool step_save_summary(const struct step *step, const struct run_result *run);

#endif
