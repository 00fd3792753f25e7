#include "runner/suite.h"

#include <string.h>

#include "cases/random.h"
#include "common/options.h"
#include "common/output.h"
#include "common/terminal.h"
#include "runner/command_lines.h"
#include "runner/export.h"
#include "runner/grading/traces.h"
#include "runner/jobs.h"
#include "runner/reports/report.h"
#include "runner/trace_files.h"

struct suite {
    struct settings settings;
    struct catalog catalog;
    struct test_case *selected;
    size_t count;
    struct summary summary;
    struct output standard;
    struct progress progress;
    size_t finished;
    bool as_text; /* standard output gets the report for terminals */
};

static bool is_offered(const struct suite *suite, const struct test_case *test) {
    return is_random(test) == (suite->settings.random_count > 0) &&
           is_trace(test) == (suite->settings.traces.count > 0);
}

static bool matches_any(const struct words *patterns, const char *name) {
    for (size_t i = 0; i < patterns->count; i++) {
        if (name_matches(patterns->items[i], name)) {
            return true;
        }
    }
    return false;
}

/* A mistyped pattern would otherwise test less than was meant. */
static bool check_pattern(struct suite *suite, const char *pattern) {
    const struct test_case *end = suite->catalog.cases + suite->catalog.count;
    for (const struct test_case *test = suite->catalog.cases; test < end; test++) {
        if (is_offered(suite, test) && name_matches(pattern, test->name)) {
            return true;
        }
    }
    struct nearest nearest = {.word = pattern};
    for (const struct test_case *test = suite->catalog.cases; test < end; test++) {
        if (is_offered(suite, test)) {
            size_t group_length = strcspn(test->name, "/");
            nearest_offer(&nearest, test->name);
            nearest_offer(&nearest, pool_copy(&suite->settings.pool, test->name, group_length));
        }
    }
    complain(PROGRAM, "no %s case matches '%s'; %s", side_name(suite->settings.side), pattern,
             nearest.best ? pool_format(&suite->settings.pool, "did you mean '%s'?", nearest.best)
                          : "--list names them");
    return false;
}

static bool check_patterns(struct suite *suite, const struct words *patterns) {
    for (size_t i = 0; i < patterns->count; i++) {
        if (!check_pattern(suite, patterns->items[i])) {
            return false;
        }
    }
    return true;
}

static bool select_cases(struct suite *suite) {
    struct settings *settings = &suite->settings;
    struct catalog *catalog = &suite->catalog;
    catalog->side = settings->side;
    (settings->live ? settings->live->fill : catalog_fill)(catalog);
    add_random_cases(catalog, settings->random_count, settings->seed);
    if (!add_trace_files(catalog, &settings->traces)) {
        return false;
    }
    suite->selected = pool_take(&settings->pool, catalog->count * sizeof *suite->selected);
    for (const struct test_case *test = catalog->cases; test < catalog->cases + catalog->count;
         test++) {
        if (is_offered(suite, test) && !matches_any(&settings->skipped, test->name) &&
            (settings->wanted.count == 0 || matches_any(&settings->wanted, test->name))) {
            suite->selected[suite->count++] = *test;
        }
    }
    return check_patterns(suite, &settings->wanted) && check_patterns(suite, &settings->skipped);
}

static void list_cases(const struct suite *suite) {
    for (const struct test_case *test = suite->selected; test < suite->selected + suite->count;
         test++) {
        bool verbose = suite->settings.verbose;
        fprintf(suite->standard.stream, "%s%s%s\n", test->name, verbose ? "\t" : "",
                verbose ? test->family->requirement : "");
    }
}

static bool on_result(void *context, struct result *result) {
    struct suite *suite = context;
    struct summary *summary = &suite->summary;
    known_match(&summary->known, result);
    summary->totals[result->verdict]++;
    summary->new_failures += result->verdict == VERDICT_FAIL && !result->known;
    suite->finished++;
    if (suite->as_text && shows_each_result(summary)) {
        write_text_result(suite->standard.stream, result);
        fflush(suite->standard.stream);
    } else {
        progress_say(&suite->progress, "%zu of %zu cases, %zu failed", suite->finished,
                     suite->count, summary->totals[VERDICT_FAIL]);
    }
    return output_ok(&suite->standard);
}

/* A program that does nothing survives any faulty trace, and refuses at any limit. */
static const char *why_empty(const struct suite *suite) {
    bool asked = false;
    for (size_t i = 0; i < suite->count; i++) {
        if (suite->selected[i].family->grading == GRADE_EXACT) {
            if (suite->summary.results[i].verdict == VERDICT_PASS) {
                return NULL;
            }
            asked = true;
        }
    }
    if (suite->summary.totals[VERDICT_PASS] == 0) {
        return "No case passed.";
    }
    return asked ? "No case with valid input passed." : NULL;
}

static enum exit_status conclude(struct suite *suite, FILE *report) {
    const struct settings *settings = &suite->settings;
    struct summary *summary = &suite->summary;
    for (size_t i = 0; i < summary->known.count; i++) {
        summary->stale += summary->known.lines[i].stale != NULL;
    }
    summary->empty_run = why_empty(suite);
    summary->causes = find_causes(settings, &suite->settings.pool, suite->selected,
                                  summary->results, summary->count);
    if (settings->update_known &&
        !known_write(&summary->known, settings->known_path, summary->results, summary->count)) {
        return STATUS_TROUBLE;
    }
    if (suite->as_text) {
        write_text_summary(suite->standard.stream, summary);
    }
    if (settings->format == FORMAT_JSON) {
        write_json_report(report, summary);
    } else if (settings->format == FORMAT_JUNIT) {
        write_junit_report(report, summary);
    }
    bool as_known = settings->update_known || summary->new_failures + summary->stale == 0;
    return as_known && !summary->empty_run ? STATUS_CLEAN : STATUS_FAULTY;
}

static enum exit_status run_and_report(struct suite *suite, char **argv, FILE *report) {
    struct settings *settings = &suite->settings;
    struct pool *pool = &settings->pool;
    struct result *results = pool_take(pool, suite->count * sizeof *results);
    suite->summary = (struct summary){.settings = settings,
                                      .implementation = implementation_name(settings, pool),
                                      .results = results,
                                      .count = suite->count,
                                      .update_command = update_command(argv, pool)};
    progress_start(&suite->progress);
    bool finished =
        (!settings->known_path || known_read(&suite->summary.known, settings, &suite->catalog)) &&
        run_cases(settings, suite->selected, suite->count, results, on_result, suite);
    progress_clear(&suite->progress);
    enum exit_status status = finished ? conclude(suite, report) : STATUS_TROUBLE;
    for (size_t i = 0; i < suite->count; i++) {
        pool_release(&results[i].pool);
    }
    return status;
}

static enum exit_status run_suite(struct suite *suite, char **argv) {
    const char *path = suite->settings.output_path;
    bool to_file = path && strcmp(path, "-") != 0;
    suite->as_text = to_file || suite->settings.format == FORMAT_TEXT;
    if (!to_file) {
        return run_and_report(suite, argv, suite->standard.stream);
    }
    struct output file;
    if (!output_open(&file, PROGRAM, path)) {
        return STATUS_TROUBLE;
    }
    enum exit_status status = run_and_report(suite, argv, file.stream);
    if (status == STATUS_TROUBLE) {
        output_discard(&file);
        return status;
    }
    return output_commit(&file) ? status : STATUS_TROUBLE;
}

static enum exit_status perform(struct suite *suite, char **argv) {
    const struct settings *settings = &suite->settings;
    if (settings->help) {
        write_run_help(suite->standard.stream, settings);
        return STATUS_CLEAN;
    }
    if (!select_cases(suite)) {
        return STATUS_TROUBLE;
    }
    if (settings->list) {
        list_cases(suite);
        return STATUS_CLEAN;
    }
    if (!settings->command) {
        return export_cases(settings, suite->selected, suite->count) ? STATUS_CLEAN
                                                                     : STATUS_TROUBLE;
    }
    return run_suite(suite, argv);
}

enum exit_status suite_command(enum side side, const struct live_side *live, char **argv) {
    struct suite suite = {0};
    enum exit_status status = STATUS_TROUBLE;
    if (settings_read(&suite.settings, side, argv) && output_open(&suite.standard, PROGRAM, NULL)) {
        suite.settings.live = live;
        status = perform(&suite, argv);
        status = output_commit(&suite.standard) ? status : STATUS_TROUBLE;
    }
    pool_release(&suite.catalog.pool);
    pool_release(&suite.settings.pool);
    return status;
}

enum exit_status reader_command(char **argv) {
    return suite_command(READERS, NULL, argv);
}

enum exit_status writer_command(char **argv) {
    return suite_command(WRITERS, NULL, argv);
}
