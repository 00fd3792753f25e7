/* For cases of many records: contents that differ from each other, of whatever is declared. */
#ifndef CONFORM_MIXTURE_H
#define CONFORM_MIXTURE_H

#include "cases/samples.h"

/* Whether the type has the key and the library declares both. `key` may be NULL. */
bool exposes(const struct scenario *scenario, const char *type, const char *key);
/* Whether a record of the type may have an argument of this type, and that is declared. */
bool exposes_argument(const struct scenario *scenario, const char *type, unsigned argument_type);

/* Whether the key holds a number that a case may choose. */
bool is_number(const struct text_type *type, const struct text_key *key);
/* As many of the bits as an argument of the type holds, with their sign. */
uint64_t as_argument_value(unsigned type, uint64_t bits);

/* Letters and bytes in no cycle, which differ from seed to seed. */
struct fxt_string distinct_text(struct scenario *scenario, uint64_t seed, size_t length);
struct fxt_bytes distinct_bytes(struct scenario *scenario, uint64_t seed, size_t length);

/* A sample whose strings, threads, payload and arguments depend on the number alone. */
struct fxt_record varied_sample(struct scenario *scenario, const char *type, unsigned number);
/* One of each declared type. Returns the number after the last that it used. */
unsigned put_each_type(struct scenario *scenario, unsigned number);

/* Each defines an entry for a reader. A writer makes its own, so it gets the content alone. */
struct fxt_string kept_string(struct scenario *scenario, unsigned index, const char *text);
struct fxt_thread kept_thread(struct scenario *scenario, unsigned index, uint64_t pid,
                              uint64_t tid);

/* A rate shows in converted times, or else in the initialization line. */
void need_rates(struct scenario *scenario, const char *type);

/* Words that would be taken for a record far too long, if they were taken for one. */
struct fxt_bytes filler(struct scenario *scenario, size_t words);
/* `header` is without the size. */
struct fxt_record unknown_record(struct scenario *scenario, uint64_t header, size_t words);

/* Each puts an instant. */
void put_named(struct scenario *scenario, struct fxt_string name);
void put_on(struct scenario *scenario, struct fxt_thread thread);

enum {
    MAX_PATTERNS = 4 * 64 + 2
};

struct patterns {
    uint64_t items[MAX_PATTERNS];
    size_t count;
};

/* Values of a field, each once: every bit alone and missing, every run of ones from either end,
 * and last 0 and `max`. They rise and fall in turn. */
struct patterns bit_patterns(uint64_t max);

#endif
