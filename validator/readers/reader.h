/* The formats that can be read. Each is one row of the table in readers.c. */
#ifndef FXL_READERS_READER_H
#define FXL_READERS_READER_H

#include "core/reporter.h"
#include "readers/observer.h"
#include "records/reading.h"
#include "targets/rules.h"

enum {
    FXL_MAX_READER_RULES = 128
};

struct fxl_check_options {
    bool notes;
    uint64_t max_per_rule; /* 0: no cap */
    uint64_t table_memory; /* both are 0 for the reader's default */
    uint64_t timeline_memory;
    /* For FXT records alone. */
    bool timeline;
    bool windowed;
    bool accept_path;
    fxl_rule_set targets;
    unsigned perfetto_release; /* 0 for the newest */
};

/* One input being checked. */
struct fxl_check {
    const char *path;
    struct fxl_input *input; /* at its start; NULL for a folder */
    struct fxl_check_options options;
    /* May be NULL. A pipe has to be replayable for it. */
    const struct fxl_observer *observer;
    const struct fxl_surveyor *surveyor; /* may be NULL; only FXT's reader tells it anything */
    fxtlint_finding_fn *on_finding;
    /* Adds to a rule's total, printed or not. fxl_run_check does so for the reporter's. */
    void (*on_count)(void *context, const struct fxtlint_rule *rule, uint64_t count);
    fxl_progress_fn *on_progress; /* never NULL */
    void *context;

    /* For the reader: ready for its rules. It should give up once this is `stopped`. */
    struct fxl_reporter reporter;
    uint64_t counts[FXL_MAX_READER_RULES];
    bool zstd; /* FXT's reader sets it for an archive that is compressed with that */

    /* From the reader. */
    uint64_t records;
    bool foreign;            /* the input turned out to be no trace of this format */
    struct fxl_text failure; /* why the check is not complete: I/O, a limit, an unread version */
};

struct fxl_reader {
    const char *name;    /* the report's "format", and the folder of its cases in corpus/ */
    const char *counted; /* what `records` counts, such as "call" */
    /* A row with only an id and a severity is the rule of that id in an earlier reader. */
    const struct fxtlint_rule *rules;
    size_t rule_count;
    bool holds_fxt; /* FXT's rules apply too */
    bool rewinds;   /* so a pipe has to be copied */
    /* Either may be NULL. The first may only peek. The second says whether this very folder is a
     * trace; a folder with only such traces under it is one input too. */
    bool (*recognises)(struct fxl_input *input);
    bool (*is_trace_folder)(const char *path);
    void (*check)(struct fxl_check *check);
    /* May be NULL. It returns false if a callback did, and otherwise after a message that says why.
     * A damaged input is no such case: its errors are listed and counted. */
    bool (*give_records)(struct fxl_reading *reading);
    /* The category of the events that it adds as remarks, or NULL. */
    const char *remarks;
    /* If the format has no times: how far apart it lays the calls. Otherwise 0. */
    uint64_t ns_per_call;
};

extern const struct fxl_reader fxl_apitrace_reader;
extern const struct fxl_reader fxl_fxt_reader;
extern const struct fxl_reader fxl_buffer_reader;
extern const struct fxl_reader fxl_fifo_reader;
extern const struct fxl_reader fxl_ctf_reader;

/* NULL past the last. */
const struct fxl_reader *fxl_reader_at(size_t index);

/* The first that recognises it, or NULL. */
const struct fxl_reader *fxl_reader_of_input(struct fxl_input *input);
const struct fxl_reader *fxl_reader_of_folder(const char *path);

/* For a path that has been opened; "-" is standard input. A folder that is no trace itself goes to
 * CTF's reader, which searches under it. */
const struct fxl_reader *fxl_reader_of(const char *path, struct fxl_input *input);

/* Why the input cannot be read as one trace, if it is an archive of files; or NULL. It peeks.
 * One whose first file is FXT is left to FXT's reader, which finds the records between the headers.
 */
const char *fxl_archive_refusal(struct fxl_input *input);

/* Needs the first group of members, and zeros in the rest. With a NULL reader, the input is
 * recognised; FXT's reader takes what is not, as it finds records without a magic or says what
 * the input is instead. Returns the reader. */
const struct fxl_reader *fxl_run_check(const struct fxl_reader *reader, struct fxl_check *check);

/* For fxl_run_check: reads a format that does not hold FXT once more, for the check's observer. */
void fxl_observe_converted(const struct fxl_reader *reader, struct fxl_check *check);

static inline bool fxl_is_shared_rule(const struct fxtlint_rule *rule) {
    return rule->summary == NULL;
}

#endif
