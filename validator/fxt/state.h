/* The parser's state, and what its stages offer each other. */
#ifndef FXL_FXT_STATE_H
#define FXL_FXT_STATE_H

#include "core/backlog.h"
#include "core/reporter.h"
#include "fxt/accept/accept.h"
#include "fxt/framing/framing.h"
#include "fxt/timeline/timeline.h"

enum fxl_stage {
    STAGE_START, /* the byte order is not known yet */
    STAGE_RECORDS,
    STAGE_REST, /* inside a record that is too large to hold */
    STAGE_ZEROS,
    STAGE_SEEKING, /* for the next run of records */
    STAGE_DONE     /* no further byte matters */
};

enum fxl_phase {
    PHASE_NEW,
    PHASE_FIRST_PASS,
    PHASE_BETWEEN_PASSES,
    PHASE_SECOND_PASS,
    PHASE_FINISHED
};

/* Bytes that are being skipped. Their one finding waits until their end is known. */
struct fxl_gap {
    enum fxl_rule rule;
    uint64_t start;
    uint64_t zeros_end;
    uint64_t suspect; /* the offset of the record blamed */
    uint64_t suspect_header;
    uint64_t bad_offset; /* where its size leads */
    uint64_t bad_word;
    bool has_bad_word;
    bool suspect_overran;
};

/* The record that is passing through. */
struct fxl_rest {
    struct fxl_shape shape;
    struct fxl_byte_run payload; /* length 0 unless its padding is still to be checked */
    uint8_t last_word[FXT_WORD_BYTES];
};

/* What changes as the input is read, and starts afresh for a second pass. */
struct fxl_pass {
    enum fxl_stage stage;
    uint64_t at;       /* the first byte not dealt with */
    uint64_t received; /* bytes pushed */
    uint64_t needed;   /* no progress is possible before `received` reaches it */
    bool deliberating; /* it waits to judge framing, not just for the rest of a record */
    uint64_t records;
    struct fxl_gap gap;
    struct fxl_rest rest;
    bool truncated;
    bool foreign;           /* the input is no trace */
    uint64_t hiding_record; /* one past the offset of a record whose body reads as records */
    uint64_t lost_before;   /* definitions may have been lost before this offset; 0 if none were */
    bool lost_definition_seen;
};

/* How far a record's size can be trusted. */
enum fxl_standing {
    STANDING_FRAMED,
    STANDING_RESIZED, /* it is read with the size that its content takes */
    STANDING_LAST,    /* its size holds, but damage follows, which may start inside it */
    STANDING_SUSPECT  /* framing is lost right after it, so it may be no record */
};

/* Lets recovery follow the parser and mend what it reads. It is called in both passes. */
struct fxl_mender {
    /* Before the record in `decoded` takes effect. May replace it; false leaves it out. */
    bool (*keep)(void *context, enum fxl_standing standing);
    /* The bytes at `pass.at`: whole clean records, or more of one that is too large to hold. */
    void (*pass_on)(void *context, const uint8_t *bytes, size_t length, uint64_t records);
    /* No further record starts before `end`. */
    void (*skip)(void *context, enum fxl_rule cause, uint64_t end);
    /* What the timeline is to remember of the event in `decoded`. */
    fxl_label (*label)(void *context);
};

struct fxtlint_parser {
    enum fxl_phase phase;
    enum fxtlint_status failure;
    struct fxl_text failure_text;
    bool accept_path;
    bool check_timeline;
    fxtlint_record_fn *on_record;
    fxtlint_bytes_fn *on_rest;
    const struct fxl_mender *mender; /* or NULL; its context is the reporter's */
    bool mender_needs_second_pass;
    enum fxtlint_ending ending;
    const char *ending_detail;
    uint64_t first_pass_bytes;
    uint64_t first_pass_records;

    struct fxl_pass pass;
    struct fxl_backlog backlog;
    struct fxl_reporter reporter;
    uint64_t counts[RULE_COUNT];
    struct fxl_tables tables;
    struct fxl_framing framing;
    struct fxl_decoded decoded;
    struct fxl_timeline timeline;
    struct fxl_acceptor acceptor;
};

/* parser.c */
void fxl_fail(struct fxtlint_parser *parser, enum fxtlint_status status);

void fxl_fail_on_tables(struct fxtlint_parser *parser);
bool fxl_passes_agree(const struct fxtlint_parser *parser);

/* loop.c: deals with as much of the view as can be. */
void fxl_advance(struct fxtlint_parser *parser);

/* start.c: finds the byte order and the first record, or says what the input is instead. */
void fxl_read_start(struct fxtlint_parser *parser);

/* commit.c */

/* Decodes and checks the record at `pass.at` into `decoded`, without any effect. */
void fxl_examine(struct fxtlint_parser *parser, struct fxl_frame frame);

/* Reports that record, makes it take effect, hands it on, and moves past what is held of it. */
void fxl_commit(struct fxtlint_parser *parser, enum fxl_standing standing);
void fxl_report_late_padding(struct fxtlint_parser *parser);
void fxl_report_stray_provider_events(struct fxtlint_parser *parser);

/* damage.c: the findings on framing and on the end of the input. */
void fxl_report_wrong_size(struct fxtlint_parser *parser, const struct fxl_verdict *verdict);
void fxl_report_gap(struct fxtlint_parser *parser, uint64_t end, bool at_end_of_input);
void fxl_report_truncation(struct fxtlint_parser *parser, const struct fxl_shape *shape);
void fxl_report_ending(struct fxtlint_parser *parser);
void fxl_describe_ending(struct fxl_text *text, enum fxtlint_ending ending, const char *detail);

/* Notes that no further record starts before `end`, and that some may have been lost. */
void fxl_note_loss(struct fxtlint_parser *parser, enum fxl_rule cause, uint64_t end);

#endif
