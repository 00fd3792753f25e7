/* Weighs how much some bytes look like one record. */
#ifndef FXL_FXT_EVIDENCE_H
#define FXL_FXT_EVIDENCE_H

#include "fxt/decode/tables.h"
#include "fxt/framing/view.h"

/* Weights are in points. A point is worth about one bit: it halves the chance that other data would
 * look the same. */
enum {
    FXL_SOUND_HEADER = 4, /* one that is not bare, and whose size the content confirms */
    FXL_CREDIBLE = 6,     /* one record that is more than a sound header */
    FXL_NOISE = -8,       /* this, or less, is no record */
    FXL_MAGIC_POINTS = 40
};

enum {
    FXL_SMALL_WORDS = 64, /* noise has such a size once in 64 times */
    FXL_TABLE_WORDS = 8,  /* after a header, that show whether it is part of a table */
    FXL_SOME_RECORDS = 3  /* more than the last words of another record can pass for */
};

/* What the records so far say about those to come. */
struct fxl_history {
    const struct fxl_tables *tables;
    uint64_t time;       /* of the last record that has one */
    uint64_t first_time; /* of the latest provider to have one, since damage may change the last */
    uint64_t header;     /* of the last record */
    bool sizes_count_bytes;    /* that of the last record did */
    uint32_t unassigned_types; /* one bit for each record type that has occurred unassigned */
};

/* What looking ahead has covered, so that nothing is searched again and again. Later answers depend
 * on it, so a void question must leave no mark here. */
struct fxl_looked {
    uint64_t for_covered;  /* records ahead, before this offset, for those that they cover */
    uint64_t for_new_type; /* for records that bear out an unassigned type */
    uint64_t for_overflow; /* for the end of a record that may have overflowed */
    uint64_t table_start;  /* no run starts from here to `table_end` */
    uint64_t table_end;
};

struct fxl_probe {
    struct fxl_view view;
    struct fxl_history history;
    struct fxl_looked looked;
    uint64_t work; /* for tests of linear time: trying one byte as a header is 1 */
    struct fxl_decoded scratch;
};

enum fxl_grade {
    GRADE_SOUND,   /* the content accounts for the size; reserved bits and padding are zero */
    GRADE_FITTING, /* the content accounts for the size */
    GRADE_OPEN,    /* no error, but nothing confirms the size: unassigned type or extra words */
    GRADE_BROKEN,  /* an error, and nothing confirms the size */
    GRADE_SIZELESS,
    GRADE_ZERO_WORD,
    GRADE_CUT, /* the input ends inside it */
    GRADE_END  /* the input ends before it */
};

/* Some bytes, read as a record. */
struct fxl_shape {
    enum fxl_grade grade;
    enum fxl_layout_id layout;
    uint64_t offset;
    uint64_t header;
    uint64_t end; /* by its size field */
    uint64_t
        explained_end;  /* of the part that its fields account for, as far as they are believed */
    uint64_t payload;   /* where bytes that nothing checks start, or `explained_end` */
    uint64_t time;      /* or 0, if it has none that could be evidence */
    int points;         /* for it less against it, apart from its time */
    bool fits;          /* its content takes exactly its size, believed or not */
    bool is_flawless;   /* it fits, and has no error in its bytes */
    bool plausible;     /* noise seldom has such a header */
    bool consistent;    /* for a cut record: what there is agrees with the size */
    bool unassigned;    /* or padding */
    bool is_known_type; /* an unassigned one that has occurred before */
    bool is_familiar;   /* its thread and a string are indexed and defined */
    bool lacks_definition;
    bool is_table;    /* its words are all much like its header */
    bool is_argument; /* it reads as an argument too */
};

static inline bool fxl_is_whole(const struct fxl_shape *shape) {
    return shape->grade <= GRADE_BROKEN;
}

static inline bool fxl_has_error(const struct fxl_shape *shape) {
    return shape->grade != GRADE_SOUND && shape->grade != GRADE_OPEN;
}

/* Whether the record is too large to hold. */
static inline bool fxl_is_huge(const struct fxl_shape *shape) {
    return shape->end - shape->offset > FXL_WINDOW_BYTES;
}

/* Whether a header is one small number or two, of which other data is full. */
static inline bool fxl_is_bare(uint64_t header) {
    return (header & UINT64_C(0xffff0000ffff0000)) == 0;
}

/* The first byte at which another record could start unseen. Nothing vouches for the header of one
 * whose fields explain no more than that. */
static inline uint64_t fxl_unexplained_start(const struct fxl_shape *shape) {
    bool header_only = shape->explained_end == shape->offset + FXT_WORD_BYTES;
    return header_only || fxl_is_bare(shape->header) ? shape->offset + 1 : shape->explained_end;
}

/* The record at this offset, by its size field. */
struct fxl_shape fxl_shape_at(struct fxl_probe *probe, uint64_t offset);

/* The same with another size, which is not 0. The view has the header. */
struct fxl_shape fxl_shape_sized(struct fxl_probe *probe, uint64_t offset, uint64_t words);

/* Tables that are read out of line change in their high bytes, as a clock seldom does. */
bool fxl_are_far_apart(uint64_t time, uint64_t other);

/* What it is worth that two records with these times are neighbours. */
int fxl_time_points(uint64_t time, uint64_t other);

/* Records in a row, and the sum of their points. */
struct fxl_chain {
    uint64_t header; /* of the last */
    uint64_t time;
    int points;
    const struct fxl_history *history;
};

static inline struct fxl_chain fxl_new_chain(const struct fxl_probe *probe) {
    return (struct fxl_chain){.time = probe->history.time, .history = &probe->history};
}

/* Whether a time is like those that the trace has had. */
bool fxl_is_trace_time(const struct fxl_history *history, uint64_t time);

/* Whether a time is far from that of the last record. 0 is no time. */
bool fxl_is_another_time(const struct fxl_history *history, uint64_t time);

/* Whether a record is one that is due after a magic, or after the start of a provider. */
bool fxl_opens_with(uint64_t previous, const struct fxl_shape *shape);

void fxl_add_to_chain(struct fxl_chain *chain, const struct fxl_shape *shape);

/* A record's points, with those for its time beside that of the last record. */
int fxl_own_points(const struct fxl_probe *probe, const struct fxl_shape *shape);

/* Whether a record is like the one before. A writer may make one mistake in any number of them. */
bool fxl_is_habit(uint64_t previous, const struct fxl_shape *shape);

/* Rules out, without decoding, nearly all places where no sound record with evidence starts. */
bool fxl_could_start_run(struct fxl_probe *probe, uint64_t offset);

#endif
