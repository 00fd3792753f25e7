/* The line protocol of docs/provider-conformance.md, from the side that asks. */
#ifndef CONFORM_PROVIDER_ADAPTER_H
#define CONFORM_PROVIDER_ADAPTER_H

#include "provider/trial.h"

#define USUAL_CATEGORY "gfx"
#define EVENT_NAME "step"

enum {
    EVENT_TYPES = FXT_EVENT_FLOW_END + 1
};
const char *event_type_name(unsigned type);

/* `address` is for FXT_MANAGER, which NULL unsets. */
void adapter_start(struct trial *trial, const char *address);
void adapter_take_answers(struct trial *trial);

/* Kills it, and returns once its provider can write no more. */
void adapter_kill(struct trial *trial);

/* These two wait for the answer to the command before, but not for their own. */
void adapter_send(struct trial *trial, const char *format, ...) PRINTF_LIKE(2, 3);
void adapter_begin_writing(struct trial *trial, struct wish wish, uint64_t threads);

void adapter_await(struct trial *trial);

/* Each returns when the adapter's calls have. Instants of the usual category are the default. */
void write_wish(struct trial *trial, struct wish wish);
void write_instants(struct trial *trial, uint64_t count);
void write_on_threads(struct trial *trial, uint64_t threads, uint64_t each);

/* What was written so far must not be in the buffer, for this reason. */
void forbid_all(struct trial *trial, const char *reason);

#endif
