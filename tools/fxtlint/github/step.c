#include "github/step.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "common/plural.h"
#include "core/memory.h"
#include "github/annotations.h"
#include "settings.h"

enum {
    FRAME_BYTES = 1024 /* enough for all of a summary but its rows */
};

/* The first rows, as many as a summary could hold. */
struct table {
    char *rows;
    size_t length;
    size_t capacity;
    bool is_cut;
};

struct step {
    size_t files;
    struct annotations annotations;
    struct table tables[ENTRY_ANNOTATION];
};

struct step *step_new(void) {
    return calloc(1, sizeof(struct step));
}

void step_free(struct step *step) {
    if (step != NULL) {
        annotations_free(&step->annotations);
        for (size_t i = 0; i < ENTRY_ANNOTATION; i++) {
            free(step->tables[i].rows);
        }
        free(step);
    }
}

static bool add_row(struct table *table, const char *row) {
    size_t length = strlen(row);
    table->is_cut |= table->length + length > MOST_SUMMARY_BYTES;
    if (table->is_cut) {
        return true;
    }
    char *rows = fxl_grow(NULL, table->rows, &table->capacity, table->length + length + 1, 1);
    if (rows != NULL) {
        memcpy(rows + table->length, row, length + 1);
        table->rows = rows;
        table->length += length;
    }
    return rows != NULL;
}

bool step_add(struct step *step, const char *digest, size_t length) {
    bool ok = true;
    for (const char *at = digest; ok && at < digest + length;) {
        struct entry entry;
        const char *line = digest_next(&at, &entry);
        ok = entry.kind == ENTRY_ANNOTATION
                 ? annotations_offer(&step->annotations, entry, step->files, line)
                 : add_row(&step->tables[entry.kind], line);
    }
    step->files++;
    return ok;
}

void step_annotate(const struct step *step, const struct report *report,
                   const struct run_result *run) {
    size_t written = annotations_write(&step->annotations, report->stream);
    if (written < run->shown + run->unchecked && !report->quiet) {
        fprintf(report->stream,
                "GitHub keeps %d annotations of each severity; the other findings are above.\n",
                MOST_ANNOTATIONS);
    }
}

/* Writes the whole rows that fit in `room`, and returns their length. */
static size_t write_table(FILE *stream, const char *head, const struct table *table, size_t room) {
    size_t length = table->length < room ? table->length : room;
    while (length != 0 && table->rows[length - 1] != '\n') {
        length--;
    }
    if (length != 0) {
        fprintf(stream, "\n%s\n", head);
        fwrite(table->rows, 1, length, stream);
    }
    if (length < table->length || table->is_cut) {
        fputs("\nMore rows do not fit in a job summary. The log has them.\n", stream);
    }
    return length;
}

void step_summarize(const struct step *step, const struct run_result *run, FILE *stream,
                    size_t room) {
    if (room < FRAME_BYTES) {
        return;
    }
    room -= FRAME_BYTES;
    const struct counts *counts = &run->counts;
    fprintf(stream, "\n### " PROGRAM ": %s\n\n%zu file%s: %zu ok, %zu failed",
            verdict_name(run->status), run->files, plural(run->files),
            run->files - run->faulty - run->unchecked, run->faulty);
    if (run->unchecked != 0) {
        fprintf(stream, ", %zu not fully checked", run->unchecked);
    }
    fprintf(stream, "; %" PRIu64 " error%s, %" PRIu64 " warning%s\n", counts->errors,
            plural(counts->errors), counts->warnings, plural(counts->warnings));
    room -=
        write_table(stream, "| Trace | Result | Records | Findings |\n| --- | --- | --: | --- |",
                    &step->tables[ENTRY_FILE_ROW], room / 2);
    room -= write_table(stream, "| Trace | Severity | Rule | Finding |\n| --- | --- | --- | --- |",
                        &step->tables[ENTRY_FINDING_ROW], room);
    (void)write_table(stream, "| Trace without findings | Result | Records |\n| --- | --- | --: |",
                      &step->tables[ENTRY_CLEAN_ROW], room);
}

bool step_save_summary(const struct step *step, const struct run_result *run) {
    const char *path = getenv("GITHUB_STEP_SUMMARY");
    if (path == NULL || *path == '\0') {
        return true;
    }
    FILE *stream = fopen(path, "a");
    bool saved = stream != NULL;
    if (saved) {
        /* The step may have written to it before. */
        off_t used = fseeko(stream, 0, SEEK_END) == 0 ? ftello(stream) : 0;
        step_summarize(step, run, stream,
                       used < MOST_SUMMARY_BYTES ? (size_t)(MOST_SUMMARY_BYTES - used) : 0);
        saved = !ferror(stream);
        saved &= fclose(stream) == 0;
    }
    if (!saved) {
        complain(PROGRAM, "cannot write the job summary to %s: %s", path, strerror(errno));
    }
    return saved;
}
