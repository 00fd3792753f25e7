/* Makes traces from a seed. Most numbers are small or lie beside a limit, so that each comparison
 * in the library meets both of its sides.
 *
 * Compilers evaluate operands and arguments in different orders. So no expression has two draws,
 * unless one is an argument of the other, or `?:`, `&&` or `||` puts them in order. */
#ifndef CORPUS_PINNED_MAKER_H
#define CORPUS_PINNED_MAKER_H

#include "core/array.h"
#include "format/layout.h"
#include "harness/harness.h"

enum {
    WORD = FXT_WORD_BYTES,
    DEFINED = 4, /* the strings and the threads from index 1 that a provider starts with */
    MOST_LETTERS = 40000,
    MOST_ARGUMENTS = 3 * (FXT_MAX_ARGUMENTS + 1)
};

enum style {
    STYLE_INDEXED,
    STYLE_INLINE,
    STYLE_NAMELESS, /* an event's header is then one small number */
    STYLE_MIXED
};

struct maker {
    uint64_t seed;
    struct fxt_text_buffer bytes;
    size_t last; /* where the latest record starts */
    uint64_t time;

    /* The habits of this trace's writer. */
    bool big_endian;
    enum style style;
    uint64_t longest_step;
    unsigned most_arguments;

    struct fxt_argument arguments[MOST_ARGUMENTS]; /* of the record that was drawn last */
};

/* maker.c */
void start_maker(struct maker *maker, uint64_t seed);
size_t below(struct maker *maker, size_t bound);
bool one_in(struct maker *maker, size_t bound);
uint64_t pick(struct maker *maker, const uint64_t *choices, size_t count);
#define ONE_OF(maker, ...) \
    pick(maker, (const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__})))

/* The number, or one of its two neighbours. */
uint64_t around(struct maker *maker, uint64_t number);

/* Its length in bits is drawn first. */
uint64_t any_number(struct maker *maker, unsigned most_bits);

const char *letters(void);
void put_bytes(struct maker *maker, const void *bytes, size_t length);
void put_word(struct maker *maker, uint64_t word);
void put_zeros(struct maker *maker, size_t length);
uint64_t word_at(const struct maker *maker, size_t at);
void set_word(struct maker *maker, size_t at, uint64_t word);
void set_field(struct maker *maker, size_t at, enum fxt_field field, uint64_t value);
void set_size(struct maker *maker, size_t record, uint64_t words);
size_t words_since(const struct maker *maker, size_t at);

/* records.c. What is drawn is valid after a prologue, with rare exceptions. */
struct fxt_argument draw_argument(struct maker *maker);
struct fxt_record draw_kind(struct maker *maker, enum fxt_kind kind);
struct fxt_record draw_event(struct maker *maker, unsigned type);
enum fxt_kind any_kind(struct maker *maker);
void put_record(struct maker *maker, struct fxt_record record);
void put_argument(struct maker *maker, struct fxt_argument argument);
void put_provider(struct maker *maker, uint32_t id, uint64_t rate);
void put_prologue(struct maker *maker);

/* Records that mean nothing to the timeline. */
void put_filler(struct maker *maker, size_t count);

/* mistakes.c: one record, as a careless writer would put it. */
void put_mistaken_record(struct maker *maker);

/* pieces.c: records, damage and other data, in a few of their kinds. Notes where each starts. */
void put_pieces(struct maker *maker, size_t *starts, size_t count);

#endif
