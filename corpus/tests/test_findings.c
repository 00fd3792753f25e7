/* Holds the readers to the findings that the manifests state. */
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

#include <json.h>

#include "readers/reader.h"
#include "support/files.h"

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
    uint64_t counted;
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

static bool matches_place(struct json_object *expected, const struct fxtlint_finding *finding) {
    const struct fxtlint_place place = finding->place ? *finding->place : (struct fxtlint_place){0};
    const char *file = text_of(expected, "file");
    return (!*file || (place.file && strcmp(file, place.file) == 0)) &&
           equals_if_stated(expected, "line", place.line) &&
           equals_if_stated(expected, "column", place.column) &&
           equals_if_stated(expected, "call", place.has_call ? place.call : UINT64_MAX);
}

static bool matches(struct json_object *expected, const struct fxtlint_finding *finding) {
    return strcmp(text_of(expected, "rule"), finding->rule->id) == 0 &&
           strcmp(text_of(expected, "severity"), severity_names[finding->rule->severity]) == 0 &&
           equals_if_stated(expected, "record", finding->record) &&
           equals_if_stated(expected, "offset", finding->offset) &&
           matches_place(expected, finding) &&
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

static void on_count(void *context, const struct fxtlint_rule *rule, uint64_t count) {
    (void)rule;
    ((struct comparison *)context)->counted += count;
}

static void on_progress(void *context, unsigned pass, uint64_t done, uint64_t total) {
    (void)context, (void)pass, (void)done, (void)total;
}

static uint64_t number_of(struct json_object *object, const char *key) {
    return json_object_get_uint64(json_object_object_get(object, key));
}

static struct fxl_check_options options_for(struct json_object *entry, bool accept_path) {
    struct fxl_check_options options = {.notes = true,
                                        .timeline = true,
                                        .accept_path = accept_path,
                                        .timeline_memory = number_of(entry, "timeline_memory") +
                                                           number_of(entry, "target_memory")};
    const char *name = text_of(entry, "target");
    size_t length = strcspn(name, "@");
    options.perfetto_release = name[length] ? (unsigned)strtoul(name + length + 1, NULL, 10) : 0;
    for (size_t i = 0; length > 0 && fxl_target_at(i); i++) {
        if (strncmp(fxl_target_at(i)->name, name, length) == 0) {
            options.targets = fxl_rules_of_release(fxl_target_at(i), options.perfetto_release) |
                              FXL_RULE_BIT(TARGET_INCOMPLETE);
        }
    }
    return options;
}

static void lint(const struct fxl_reader *reader, const char *path, struct json_object *entry,
                 bool accept_path, struct comparison *comparison) {
    struct stat file;
    require(stat(path, &file) == 0, "cannot find %s", path);
    struct fxl_check check = {.path = path,
                              .input = S_ISDIR(file.st_mode) ? NULL : fxl_input_open(path, true),
                              .options = options_for(entry, accept_path),
                              .on_finding = on_finding,
                              .on_count = on_count,
                              .on_progress = on_progress,
                              .context = comparison};
    const struct fxl_reader *taken = fxl_run_check(check.input ? NULL : reader, &check);
    require(taken == reader, "%s is taken for %s", path, taken->name);
    require(check.failure.length == 0, "%s: %s", path, check.failure.data);
    require(equals_if_stated(entry, "records", check.records), "%s has %" PRIu64 " records", path,
            check.records);
    fxl_input_close(check.input);
}

static size_t count_differences(const struct fxl_reader *reader, const char *folder,
                                struct json_object *entry, bool accept_path) {
    struct comparison comparison = {.name = text_of(entry, "name"),
                                    .expected = json_object_object_get(entry, "findings")};
    size_t count = json_object_array_length(comparison.expected);
    require(count <= MAX_FINDINGS, "%s has too many findings", comparison.name);
    char path[PATH_BYTES];
    snprintf(path, sizeof path, "%s/%s", folder, text_of(entry, "trace"));
    lint(reader, path, entry, accept_path, &comparison);
    for (size_t i = 0; i < count; i++) {
        if (!comparison.matched[i]) {
            print_error("%s: missing %s\n", comparison.name,
                        json_object_get_string(json_object_array_get_idx(comparison.expected, i)));
            comparison.differences++;
        }
    }
    if (comparison.counted != count) {
        print_error("%s: %" PRIu64 " findings are counted\n", comparison.name, comparison.counted);
        comparison.differences++;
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

static bool can_decompress(const char *compression) {
    static const char available[] = ""
#ifdef FXL_HAVE_ZLIB
                                    " gzip"
#endif
#ifdef FXL_HAVE_ZSTD
                                    " zstd"
#endif
#ifdef FXL_HAVE_SNAPPY
                                    " snappy"
#endif
#ifdef FXL_HAVE_BROTLI
                                    " brotli"
#endif
        ;
    return strstr(available, compression) != NULL;
}

static void check_folder(const struct fxl_reader *reader, const char *folder) {
    struct json_object *cases = load_cases(folder);
    size_t failed = 0;
    for (size_t i = 0; i < json_object_array_length(cases); i++) {
        struct json_object *entry = json_object_array_get_idx(cases, i);
        if (!can_decompress(text_of(entry, "compression"))) {
            print_message("%s: skipped, as this build lacks its library\n", text_of(entry, "name"));
            continue;
        }
        failed += count_differences(reader, folder, entry, false) > 0 ||
                  (reader->holds_fxt && count_differences(reader, folder, entry, true) > 0);
    }
    json_object_put(cases);
    assert_int_equal(failed, 0);
}

static const char *folder_of(const struct fxl_reader *reader, char path[PATH_BYTES]) {
    snprintf(path, PATH_BYTES, CORPUS "/%s", reader->name);
    return reader == &fxl_fxt_reader ? CORPUS : path;
}

static void the_corpus_gives_its_findings(void **state) {
    (void)state;
    char path[PATH_BYTES];
    for (size_t i = 0; fxl_reader_at(i); i++) {
        check_folder(fxl_reader_at(i), folder_of(fxl_reader_at(i), path));
    }
    check_folder(&fxl_fxt_reader, TARGET_CORPUS);
}

static void the_archives_give_their_findings(void **state) {
    (void)state;
    check_folder(&fxl_fxt_reader, ARCHIVES);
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
    char path[PATH_BYTES];
    for (size_t i = 0; fxl_reader_at(i); i++) {
        const struct fxl_reader *reader = fxl_reader_at(i);
        struct json_object *cases = load_cases(folder_of(reader, path));
        for (size_t rule = 0; rule < reader->rule_count; rule++) {
            require_cases(cases, reader->rules[rule].id);
        }
        json_object_put(cases);
    }
    struct json_object *cases = load_cases(TARGET_CORPUS);
    for (size_t i = 0; i < TARGET_RULE_COUNT; i++) {
        require_cases(cases, fxl_target_rules[i].id);
    }
    json_object_put(cases);
}

static const struct fxtlint_rule *first_with_id(const char *id) {
    for (size_t i = 0; fxl_reader_at(i); i++) {
        for (size_t rule = 0; rule < fxl_reader_at(i)->rule_count; rule++) {
            if (strcmp(fxl_reader_at(i)->rules[rule].id, id) == 0) {
                return &fxl_reader_at(i)->rules[rule];
            }
        }
    }
    return NULL;
}

static void an_id_is_described_once_and_has_one_severity(void **state) {
    (void)state;
    for (size_t i = 0; fxl_reader_at(i); i++) {
        const struct fxl_reader *reader = fxl_reader_at(i);
        assert_true(reader->rule_count <= FXL_MAX_READER_RULES);
        for (size_t number = 0; number < reader->rule_count; number++) {
            const struct fxtlint_rule *rule = &reader->rules[number];
            const struct fxtlint_rule *first = first_with_id(rule->id);
            require(first && (first != rule) == fxl_is_shared_rule(rule) &&
                        first->severity == rule->severity,
                    "%s: %s", reader->name, rule->id);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_corpus_gives_its_findings),
        cmocka_unit_test(the_archives_give_their_findings),
        cmocka_unit_test(every_rule_has_a_trigger_and_a_near_miss),
        cmocka_unit_test(an_id_is_described_once_and_has_one_severity),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
