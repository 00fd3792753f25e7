/* The parser's state, for parser.c and loop.c. Each stage gets only its own part. */
#ifndef FXL_FXT_STATE_H
#define FXL_FXT_STATE_H

#include "core/backlog.h"
#include "fxt/accept/accept.h"
#include "fxt/checker.h"
#include "fxt/framing/framer.h"
#include "fxt/parser.h"

enum fxl_phase {
    PHASE_NEW,
    PHASE_FIRST_PASS,
    PHASE_BETWEEN_PASSES,
    PHASE_SECOND_PASS,
    PHASE_FINISHED
};

/* What starts afresh for a second pass. */
struct fxl_pass {
    uint64_t received; /* bytes pushed */
    uint64_t needed;   /* no progress is possible before `received` reaches it */
    uint64_t records;
    /* The end of the last record counted. Records that turn out to start inside it are checked, but
     * neither counted nor handed on, so that those handed on never overlap. */
    uint64_t counted_until;
    bool overlaps; /* the present record is one of those */
};

struct fxtlint_parser {
    enum fxl_phase phase;
    enum fxtlint_status failure;
    struct fxl_text failure_text;
    bool accept_path;
    fxtlint_record_fn *on_record;
    fxtlint_bytes_fn *on_rest;
    const struct fxl_repairer *repairer; /* or NULL; its context is the reporter's */
    bool second_pass_asked;
    struct fxl_ending ending;
    struct fxl_pass first_pass;
    struct fxl_pass pass;
    struct fxl_backlog backlog;

    struct fxl_framer framer;
    struct fxl_checker checker;
    struct fxl_acceptor *acceptor; /* from the first pass on, if the accept path is used */
};

/* From 128 KiB, allocators map and unmap each block, which costs more than a small trace does. */
_Static_assert(sizeof(struct fxtlint_parser) < 124 << 10, "a parser is no mapping of its own");

/* Deals with as much of the framer's view as can be. */
void fxl_advance(struct fxtlint_parser *parser);

#endif
