/* Holds the parser to the findings that the manifests state. */
#include <inttypes.h>
#include <stdio.h>

#include <json.h>

#include "core/input_parse.h"
#include "support/files.h"
#include "targets/targets.h"

#define CORPUS SOURCE_ROOT "/corpus"
#define TARGET_CORPUS CORPUS "/targets"
#define ARCHIVES SOURCE_ROOT "/golden/archives"

enum {
    PATH_BYTES = 4096,
    MAX_FINDINGS = 64
};

struct comparison {
    const char *name;
    struct json_object *expected;
    bool matched[MAX_FINDINGS];
    size_t differences;
    struct fxl_targets *targets;
};

static const char *const severity_names[] = {
    [FXTLINT_NOTE] = "note", [FXTLINT_WARNING] = "warning", [FXTLINT_ERROR] = "error"};

static const char *text_of(struct json_object *object, const char *key) {
    const char *text = json_object_get_string(json_object_object_get(object, key));
    return text ? text : "";
}

static bool equals_if_stated(struct json_object *object, const char *key, uint64_t value) {
    struct json_object *stated = json_object_object_get(object, key);
    return !stated || json_object_get_uint64(stated) == value;
}

static bool matches(struct json_object *expected, const struct fxtlint_finding *finding) {
    return strcmp(text_of(expected, "rule"), finding->rule->id) == 0 &&
           strcmp(text_of(expected, "severity"), severity_names[finding->rule->severity]) == 0 &&
           equals_if_stated(expected, "record", finding->record) &&
           equals_if_stated(expected, "offset", finding->offset) &&
           strstr(finding->hint ? finding->hint : "", text_of(expected, "hint")) != NULL;
}

static bool on_finding(void *context, const struct fxtlint_finding *finding) {
    struct comparison *comparison = context;
    for (size_t i = 0; i < json_object_array_length(comparison->expected); i++) {
        if (!comparison->matched[i] &&
            matches(json_object_array_get_idx(comparison->expected, i), finding)) {
            comparison->matched[i] = true;
            return true;
        }
    }
    print_error("%s: unexpected %s, record %" PRIu64 ", offset %" PRIu64 ": %s; hint: %s\n",
                comparison->name, finding->rule->id, finding->record, finding->offset,
                finding->message, finding->hint ? finding->hint : "none");
    comparison->differences++;
    return true;
}

static bool on_record(void *context, const struct fxt_record *record) {
    const struct comparison *comparison = context;
    return fxl_targets_add(comparison->targets, record);
}

static void attach_target(struct fxtlint_parser *parser, struct json_object *entry,
                          struct comparison *comparison) {
    for (size_t i = 0; fxl_target_at(i); i++) {
        if (strcmp(fxl_target_at(i)->name, text_of(entry, "target")) == 0) {
            comparison->targets = fxl_targets_new(&(struct fxl_targets_setup){
                .rules = fxl_target_at(i)->rules | FXL_RULE_BIT(TARGET_INCOMPLETE),
                .timeline_memory =
                    json_object_get_uint64(json_object_object_get(entry, "target_memory")),
                .on_finding = on_finding,
                .context = comparison});
            require(comparison->targets, "out of memory");
            fxtlint_parser_on_record(parser, on_record, NULL);
        }
    }
}

static void lint(const char *path, struct json_object *entry, bool accept_path,
                 struct comparison *comparison) {
    struct fxl_input *input = fxl_input_open(path, true);
    struct fxtlint_parser *parser = fxtlint_parser_new(on_finding, comparison);
    require(input && parser, "cannot open %s", path);
    fxtlint_parser_set(parser, FXTLINT_OPTION_NOTES, 1);
    fxtlint_parser_set(parser, FXTLINT_OPTION_ACCEPT_PATH, accept_path);
    struct json_object *memory = json_object_object_get(entry, "timeline_memory");
    if (memory) {
        fxtlint_parser_set(parser, FXTLINT_OPTION_TIMELINE_MEMORY, json_object_get_uint64(memory));
    }
    attach_target(parser, entry, comparison);
    struct fxl_outcome outcome = fxl_parse_input(parser, input, NULL, NULL);
    require(outcome.status == FXTLINT_OK, "%s: %s", path, outcome.failure);
    if (comparison->targets) {
        fxl_targets_finish(comparison->targets);
        fxl_targets_free(comparison->targets);
    }
    fxtlint_parser_free(parser);
    fxl_input_close(input);
}

static size_t count_differences(const char *folder, struct json_object *entry, bool accept_path) {
    struct comparison comparison = {.name = text_of(entry, "name"),
                                    .expected = json_object_object_get(entry, "findings")};
    size_t count = json_object_array_length(comparison.expected);
    require(count <= MAX_FINDINGS, "%s has too many findings", comparison.name);
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/%s", folder, text_of(entry, "trace"));
    lint(path, entry, accept_path, &comparison);
    for (size_t i = 0; i < count; i++) {
        if (!comparison.matched[i]) {
            print_error("%s: missing %s\n", comparison.name,
                        json_object_get_string(json_object_array_get_idx(comparison.expected, i)));
            comparison.differences++;
        }
    }
    return comparison.differences;
}

static struct json_object *load_cases(const char *folder) {
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/manifest.json", folder);
    struct json_object *manifest = json_object_from_file(path);
    struct json_object *cases = json_object_get(json_object_object_get(manifest, "cases"));
    require(cases && json_object_array_length(cases) > 0, "no cases in %s", path);
    json_object_put(manifest);
    return cases;
}

static void check_folder(const char *folder) {
    struct json_object *cases = load_cases(folder);
    size_t failed = 0;
    for (size_t i = 0; i < json_object_array_length(cases); i++) {
        struct json_object *entry = json_object_array_get_idx(cases, i);
        if (!HAS_GZIP && *text_of(entry, "compression")) {
            print_message("%s: skipped, as this build lacks zlib\n", text_of(entry, "name"));
            continue;
        }
        failed += count_differences(folder, entry, false) > 0 ||
                  count_differences(folder, entry, true) > 0;
    }
    json_object_put(cases);
    assert_int_equal(failed, 0);
}

static void the_corpus_gives_its_findings(void **state) {
    (void)state;
    check_folder(CORPUS);
    check_folder(TARGET_CORPUS);
}

static void the_archives_give_their_findings(void **state) {
    (void)state;
    check_folder(ARCHIVES);
}

static bool expects(struct json_object *entry, const char *rule) {
    struct json_object *findings = json_object_object_get(entry, "findings");
    for (size_t i = 0; i < json_object_array_length(findings); i++) {
        if (strcmp(text_of(json_object_array_get_idx(findings, i), "rule"), rule) == 0) {
            return true;
        }
    }
    return false;
}

static bool has_case(struct json_object *cases, const char *role, const char *rule, bool found) {
    for (size_t i = 0; i < json_object_array_length(cases); i++) {
        struct json_object *entry = json_object_array_get_idx(cases, i);
        if (strcmp(text_of(entry, role), rule) == 0 && expects(entry, rule) == found) {
            return true;
        }
    }
    return false;
}

static void require_cases(struct json_object *cases, const char *rule) {
    require(has_case(cases, "triggers", rule, true), "no case triggers %s", rule);
    require(has_case(cases, "near_miss_of", rule, false), "%s has no near miss", rule);
}

static void every_rule_has_a_trigger_and_a_near_miss(void **state) {
    (void)state;
    struct json_object *cases = load_cases(CORPUS);
    for (size_t i = 0; fxtlint_rule_at(i); i++) {
        require_cases(cases, fxtlint_rule_at(i)->id);
    }
    json_object_put(cases);
    cases = load_cases(TARGET_CORPUS);
    for (size_t i = 0; i < TARGET_RULE_COUNT; i++) {
        require_cases(cases, fxl_target_rules[i].id);
    }
    json_object_put(cases);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_corpus_gives_its_findings),
        cmocka_unit_test(the_archives_give_their_findings),
        cmocka_unit_test(every_rule_has_a_trigger_and_a_near_miss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
