/* Short ways to state the records that most tests need. Each put_ function returns an offset. */
#ifndef TESTS_RECORDS_H
#define TESTS_RECORDS_H

#include "encode.h"

/* What the prologue defines. */
enum {
    PROVIDER = 1,
    STRING_COUNT = 4, /* indexes 1 to 4 */
    THREAD_COUNT = 4, /* likewise */
    MODULE = 0x8123,
    GIGAHERTZ = 1000000000
};

struct fxt_string inline_text(const char *text, size_t length);
struct fxt_string inline_string(const char *text);
struct fxt_string plain_string(const char *text); /* stored without a reference */
struct fxt_string indexed_string(uint16_t index); /* its text, if the prologue defines it */
struct fxt_thread indexed_thread(uint8_t index);
struct fxt_thread inline_thread(uint8_t number); /* the same ids as indexed_thread gives */

/* `data` is the end time or the id, where the type has one. */
struct fxt_record event_record(uint8_t type, uint8_t thread, uint64_t time, uint64_t data);
struct fxt_record blob_record(enum fxt_kind kind, const void *payload, size_t length);

uint64_t put_magic(struct trace *trace);
uint64_t put_provider(struct trace *trace, uint32_t id);
uint64_t put_section(struct trace *trace, uint32_t id);
uint64_t put_provider_event(struct trace *trace, uint32_t id, uint8_t event);
uint64_t put_rate(struct trace *trace, uint64_t ticks_per_second);
uint64_t put_string(struct trace *trace, uint16_t index, const char *text);
uint64_t put_thread(struct trace *trace, uint8_t index, struct fxt_thread thread);
uint64_t put_event(struct trace *trace, uint8_t type, uint8_t thread, uint64_t time, uint64_t data);
uint64_t put_named_instant(struct trace *trace, struct fxt_string name);
uint64_t put_with_argument(struct trace *trace, struct fxt_record record,
                           struct fxt_argument argument);

/* Valid records of several sizes that mean nothing to the timeline. */
void put_filler(struct trace *trace, size_t count);

/* Declares a provider with its rate, strings, threads and module. */
void put_whole_provider(struct trace *trace, uint32_t id, uint64_t ticks_per_second);

/* Empties the trace and puts the prologue: the magic and the whole of PROVIDER. */
void restart_trace(struct trace *trace);

#endif
