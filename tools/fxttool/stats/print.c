#include "fxttool/stats/stats.h"

#include <inttypes.h>

#include "common/emitter.h"
#include "common/escape.h"
#include "core/array.h"

enum {
    BAR_CELLS = 20,
    LONGEST_LABEL = 120
};

static const struct heading {
    const char *text;
    const char *json;
} headings[BREAKDOWN_COUNT] = {
    [BY_PROVIDER] = {"Providers", "providers"},
    [BY_THREAD] = {"Threads", "threads"},
    [BY_KIND] = {"Record kinds", "kinds"},
    [BY_CATEGORY] = {"Categories", "categories"},
    [BY_NAME] = {"Names", "names"},
};

static void print_size(FILE *stream, int width, uint64_t bytes) {
    static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
    double size = (double)bytes;
    size_t unit = 0;
    for (; size >= 1024 && unit + 1 < COUNT_OF(units); unit++) {
        size /= 1024;
    }
    fprintf(stream, "%*.*f %-*s", width, unit > 0, size, width > 0 ? 3 : 0, units[unit]);
}

static void print_share(FILE *stream, struct share share, uint64_t total, bool bars) {
    double part = (double)share.bytes / (double)total;
    print_size(stream, 8, share.bytes);
    fprintf(stream, " %5.1f%% ", 100 * part);
    for (int cell = 0; bars && cell < BAR_CELLS; cell++) {
        fputc(cell + 0.5 <= part * BAR_CELLS ? '#' : '.', stream);
    }
    fprintf(stream, " %10" PRIu64 "  ", share.records);
}

static void print_label(FILE *stream, const char *before, struct fxt_bytes label) {
    if (label.length == 0) {
        return;
    }
    size_t length = label.length < LONGEST_LABEL ? label.length : LONGEST_LABEL;
    for (int back = 0; back < 3 && length < label.length && label.data[length] >> 6 == 2; back++) {
        length--; /* to the start of a character */
    }
    fputs(before, stream);
    write_terminal_text(stream, (const char *)label.data, length);
    fputs(length < label.length ? "..." : "", stream);
}

static void print_subject(FILE *stream, enum breakdown_kind kind, const struct line *line) {
    if (kind == BY_PROVIDER) {
        fprintf(stream, "%" PRIu64, line->ids[0]);
        print_label(stream, " ", line->name);
        fprintf(stream, ", %" PRIu64 " ticks/s", line->row.ticks_per_second);
    } else if (kind == BY_THREAD) {
        fprintf(stream, "tid %" PRIu64, line->ids[1]);
        print_label(stream, " ", line->name);
        fprintf(stream, ", pid %" PRIu64, line->ids[0]);
        print_label(stream, " ", line->process);
    } else {
        print_label(stream, "", line->name);
        fputs(line->name.length == 0 ? "(empty)" : "", stream);
    }
    fputc('\n', stream);
}

void stats_print_text(const struct stats *stats, FILE *stream, bool bars) {
    const struct time_span *span = &stats->span;
    fprintf(stream, "Records  %" PRIu64 "\nSize     ", stats->total.records);
    print_size(stream, 0, stats->total.bytes);
    if (span->known) {
        fprintf(stream, "\nTime     %s, from %s to %s on the trace's clock\n",
                time_text(span->last_ns - span->first_ns).text, time_text(span->first_ns).text,
                time_text(span->last_ns).text);
    } else {
        fputs("\nTime     no record has one\n", stream);
    }
    for (enum breakdown_kind kind = 0; kind < BREAKDOWN_COUNT; kind++) {
        const struct breakdown *by = &stats->by[kind];
        if (by->line_count == 0 && by->other.records == 0) {
            continue;
        }
        fprintf(stream, "\n%12s %6s %*s %10s  %s (%zu%s)\n", "Size", "Share", bars ? BAR_CELLS : 0,
                "", "Records", headings[kind].text, by->rows.count,
                stats->incomplete ? " or more" : "");
        for (size_t i = 0; i < by->line_count; i++) {
            print_share(stream, by->lines[i].row.share, stats->total.bytes, bars);
            print_subject(stream, kind, &by->lines[i]);
        }
        if (by->other.records > 0) {
            print_share(stream, by->other, stats->total.bytes, bars);
            fputs("(all others)\n", stream);
        }
    }
}

static void add_share(struct emitter *json, struct share share) {
    emit_number(json, "records", share.records);
    emit_number(json, "bytes", share.bytes);
}

static void add_row(struct emitter *json, enum breakdown_kind kind, const struct line *line) {
    emit_object_line(json, 2);
    if (kind == BY_PROVIDER) {
        emit_number(json, "id", line->ids[0]);
        emit_quoted(json, "ticks_per_second", "%" PRIu64, line->row.ticks_per_second);
    } else if (kind == BY_THREAD) {
        emit_quoted(json, "pid", "%" PRIu64, line->ids[0]);
        emit_quoted(json, "tid", "%" PRIu64, line->ids[1]);
        emit_sized_text(json, "process", line->process.data, line->process.length);
    }
    emit_sized_text(json, "name", line->name.data, line->name.length);
    add_share(json, line->row.share);
    emit_end_object(json);
}

void stats_print_json(const struct stats *stats, FILE *stream) {
    const struct time_span *span = &stats->span;
    struct emitter *json = &(struct emitter){.stream = stream};
    emit_object(json, NULL);
    emit_number(json, "version", 1);
    add_share(json, stats->total);
    emit_number(json, "errors", stats->errors);
    emit_bool(json, "incomplete", stats->incomplete);
    emit_line_break(json, 1);
    if (span->known) {
        emit_object(json, "time");
        emit_quoted(json, "start_ns", "%" PRIu64, span->first_ns);
        emit_quoted(json, "end_ns", "%" PRIu64, span->last_ns);
        emit_quoted(json, "duration_ns", "%" PRIu64, span->last_ns - span->first_ns);
        emit_end_object(json);
    } else {
        emit_null(json, "time");
    }
    for (enum breakdown_kind kind = 0; kind < BREAKDOWN_COUNT; kind++) {
        const struct breakdown *by = &stats->by[kind];
        emit_line_break(json, 1);
        emit_object(json, headings[kind].json);
        emit_number(json, "count", by->rows.count);
        emit_object(json, "other");
        add_share(json, by->other);
        emit_end_object(json);
        emit_array(json, "rows");
        for (size_t i = 0; i < by->line_count; i++) {
            add_row(json, kind, &by->lines[i]);
        }
        emit_end_array(json);
        emit_end_object(json);
    }
    emit_end_document(json);
}
