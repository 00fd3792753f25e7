/* Plain records and values for cases to vary. No two fields of a sample are equal, so a swap shows.
 */
#ifndef CONFORM_SAMPLES_H
#define CONFORM_SAMPLES_H

#include "cases/scenario.h"
#include "format/types.h"

/* Every type but the settings; then those of them whose arguments lie in a different place or
 * before a different word. Both end with NULL. */
extern const char *const record_types[];
extern const char *const argument_hosts[];

/* The next record in time. Only a counter has an argument. */
struct fxt_record sample(struct scenario *scenario, const char *type);

/* Arguments with different ordinals have different names and values. */
struct fxt_argument sample_argument(struct scenario *scenario, unsigned type, unsigned ordinal);
/* Of a numeric type that is declared, if any is. */
struct fxt_argument plain_argument(struct scenario *scenario, unsigned ordinal);
void add_argument(struct scenario *scenario, struct fxt_record *record,
                  struct fxt_argument argument);

struct fxt_string text_of(const char *text);
struct fxt_string numbered(struct scenario *scenario, const char *prefix, uint64_t number);
/* The pattern over and over, as far as its characters fit. */
struct fxt_string repeated(struct scenario *scenario, const char *pattern, size_t length);
/* Bytes of every value, in no short cycle. */
struct fxt_bytes noise(struct scenario *scenario, size_t length);
struct fxt_bytes sample_frames(struct scenario *scenario, size_t count);
void set_bytes(struct fxt_record *record, const char *key, struct fxt_bytes bytes);

/* Puts the record with what it presumes: the begin of an end, the slice around a flow, ... */
void put_in_context(struct scenario *scenario, struct fxt_record record);
/* The same, and then an instant, which shows whether the record's end was found. */
void put_and_go_on(struct scenario *scenario, struct fxt_record record);
void put_instant(struct scenario *scenario);

#endif
