#include <string.h>

#include "common/escape.h"
#include "runner/report.h"

static void write_string(FILE *stream, const char *before, const char *text) {
    fputs(before, stream);
    write_json_string(stream, text ? text : "", text ? strlen(text) : 0);
}

static void write_excerpt(FILE *stream, const char *before, struct fxt_bytes text) {
    fputs(before, stream);
    write_json_string(stream, (const char *)text.data, text.length);
}

static void write_case(FILE *stream, const struct result *result) {
    write_string(stream, "{\"name\": ", result->name);
    write_string(stream, ", \"requirement\": ", result->requirement);
    write_string(stream, ", \"verdict\": ", verdict_names[result->verdict]);
    fprintf(stream, ", \"known\": %s", result->known ? "true" : "false");
    write_string(stream, ", \"message\": ", result->message);
    write_excerpt(stream, ", \"expected\": ", result->expected);
    write_excerpt(stream, ", \"observed\": ", result->observed);
    write_excerpt(stream, ", \"stderr\": ", result->errors);
    write_string(stream, ", \"rerun\": ", result->rerun);
    fputc('}', stream);
}

void write_json_report(FILE *stream, const struct summary *summary) {
    const struct settings *settings = summary->settings;
    write_string(stream, "{\"version\": 1, \"mode\": ", mode_name(settings));
    write_string(stream, ", \"implementation\": {\"name\": ", summary->implementation);
    write_string(stream, ", \"version\": ", settings->declaration.version);
    for (char **word = settings->command; *word; word++) {
        write_string(stream, word == settings->command ? "},\n \"command\": [" : ", ", *word);
    }
    for (size_t i = 0; i < VERDICT_COUNT; i++) {
        write_string(stream, i == 0 ? "],\n \"totals\": {" : ", ", verdict_names[i]);
        fprintf(stream, ": %zu", summary->totals[i]);
    }
    fputs("},\n \"stale\": [", stream);
    const char *joint = "";
    for (size_t i = 0; i < summary->known.count; i++) {
        if (summary->known.lines[i].stale) {
            write_string(stream, joint, summary->known.lines[i].name);
            joint = ", ";
        }
    }
    fputs("],\n \"cases\": [", stream);
    for (size_t i = 0; i < summary->count; i++) {
        fputs(i == 0 ? "\n  " : ",\n  ", stream);
        write_case(stream, &summary->results[i]);
    }
    fputs("]}\n", stream);
}
