#include "github/digest.h"

#include <stdlib.h>
#include <string.h>

#include "common/escape.h"

/* Line breaks need no entry: they are written as \n and \r. */
static const char *const percent_codes[] = {"%25", "%3A", "%2C"};

static FILE *begin_entry(struct digest *digest, struct entry entry) {
    fwrite(&entry, sizeof entry, 1, digest->stream);
    return digest->stream;
}

static void end_entry(FILE *stream, const char *rest) {
    fprintf(stream, "%s\n", rest);
    fputc('\0', stream);
}

const char *digest_next(const char **at, struct entry *entry) {
    const char *line = *at + sizeof *entry;
    memcpy(entry, *at, sizeof *entry);
    *at = line + strlen(line) + 1;
    return line;
}

static void write_message(FILE *stream, const char *text) {
    write_replacing(stream, text, strlen(text), "%", percent_codes);
}

/* The message repeats the path, since the log shows no properties. */
static void begin_annotation(FILE *stream, const char *path, const struct fxtlint_place *line,
                             enum grade grade, const char *title) {
    fprintf(stream, "::%s file=", grade == GRADE_NOTE ? "notice" : grade_name(grade));
    const char *shown = display_path(path);
    write_replacing(stream, shown, strlen(shown), "%:,", percent_codes);
    if (line != NULL) {
        fprintf(stream, ",line=%" PRIu64 ",col=%" PRIu64, line->line, line->column);
    }
    fprintf(stream, ",title=fxtlint %s::", title);
    write_message(stream, shown);
    fputs(": ", stream);
}

static void write_code(FILE *stream, const char *text) {
    write_markdown_code(stream, text, strlen(text));
}

static FILE *begin_row(struct digest *digest, enum entry_kind kind, const char *path) {
    FILE *stream = begin_entry(digest, (struct entry){.kind = kind});
    fputs("| ", stream);
    write_code(stream, display_path(path));
    fputs(" | ", stream);
    return stream;
}

static FILE *begin_finding_row(struct digest *digest, const char *path,
                               const struct fxtlint_rule *rule, enum grade grade) {
    FILE *stream = begin_row(digest, ENTRY_FINDING_ROW, path);
    fprintf(stream, "%s | %s | ", grade_name(grade), rule->id);
    return stream;
}

bool digest_open(struct digest *digest) {
    *digest = (struct digest){0};
    digest->stream = open_memstream(&digest->bytes, &digest->length);
    return digest->stream != NULL;
}

void digest_finding(struct digest *digest, const struct file_result *file,
                    const struct fxtlint_finding *finding, enum grade grade) {
    char room[FINDING_PATH_SIZE];
    const char *path = finding_path(file, finding, room);
    uint32_t rule = (uint32_t)rule_position(finding->rule);
    if (digest->annotations[rule] < MOST_ANNOTATIONS) {
        FILE *stream = begin_entry(
            digest, (struct entry){ENTRY_ANNOTATION, grade, rule, digest->annotations[rule]++});
        begin_annotation(stream, path, is_in_text(finding) ? finding->place : NULL, grade,
                         finding->rule->id);
        write_location(stream, finding);
        write_message(stream, finding->message);
        fprintf(stream, " [%s]", finding->rule->id);
        write_details(stream, finding, "%0A", write_message);
        end_entry(stream, "");
    }
    /* By twice the limit, the rows alone fill the summary, which then says that it is cut. */
    if (ftello(digest->stream) < 2 * (off_t)MOST_SUMMARY_BYTES) {
        FILE *stream = begin_finding_row(digest, path, finding->rule, grade);
        write_location(stream, finding);
        write_code(stream, finding->message);
        write_details(stream, finding, "<br>", write_code);
        end_entry(stream, " |");
    }
}

static void add_file_row(struct digest *digest, const struct file_result *file) {
    bool clean = file->status == STATUS_CLEAN && file->rule_count == 0;
    FILE *stream = begin_row(digest, clean ? ENTRY_CLEAN_ROW : ENTRY_FILE_ROW, file->path);
    fputs(verdict_name(file->status), stream);
    if (file->failure != NULL) {
        fputs(": ", stream);
        write_code(stream, file->failure);
    }
    fprintf(stream, " | %" PRIu64, file->counts.records);
    fputs(clean ? "" : " | ", stream);
    for (size_t i = 0; i < file->rule_count; i++) {
        const struct rule_result *result = &file->rules[i];
        fprintf(stream, "%s%s %s: %" PRIu64, i == 0 ? "" : "<br>", grade_name(result->grade),
                result->rule->id, result->count);
    }
    end_entry(stream, " |");
}

void digest_close(struct digest *digest, const struct file_result *file) {
    if (file->failure != NULL) {
        FILE *stream =
            begin_entry(digest, (struct entry){ENTRY_ANNOTATION, GRADE_ERROR, UNCHECKED_FILE, 0});
        begin_annotation(stream, file->path, NULL, GRADE_ERROR, "could not check it");
        write_message(stream, file->failure);
        end_entry(stream, "");
    }
    for (size_t i = 0; i < file->rule_count; i++) {
        const struct rule_result *result = &file->rules[i];
        if (result->count > result->shown) {
            FILE *stream = begin_finding_row(digest, file->path, result->rule, result->grade);
            fprintf(stream, UNSHOWN_FORMAT, result->count - result->shown);
            end_entry(stream, " |");
        }
    }
    add_file_row(digest, file);
    bool whole = !ferror(digest->stream);
    if (fclose(digest->stream) != 0 || !whole) {
        free(digest->bytes);
        digest->bytes = NULL;
    }
}
