/* What several formats write alike. */
#include "report.h"

#include <string.h>

#include "core/array.h"

const char *display_path(const char *path) {
    return strcmp(path, "-") == 0 ? "<stdin>" : path;
}

const char *verdict_name(enum exit_status status) {
    static const char *const verdicts[] = {
        [STATUS_CLEAN] = "ok",
        [STATUS_FAULTY] = "failed",
        [STATUS_TROUBLE] = "not fully checked",
    };
    return verdicts[status];
}

const char *finding_path(const struct file_result *file, const struct fxtlint_finding *finding,
                         char room[FINDING_PATH_SIZE]) {
    if (finding->place == NULL || finding->place->file == NULL) {
        return file->path;
    }
    size_t length = strlen(file->path);
    snprintf(room, FINDING_PATH_SIZE, "%s%s%s", file->path,
             length != 0 && file->path[length - 1] == '/' ? "" : "/", finding->place->file);
    return room;
}

void write_location(FILE *stream, const struct fxtlint_finding *finding) {
    const struct fxtlint_place *place = finding->place;
    if (is_in_text(finding)) {
        fprintf(stream, "line %" PRIu64 ", column %" PRIu64, place->line, place->column);
    } else {
        fprintf(stream, "byte %" PRIu64, finding->offset);
    }
    if (place != NULL && place->has_call) {
        fprintf(stream, ", call %" PRIu64, place->call);
    }
    fputs(": ", stream);
}

void write_formats(FILE *stream, const struct fxtlint_rule *rule, const char *quote) {
    const char *separator = "";
    for (size_t i = 0; fxl_reader_at(i) != NULL; i++) {
        if (reader_has_rule(fxl_reader_at(i), rule)) {
            fprintf(stream, "%s%s%s%s", separator, quote, fxl_reader_at(i)->name, quote);
            separator = ", ";
        }
    }
}

void write_details(FILE *stream, const struct fxtlint_finding *finding, const char *separator,
                   void (*write_text)(FILE *stream, const char *text)) {
    const char *const details[][2] = {
        {"record", finding->subject},
        {"expected", finding->expected},
        {"found", finding->found},
        {"hint", finding->hint},
    };
    for (size_t i = 0; i < COUNT_OF(details); i++) {
        if (details[i][1] != NULL) {
            fprintf(stream, "%s%s: ", separator, details[i][0]);
            write_text(stream, details[i][1]);
        }
    }
}
