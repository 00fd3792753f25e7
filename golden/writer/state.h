/* The checked writer's state, and the functions that its files share. */
#ifndef FXW_STATE_H
#define FXW_STATE_H

#include <fxtwriter/events.h>

#include "format/encoder.h"
#include "format/kinds.h"
#include "format/types.h"
#include "writer/tables.h"

struct fxtwriter {
    struct fxtwriter_hot_ hot; /* first: the inline path finds it there */
    uint8_t *buffer;
    uint64_t flushed;
    fxtwriter_flush_fn *flush;
    void *context;
    bool (*release)(void *owner); /* NULL where the caller owns everything */
    void *owner;
    struct fxl_sink sink;
    const char *reason;
    unsigned flags;
    bool failed;
    bool copying; /* see copy.h */
    bool started; /* a record has been accepted */
    /* fxtwriter_write_event does not look for a value of up to this length in the table: only names
     * that short are there, and no value or string of the caller's. */
    uint8_t longest_unsought;

    uint64_t blob_length; /* of the large blob that is open */
    uint64_t blob_rest;

    struct fxw_tables tables;
    size_t reserve; /* memory that interning leaves for what cannot go inline */
    struct fxw_provider *provider;
    uint32_t scopes;
    uint64_t latest_rate; /* of any provider; 0 before the first */
    /* A hash of the writer's identity and of each change to its tables. A remembered index holds as
     * long as this stays the same. */
    uint64_t history;
    /* One reader shares the thread table between providers, so an index is handed out only once. */
    uint8_t threads_used[(FXT_MAX_THREAD_INDEX + 1) / 8];
    uint32_t next_thread;
    const struct fxw_entry *last_thread; /* that was looked up in this history, or NULL */
};

enum {
    FXW_MAX_STRINGS = 2 + 2 * FXT_MAX_ARGUMENTS,
    FXW_MAX_THREADS = 2,
    FXW_THREAD_BYTES = 2 * FXT_WORD_BYTES,
    FXW_SHORT_VALUE_BYTES = 64, /* copying so many is cheaper than looking for them */
    FXW_MOST_FIXED_BYTES =
        (3 + 2 * FXT_MAX_ARGUMENTS) * FXT_WORD_BYTES /* of an event, text aside */
};

/* This matches no stored stamp, since those are 0 or have the top bit set. */
#define FXW_STAMP_BLOCKED (UINT64_C(1) << 62)

/* A record with its references chosen, and the definitions that must precede it. */
struct fxw_plan {
    struct fxt_record record;
    struct fxt_argument arguments[FXT_MAX_ARGUMENTS];
    bool exact;
    bool interns_values;
    uint64_t words;
    struct fxw_definition {
        struct fxw_key key;
        uint16_t index;
    } definitions[FXW_MAX_STRINGS + FXW_MAX_THREADS];
    size_t definition_count;
    uint64_t definition_words;
    size_t memory;
    uint64_t thread_ids[FXW_MAX_THREADS][2];
    uint32_t next_string;
    uint32_t next_thread;
};

#define FXW_TRY(call)                         \
    do {                                      \
        enum fxtwriter_status tried = (call); \
        if (tried != FXTWRITER_OK) {          \
            return tried;                     \
        }                                     \
    } while (0)

static inline enum fxtwriter_status fxw_refuse_if(struct fxtwriter *writer, bool fault,
                                                  enum fxtwriter_status status,
                                                  const char *reason) {
    if (!fault) {
        return FXTWRITER_OK;
    }
    writer->reason = reason;
    return status;
}

static inline enum fxtwriter_status fxw_unportable_if(struct fxtwriter *writer, bool fault,
                                                      const char *reason) {
    return fxw_refuse_if(writer, fault && !(writer->flags & FXTWRITER_ALLOW_UNPORTABLE),
                         FXTWRITER_UNPORTABLE, reason);
}

static inline enum fxtwriter_status fxw_suspect_if(struct fxtwriter *writer, bool fault,
                                                   const char *reason) {
    return fxw_refuse_if(writer, fault && !(writer->flags & FXTWRITER_ALLOW_SUSPECT),
                         FXTWRITER_SUSPECT, reason);
}

static inline bool fxw_thread_is_used(const struct fxtwriter *writer, uint32_t index) {
    return writer->threads_used[index / 8] >> index % 8 & 1;
}

/* The most that an event with this many arguments takes, apart from what is inline. */
static inline size_t fxw_fixed_bytes(size_t count) {
    return (3 + 2 * count) * FXT_WORD_BYTES;
}

static inline bool fxw_has_room_for(const struct fxtwriter *writer, size_t count) {
    return (uintptr_t)writer->hot.cursor + fxw_fixed_bytes(count) <= (uintptr_t)writer->hot.end;
}

/* The size field of a record or an argument, which have it in the same place. */
static inline uint64_t fxw_size_bits(const uint8_t *start, const uint8_t *end) {
    return (uint64_t)(end - start) * (fxt_field_put(FXT_F_RECORD_SIZE, 1) / FXT_WORD_BYTES);
}

/* check.c: the rules on values and order. None of these changes anything but the reason. */
enum fxtwriter_status fxw_check_record(struct fxtwriter *writer, const struct fxt_record *record);
enum fxtwriter_status fxw_check_text(struct fxtwriter *writer, const struct fxt_string *string);
bool fxw_is_sound_text(const char *text, size_t length); /* whatever the flags */
enum fxtwriter_status fxw_check_rate(struct fxtwriter *writer, uint64_t rate);
enum fxtwriter_status fxw_check_times(struct fxtwriter *writer, uint64_t start, uint64_t end);

/* plan.c: checks a record in full and chooses its references, again without changing anything. */
enum fxtwriter_status fxw_plan(struct fxtwriter *writer, struct fxw_plan *plan,
                               const struct fxt_record *record, bool exact);
/* Whether new content of this length would get an index. */
bool fxw_would_intern(const struct fxtwriter *writer, enum fxw_table table, size_t length);
/* The first index from this one on that is free, or the one past the last. */
uint32_t fxw_free_index(struct fxtwriter *writer, enum fxw_table table, uint32_t from);

/* known.c: writes an event and returns true, or changes nothing before the cursor. */
bool fxw_put_known_event(struct fxtwriter *writer, const struct fxt_record *record, bool exact);

/* output.c */
bool fxw_put(void *writer, const uint8_t *bytes, size_t length);
enum fxtwriter_status fxw_io_status(struct fxtwriter *writer);
enum fxtwriter_status fxw_ready(struct fxtwriter *writer);
enum fxtwriter_status fxw_make_room(struct fxtwriter *writer, uint64_t words);
void fxw_restamp(struct fxtwriter *writer);
bool fxw_can_stamp(const struct fxtwriter *writer);

/* writer.c: writes the plan's definitions, without or with its record. */
enum fxtwriter_status fxw_commit_definitions(struct fxtwriter *writer, const struct fxw_plan *plan);
enum fxtwriter_status fxw_commit(struct fxtwriter *writer, const struct fxw_plan *plan);
/* The general path: plans and commits. */
enum fxtwriter_status fxw_write_planned(struct fxtwriter *writer, const struct fxt_record *record,
                                        bool exact);

#endif
