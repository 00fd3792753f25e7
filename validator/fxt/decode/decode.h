/* Takes one record apart. It needs no state, and its cost does not depend on the record's size,
 * so that it can also tell whether unknown bytes are a record at all. */
#ifndef FXL_FXT_DECODE_H
#define FXL_FXT_DECODE_H

#include <fxtlint/record.h>

#include "format/layout.h"
#include "fxt/rules.h"

enum {
    FXL_IN_RECORD = -1, /* in place of an argument's position */
    FXL_MAX_FRAMES = 255,
    FXL_MAX_BYTE_RUNS = 3 + 2 * FXT_MAX_ARGUMENTS,
    /* Above what one record can have: three for each byte run, four for each other part. */
    FXL_MAX_FAULTS = 3 * FXL_MAX_BYTE_RUNS + 4 * (FXT_MAX_ARGUMENTS + 4)
};

/* Some bits of one word of a record. */
struct fxl_place {
    const char *what; /* such as "category" */
    int argument;
    enum fxl_layout_id layout;
    uint64_t word;  /* counted from the header */
    uint64_t value; /* of the whole word */
    uint64_t bits;
};

/* A string or payload, inline or not, and the field that describes it. */
struct fxl_byte_run {
    struct fxl_place place;
    enum fxt_field field;
    struct fxt_string *string; /* NULL for binary data */
    uint64_t first_word;
    uint64_t length; /* 0 unless inline */
    bool any_bytes;
};

struct fxl_thread_use {
    struct fxl_place place;
    struct fxt_thread *thread;
};

struct fxl_fault {
    enum fxl_rule rule;
    struct fxl_place place;
    uint64_t expected; /* both as explain.c reads them for the rule */
    uint64_t found;
    const struct fxl_byte_run *byte_run; /* or NULL */
};

/* Bytes to be read as a record. The header and the size are given, so that others can be tried. */
struct fxl_frame {
    const uint8_t *bytes;
    uint64_t available; /* words at `bytes`: may be fewer or more than the record's */
    uint64_t header;
    uint64_t words;
    bool big_endian;
};

struct fxl_decoded {
    struct fxl_frame frame;
    enum fxl_layout_id layout;
    uint64_t content_words; /* what the fields account for; a lower bound if one was unreadable */
    bool overrun;
    bool starved;    /* a word that decides the layout is not available */
    bool open_ended; /* the type is not known, so nothing says where the content ends */
    bool dialect;    /* the words after the content are a known habit of some writer */
    bool has_error;
    bool timed;
    uint64_t timestamp_word;
    struct fxt_record record;
    size_t byte_run_count;
    size_t thread_count;
    size_t fault_count;
    struct fxl_byte_run byte_runs[FXL_MAX_BYTE_RUNS];
    struct fxl_thread_use threads[2];
    struct fxl_place argument_places[FXT_MAX_ARGUMENTS];
    struct fxt_argument arguments[FXT_MAX_ARGUMENTS];
    uint64_t frames[FXL_MAX_FRAMES];
    struct fxl_fault faults[FXL_MAX_FAULTS];
};

void fxl_decode(struct fxl_decoded *decoded, struct fxl_frame frame);

/* Whether the content accounts for the size exactly, which is strong evidence of a record. */
static inline bool fxl_fits(const struct fxl_decoded *decoded) {
    return !decoded->overrun && !decoded->starved && !decoded->open_ended &&
           (decoded->content_words == decoded->frame.words || decoded->dialect);
}

/* Whether the words that say when and where were read, even if a later part overruns. */
static inline bool fxl_has_time_and_thread(const struct fxl_decoded *decoded) {
    uint64_t needed = decoded->thread_count && decoded->record.thread.ref == 0 ? 4 : 2;
    return !decoded->overrun || (decoded->layout == LAYOUT_EVENT && decoded->frame.words >= needed);
}

static inline bool fxl_is_error(const struct fxl_fault *fault) {
    return fxl_rules[fault->rule].severity == FXTLINT_ERROR;
}

static inline bool fxl_lacks_definition(const struct fxl_fault *fault) {
    return fault->rule == RULE_UNDEFINED_STRING || fault->rule == RULE_UNDEFINED_THREAD ||
           fault->rule == RULE_UNDECLARED_PROVIDER || fault->rule == RULE_UNDEFINED_MODULE;
}

static inline bool fxl_has_error_in_bytes(const struct fxl_decoded *decoded) {
    for (size_t i = 0; decoded->has_error && i < decoded->fault_count; i++) {
        if (fxl_is_error(&decoded->faults[i]) && !fxl_lacks_definition(&decoded->faults[i])) {
            return true;
        }
    }
    return false;
}

static inline bool fxl_is_indexed(uint16_t string_ref) {
    return string_ref != 0 && string_ref < FXT_INLINE_STRING;
}

/* The padding bits of a byte run's last word, with the first byte lowest. */
static inline uint64_t fxl_padding_bits(uint64_t length) {
    return ~(UINT64_MAX >> -length % FXT_WORD_BYTES * 8);
}

struct fxl_place fxl_header_place(const struct fxl_decoded *decoded, enum fxt_field field,
                                  const char *what);

/* A word that holds one number. */
struct fxl_place fxl_number_place(uint64_t word, uint64_t value, const char *what);

struct fxl_fault *fxl_add_fault(struct fxl_decoded *decoded, enum fxl_rule rule,
                                struct fxl_place place, uint64_t expected, uint64_t found);

/* Checks the last word of a byte run, given with its first byte lowest. */
void fxl_check_padding(struct fxl_decoded *decoded, const struct fxl_byte_run *byte_run,
                       uint64_t last);

#endif
