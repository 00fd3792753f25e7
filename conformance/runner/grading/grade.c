#include "runner/grading/grade.h"

#include <stdlib.h>
#include <string.h>

#include "common/plural.h"
#include "core/bytes.h"
#include "runner/grading/compare.h"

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
    size_t first_difference;
};

PRINTF_LIKE(3, 4)
static void decide(struct grader *grader, enum verdict verdict, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    grader->result->verdict = verdict;
    grader->result->message = pool_vformat(&grader->result->pool, format, arguments);
    va_end(arguments);
}

static bool has_meaning(const struct settings *settings, enum grading grading) {
    return !settings->exit_only && grading != GRADE_SURVIVE && grading != GRADE_OBSERVE;
}

/* Whether a reader that lost its place in some arguments would get anything else wrong. */
static bool goes_on_after_arguments(const struct meaning *meaning) {
    for (size_t i = 0; i < meaning->count; i++) {
        const struct row *row = &meaning->rows[i];
        if (row->record.argument_count > 0) {
            return i + 1 < meaning->count || key_named(row->type, "id") ||
                   key_named(row->type, "end") || key_named(row->type, "payload");
        }
    }
    return meaning->count > 1;
}

/* Silence must never pass for decoding. */
static const char *why_nothing_to_compare(struct scenario *scenario) {
    struct meaning expected = expected_meaning(scenario);
    if (expected.count == 0) {
        return "needs a type that is not declared";
    }
    return scenario->about_arguments && !goes_on_after_arguments(&expected) ? "needs the key args"
                                                                            : NULL;
}

const char *why_unsupported(const struct settings *settings, const struct test_case *test,
                            struct scenario *scenario) {
    if (has_meaning(settings, test->family->grading) || scenario->for_writer) {
        return scenario->unsupported ? scenario->unsupported : why_nothing_to_compare(scenario);
    }
    return declared_exception(scenario->declaration, test->name);
}

/* These runtimes end a crash with the status of an ordinary error. */
static const char *crash_report(const struct child *child) {
    static const char *const marks[][2] = {
        {"Sanitizer: ", "a sanitizer's report"},
        {": runtime error: ", "a sanitizer's report"},
        {"Traceback (most recent call last)", "an uncaught exception"},
        {"Exception in thread \"", "an uncaught exception"},
        {"\nNode.js v", "an uncaught exception"},
        {"\ngoroutine ", "a panic"},
        {" panicked at ", "a panic"},
    };
    /* Backwards, since a panic in Go may say "runtime error" too. */
    for (size_t i = COUNT_OF(marks); i-- > 0 && child->code != 0;) {
        if (fxl_contains(child->err.data, child->err.length, marks[i][0])) {
            return marks[i][1];
        }
    }
    return NULL;
}

/* Decides the cases in which the output does not matter. */
static bool ended_badly(struct grader *grader) {
    const struct child *child = grader->child;
    bool exit_only = grader->settings->exit_only;
    if (child->end == CHILD_TIMED_OUT) {
        decide(grader, VERDICT_FAIL, "timed out after %g s (--timeout)",
               (double)grader->settings->timeout_ms / 1000);
    } else if (child->end == CHILD_FLOODED) {
        decide(grader, VERDICT_FAIL, "printed more than %d MiB", MAX_OUTPUT_BYTES >> 20);
    } else if (child->end == CHILD_SIGNALED) {
        decide(grader, VERDICT_FAIL, "crashed with signal %d", child->code);
    } else if (crash_report(child)) {
        decide(grader, VERDICT_FAIL, "crashed with %s (status %d)", crash_report(child),
               child->code);
    } else if (!exit_only && child->code == EXIT_UNSUPPORTED) {
        decide(grader, VERDICT_UNSUPPORTED, "the adapter says so");
    } else if (child->code > (exit_only ? LAST_ORDINARY_EXIT : EXIT_REFUSED)) {
        decide(grader, VERDICT_FAIL, "crashed with status %d", child->code);
    } else {
        return false;
    }
    return true;
}

static void grade_survival(struct grader *grader) {
    size_t lines = 0;
    struct fxt_bytes line;
    for (struct fxt_bytes rest = grader->output; next_line(&rest, &line);) {
        lines++;
    }
    int status = grader->child->code;
    if (grader->grading == GRADE_EXACT && status != 0) {
        decide(grader, VERDICT_FAIL, "refused a valid trace with status %d", status);
    } else {
        decide(grader, grader->grading == GRADE_OBSERVE ? VERDICT_OBSERVED : VERDICT_PASS,
               "status %d after %zu line%s", status, lines, plural(lines));
    }
}

static const char *find_difference(struct grader *grader) {
    struct difference difference =
        compare_meanings(grader->scenario, &grader->expected, &grader->observed);
    grader->first_difference = difference.row;
    return grader->observed.problem ? grader->observed.problem : difference.message;
}

static void grade_reader(struct grader *grader) {
    grader->observed = meaning_of_text(grader->scenario, grader->output);
    const char *difference = find_difference(grader);
    bool refused = grader->child->code != 0;
    if (refused && grader->grading == GRADE_EXACT) {
        decide(grader, VERDICT_FAIL, "refused a valid trace%s%s", difference ? "; " : "",
               difference ? difference : "");
    } else if (difference) {
        decide(grader, VERDICT_FAIL, "%s", difference);
    } else {
        decide(grader, VERDICT_PASS, "%s", refused ? "refused after the whole records" : "");
    }
}

static void grade_refusal(struct grader *grader) {
    if (grader->grading == GRADE_EXACT) {
        decide(grader, VERDICT_FAIL, "refused a scenario that the format can hold");
    } else if (grader->output.length > 0 && grader->observed.problem) {
        decide(grader, VERDICT_FAIL, "refused, but left a faulty trace: %s",
               grader->observed.problem);
    } else {
        decide(grader, grader->grading == GRADE_LIMIT ? VERDICT_PASS : VERDICT_OBSERVED, "refused");
    }
}

static void grade_writer(struct grader *grader) {
    const struct meaning *observed = &grader->observed;
    grader->observed = meaning_of_trace(grader->scenario, grader->output);
    const char *difference = find_difference(grader);
    const char *loss = difference && !observed->problem && !observed->trailing_words
                           ? harmless_loss(grader->scenario, &grader->expected, observed)
                           : NULL;
    if (grader->child->code != 0) {
        grade_refusal(grader);
    } else if (grader->grading == GRADE_OBSERVE && !observed->problem) {
        decide(grader, VERDICT_OBSERVED, "%s", difference ? difference : "written as given");
    } else if (loss) {
        decide(grader, VERDICT_OBSERVED, "the trace is sound, but the record was silently %s",
               loss);
    } else if (difference) {
        decide(grader, VERDICT_FAIL, "%s", difference);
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
    size_t first = grader->first_difference;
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
