#include "runner/export.h"

#include <stdlib.h>
#include <string.h>

#include "runner/files.h"
#include "runner/grading/grade.h"
#include "runner/grading/meaning.h"

static bool save(const struct settings *settings, const char *name, const char *suffix,
                 const struct fxt_text_buffer *content) {
    struct pool pool = {0};
    char *path = pool_format(&pool, "%s/%s/%s.%s", settings->export_path, side_name(settings->side),
                             name, suffix);
    int error = put_file(path, content);
    if (error) {
        complain(PROGRAM, "cannot write %s: %s", path, strerror(error));
    }
    pool_release(&pool);
    return !error;
}

bool export_case(const struct settings *settings, const struct test_case *test,
                 struct scenario *scenario) {
    enum grading grading = test->family->grading;
    if (!save(settings, test->name, scenario->for_writer ? "jsonl" : "fxt", &scenario->input)) {
        return false;
    }
    if (scenario->for_writer || grading == GRADE_SURVIVE || grading == GRADE_OBSERVE) {
        return true;
    }
    struct fxt_text_buffer lines = {0};
    scenario->about_settings = true;
    struct meaning meaning = expected_meaning(scenario);
    rebase_meaning(scenario, &meaning, NULL);
    print_rows(&lines, &meaning, 0, SIZE_MAX);
    bool saved = save(settings, test->name, "jsonl", &lines);
    free(lines.data);
    return saved;
}

bool export_cases(const struct settings *settings, const struct test_case *cases, size_t count) {
    static const char *const gradings[] = {[GRADE_EXACT] = "exact",
                                           [GRADE_CUT] = "cut",
                                           [GRADE_LIMIT] = "limit",
                                           [GRADE_SURVIVE] = "survive",
                                           [GRADE_OBSERVE] = "observe"};
    struct fxt_text_buffer index = {0};
    bool saved = true;
    buffer_add_text(&index, "name\tgrading\trequirement\n");
    for (const struct test_case *test = cases; test < cases + count && saved; test++) {
        struct scenario scenario = new_scenario(settings);
        build_case(&scenario, test);
        if (!why_unsupported(settings, test, &scenario)) {
            saved = export_case(settings, test, &scenario);
            buffer_add_text(&index, pool_format(&scenario.pool, "%s\t%s\t%s\n", test->name,
                                                gradings[test->family->grading],
                                                test->family->requirement));
        }
        scenario_release(&scenario);
    }
    saved = saved && save(settings, "index", "tsv", &index);
    free(index.data);
    return saved;
}
