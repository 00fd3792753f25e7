#include "word_picture.h"

#include <inttypes.h>
#include <string.h>

#include "common/escape.h"

enum {
    MOST_LISTED_RANGES = 6
};

struct picture {
    FILE *stream;
    const struct palette *palette;
    const struct fxtlint_word *word;
    int margin;
    const char *mark_colour;
};

/* How a word is spelled out: as 16 digits from the highest, or as 8 bytes from the lowest. */
struct spelling {
    const char *prefix;
    unsigned cells;
    bool lowest_first;
    const char *gap;
};

static const struct spelling as_number = {"0x", 16, false, ""};
static const struct spelling as_bytes = {"", 8, true, " "};

/* Reports give such a word the label "stream", which is the specification's name for a byte run. */
bool is_byte_run_word(const struct fxtlint_word *word) {
    return strcmp(word->label, "stream") == 0;
}

static unsigned cell_at(uint64_t word, const struct spelling *spelling, unsigned cell) {
    unsigned bits = 64 / spelling->cells;
    unsigned place = spelling->lowest_first ? cell : spelling->cells - 1 - cell;
    return (unsigned)(word >> place * bits) & ((1U << bits) - 1);
}

static void draw_cells(const struct picture *picture, const struct spelling *spelling) {
    fputs(spelling->prefix, picture->stream);
    for (unsigned cell = 0; cell < spelling->cells; cell++) {
        bool bad = cell_at(picture->word->bad_bits, spelling, cell) != 0;
        fprintf(picture->stream, "%s%s%0*x%s", cell == 0 ? "" : spelling->gap,
                bad ? picture->mark_colour : "", (int)(16 / spelling->cells),
                cell_at(picture->word->value, spelling, cell), bad ? picture->palette->reset : "");
    }
}

static void draw_marks(const struct picture *picture, const struct spelling *spelling) {
    int digits = (int)(16 / spelling->cells);
    int spaces = picture->margin + (int)strlen(spelling->prefix);
    fputs(picture->mark_colour, picture->stream);
    for (unsigned cell = 0; cell < spelling->cells; cell++) {
        if (cell_at(picture->word->bad_bits, spelling, cell) != 0) {
            fprintf(picture->stream, "%*s%.*s", spaces, "", digits, "^^");
            spaces = 0;
        } else {
            spaces += digits;
        }
        spaces += (int)strlen(spelling->gap);
    }
    fprintf(picture->stream, "%s\n", picture->palette->reset);
}

static void draw_characters(const struct picture *picture) {
    char text[] = "|........|";
    for (unsigned cell = 0; cell < as_bytes.cells; cell++) {
        unsigned byte = cell_at(picture->word->value, &as_bytes, cell);
        if (byte >= ' ' && byte <= '~') {
            text[1 + cell] = (char)byte;
        }
    }
    write_terminal_text(picture->stream, text, strlen(text));
}

static void write_value(FILE *stream, uint64_t value) {
    fprintf(stream, "%" PRIu64, value);
    if (value >= 10) {
        fprintf(stream, " (0x%" PRIx64 ")", value);
    }
}

/* "bit 37" or "bits 32-35, 40" */
static void list_bits(FILE *stream, uint64_t bits) {
    fputs((bits & (bits - 1)) == 0 ? "bit" : "bits", stream);
    unsigned ranges = 0;
    for (unsigned bit = 0; bit < 64; bit++) {
        if ((bits >> bit & 1) == 0) {
            continue;
        }
        if (ranges == MOST_LISTED_RANGES) {
            fputs(" and more", stream);
            return;
        }
        unsigned low = bit;
        while (bit < 63 && (bits >> (bit + 1) & 1) != 0) {
            bit++;
        }
        fprintf(stream, "%s %u", ranges++ == 0 ? "" : ",", low);
        if (bit != low) {
            fprintf(stream, "-%u", bit);
        }
    }
}

static void draw_field(const struct picture *picture, const struct fxtlint_field *field,
                       int label_width) {
    FILE *stream = picture->stream;
    uint64_t bad = field_bits(picture->word->bad_bits, field);
    char range[16];
    if (field->low == field->high) {
        snprintf(range, sizeof range, "bit  %d", field->low);
    } else {
        snprintf(range, sizeof range, "bits %d-%d", field->low, field->high);
    }
    fprintf(stream, "%*s%s%-10s  %-*s  ", picture->margin, "",
            bad != 0 ? picture->mark_colour : picture->palette->dim, range, label_width,
            field->label);
    write_value(stream, field_bits(picture->word->value, field));
    if (bad == field_bits(UINT64_MAX, field)) {
        fputs("  <- here", stream);
    } else if (bad != 0) {
        fputs("  <- ", stream);
        list_bits(stream, bad << field->low);
    }
    fprintf(stream, "%s\n", picture->palette->reset);
}

static void draw_fields(const struct picture *picture) {
    const struct fxtlint_word *word = picture->word;
    int label_width = 0;
    for (size_t i = 0; i < word->field_count; i++) {
        int width = (int)strlen(word->fields[i].label);
        label_width = width > label_width ? width : label_width;
    }
    for (size_t i = 0; i < word->field_count; i++) {
        draw_field(picture, &word->fields[i], label_width);
    }
}

void draw_word(const struct report *report, const struct fxtlint_word *word, int margin,
               const char *mark_colour) {
    const struct picture picture = {report->stream, report->palette, word, margin, mark_colour};
    const struct spelling *spelling = is_byte_run_word(word) ? &as_bytes : &as_number;
    draw_cells(&picture, spelling);
    fputs("  ", report->stream);
    if (spelling == &as_bytes) {
        draw_characters(&picture);
    } else if (word->field_count > 1) {
        fputs(word->label, report->stream);
    } else {
        fprintf(report->stream, "= %" PRIu64, word->value);
    }
    fputc('\n', report->stream);
    if (word->bad_bits != 0) {
        draw_marks(&picture, spelling);
    }
    if (word->field_count > 1) {
        draw_fields(&picture);
    }
}
