/* Looks ahead in the input and says how much its bytes look like records. */
#ifndef FXL_FXT_PROBE_H
#define FXL_FXT_PROBE_H

#include "fxt/decode/decode.h"
#include "fxt/decode/tables.h"

enum {
    /* How far a decision on framing looks ahead, and how much of one record is held. */
    FXL_WINDOW_BYTES = 1 << 20,
    /* Up to this size, a header is believable on its size alone: noise has it once in 64. */
    FXL_SMALL_WORDS = 64
};

#define FXL_NOWHERE UINT64_MAX

/* The input at hand. Offsets count from the start of the stream. */
struct fxl_view {
    const uint8_t *bytes;
    uint64_t start;
    uint64_t end;
    bool final; /* nothing follows `end` */
    /* Set by a look past `end` while more may come. Every answer since is then void, and the
     * question is asked again later: that is why the pieces of the input cannot matter. */
    uint64_t wanted;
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

struct fxl_shape {
    enum fxl_grade grade;
    enum fxl_layout_id layout;
    uint64_t offset;
    uint64_t header;
    uint64_t end;           /* by its size field */
    uint64_t explained_end; /* of the part that its fields account for */
    uint64_t certain_end;   /* the same, or the start of a long text, whose length may be noise */
    bool believable;        /* the header is unlikely to be noise */
    bool sparse;            /* the header has zero bytes to spare, which noise and text have not */
    bool consistent;        /* for a cut record: what there is agrees with the size */
    bool unassigned;        /* or padding too large to be a kernel's */
};

/* Whether the record is too large to hold. */
static inline bool fxl_is_huge(const struct fxl_shape *shape) {
    return shape->end - shape->offset > FXL_WINDOW_BYTES;
}

/* The end of as much of the record as is held. */
static inline uint64_t fxl_held_end(const struct fxl_shape *shape) {
    return fxl_is_huge(shape) ? shape->offset + FXL_WINDOW_BYTES : shape->end;
}

/* No run of some length starts in [from, to), which spares looking there again. */
struct fxl_barren {
    uint64_t from;
    uint64_t to;
};

/* What looking ahead has found and cost so far. Later answers depend on it, so a void question must
 * leave no mark here. */
struct fxl_search {
    struct fxl_barren barren;
    struct fxl_barren barren_of_long;
    uint64_t spent;            /* the work that counts against the allowance */
    uint64_t for_overflows[2]; /* searches while framing held, and while it was lost */
};

struct fxl_probe {
    struct fxl_view view;
    const struct fxl_tables *tables;
    bool big_endian;
    bool no_allowance;              /* for tests, whose inputs are too short to use it up */
    bool whole_runs_only;           /* the end of the records does not stand in for more of them */
    uint32_t unassigned_types_seen; /* one bit for each record type */
    struct fxl_search search;
    uint64_t work; /* all of it, void or not; trying one byte as the start of a run is 1 */
    struct fxl_decoded scratch;
};

/* Whether looking ahead has cost more than the input before this offset allows. Without that bound,
 * a few bytes could have the whole window searched again and again. */
bool fxl_is_overspent(const struct fxl_probe *probe, uint64_t offset);

/* Whether the input reaches this offset. */
bool fxl_view_has(struct fxl_view *view, uint64_t end);

static inline const uint8_t *fxl_view_at(const struct fxl_view *view, uint64_t offset) {
    return view->bytes + (offset - view->start);
}

/* The frame at an offset where the view has a word, with up to `words` of it, within the window. */
struct fxl_frame fxl_frame_at(struct fxl_probe *probe, uint64_t offset, uint64_t words);
uint64_t fxl_word_at(const struct fxl_probe *probe, uint64_t offset);

struct fxl_shape fxl_shape_at(struct fxl_probe *probe, uint64_t offset);

/* Whether an event header's references all mean something to the current provider. */
bool fxl_is_familiar_event(const struct fxl_provider *provider, uint64_t header);

/* Whether what fits as a record is more likely the rest of one whose start is lost. */
bool fxl_is_lookalike(const struct fxl_probe *probe, const struct fxl_shape *shape);

/* A run is three sound records with nothing but believable ones between them, or as many as the
 * input still has. */
bool fxl_run_at(struct fxl_probe *probe, uint64_t offset);

/* Whether a run starts here, or the input ends here. */
bool fxl_records_go_on(struct fxl_probe *probe, uint64_t offset);

/* The first byte in [from, before) at which a run starts, or FXL_NOWHERE. */
uint64_t fxl_next_run(struct fxl_probe *probe, uint64_t from, uint64_t before);

/* The same for sixteen sound records in a row. Tables of small numbers pass for a run, but not for
 * that. */
bool fxl_long_run_at(struct fxl_probe *probe, uint64_t offset);
uint64_t fxl_next_long_run(struct fxl_probe *probe, uint64_t from, uint64_t before);

/* The first whole run in [from, end), which the view holds, or FXL_NOWHERE. What is around plays no
 * part. */
uint64_t fxl_enclosed_run(struct fxl_probe *probe, uint64_t from, uint64_t end);

/* Part of a record can pass for the start of a run, so this prefers a longer one just after. */
uint64_t fxl_best_run_near(struct fxl_probe *probe, uint64_t run);

#endif
