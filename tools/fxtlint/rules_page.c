/* Writes docs/rules.md from the rule table: rules-page [PATH] */
#include <string.h>

#include "common/output.h"
#include "common/program.h"
#include "report.h"

/* Escapes what Markdown would take for markup, except inside a code span. */
static void write_prose(FILE *stream, const char *text) {
    bool in_code = false;
    for (; *text != '\0'; text++) {
        in_code = in_code != (*text == '`');
        if (!in_code && strchr("\\*_<|[", *text) != NULL) {
            fputc('\\', stream);
        }
        fputc(*text, stream);
    }
}

static void write_index(FILE *stream) {
    fputs("| Rule | Severity | Finds |\n| --- | --- | --- |\n", stream);
    for (size_t i = 0; rule_at(i) != NULL; i++) {
        const struct fxtlint_rule *rule = rule_at(i);
        fprintf(stream, "| [`%s`](#%s) | %s | ", rule->id, rule->id,
                grade_name(default_grade(rule)));
        write_prose(stream, rule->summary);
        fputs(" |\n", stream);
    }
}

static void write_item(FILE *stream, const char *heading, const char *text) {
    fprintf(stream, "- **%s:** ", heading);
    write_prose(stream, text);
    fputc('\n', stream);
}

static void write_page(FILE *stream) {
    fputs("# Rules\n\n"
          "<!-- Generated from the rule table by `tools/dev docs`. Do not edit. -->\n\n"
          "An **error** breaks the format. A **warning** is readable, but almost surely a bug or a "
          "loss.\nA **note** is a known dialect, shown with `--notes`. "
          "[The options](fxtlint.md#options) can regrade or\nignore any rule, and "
          "`fxtlint --explain RULE` prints its entry. Rules that are named after a\n"
          "reader are off without its [target](targets.md), and the last three need an\n"
          "[expectation](fxtlint.md#expectations).\n\n",
          stream);
    write_index(stream);
    for (size_t i = 0; rule_at(i) != NULL; i++) {
        const struct fxtlint_rule *rule = rule_at(i);
        fprintf(stream, "\n## %s\n\n", rule->id);
        write_item(stream, "Severity", grade_name(default_grade(rule)));
        fputs("- **Formats:** ", stream);
        write_formats(stream, rule, "`");
        fputc('\n', stream);
        if (rule_target(rule) != NULL) {
            struct fxl_releases releases = rule_releases(rule);
            fprintf(stream, "- **Checked with:** [`--target %s`](targets.md)", rule_target(rule));
            if (releases.last > 0) {
                fprintf(stream, ", for releases `@%u` to `@%u`", releases.first, releases.last);
            }
            fputc('\n', stream);
        }
        write_item(stream, "What is checked", rule->check);
        write_item(stream, "Why it matters", rule->harm);
        write_item(stream, "How to fix it", rule->fix);
    }
}

int main(int argc, char **argv) {
    program_start();
    struct output output;
    if (!output_open(&output, "rules-page", argc > 1 ? argv[1] : NULL)) {
        return STATUS_TROUBLE;
    }
    write_page(output.stream);
    return output_commit(&output) ? STATUS_CLEAN : STATUS_TROUBLE;
}
