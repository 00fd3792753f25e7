#include <inttypes.h>
#include <string.h>

#include "common/escape.h"
#include "common/plural.h"
#include "report.h"
#include "word_picture.h"

enum {
    LABEL_WIDTH = 10,
    MARGIN = LABEL_WIDTH + 2,
    PAGE_WIDTH = 80
};

static const char *grade_colour(const struct report *report, enum grade grade) {
    if (grade == GRADE_NOTE) {
        return report->palette->cyan;
    }
    return grade == GRADE_WARNING ? report->palette->yellow : report->palette->red;
}

static void write_text(const struct report *report, const char *text) {
    write_terminal_text(report->stream, text, strlen(text));
}

static void write_path(const struct report *report, const char *path) {
    fputs(report->palette->bold, report->stream);
    write_text(report, display_path(path));
    fprintf(report->stream, "%s: ", report->palette->reset);
}

static void write_rule(const struct report *report, const struct fxtlint_rule *rule,
                       enum grade grade) {
    fprintf(report->stream, "%s%s[%s]%s: ", grade_colour(report, grade), grade_name(grade),
            rule->id, report->palette->reset);
}

static void write_label(const struct report *report, const char *label) {
    fprintf(report->stream, "%s%*s%s  ", report->palette->cyan, LABEL_WIDTH, label,
            report->palette->reset);
}

static void write_row(const struct report *report, const char *label, const char *text) {
    if (text != NULL) {
        write_label(report, label);
        write_text(report, text);
        fputc('\n', report->stream);
    }
}

static void write_subject(const struct report *report, const struct fxtlint_finding *finding) {
    bool elsewhere = finding->record != finding->offset && !is_in_text(finding);
    if (finding->subject == NULL && !elsewhere) {
        return;
    }
    write_label(report, "record");
    if (elsewhere) {
        fprintf(report->stream, "at byte %" PRIu64 "%s", finding->record,
                finding->subject != NULL ? ": " : "");
    }
    if (finding->subject != NULL) {
        write_text(report, finding->subject);
    }
    fputc('\n', report->stream);
}

static void write_finding(const struct report *report, const struct file_result *file,
                          const struct fxtlint_finding *finding, enum grade grade) {
    char room[FINDING_PATH_SIZE];
    write_path(report, finding_path(file, finding, room));
    write_location(report->stream, finding);
    write_rule(report, finding->rule, grade);
    fputs(report->palette->bold, report->stream);
    write_text(report, finding->message);
    fprintf(report->stream, "%s\n", report->palette->reset);
    write_subject(report, finding);
    if (finding->word != NULL) {
        write_label(report, is_byte_run_word(finding->word) ? "bytes" : "word");
        draw_word(report, finding->word, MARGIN, grade_colour(report, grade));
    }
    write_row(report, "expected", finding->expected);
    write_row(report, "found", finding->found);
    write_row(report, "hint", finding->hint);
    fputc('\n', report->stream);
}

static void write_count(const struct report *report, uint64_t count, enum grade grade) {
    fprintf(report->stream, ", %s%" PRIu64 " %s%s%s", count != 0 ? grade_colour(report, grade) : "",
            count, grade_name(grade), plural(count), count != 0 ? report->palette->reset : "");
}

static void write_counts(const struct report *report, const struct counts *counts,
                         const char *counted) {
    fprintf(report->stream, "%" PRIu64 " %s%s", counts->records, counted, plural(counts->records));
    write_count(report, counts->errors, GRADE_ERROR);
    write_count(report, counts->warnings, GRADE_WARNING);
    if (counts->notes != 0) {
        write_count(report, counts->notes, GRADE_NOTE);
    }
    fputc('\n', report->stream);
}

static void write_verdict(const struct report *report, enum exit_status status) {
    const struct palette *palette = report->palette;
    fprintf(report->stream, "%s%s%s: ", status == STATUS_CLEAN ? palette->green : palette->red,
            verdict_name(status), palette->reset);
}

static void write_unshown_counts(const struct report *report, const struct file_result *file) {
    for (size_t i = 0; i < file->rule_count; i++) {
        const struct rule_result *result = &file->rules[i];
        if (result->count > result->shown) {
            write_path(report, file->path);
            write_rule(report, result->rule, result->grade);
            fprintf(report->stream, UNSHOWN_FORMAT "\n", result->count - result->shown);
        }
    }
}

static void write_file_summary(const struct report *report, const struct file_result *file) {
    bool unread = file->failure != NULL && file->counts.records == 0 && file->shown == 0;
    if (!report->quiet && !unread) {
        write_path(report, file->path);
        write_verdict(report, file->status);
        write_counts(report, &file->counts, file->counted);
    }
}

static void end_file(const struct report *report, const struct file_result *file) {
    write_unshown_counts(report, file);
    write_file_summary(report, file);
}

static void end_run(const struct report *report, const struct run_result *run) {
    if (report->quiet || run->files == 1) {
        return;
    }
    fprintf(report->stream, "\n%s%zu files%s: %zu ok, %zu failed", report->palette->bold,
            run->files, report->palette->reset, run->files - run->faulty - run->unchecked,
            run->faulty);
    if (run->unchecked != 0) {
        fprintf(report->stream, ", %zu not fully checked", run->unchecked);
    }
    fputs("; ", report->stream);
    write_counts(report, &run->counts, "record");
}

static void write_paragraph(const struct report *report, const char *heading, const char *text) {
    fprintf(report->stream, "\n%s%s%s\n ", report->palette->bold, heading, report->palette->reset);
    for (size_t column = 1; *text != '\0'; text += strspn(text, " ")) {
        size_t length = strcspn(text, " ");
        if (column > 1 && column + 1 + length > PAGE_WIDTH) {
            fputs("\n ", report->stream);
            column = 1;
        }
        fprintf(report->stream, " %.*s", (int)length, text);
        column += 1 + length;
        text += length;
    }
    fputc('\n', report->stream);
}

static void list_rules(const struct report *report) {
    int width = 0;
    for (size_t i = 0; rule_at(i) != NULL; i++) {
        int length = (int)strlen(rule_at(i)->id);
        width = length > width ? length : width;
    }
    for (size_t i = 0; rule_at(i) != NULL; i++) {
        const struct fxtlint_rule *rule = rule_at(i);
        enum grade grade = default_grade(rule);
        fprintf(report->stream, "%-*s  %s%-7s%s  %s\n", width, rule->id,
                grade_colour(report, grade), grade_name(grade), report->palette->reset,
                rule->summary);
    }
}

static void write_rules(const struct report *report, const struct fxtlint_rule *rule) {
    if (rule == NULL) {
        list_rules(report);
        return;
    }
    write_rule(report, rule, default_grade(rule));
    fprintf(report->stream, "%s\n", rule->summary);
    fputs("\nFormats: ", report->stream);
    write_formats(report->stream, rule, "");
    fputs(".\n", report->stream);
    if (rule_target(rule) != NULL) {
        struct fxl_releases releases = rule_releases(rule);
        fprintf(report->stream, "Checked with --target %s", rule_target(rule));
        if (releases.last > 0) {
            fprintf(report->stream, ", for releases @%u to @%u", releases.first, releases.last);
        }
        fputs(".\n", report->stream);
    }
    write_paragraph(report, "What is checked", rule->check);
    write_paragraph(report, "Why it matters", rule->harm);
    write_paragraph(report, "How to fix it", rule->fix);
}

const struct report_format text_format = {
    .finding = write_finding,
    .end_file = end_file,
    .end_run = end_run,
    .rules = write_rules,
};

const struct report_format github_format = {
    .has_digests = true,
    .finding = write_finding,
    .end_file = end_file,
    .end_run = end_run,
};
