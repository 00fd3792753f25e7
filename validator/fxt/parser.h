/* What this project's own readers, and recovery, may ask of a parser beyond the public calls. */
#ifndef FXL_FXT_PARSER_H
#define FXL_FXT_PARSER_H

#include "core/reporter.h"
#include "fxt/rules.h"

struct fxl_checker;
struct fxl_gap;
struct fxl_step;
struct fxl_view;

/* For records that were gathered from an input: findings then give their offsets there. */
void fxl_parser_locate_with(struct fxtlint_parser *parser, struct fxl_locator locator);

/* The surveyor may be NULL. A callback may call this. */
void fxl_parser_survey_with(struct fxtlint_parser *parser, const struct fxl_surveyor *surveyor);

/* Spares the work of handing on records. A few more may still come. A callback may call this. */
void fxl_parser_stop_records(struct fxtlint_parser *parser);

/* Between two pushes, in both passes: the container is damaged here, so the next bytes do not
 * follow those before. `detail` says what is wrong with it. Later offsets count the `missing`
 * bytes. */
enum fxtlint_status fxl_parser_interrupt(struct fxtlint_parser *parser, const char *detail,
                                         uint64_t missing);

/* Takes the place of the findings and the record callbacks, in both passes. */
struct fxl_repairer {
    /* Before the decoded record takes effect. May replace it; false leaves it out. */
    bool (*keep)(void *context, const struct fxl_step *step);
    /* Whole records that the accept path has found clean. */
    void (*keep_clean)(void *context, size_t bytes, uint64_t records);
    void (*keep_rest)(void *context, const struct fxl_step *step);
    void (*skip)(void *context, const struct fxl_gap *gap);
    /* The bytes before this offset are about to leave the view. */
    void (*release)(void *context, uint64_t offset);
    /* What the timeline is to remember of the decoded event. */
    uint32_t (*label)(void *context);
};

/* With the timeline on, such a parser only tracks what is open. Returns NULL without memory. */
struct fxtlint_parser *fxl_parser_for_repair(const struct fxl_repairer *repairer, void *context);

/* The record that a repairer is called about, and the tables and the timeline before it. */
struct fxl_checker *fxl_parser_checker(struct fxtlint_parser *parser);

const struct fxl_view *fxl_parser_view(const struct fxtlint_parser *parser);

void fxl_parser_ask_second_pass(struct fxtlint_parser *parser);
bool fxl_parser_passes_agree(const struct fxtlint_parser *parser);
uint64_t fxl_parser_received(const struct fxtlint_parser *parser);

/* OK, or what has stopped the parser. */
enum fxtlint_status fxl_parser_status(const struct fxtlint_parser *parser);

/* Each stops the parser for good. The last two tell a limit from a lack of memory. */
void fxl_fail(struct fxtlint_parser *parser, enum fxtlint_status status);
void fxl_fail_on_tables(struct fxtlint_parser *parser);
void fxl_fail_on_timeline(struct fxtlint_parser *parser);

#endif
