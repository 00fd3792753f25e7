/* One case, built record by record: what the adapter gets, and what that means. The meaning is
 * noted as each record is put, so it owes nothing to a parser. */
#ifndef CONFORM_SCENARIO_H
#define CONFORM_SCENARIO_H

#include "model/row.h"

/* Which references of a trace go through the tables. */
enum {
    INDEX_CATEGORY = 1,
    INDEX_NAME = 2,
    INDEX_THREAD = 4,
    INDEX_ARGUMENT_NAME = 8,
    INDEX_ARGUMENT_VALUE = 16,
    INDEX_ALL = 31
};

enum {
    TICKS_APART = 100 /* between one sample and the next */
};

struct scenario {
    /* Set these two, and zero the rest. */
    const struct declaration *declaration;
    bool for_writer;

    struct pool pool;
    struct fxt_text_buffer input; /* a trace for a reader, text for a writer */
    struct row *rows;
    size_t row_count;
    const char *unsupported; /* the first thing that it needs and that is not declared */

    /* A case may change these. */
    unsigned encoding;
    bool big_endian;
    bool bare;           /* a trace starts with the magic alone: no provider, no tick rate */
    bool about_settings; /* providers and tick rates are compared */
    uint64_t clock;

    bool started;
    bool about_arguments;             /* which the reader lacks, and has to step over */
    bool about_time;                  /* and the record that fixes its origin is still to be put */
    struct fxt_text_printer *printer; /* into `input`, so the scenario must not move while built */
    size_t last_record;               /* its offset in the trace */
    uint32_t provider;
    uint64_t ticks_per_second;
    struct fxt_record *definitions; /* those made for `encoding` */
    size_t definition_count;
};

void scenario_release(struct scenario *scenario);

/* Makes the case unsupported unless this is declared. `key` may be NULL. */
void need(struct scenario *scenario, const char *type, const char *key);

/* Likewise for its type and those of its arguments. */
void need_record(struct scenario *scenario, const struct fxt_record *record);

/* A record that the case is about, so it needs its type and those of its arguments. */
void put(struct scenario *scenario, struct fxt_record record);
/* One that is only there for the sake of others. */
void put_aside(struct scenario *scenario, struct fxt_record record);
/* One that a reader is to yield nothing for. */
void put_silent(struct scenario *scenario, struct fxt_record record);

/* What may become of a record in a case that is graded as a limit. */
enum loss {
    LOSS_NONE,
    LOSS_RECORD, /* it may be left out */
    LOSS_PART    /* or shortened, or split */
};
/* For the last record that was put. */
void allow_loss(struct scenario *scenario, enum loss loss);

/* The size of a record without indexes, in a scenario without an encoding. */
size_t inline_words(struct scenario *scenario, struct fxt_record record);

struct fxt_record initialization(uint64_t ticks_per_second);

/* Declares a provider and its rate; a rate of 0 leaves the initialization record out. */
void put_provider(struct scenario *scenario, uint32_t id, uint64_t ticks_per_second);
void switch_provider(struct scenario *scenario, uint32_t id);
void put_new_trace(struct scenario *scenario);

/* The rest is for traces. These two return a reference to what they define. */
struct fxt_string define_string(struct scenario *scenario, uint16_t index, const char *text);
struct fxt_thread define_thread(struct scenario *scenario, uint8_t index, uint64_t pid,
                                uint64_t tid);

void put_word(struct scenario *scenario, uint64_t word);
/* Each takes a word of the last record by its position. */
uint64_t read_field(const struct scenario *scenario, size_t word, enum fxt_field field);
void patch_field(struct scenario *scenario, size_t word, enum fxt_field field, uint64_t value);

#endif
