/* The reader's state, and what its parts call in each other.
 *
 * A function that returns false or NULL has said why, and the stream is not read further. */
#ifndef FXL_APITRACE_STATE_H
#define FXL_APITRACE_STATE_H

#include <inttypes.h>

#include "apitrace/reader.h"
#include "core/apitrace_start.h"
#include "core/compiler.h"
#include "core/map.h"
#include "core/reporter.h"

enum {
    FIRST_VERSION_WITH_WHOLE_ENUMS = 3, /* before, a signature was one name and its value */
    FIRST_VERSION_WITH_THREADS = 4,
    FIRST_VERSION_WITH_BACKTRACES = 5,
    FIRST_VERSION_WITH_PROPERTIES = 6
};

/* Each kind of signature has ids of its own. */
enum apitrace_space {
    SPACE_FUNCTION,
    SPACE_STRUCTURE,
    SPACE_ENUM,
    SPACE_BITMASK,
    SPACE_FRAME,
    SPACE_COUNT
};

enum {
    SHORT_VARINT_BYTES = 4,
    RECENT_SIGNATURES = 1024 /* of each space */
};

enum apitrace_place {
    IN_HEADER,
    BETWEEN_EVENTS,
    IN_ENTER,
    IN_LEAVE
};

struct open_call {
    struct apitrace_call *kept; /* NULL unless values are kept */
    const struct apitrace_signature *function;
    uint64_t number;
    uint64_t thread;
    uint64_t offset;
    bool closed;
};

/* Sorted by number. A call that has left stays as a gap until half are gaps. */
struct open_calls {
    struct open_call *calls;
    size_t count;
    size_t capacity;
    size_t gaps;
};

struct apitrace_reader {
    const uint8_t *at;
    const uint8_t *end;
    uint64_t end_offset; /* of `end`, in the stream */
    enum fxl_input_status input;
    const char *problem;
    uint8_t ahead[FXL_APITRACE_START_BYTES]; /* what was looked at, to be read from here */
    struct fxt_bytes after_ahead;            /* the rest of the piece in which that ends */
    enum fxl_input_status input_after_ahead;

    enum apitrace_place place;
    uint64_t event_offset;
    bool numbered;         /* the event's call is known by number */
    struct open_call call; /* of the event; `function` is NULL until it is known */
    uint64_t entered;
    struct open_calls open;
    bool keeping;           /* the next value goes into `call.kept` */
    size_t part_text_start; /* where the text of the part that is being read starts */

    struct fxl_map signatures;
    /* A cache in front of the map, by the low bits of the id. */
    const struct apitrace_signature *recent[SPACE_COUNT][RECENT_SIGNATURES];
    struct apitrace_header header;
    char scratch[APITRACE_KEPT_TEXT_BYTES];

    const struct apitrace_setup *setup;
    struct apitrace_result *result;
    struct fxl_budget budget;
    struct fxl_reporter reporter;
};

/* stream.c */

/* False, without a finding, if no byte is left. */
bool fxl_apitrace_refill(struct apitrace_reader *reader);

/* Makes the next FXL_APITRACE_START_BYTES, or all that are left, lie between `at` and `end`. */
void fxl_apitrace_look_ahead(struct apitrace_reader *reader);

bool fxl_apitrace_byte_slowly(struct apitrace_reader *reader, uint8_t *byte);
bool fxl_apitrace_varint_slowly(struct apitrace_reader *reader, uint64_t *number);

/* Passes `length` bytes, and copies as many as fit `capacity`. */
bool fxl_apitrace_bytes(struct apitrace_reader *reader, uint64_t length, void *copy,
                        size_t capacity);

/* A string, into `scratch`. */
bool fxl_apitrace_string(struct apitrace_reader *reader, struct apitrace_text *text);

/* Moves a text from `scratch` to memory of its own. */
bool fxl_apitrace_keep_text(struct apitrace_reader *reader, struct apitrace_text *text);
void fxl_apitrace_free_text(struct apitrace_reader *reader, struct apitrace_text text);

/* What follows the tag of a negative integer, in two's complement. */
bool fxl_apitrace_negative(struct apitrace_reader *reader, uint64_t *number);

/* A tagged integer of either sign. */
bool fxl_apitrace_integer(struct apitrace_reader *reader, uint64_t *number);

static inline uint64_t apitrace_offset(const struct apitrace_reader *reader) {
    return reader->end_offset - (uint64_t)(reader->end - reader->at);
}

static inline bool apitrace_byte(struct apitrace_reader *reader, uint8_t *byte) {
    if (reader->at == reader->end) {
        return fxl_apitrace_byte_slowly(reader, byte);
    }
    *byte = *reader->at++;
    return true;
}

static FXL_ALWAYS_INLINE bool apitrace_varint(struct apitrace_reader *reader, uint64_t *number) {
    const uint8_t *at = reader->at;
    if (reader->end - at >= SHORT_VARINT_BYTES) {
        uint64_t value = 0;
        for (unsigned i = 0; i < SHORT_VARINT_BYTES; i++) {
            value |= (uint64_t)(at[i] & 0x7f) << 7 * i;
            if (at[i] < 0x80) {
                reader->at = at + i + 1;
                *number = value;
                return true;
            }
        }
    }
    return fxl_apitrace_varint_slowly(reader, number);
}

/* report.c */

/* As fxl_report_begin, with the call's number, and its function in the message. */
struct fxl_draft *fxl_apitrace_begin(struct apitrace_reader *reader, enum apitrace_rule rule,
                                     uint64_t offset);

/* A whole finding that has only a message. */
FXL_PRINTF(4)
void fxl_apitrace_report(struct apitrace_reader *reader, enum apitrace_rule rule, uint64_t offset,
                         const char *format, ...);

/* Reports the end of the input, if it is at fault here. */
void fxl_apitrace_report_end(struct apitrace_reader *reader);

/* For the byte just read. `what` completes "the tag of ...". Returns false. */
bool fxl_apitrace_unknown_tag(struct apitrace_reader *reader, uint8_t tag, const char *what,
                              const char *expected, const char *hint);

/* Whether a number that was read at `offset` fits 32 bits. Reports it if not. */
static inline bool apitrace_fits(struct apitrace_reader *reader, uint64_t number, uint64_t offset,
                                 const char *what) {
    if (number > UINT32_MAX) {
        fxl_apitrace_report(reader, APITRACE_OUT_OF_RANGE, offset,
                            "%s is %" PRIu64 ", which does not fit 32 bits", what, number);
    }
    return number <= UINT32_MAX;
}

/* Whether a name is plain text. Reports it if not. */
bool fxl_apitrace_check_name(struct apitrace_reader *reader, struct apitrace_text name,
                             uint64_t offset, bool required);

/* Each stops the reader and returns false. */
bool fxl_apitrace_past_limit(struct apitrace_reader *reader, const char *what, uint64_t limit);
bool fxl_apitrace_no_memory(struct apitrace_reader *reader);

/* header.c */

bool fxl_apitrace_header(struct apitrace_reader *reader);
void fxl_apitrace_free_header(struct apitrace_reader *reader);

/* events.c */

/* Returns true if it stops at the header of another trace. */
bool fxl_apitrace_events(struct apitrace_reader *reader);
void fxl_apitrace_between_events(struct apitrace_reader *reader);

/* signatures.c */

const struct apitrace_signature *fxl_apitrace_signature_slowly(struct apitrace_reader *reader,
                                                               enum apitrace_space space,
                                                               uint64_t id, uint64_t offset);
void fxl_apitrace_free_signatures(struct apitrace_reader *reader);

/* An id, with its definition if this is its first use. */
static inline const struct apitrace_signature *apitrace_signature(struct apitrace_reader *reader,
                                                                  enum apitrace_space space) {
    uint64_t offset = apitrace_offset(reader);
    uint64_t id = 0;
    if (!apitrace_varint(reader, &id)) {
        return NULL;
    }
    const struct apitrace_signature **recent = &reader->recent[space][id % RECENT_SIGNATURES];
    if (!*recent || (*recent)->id != id) {
        *recent = fxl_apitrace_signature_slowly(reader, space, id, offset);
    }
    return *recent;
}

/* values.c */

/* A value with all that is nested in it, or a backtrace. */
bool fxl_apitrace_part(struct apitrace_reader *reader, uint64_t role);

/* Passes a value that is certainly sound and is not kept. False leaves it to fxl_apitrace_part. */
static inline bool apitrace_pass_scalar(struct apitrace_reader *reader) {
    const uint8_t *at = reader->at;
    if (reader->call.kept || reader->end - at < 1 + (ptrdiff_t)sizeof(double)) {
        return false;
    }
    if (*at == APITRACE_FLOAT || *at == APITRACE_DOUBLE) {
        reader->at += 1 + (*at == APITRACE_FLOAT ? sizeof(float) : sizeof(double));
        return true;
    }
    if (*at == APITRACE_UNSIGNED || *at == APITRACE_POINTER) {
        for (size_t i = 1; i <= sizeof(double); i++) {
            if (at[i] < 0x80) {
                reader->at += i + 1;
                return true;
            }
        }
    }
    return false;
}

/* calls.c */

/* Adds `reader->call`, whose values then belong to the list. */
bool fxl_apitrace_open_call(struct apitrace_reader *reader);

/* Moves the call into `reader->call`. False, without a finding, if it is not open. */
bool fxl_apitrace_close_call(struct apitrace_reader *reader, uint64_t number);

/* Counts `reader->call`, gives it to the user and frees its values. */
bool fxl_apitrace_deliver(struct apitrace_reader *reader, bool left);
void fxl_apitrace_free_call(struct apitrace_reader *reader, struct open_call *call);

#endif
