/* The traced program: `subject SCENARIO`. It exits 0 unless something that it can see is wrong. */
#ifndef TRACE_TESTS_SUBJECT_H
#define TRACE_TESTS_SUBJECT_H

#include <pthread.h>
#include <stdlib.h>

#include <fxttrace/trace.h>

#include "board.h"

#define CHECK(condition) ((condition) ? (void)0 : give_up(#condition))

extern struct board *board;

_Noreturn void give_up(const char *condition);

/* Tells the test, and waits until it may go on. */
void checkpoint(void);

void mark(uint64_t id);

void forks(void);
void signals_inside_fork(void);
void forks_among_writers(void);
void forks_beside_a_deaf_manager(void);
void unloads(void);
void reuses_descriptors(void);
void main_thread_ends_first(void);
void cancelled_thread(void);

void hands_flows_over(void);
void many_threads(void);
void thread_churn(void);
void traces_in_destructors(void);
void idle_thread(void);
void paused_thread(void);
void writers_until_told(void);
void writers_until_killed(void);

#endif
