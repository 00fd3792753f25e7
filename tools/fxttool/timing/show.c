#include "fxttool/timing/show.h"

#include <inttypes.h>

#include "common/escape.h"

enum {
    LONGEST_NAME = 120
};

static const char *const kind_names[TIMING_KIND_COUNT] = {"slice", "async", "instant"};

void show_name(FILE *stream, struct fxt_bytes name, bool markdown) {
    size_t length = name.length < LONGEST_NAME ? name.length : LONGEST_NAME;
    for (int back = 0; back < 3 && length < name.length && name.data[length] >> 6 == 2; back++) {
        length--; /* to the start of a character */
    }
    if (name.length == 0) {
        fputs("(empty)", stream);
    } else if (markdown) {
        write_markdown_code(stream, (const char *)name.data, length);
    } else {
        write_terminal_text(stream, (const char *)name.data, length);
    }
    fputs(length < name.length ? "..." : "", stream);
}

void show_timing_name(FILE *stream, const struct timing *row, bool markdown) {
    show_name(stream, row->name, markdown);
    if (row->kind != TIMING_SLICE) {
        fprintf(stream, " (%s)", kind_names[row->kind]);
    }
}

struct time_text rounded_time(uint64_t ns) {
    uint64_t step = 1;
    while (ns / step >= 1000) {
        step *= 10;
    }
    return time_text(add_up_to_max(ns, step / 2) / step * step);
}

void emit_timing_name(struct emitter *json, const struct timing *row) {
    emit_sized_text(json, "name", row->name.data, row->name.length);
    emit_text(json, "kind", kind_names[row->kind]);
}

void emit_timing_figures(struct emitter *json, const struct timing *row) {
    const struct distribution *durations = &row->durations;
    emit_number(json, "count", durations->count);
    emit_quoted(json, "total_ns", "%" PRIu64, durations->total);
    if (row->kind == TIMING_SLICE) {
        emit_quoted(json, "self_ns", "%" PRIu64, row->self);
    } else {
        emit_null(json, "self_ns");
    }
    emit_quoted(json, "median_ns", "%" PRIu64, distribution_percentile(durations, 50));
    emit_quoted(json, "p99_ns", "%" PRIu64, distribution_percentile(durations, 99));
    emit_quoted(json, "max_ns", "%" PRIu64, durations->max);
}
