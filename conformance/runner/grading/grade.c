#include "runner/grading/grade.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "common/plural.h"
#include "runner/grading/compare.h"
#include "runner/grading/crash.h"
#include "runner/grading/traces.h"

enum {
    EXIT_REFUSED = 1,
    EXIT_UNSUPPORTED = 3,
    LAST_ORDINARY_EXIT = 100, /* above are a panic in Rust, and a shell's word for a signal */
    EXCERPT_BYTES = 4096
};

const char *const verdict_names[VERDICT_COUNT] = {"pass", "fail", "unsupported", "observed"};

struct grader {
    struct result *result;
    const struct settings *settings;
    struct scenario *scenario;
    const struct child *child;
    enum grading grading;
    struct fxt_bytes output;
    struct meaning expected;
    struct meaning observed;
    bool of_trace; /* whose meaning is the reference parser's */
    struct difference difference;
};

PRINTF_LIKE(3, 4)
static void decide(struct grader *grader, enum verdict verdict, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    grader->result->verdict = verdict;
    grader->result->message = pool_vformat(&grader->result->pool, format, arguments);
    va_end(arguments);
}

static const char *kept(struct grader *grader, const char *text) {
    return text ? pool_format(&grader->result->pool, "%s", text) : NULL;
}

static void fail(struct grader *grader, struct symptom symptom, const char *message) {
    symptom.key = kept(grader, symptom.key);
    symptom.field = kept(grader, symptom.field);
    grader->result->symptom = symptom;
    decide(grader, VERDICT_FAIL, "%s", message);
}

/* For a failure that only the adapter's last words tell from others. */
static struct symptom with_complaint(struct grader *grader, enum failure_kind kind,
                                     const char *what) {
    struct pool *pool = &grader->result->pool;
    const struct fxt_text_buffer *errors = &grader->child->err;
    const char *complaint = last_complaint(pool, (struct fxt_bytes){errors->data, errors->length});
    return (struct symptom){
        .kind = kind, .key = pool_format(pool, "%s%s%s", what, *complaint ? ": " : "", complaint)};
}

enum failure_kind kind_of_message(const char *message) {
    static const struct {
        const char *pattern;
        enum failure_kind kind;
    } openings[] = {
        {"crashed with a sanitizer's report (status *): detected memory leaks*", FAILURE_LEAK},
        {"crashed with *", FAILURE_CRASH},
        {"timed out after *", FAILURE_HANG},
        {"printed more than *", FAILURE_FLOOD},
        {"refused a valid trace*", FAILURE_REFUSAL},
        {"refused a scenario *", FAILURE_REFUSAL},
        {"refused, but left *", FAILURE_WRONG},
        {"record [0-9]* (*", FAILURE_WRONG},
        {"output line *", FAILURE_WRONG},
        {"* at byte [0-9]* of the trace: *", FAILURE_WRONG},
        {WRONG_RESULT "*", FAILURE_WRONG},
    };
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        if (fnmatch(openings[i].pattern, message, 0) == 0) {
            return openings[i].kind;
        }
    }
    return FAILURE_KIND_COUNT;
}

static bool has_meaning(const struct settings *settings, enum grading grading) {
    return !settings->exit_only && grading != GRADE_SURVIVE && grading != GRADE_OBSERVE;
}

/* Whether a reader that lost its place in some arguments would get anything else wrong. */
static bool goes_on_after_arguments(const struct scenario *scenario) {
    bool after = false;
    for (size_t i = 0; i < scenario->row_count; i++) {
        const struct row *row = &scenario->rows[i];
        if (after && declares_type(scenario->declaration, row->type->name)) {
            return true;
        }
        after = after || row->record.argument_count > 0;
        if (after && (key_named(row->type, "id") || key_named(row->type, "end") ||
                      key_named(row->type, "payload"))) {
            return true;
        }
    }
    /* Arguments of unassigned types are in no row. */
    return !after;
}

/* Silence must never pass for decoding. */
static const char *why_nothing_to_compare(struct scenario *scenario) {
    if ((scenario->row_count > 0 || scenario->for_writer) &&
        expected_meaning(scenario).count == 0) {
        return "needs a type that is not declared";
    }
    return scenario->about_arguments && !goes_on_after_arguments(scenario) ? "needs the key args"
                                                                           : NULL;
}

const char *why_unsupported(const struct settings *settings, const struct test_case *test,
                            struct scenario *scenario) {
    if (!is_trace(test) && (has_meaning(settings, test->family->grading) || scenario->for_writer)) {
        return scenario->unsupported ? scenario->unsupported : why_nothing_to_compare(scenario);
    }
    return declared_exception(scenario->declaration, test->name);
}

/* Some runtimes end a crash with the status of an ordinary error, so their reports count too. */
static bool crashed(struct grader *grader) {
    const struct child *child = grader->child;
    struct pool *pool = &grader->result->pool;
    if (child->code == 0) {
        return false;
    }
    struct pool scratch = {0};
    struct crash crash =
        read_crash(&scratch, (struct fxt_bytes){child->err.data, child->err.length});
    bool signaled = child->end == CHILD_SIGNALED;
    const char *ending = pool_format(pool, "%s %d", signaled ? "signal" : "status", child->code);
    bool by_status = grader->settings->exit_only
                         ? child->code > LAST_ORDINARY_EXIT
                         : child->code != EXIT_REFUSED && child->code != EXIT_UNSUPPORTED;
    if (crash.reporter) {
        fail(grader, crash.symptom,
             signaled ? pool_format(pool, "crashed with %s: %s", ending, crash.symptom.key)
                      : pool_format(pool, "crashed with %s (%s): %s", crash.reporter, ending,
                                    crash.symptom.key));
    } else if (signaled || by_status) {
        const char *message = pool_format(pool, "crashed with %s", ending);
        fail(grader, with_complaint(grader, FAILURE_CRASH, message), message);
    }
    pool_release(&scratch);
    return crash.reporter || signaled || by_status;
}

/* Decides the cases in which the output does not matter. */
static bool ended_badly(struct grader *grader) {
    const struct child *child = grader->child;
    struct pool *pool = &grader->result->pool;
    if (child->end == CHILD_TIMED_OUT) {
        fail(
            grader, (struct symptom){.kind = FAILURE_HANG, .key = "timed out"},
            pool_format(pool, "timed out after %g s (--timeout)", (double)child->limits.ms / 1000));
    } else if (child->end == CHILD_FLOODED) {
        fail(grader, (struct symptom){.kind = FAILURE_FLOOD, .key = "printed without end"},
             pool_format(pool, "printed more than %zu MiB", child->limits.output_bytes >> 20));
    } else if (!crashed(grader)) {
        if (grader->settings->exit_only || child->code != EXIT_UNSUPPORTED) {
            return false;
        }
        decide(grader, VERDICT_UNSUPPORTED, "the adapter says so");
    }
    return true;
}

/* A built-in case holds nothing undeclared or unspecified that a reader could refuse. A trace may.
 */
static bool excuse_refusal(struct grader *grader) {
    const char *undeclared = grader->of_trace ? undeclared_content(grader->scenario) : NULL;
    const char *doubt = grader->of_trace ? first_doubt(grader->scenario) : NULL;
    if (undeclared) {
        decide(grader, VERDICT_UNSUPPORTED, "refused; %s", undeclared);
    } else if (doubt) {
        decide(grader, VERDICT_OBSERVED, "refused; not graded because of %s", doubt);
    }
    return undeclared || doubt;
}

static void grade_survival(struct grader *grader) {
    size_t lines = 0;
    struct fxt_bytes line;
    for (struct fxt_bytes rest = grader->output; next_line(&rest, &line);) {
        lines++;
    }
    int status = grader->child->code;
    if (grader->grading == GRADE_EXACT && status != 0) {
        if (!excuse_refusal(grader)) {
            fail(
                grader, with_complaint(grader, FAILURE_REFUSAL, "refused"),
                pool_format(&grader->result->pool, "refused a valid trace with status %d", status));
        }
    } else {
        decide(grader, grader->grading == GRADE_OBSERVE ? VERDICT_OBSERVED : VERDICT_PASS,
               "status %d after %zu line%s", status, lines, plural(lines));
    }
}

static const char *find_difference(struct grader *grader) {
    const struct meaning *observed = &grader->observed;
    grader->difference = compare_meanings(grader->scenario, &grader->expected, &grader->observed);
    if (observed->problem) {
        grader->difference.message = observed->problem;
        grader->difference.symptom =
            (struct symptom){.kind = FAILURE_WRONG, .key = observed->problem_key};
    }
    return grader->difference.message;
}

/* Why the first difference is no fault, or NULL. */
static const char *doubt_at_difference(const struct grader *grader) {
    const struct difference *difference = &grader->difference;
    if (grader->observed.problem) {
        return NULL;
    }
    return difference->is_spare ? first_doubt(grader->scenario)
                                : grader->expected.rows[difference->row].doubt;
}

/* What a library lost of a case past a limit, if the difference is no more than that. */
static const char *allowed_loss(const struct grader *grader) {
    const struct meaning *observed = &grader->observed;
    return grader->grading == GRADE_LIMIT && grader->difference.message && !observed->problem &&
                   !observed->trailing_words
               ? harmless_loss(grader->scenario, &grader->expected, observed,
                               grader->child->code != 0)
               : NULL;
}

/* Then it is the cut that matters, not the type of the record. */
static bool miscounts_at_cut(const struct grader *grader) {
    return grader->grading == GRADE_CUT && !grader->observed.problem &&
           (grader->difference.is_spare || grader->difference.row >= grader->observed.count);
}

static void grade_reader(struct grader *grader) {
    struct pool *pool = &grader->result->pool;
    grader->observed = meaning_of_text(grader->scenario, grader->output);
    const char *difference = find_difference(grader);
    const char *doubt = difference ? doubt_at_difference(grader) : NULL;
    const char *loss = allowed_loss(grader);
    bool refused = grader->child->code != 0;
    if (refused && (difference || grader->grading == GRADE_EXACT) && excuse_refusal(grader)) {
        return;
    }
    if (refused && grader->grading == GRADE_EXACT) {
        fail(grader, with_complaint(grader, FAILURE_REFUSAL, "refused"),
             pool_format(pool, "refused a valid trace%s%s", difference ? "; " : "",
                         difference ? difference : ""));
    } else if (loss && refused) {
        decide(grader, VERDICT_PASS, "refused");
    } else if (loss) {
        decide(grader, VERDICT_OBSERVED, "the record was silently %s", loss);
    } else if (doubt) {
        decide(grader, VERDICT_OBSERVED, "%s; not graded because of %s", difference, doubt);
    } else if (difference && miscounts_at_cut(grader)) {
        fail(grader,
             difference_symptom(pool, "cut trace",
                                grader->difference.is_spare ? "a record too many"
                                                            : "whole records lost"),
             difference);
    } else if (difference) {
        fail(grader, grader->difference.symptom, difference);
    } else if (grader->expected.count == 0 && grader->of_trace) {
        decide(grader, VERDICT_UNSUPPORTED, "it has no record to compare");
    } else if (grader->expected.count == 0) {
        decide(grader, VERDICT_OBSERVED, "accepted, with no record to compare");
    } else {
        decide(grader, VERDICT_PASS, "%s", refused ? "refused after the whole records" : "");
    }
}

static void grade_refusal(struct grader *grader, const char *loss) {
    bool wrong = grader->observed.problem || (grader->grading == GRADE_LIMIT && !loss);
    if (grader->grading == GRADE_EXACT) {
        fail(grader, with_complaint(grader, FAILURE_REFUSAL, "refused"),
             "refused a scenario that the format can hold");
    } else if (grader->output.length > 0 && grader->difference.message && wrong) {
        fail(grader, grader->difference.symptom,
             pool_format(&grader->result->pool, "refused, but left a faulty trace: %s",
                         grader->difference.message));
    } else {
        decide(grader, grader->grading == GRADE_OBSERVE ? VERDICT_OBSERVED : VERDICT_PASS,
               "refused");
    }
}

static void grade_writer(struct grader *grader) {
    const struct meaning *observed = &grader->observed;
    grader->observed = meaning_of_trace(grader->scenario, grader->output);
    const char *difference = find_difference(grader);
    const char *loss = allowed_loss(grader);
    if (grader->child->code != 0) {
        grade_refusal(grader, loss);
    } else if (grader->grading == GRADE_SURVIVE && !observed->problem) {
        decide(grader, VERDICT_PASS, "the trace is sound");
    } else if (grader->grading == GRADE_OBSERVE && !observed->problem) {
        decide(grader, VERDICT_OBSERVED, "%s", difference ? difference : "written as given");
    } else if (loss) {
        decide(grader, VERDICT_OBSERVED, "the trace is sound, but the record was silently %s",
               loss);
    } else if (difference) {
        fail(grader, grader->difference.symptom, difference);
    } else {
        decide(grader, VERDICT_PASS, "%s", "");
    }
}

static struct fxt_bytes excerpt(struct pool *pool, const void *text, size_t length) {
    length = length < EXCERPT_BYTES ? length : EXCERPT_BYTES;
    return (struct fxt_bytes){pool_copy(pool, text, length), length};
}

static struct fxt_bytes rows_near(const struct grader *grader, const struct meaning *meaning) {
    struct fxt_text_buffer text = {0};
    size_t first = grader->difference.row;
    /* The row before gives the place, unless it would crowd out the one that differs. */
    if (first > 0 && first <= grader->expected.count) {
        print_rows(&text, &grader->expected, first - 1, 1);
        first -= text.length < EXCERPT_BYTES / 4;
        text.length = 0;
    }
    print_rows(&text, meaning, first, EXCERPT_BYTES);
    struct fxt_bytes rows = excerpt(&grader->result->pool, text.data, text.length);
    free(text.data);
    return rows;
}

static void add_excerpts(const struct grader *grader) {
    struct result *result = grader->result;
    struct pool *pool = &result->pool;
    const struct fxt_text_buffer *errors = &grader->child->err;
    if (has_meaning(grader->settings, grader->grading)) {
        result->expected = rows_near(grader, &grader->expected);
    } else {
        result->expected = bytes_of(
            text_of(grader->grading == GRADE_EXACT ? "Status 0.\n" : "No crash and no hang.\n"));
    }
    struct fxt_bytes raw =
        grader->observed.bad_line.data ? grader->observed.bad_line : grader->output;
    bool as_rows = grader->scenario->for_writer ||
                   (grader->observed.count > 0 && !grader->observed.bad_line.data);
    result->observed =
        as_rows ? rows_near(grader, &grader->observed) : excerpt(pool, raw.data, raw.length);
    result->errors = excerpt(pool, errors->data, errors->length);
}

bool grade_ending(struct result *result, const struct settings *settings,
                  const struct child *child) {
    result->errors = excerpt(&result->pool, child->err.data, child->err.length);
    return ended_badly(&(struct grader){.result = result, .settings = settings, .child = child});
}

void grade(struct result *result, const struct settings *settings, const struct test_case *test,
           struct scenario *scenario, const struct child *child) {
    struct grader grader = {.result = result,
                            .settings = settings,
                            .scenario = scenario,
                            .child = child,
                            .grading = test->family->grading,
                            .of_trace = is_trace(test),
                            .output = {child->out.data, child->out.length},
                            .expected = expected_meaning(scenario)};
    if (!ended_badly(&grader)) {
        if (scenario->for_writer) {
            grade_writer(&grader);
        } else if (has_meaning(settings, grader.grading)) {
            grade_reader(&grader);
        } else {
            grade_survival(&grader);
        }
    }
    add_excerpts(&grader);
}
