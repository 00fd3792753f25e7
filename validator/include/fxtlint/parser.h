/* The FXT parser: push bytes in pieces of any size, get records and findings.
 *
 * It does no I/O and shares nothing between parsers. The findings do not depend on the pieces. */
#ifndef FXTLINT_PARSER_H
#define FXTLINT_PARSER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <fxtlint/finding.h>
#include <fxtlint/record.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How a call went. A fault in the trace is a finding, never a status. */
enum fxtlint_status {
    FXTLINT_OK,
    FXTLINT_ENOUGH,    /* from push: more input would change nothing, so finish may come now */
    FXTLINT_AGAIN,     /* from finish: push the same bytes again and finish again, or decline */
    FXTLINT_STOPPED,   /* a callback returned false */
    FXTLINT_LIMIT,     /* the trace is past a stated limit; fxtlint_parser_failure names it */
    FXTLINT_NO_MEMORY, /* an allocation failed */
    FXTLINT_MISUSE     /* the call is not allowed at this point, or an argument is out of range */
};

/* What a callback gets is valid until it returns. It returns false to stop the parser. */
typedef bool fxtlint_finding_fn(void *context, const struct fxtlint_finding *finding);
typedef bool fxtlint_record_fn(void *context, const struct fxt_record *record);
typedef bool fxtlint_bytes_fn(void *context, const uint8_t *bytes, size_t length);

enum fxtlint_option {
    FXTLINT_OPTION_NOTES,           /* 1 reports notes too. Default 0. */
    FXTLINT_OPTION_TIMELINE,        /* 0 skips the rules that pair events: one pass. Default 1. */
    FXTLINT_OPTION_ACCEPT_PATH,     /* 0 leaves all to the reference parser: slower. Default 1. */
    FXTLINT_OPTION_MAX_PER_RULE,    /* findings past this are only counted. Default 0: no cap. */
    FXTLINT_OPTION_TABLE_MEMORY,    /* bytes for providers, strings and threads. Default 256 MiB. */
    FXTLINT_OPTION_TIMELINE_MEMORY, /* bytes for open spans and for sorting. Default 2 GiB. */
    FXTLINT_OPTION_WINDOWED         /* 1 excuses spans that the trace's edges cut. Default 0. */
};

/* Why the input ended. */
enum fxtlint_ending {
    FXTLINT_END_OF_INPUT,
    FXTLINT_END_CUT,    /* its container, such as a gzip stream, stops early */
    FXTLINT_END_CORRUPT /* its container is damaged */
};

struct fxtlint_parser;

/* `on_finding` may be NULL. Returns NULL without memory. */
FXTLINT_API struct fxtlint_parser *fxtlint_parser_new(fxtlint_finding_fn *on_finding,
                                                      void *context);
FXTLINT_API void fxtlint_parser_free(struct fxtlint_parser *parser);

/* Only before the first push. */
FXTLINT_API enum fxtlint_status fxtlint_parser_set(struct fxtlint_parser *parser,
                                                   enum fxtlint_option option, uint64_t value);

/* Only before the first push. `on_record` gets each framed record once, after its findings.
 * A record over 1 MiB comes with its first 1 MiB; `on_rest`, which may be NULL, then gets its other
 * bytes, which stop short if the trace is cut there. */
FXTLINT_API enum fxtlint_status fxtlint_parser_on_record(struct fxtlint_parser *parser,
                                                         fxtlint_record_fn *on_record,
                                                         fxtlint_bytes_fn *on_rest);

/* STOPPED, LIMIT and NO_MEMORY are final: push, finish and decline then return the same. */
FXTLINT_API FXTLINT_MUST_USE enum fxtlint_status
fxtlint_parser_push(struct fxtlint_parser *parser, const void *bytes, size_t length);

/* Ends a pass. `detail`, which may be NULL, says what is wrong with the container. Returns AGAIN
 * at most once, when the timeline rules need a second pass. */
FXTLINT_API FXTLINT_MUST_USE enum fxtlint_status
fxtlint_parser_finish(struct fxtlint_parser *parser, enum fxtlint_ending ending,
                      const char *detail);

/* After AGAIN, in place of the second pass or of its rest: ends with "timeline-incomplete". */
FXTLINT_API FXTLINT_MUST_USE enum fxtlint_status
fxtlint_parser_decline(struct fxtlint_parser *parser, const char *reason);

FXTLINT_API uint64_t fxtlint_parser_record_count(const struct fxtlint_parser *parser);

/* Every finding of this rule so far, those past the cap too. */
FXTLINT_API uint64_t fxtlint_parser_finding_count(const struct fxtlint_parser *parser,
                                                  const struct fxtlint_rule *rule);

/* One line on why the parser stopped, or NULL if it has not. */
FXTLINT_API const char *fxtlint_parser_failure(const struct fxtlint_parser *parser);

#ifdef __cplusplus
}
#endif

#endif
