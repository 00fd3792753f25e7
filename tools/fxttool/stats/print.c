#include "fxttool/stats/stats.h"

#include <inttypes.h>

#include "common/emitter.h"
#include "common/plural.h"
#include "core/array.h"
#include "core/numbers.h"
#include "fxttool/timing/show.h"

enum {
    BAR_CELLS = 20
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
    if (label.length > 0) {
        fputs(before, stream);
        show_name(stream, label, false);
    }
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
        show_name(stream, line->name, false);
    }
    fputc('\n', stream);
}

static bool has_durations(const struct stats *stats) {
    return stats->timings && !stats->timings->failed;
}

static size_t shown_durations(const struct stats *stats) {
    size_t count = stats->timings->row_count;
    return stats->top > 0 ? (size_t)fxl_min(stats->top, count) : count;
}

/* Only the count, the total and the self time add up. */
static struct timing other_durations(const struct stats *stats) {
    struct timing sum = stats->timings->other;
    for (size_t i = shown_durations(stats); i < stats->timings->row_count; i++) {
        const struct timing *row = stats->timings->rows[i];
        sum.durations.count += row->durations.count;
        sum.durations.total = add_up_to_max(sum.durations.total, row->durations.total);
        sum.self = add_up_to_max(sum.self, row->self);
    }
    return sum;
}

static void print_sums(FILE *stream, const struct timing *row) {
    fprintf(stream, "%12s %8s %10" PRIu64, rounded_time(row->durations.total).text,
            row->kind == TIMING_SLICE ? rounded_time(row->self).text : "", row->durations.count);
}

static void print_durations(const struct stats *stats, FILE *stream) {
    const struct timings *timings = stats->timings;
    struct timing other = other_durations(stats);
    if (timings->row_count > 0 || other.durations.count > 0) {
        fprintf(stream, "\n%12s %8s %10s %8s %8s %8s  Durations (%zu%s)\n", "Total", "Self",
                "Count", "Median", "99%", "Max", timings->row_count,
                timings->full ? " or more" : "");
    }
    for (size_t i = 0; i < shown_durations(stats); i++) {
        const struct distribution *durations = &timings->rows[i]->durations;
        print_sums(stream, timings->rows[i]);
        fprintf(stream, " %8s %8s %8s  ", rounded_time(distribution_percentile(durations, 50)).text,
                rounded_time(distribution_percentile(durations, 99)).text,
                rounded_time(durations->max).text);
        show_timing_name(stream, timings->rows[i], false);
        fputc('\n', stream);
    }
    if (other.durations.count > 0) {
        print_sums(stream, &other);
        fprintf(stream, " %26s  (all others)\n", "");
    }
    if (timings->unfinished > 0) {
        fprintf(stream, "\nThe durations leave out %" PRIu64 " begin%s without an end.\n",
                timings->unfinished, plural(timings->unfinished));
    }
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
    if (has_durations(stats)) {
        print_durations(stats, stream);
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

static void add_durations(struct emitter *json, const struct stats *stats) {
    const struct timings *timings = stats->timings;
    struct timing other = other_durations(stats);
    emit_object(json, "durations");
    emit_number(json, "count", timings->row_count);
    emit_number(json, "unfinished", timings->unfinished);
    emit_object(json, "other");
    emit_number(json, "count", other.durations.count);
    emit_quoted(json, "total_ns", "%" PRIu64, other.durations.total);
    emit_quoted(json, "self_ns", "%" PRIu64, other.self);
    emit_end_object(json);
    emit_array(json, "rows");
    for (size_t i = 0; i < shown_durations(stats); i++) {
        emit_object_line(json, 2);
        emit_timing_name(json, timings->rows[i]);
        emit_timing_figures(json, timings->rows[i]);
        emit_end_object(json);
    }
    emit_end_array(json);
    emit_end_object(json);
}

void stats_print_json(const struct stats *stats, FILE *stream) {
    const struct time_span *span = &stats->span;
    struct emitter *json = &(struct emitter){.stream = stream};
    emit_object(json, NULL);
    emit_number(json, "version", 1);
    add_share(json, stats->total);
    emit_number(json, "errors", stats->errors);
    emit_bool(json, "incomplete",
              stats->incomplete ||
                  (stats->timings && (stats->timings->full || stats->timings->failed)));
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
    emit_line_break(json, 1);
    if (has_durations(stats)) {
        add_durations(json, stats);
    } else {
        emit_null(json, "durations");
    }
    emit_end_document(json);
}
