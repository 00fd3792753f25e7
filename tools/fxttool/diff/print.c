#include "fxttool/diff/diff.h"

#include <inttypes.h>

#include "common/plural.h"
#include "core/array.h"
#include "fxttool/timing/show.h"

static const struct verdict_words {
    const char *json;
    const char *text;
} verdicts[VERDICT_COUNT] = {
    [VERDICT_NONE] = {NULL, ""},
    [VERDICT_ADDED] = {"added", "added"},
    [VERDICT_REMOVED] = {"removed", "removed"},
    [VERDICT_WITHIN] = {"within", ""},
    [VERDICT_FEW] = {"too-few", "too few"},
    [VERDICT_SHORT] = {"too-short", "too short"},
    [VERDICT_NOISY] = {"noisy", "noisy"},
    [VERDICT_SLOWER] = {"slower", "SLOWER"},
};

static const struct column {
    const char *heading;
    int width;
} columns[] = {{"Total", 16}, {"Change", 8}, {"Self", 8}, {"Median", 16},
               {"Change", 8}, {"Count", 14}, {"Note", 9}};

struct cell {
    char text[72];
};

static struct cell times_cell(const struct change *change, uint64_t before, uint64_t after) {
    struct cell cell = {""};
    if (change->named->kind != TIMING_INSTANT) {
        snprintf(cell.text, sizeof cell.text, "%s -> %s",
                 change->verdict == VERDICT_ADDED ? "none" : rounded_time(before).text,
                 change->verdict == VERDICT_REMOVED ? "none" : rounded_time(after).text);
    }
    return cell;
}

static struct cell percent_cell(const struct change *change, uint64_t before, uint64_t after) {
    struct cell cell = {""};
    if (before > 0 && change->verdict != VERDICT_REMOVED) {
        snprintf(cell.text, sizeof cell.text, "%+.1f%%",
                 100 * ((double)after / (double)before - 1));
    }
    return cell;
}

static struct cell self_cell(const struct change *change) {
    struct cell cell = {""};
    uint64_t before = change->before->self;
    uint64_t after = change->after->self;
    if (before != after) {
        snprintf(cell.text, sizeof cell.text, "%c%s", after > before ? '+' : '-',
                 rounded_time(after > before ? after - before : before - after).text);
    }
    return cell;
}

static struct cell counts_cell(const struct change *change) {
    struct cell cell;
    snprintf(cell.text, sizeof cell.text, "%" PRIu64 " -> %" PRIu64,
             change->before->durations.count, change->after->durations.count);
    return cell;
}

static struct cell note_cell(const struct change *change, bool markdown) {
    struct cell cell;
    const char *bold = markdown && change->verdict == VERDICT_SLOWER ? "**" : "";
    snprintf(cell.text, sizeof cell.text, "%s%s%s", bold, verdicts[change->verdict].text, bold);
    return cell;
}

/* The name comes last in text, where it may have any width. Without a change, it is the heading. */
static void print_row(FILE *stream, const struct cell *cells, const struct change *change,
                      bool markdown) {
    for (size_t i = 0; !markdown && i < COUNT_OF(columns); i++) {
        fprintf(stream, "%*s ", columns[i].width, change ? cells[i].text : columns[i].heading);
    }
    fputs(markdown ? "| " : " ", stream);
    if (change) {
        show_timing_name(stream, change->named, markdown);
    } else {
        fputs("Name", stream);
    }
    for (size_t i = 0; markdown && i < COUNT_OF(columns); i++) {
        fprintf(stream, " | %s", change ? cells[i].text : columns[i].heading);
    }
    fputs(markdown ? " |\n" : "\n", stream);
}

static void print_change(FILE *stream, const struct change *change, bool markdown) {
    const struct distribution *before = &change->before->durations;
    const struct distribution *after = &change->after->durations;
    uint64_t old_median = distribution_percentile(before, 50);
    uint64_t new_median = distribution_percentile(after, 50);
    struct cell cells[COUNT_OF(columns)] = {
        times_cell(change, before->total, after->total),
        percent_cell(change, before->total, after->total),
        self_cell(change),
        times_cell(change, old_median, new_median),
        percent_cell(change, old_median, new_median),
        counts_cell(change),
        note_cell(change, markdown),
    };
    print_row(stream, cells, change, markdown);
}

static double percent_of(const struct limit *limit) {
    return (double)limit->increase / PER_PERCENT;
}

struct conclusion diff_conclusion(const struct diff *diff) {
    struct conclusion result;
    size_t slower = diff->verdicts[VERDICT_SLOWER];
    if (diff->unrelated) {
        snprintf(result.text, sizeof result.text,
                 "the new trace has no duration under any name of the old one");
    } else if (diff->errors > 0 && slower == 0) {
        snprintf(result.text, sizeof result.text, "the traces have %" PRIu64 " error%s",
                 diff->errors, plural(diff->errors));
    } else if (diff->judged == 0) {
        snprintf(result.text, sizeof result.text,
                 "nothing was judged: no name has %" PRIu64 " or more durations in both traces, "
                 "and a median of %s or more",
                 diff->limit.min_count, time_text(diff->limit.min_ns).text);
    } else {
        snprintf(result.text, sizeof result.text,
                 "the median clearly rose by more than %.10g%% for %zu of %zu judged name%s",
                 percent_of(&diff->limit), slower, diff->judged, plural(diff->judged));
    }
    return result;
}

void diff_print_table(const struct diff *diff, FILE *stream, bool markdown) {
    if (diff->count == 0) {
        fputs("Neither trace has a slice, an async operation or an instant.\n", stream);
    } else {
        print_row(stream, NULL, NULL, markdown);
        fputs(markdown ? "| --- | ---: | ---: | ---: | ---: | ---: | ---: | --- |\n" : "", stream);
    }
    size_t hidden = 0;
    for (size_t i = 0; i < diff->count; i++) {
        if (diff_shows(diff, i)) {
            print_change(stream, &diff->changes[i], markdown);
        } else {
            hidden++;
        }
    }
    if (hidden > 0) {
        fprintf(stream, "\nNot shown: %zu name%s with less change.\n", hidden, plural(hidden));
    }
    if (diff->limit.given) {
        const char *bold = markdown ? "**" : "";
        fprintf(stream, "\n%s%s:%s %s.\n", bold, diff_fails(diff) ? "Failed" : "Passed", bold,
                diff_conclusion(diff).text);
    }
}

static void emit_side(struct emitter *json, const char *key, const struct timing *row) {
    if (row->durations.count == 0) {
        emit_null(json, key);
        return;
    }
    emit_object(json, key);
    emit_timing_figures(json, row);
    emit_end_object(json);
}

static void emit_limit(struct emitter *json, const struct diff *diff) {
    if (!diff->limit.given) {
        emit_null(json, "limit");
        return;
    }
    emit_object(json, "limit");
    fprintf(emit_key(json, "max_increase"), "%.10g", percent_of(&diff->limit));
    emit_number(json, "min_count", diff->limit.min_count);
    emit_quoted(json, "min_duration_ns", "%" PRIu64, diff->limit.min_ns);
    emit_number(json, "judged", diff->judged);
    emit_number(json, "slower", diff->verdicts[VERDICT_SLOWER]);
    emit_bool(json, "passed", !diff_fails(diff));
    emit_end_object(json);
}

void diff_print_json(const struct diff *diff, FILE *stream) {
    struct emitter *json = &(struct emitter){.stream = stream};
    emit_object(json, NULL);
    emit_number(json, "version", 1);
    emit_number(json, "errors", diff->errors);
    emit_number(json, "count", diff->count);
    emit_line_break(json, 1);
    emit_limit(json, diff);
    emit_line_break(json, 1);
    emit_array(json, "rows");
    for (size_t i = 0; i < diff->count; i++) {
        const struct change *change = &diff->changes[i];
        if (diff_shows(diff, i)) {
            emit_object_line(json, 2);
            emit_timing_name(json, change->named);
            emit_text(json, "verdict", verdicts[change->verdict].json);
            emit_line_break(json, 3);
            emit_side(json, "old", change->before);
            emit_line_break(json, 3);
            emit_side(json, "new", change->after);
            emit_end_object(json);
        }
    }
    emit_end_array(json);
    emit_end_document(json);
}
