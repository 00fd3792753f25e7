/* fxttool record: its command line, its child and its statistics. */
#ifndef TOOLS_FXTTOOL_RECORD_H
#define TOOLS_FXTTOOL_RECORD_H

#include <signal.h>
#include <sys/types.h>

#include <fxtmanager/manager.h>

#include "core/arena.h"
#include "fxttool/command.h"

struct word_list {
    const char **items;
    size_t count;
};

/* What the command line asks for. */
struct request {
    struct fxtmanager_config config;
    struct fxtmanager_spec specs[FXTMANAGER_MAX_SPECS];
    struct word_list categories;
    struct word_list triggers; /* the alerts that stop the trace */
    struct fxl_arena copies;   /* what the others point into */
    char **argv;
    uint64_t duration_ns; /* 0: none */
    bool detaches;
    bool decouples;
    bool json;
    const char *report_path;
    const char *transcript_path;
};

extern const struct option_spec record_specs[];

/* False if the job is done: return its status. Either way, free the request. */
bool request_read(struct request *request, struct job *job);
void request_free(struct request *request);

/* The program that is recorded. */
struct child {
    pid_t pid;   /* 0 once it has ended */
    int status;  /* as a shell has it */
    int signals; /* a signalfd */
    sigset_t earlier_mask;
    bool spares_stdout; /* its standard output goes to standard error */
};

/* From here on, signals that would end this process wait for child_poll. False, with errno. */
bool child_catch_signals(struct child *child);

/* Returns 0 or an errno. */
int child_launch(struct child *child, char **argv, const char *manager_address);

/* Notes if the child has ended. Returns a signal that asks this process to end, or 0;
 * `*is_shared` then says that the terminal has sent it to the child too. */
int child_poll(struct child *child, bool *is_shared);

/* Sends the signal, unless it is 0, and waits; after some seconds, or another signal, it kills. */
void child_end(struct child *child, int number);

/* To a process and all that are below it now. */
void signal_family(pid_t head, int number);

/* Keeps the start of the job's output, if it is a file, and says so. Discard the output after it.
 */
void salvage_trace(struct job *job);

/* One line of text, or the element of a JSON array at that position. */
void write_provider_stats(FILE *stream, const struct fxtmanager_stats *stats, bool json,
                          size_t position);

/* A fault or a failure, on standard error. */
void complain_of_event(const char *program, const struct fxtmanager_event *event);

#endif
