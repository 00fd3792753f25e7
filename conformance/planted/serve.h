/* The long-lived mode of the adapter protocol. */
#ifndef PLANTED_SERVE_H
#define PLANTED_SERVE_H

/* Returns at once unless the mode is offered. Then it returns in a new process for each input, with
 * standard input and output in place: the plain reader and writer keep their state in globals. */
void serve_if_offered(void);

#endif
