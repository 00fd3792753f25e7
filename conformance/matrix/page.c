#include "page.h"

#include <inttypes.h>
#include <string.h>

#include "common/plural.h"
#include "core/utf8.h"

static const struct {
    const char *id, *title;
} MODES[RESULTS_MODE_COUNT] = {
    [RESULTS_READER] = {"readers", "Readers"},
    [RESULTS_WRITER] = {"writers", "Writers"},
    [RESULTS_PROVIDER] = {"providers", "Providers"},
    [RESULTS_EXIT_ONLY] = {"tools", "Tools, by exit status"},
};

/* Shapes as well as colours tell the verdicts apart. */
static const struct {
    const char *sign, *meaning;
} VERDICTS[CELL_VERDICT_COUNT] = {
    [CELL_PASS] = {"&#x2713;", "passed"},
    [CELL_FAIL] = {"&#x2717;", "failed"},
    [CELL_OBSERVED] = {"&#x25cf;", "observed"},
    [CELL_UNSUPPORTED] = {"&#x2298;", "unsupported"},
};

/* Adjacent rows of a table. */
struct rows {
    const struct matrix_row *first, *end;
};

struct page {
    FILE *stream;
    const struct matrix_table *table;
    size_t cells_written;
};

/* Safe in an element and in a quoted attribute. What would not show is spelled out. */
static void write_text(FILE *stream, struct passage text) {
    const uint8_t *bytes = (const uint8_t *)text.bytes;
    for (size_t at = 0; at < text.length;) {
        uint32_t code_point = 0;
        size_t size = fxl_utf8_decode(bytes + at, text.length - at, &code_point);
        if (size == 0) {
            fprintf(stream, "\\x%02x", bytes[at]);
            size = 1;
        } else if (code_point != '\n' && code_point != '\t' && fxl_is_control(code_point)) {
            fprintf(stream, "\\u%04" PRIx32, code_point);
        } else if (strchr("<>&\"'", bytes[at]) != NULL) {
            fprintf(stream, "&#%d;", bytes[at]);
        } else {
            fwrite(bytes + at, 1, size, stream);
        }
        at += size;
    }
}

static void write_between(FILE *stream, const char *open, struct passage text, const char *close) {
    fputs(open, stream);
    write_text(stream, text);
    fputs(close, stream);
}

static void write_implementation(FILE *stream, const struct results *column) {
    write_between(stream, "<b>", column->name, "</b> ");
    write_between(stream, "<small>", column->version, "</small>");
}

static size_t count(struct rows rows, size_t column, enum cell_verdict verdict) {
    size_t total = 0;
    for (const struct matrix_row *row = rows.first; row < rows.end; row++) {
        total += row->cells[column] != NULL && row->cells[column]->verdict == verdict;
    }
    return total;
}

/* The class that keeps these rows in view when only failures are shown. */
static const char *failing(const struct page *page, struct rows rows) {
    for (size_t column = 0; column < page->table->column_count; column++) {
        if (count(rows, column, CELL_FAIL) > 0) {
            return " failing";
        }
    }
    return "";
}

static void write_totals(const struct page *page, struct rows rows) {
    for (size_t column = 0; column < page->table->column_count; column++) {
        size_t totals[CELL_VERDICT_COUNT];
        fputs("<span class=total><span class=counts>", page->stream);
        for (enum cell_verdict verdict = 0; verdict < CELL_VERDICT_COUNT; verdict++) {
            totals[verdict] = count(rows, column, verdict);
            if (totals[verdict] > 0) {
                fprintf(page->stream, "<span class=%s title='%s'>%s%zu</span> ",
                        CELL_VERDICT_NAMES[verdict], VERDICTS[verdict].meaning,
                        VERDICTS[verdict].sign, totals[verdict]);
            }
        }
        fputs("</span><span class=bar>", page->stream);
        for (enum cell_verdict verdict = 0; verdict < CELL_VERDICT_COUNT; verdict++) {
            if (totals[verdict] > 0) {
                fprintf(page->stream, "<i class=%s style='width:%.2f%%'></i>",
                        CELL_VERDICT_NAMES[verdict],
                        100.0 * (double)totals[verdict] / (double)(rows.end - rows.first));
            }
        }
        fputs("</span></span>", page->stream);
    }
}

static void write_listing(FILE *stream, const char *title, struct passage text) {
    /* A browser drops one newline after <pre>. */
    fprintf(stream, "<div><h5>%s</h5>", title);
    write_between(stream, "<pre>\n", text, "</pre></div>");
}

static void write_evidence(FILE *stream, const struct cell *cell) {
    if (cell->expected.length > 0 || cell->observed.length > 0) {
        fputs("<div class=pair>", stream);
        write_listing(stream, "Expected", cell->expected);
        write_listing(stream, "Observed", cell->observed);
        fputs("</div>", stream);
    }
    if (cell->errors.length > 0) {
        write_listing(stream, "Standard error", cell->errors);
    }
    if (cell->rerun.length > 0) {
        write_listing(stream, "Run it again", cell->rerun);
    }
}

static void write_cell(struct page *page, const struct results *column, const struct cell *cell) {
    FILE *stream = page->stream;
    const char *verdict = CELL_VERDICT_NAMES[cell->verdict];
    const char *meaning = VERDICTS[cell->verdict].meaning;
    size_t id = page->cells_written++;
    fprintf(stream, "<button class=%s popovertarget=c%zu aria-label='", verdict, id);
    write_text(stream, column->name);
    fprintf(stream, ": %s'>%s%s</button>", meaning, VERDICTS[cell->verdict].sign,
            cell->known ? " known" : "");

    fprintf(stream,
            "<div popover id=c%zu><header><button popovertarget=c%zu>Close</button>"
            "<span class='badge %s'>%s%s</span> ",
            id, id, verdict, meaning, cell->known ? ", listed as a known failure" : "");
    write_implementation(stream, column);
    write_between(stream, "<h4>", cell->name, "</h4></header>");
    write_between(stream, "<p>", cell->requirement, "</p>");
    if (cell->message.length > 0) {
        fprintf(stream, "<p class='message %s'>", verdict);
        write_between(stream, "", cell->message, "</p>");
    }
    write_evidence(stream, cell);
    fputs("</div>", stream);
}

static void write_case(struct page *page, const struct matrix_row *row) {
    fprintf(page->stream, "<div class='row case%s'>", failing(page, (struct rows){row, row + 1}));
    write_between(page->stream, "<code>", row->first->name, "</code>");
    for (size_t column = 0; column < page->table->column_count; column++) {
        if (row->cells[column] == NULL) {
            fputs("<small>not run</small>", page->stream);
        } else {
            write_cell(page, page->table->columns[column], row->cells[column]);
        }
    }
    fputs("</div>\n", page->stream);
}

static void write_requirement(struct page *page, struct rows rows) {
    fprintf(page->stream, "<details class='requirement%s'><summary class=row>",
            failing(page, rows));
    write_between(page->stream, "<span>", rows.first->first->requirement, "</span>");
    write_totals(page, rows);
    fputs("</summary>\n", page->stream);
    for (const struct matrix_row *row = rows.first; row < rows.end; row++) {
        write_case(page, row);
    }
    fputs("</details>\n", page->stream);
}

static void write_group(struct page *page, struct rows rows) {
    fprintf(page->stream, "<div class='group%s'><div class=row>", failing(page, rows));
    write_between(page->stream, "<h3>", cell_group(rows.first->first), "</h3>");
    write_totals(page, rows);
    fputs("</div>\n", page->stream);
    for (struct rows part = {rows.first, rows.first}; part.end < rows.end; part.first = part.end) {
        while (part.end < rows.end && part.end->requirement == part.first->requirement) {
            part.end++;
        }
        write_requirement(page, part);
    }
    fputs("</div>\n", page->stream);
}

static void write_table(struct page *page, enum results_mode mode) {
    const struct matrix_table *table = page->table;
    const struct rows rows = {table->rows, table->rows + table->row_count};
    fprintf(page->stream,
            "<section id=%s style='--columns:%zu'><div class='row heading'><h2>%s</h2>",
            MODES[mode].id, table->column_count, MODES[mode].title);
    for (size_t column = 0; column < table->column_count; column++) {
        fputs("<span>", page->stream);
        write_implementation(page->stream, table->columns[column]);
        fputs("</span>", page->stream);
    }
    fprintf(page->stream, "</div>\n<div class='row overall'><span>%zu case%s</span>",
            table->row_count, plural(table->row_count));
    write_totals(page, rows);
    fputs("</div>\n", page->stream);
    for (struct rows part = {rows.first, rows.first}; part.end < rows.end; part.first = part.end) {
        while (part.end < rows.end && part.end->group == part.first->group) {
            part.end++;
        }
        write_group(page, part);
    }
    fputs("</section>\n", page->stream);
}

static void write_cause(struct page *page, const struct results *column,
                        const struct listed_cause *cause) {
    FILE *stream = page->stream;
    write_between(stream, "<div class='row case cause failing'><span><code>", cause->key,
                  "</code>");
    for (const struct fxl_json *symptom = cause->symptoms->first; symptom && symptom->next;) {
        symptom = symptom->next;
        write_between(stream, "<br><small>also <code>",
                      (struct passage){symptom->text, symptom->length}, "</code></small>");
    }
    fprintf(stream, "</span><small>%zu case%s</small>", cause->count, plural(cause->count));
    write_between(stream, "<code>", cause->smallest->name, "</code>");
    write_cell(page, column, cause->smallest);
    fputs("</div>\n", stream);
}

static bool has_causes(const struct matrix_table *tables) {
    size_t causes = 0;
    for (enum results_mode mode = 0; mode < RESULTS_MODE_COUNT; mode++) {
        for (size_t column = 0; column < tables[mode].column_count; column++) {
            causes += tables[mode].columns[column]->cause_count;
        }
    }
    return causes > 0;
}

static void write_causes(struct page *page, const struct matrix_table *tables) {
    FILE *stream = page->stream;
    fputs("<section id=causes><h2>Causes</h2>\n", stream);
    for (enum results_mode mode = 0; mode < RESULTS_MODE_COUNT; mode++) {
        for (size_t i = 0; i < tables[mode].column_count; i++) {
            const struct results *column = tables[mode].columns[i];
            if (column->cause_count == 0) {
                continue;
            }
            fputs("<details open><summary><span>", stream);
            write_implementation(stream, column);
            fprintf(stream, " (%s): %zu cause%s</span></summary>\n", MODES[mode].title,
                    column->cause_count, plural(column->cause_count));
            for (size_t cause = 0; cause < column->cause_count; cause++) {
                write_cause(page, column, &column->causes[cause]);
            }
            fputs("</details>\n", stream);
        }
    }
    fputs("</section>\n", stream);
}

static void write_introduction(FILE *stream, const struct matrix_table *tables) {
    fputs("<h1>FXT conformance</h1>\n"
          "<p>Open a requirement for its cases, and a cell for what was expected and observed. "
          "A case is only observed where the format does not say what is right.</p>\n<nav>",
          stream);
    fputs(has_causes(tables) ? "<a href='#causes'>Causes</a> " : "", stream);
    for (enum results_mode mode = 0; mode < RESULTS_MODE_COUNT; mode++) {
        if (tables[mode].row_count > 0) {
            fprintf(stream, "<a href='#%s'>%s</a> ", MODES[mode].id, MODES[mode].title);
        }
    }
    fputs("<label><input type=checkbox> Only failures</label><span>", stream);
    for (enum cell_verdict verdict = 0; verdict < CELL_VERDICT_COUNT; verdict++) {
        fprintf(stream, "<span class='badge %s'>%s %s</span> ", CELL_VERDICT_NAMES[verdict],
                VERDICTS[verdict].sign, VERDICTS[verdict].meaning);
    }
    fputs("</span></nav>\n", stream);
}

void matrix_write_page(FILE *stream, const struct matrix_table *tables) {
    fputs("<!DOCTYPE html>\n<html lang=en>\n<meta charset=utf-8>\n"
          "<meta http-equiv=Content-Security-Policy"
          " content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
          "<meta name=viewport content='width=device-width, initial-scale=1'>\n"
          "<title>FXT conformance</title>\n<style>\n",
          stream);
    matrix_write_style(stream);
    fputs("</style>\n", stream);
    write_introduction(stream, tables);
    struct page page = {.stream = stream};
    if (has_causes(tables)) {
        write_causes(&page, tables);
    }
    for (enum results_mode mode = 0; mode < RESULTS_MODE_COUNT; mode++) {
        page.table = &tables[mode];
        if (page.table->row_count > 0) {
            write_table(&page, mode);
        }
    }
    fputs("<footer>Made by fxtconform " FXTLINT_VERSION ".</footer>\n</html>\n", stream);
}
