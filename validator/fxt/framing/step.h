/* What the framer finds next in the input. */
#ifndef FXL_FXT_STEP_H
#define FXL_FXT_STEP_H

#include "core/sniff.h"
#include "fxt/decode/decode.h"

struct fxl_header_at {
    uint64_t offset;
    uint64_t header; /* 0 if there is no such record */
};

/* How far a record's size can be trusted. */
enum fxl_standing {
    STANDING_FRAMED,
    STANDING_RESIZED, /* it is read with the size that its content takes */
    STANDING_LAST     /* it has an error and no record follows it, so damage may start inside it */
};

/* Bytes that hold no record. */
struct fxl_gap {
    enum fxl_rule rule;
    uint64_t start;
    uint64_t end;
    uint64_t first_word;
    uint64_t zeros_end;
    struct fxl_header_at suspect; /* the record that is blamed */
    uint64_t bad_offset;          /* where its size leads */
    uint64_t bad_word;
    bool has_bad_word;
    bool follows_overrun;
    bool suspect_is_whole; /* for a cut record: its content ends with the input */
    bool tears_previous;   /* the suspect came as a record, but is none; `end` may lie inside it */
    bool ends_input;
    bool may_hold_definitions;
    bool is_continued;  /* its cause has been reported */
    const char *change; /* what copying as text has done */

    /* For an input that is no trace. */
    struct fxl_guess guess;
    bool is_searched_in_part;
    size_t sample_length;
    char sample[24];
};

/* A record that is too large to hold, while its bytes pass through. */
struct fxl_huge_record {
    struct fxl_header_at start;
    uint64_t end;
    struct fxl_byte_run payload; /* length 0 unless its padding is still to be checked */
    uint8_t last_word[FXT_WORD_BYTES];
};

enum fxl_step_kind {
    STEP_NONE,
    STEP_RECORD, /* it is decoded */
    STEP_REST,   /* more bytes of a huge record */
    STEP_GAP
};

struct fxl_step {
    enum fxl_step_kind kind;
    uint64_t offset;
    /* What is held of a record, or the next bytes of a huge one. */
    struct fxt_bytes bytes;
    uint64_t header; /* as the input has it */
    enum fxl_standing standing;
    bool hides_records;  /* the record is valid, though its body reads as records */
    bool ends_record;    /* no further byte of this record follows */
    uint64_t stated_end; /* of a resized record, or its start if that lies out of reach */
    const struct fxl_huge_record *huge;
    const struct fxl_gap *gap;
};

#endif
