/* What one file adds to the annotations and the job summary, which are made when the run ends. It
 * is plain bytes, so that a worker can send it. */
#ifndef TOOLS_FXTLINT_GITHUB_DIGEST_H
#define TOOLS_FXTLINT_GITHUB_DIGEST_H

#include "report.h"

enum {
    /* GitHub's limits for a step. It drops later annotations, and the whole of a larger summary. */
    MOST_ANNOTATIONS = 10, /* of each severity */
    MOST_SUMMARY_BYTES = 1 << 20,
    /* In place of a rule's position, for a file that could not be checked. */
    UNCHECKED_FILE = MOST_RULES
};

/* The first three are the parts of the summary. */
enum entry_kind {
    ENTRY_FILE_ROW,
    ENTRY_FINDING_ROW,
    ENTRY_CLEAN_ROW, /* of a file without findings */
    ENTRY_ANNOTATION
};

/* In a digest, each is followed by its line and a NUL. The rest is for an annotation. */
struct entry {
    enum entry_kind kind;
    enum grade grade;
    uint32_t rule;    /* its position */
    uint32_t earlier; /* findings of this rule in this file */
};

struct digest {
    FILE *stream;
    char *bytes;
    size_t length;
    uint32_t annotations[MOST_RULES];
};

/* Returns false without memory. */
bool digest_open(struct digest *digest);

void digest_finding(struct digest *digest, const struct file_result *file,
                    const struct fxtlint_finding *finding, enum grade grade);

/* Leaves `bytes` for the caller to free. It is NULL if memory ran out. */
void digest_close(struct digest *digest, const struct file_result *file);

/* Returns the line of the entry at `*at`, and moves past it. */
const char *digest_next(const char **at, struct entry *entry);

#endif
