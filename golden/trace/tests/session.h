/* A manager in the test's process, and one traced program. Tests run in a scratch folder. */
#ifndef TRACE_TESTS_SESSION_H
#define TRACE_TESTS_SESSION_H

#include <sys/types.h>

#include <fxtmanager/manager.h>

#include "archive.h"
#include "support/files.h"

#define CONFIG(...) ((struct fxtmanager_config){__VA_ARGS__})

struct session {
    struct fxtmanager *manager;
    struct board *board;
    struct archive archive;
    pid_t subject;
    char alerts[64];
    uint64_t dropped;
};

/* A new, zero-filled board. */
struct board *board_make(void);
void board_free(struct board *board);

/* SUBJECT in the environment replaces the usual program. `address` may be NULL. */
pid_t spawn_subject(const char *program, const char *scenario, const char *address);
int wait_for(pid_t pid);

/* Initializes and starts a trace. */
void session_open(struct session *session, struct fxtmanager_config config);
void session_initialize(struct session *session, struct fxtmanager_config config);
void session_start(struct session *session, enum fxtmanager_disposition disposition);
void session_stop(struct session *session, bool write_results);
void session_terminate(struct session *session);

void session_spawn(struct session *session, const char *scenario, uint64_t parameter);

/* Lets the program run up to this checkpoint. */
void session_reach(struct session *session, unsigned checkpoint);

/* Lets it run to its end, and returns its wait status. */
int session_await_end(struct session *session);

/* Expects a clean exit, ends the trace and checks the archive. */
void session_finish(struct session *session);
void session_free(struct session *session);

/* Adds to the uint64_t at `context`. */
void add_drops(void *context, const struct fxtmanager_stats *stats);

#endif
