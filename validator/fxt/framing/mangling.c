#include "fxt/framing/mangling.h"

#include "core/array.h"
#include "core/bytes.h"
#include "core/utf8.h"
#include "fxt/framing/runs.h"

enum {
    SAMPLE_BYTES = 16384,
    /* Undoing one change could make up for a stray byte by chance. */
    CHANGES_UNDONE = 2,
    RUN_AFTER_BYTES = 4096,
    LONGEST_CHANGE = 4
};

/* Gives the one byte that these were made from, and returns how many they are; or 0 if the change
 * would not have left them so. */
typedef size_t undo_fn(const uint8_t *bytes, size_t length, uint8_t *original);

static size_t undo_line_ends(const uint8_t *bytes, size_t length, uint8_t *original) {
    bool pair = bytes[0] == '\r' && length > 1 && bytes[1] == '\n';
    *original = bytes[pair];
    return pair ? 2 : bytes[0] != '\n';
}

static size_t undo_replacement(const uint8_t *bytes, size_t length, uint8_t *original) {
    bool replaced = fxl_starts_with(bytes, length, "\xef\xbf\xbd");
    *original = replaced ? 0x80 : bytes[0];
    return replaced ? 3 : 1;
}

/* A character of a code page does not tell which high byte it was. */
static size_t undo_utf8(const uint8_t *bytes, size_t length, uint8_t *original) {
    uint32_t code_point = 0;
    size_t size = fxl_utf8_decode(bytes, length, &code_point);
    *original = code_point <= UINT8_MAX ? (uint8_t)code_point : 0x80;
    return size;
}

/* Whether sound records lead from the start of the view past `changed`, and go on there. */
static bool reads_past(struct fxl_probe *probe, uint64_t changed) {
    struct fxl_shape last = fxl_shape_at(probe, probe->view.start);
    while (last.grade == GRADE_SOUND && last.end <= changed) {
        last = fxl_shape_at(probe, last.end);
    }
    return last.grade == GRADE_SOUND && fxl_run_at(probe, last.end, RUN_AFTER_BYTES);
}

/* Returns the offset of the first change, or FXL_NOWHERE. */
static uint64_t try_undoing(struct fxl_probe *probe, uint64_t from, undo_fn *undo) {
    uint8_t undone[SAMPLE_BYTES];
    struct fxl_view input = probe->view;
    uint64_t changed = FXL_NOWHERE;
    uint64_t last_undone = 0;
    size_t changes = 0;
    size_t length = 0;
    uint64_t at = from;
    for (; at < input.end && at < from + SAMPLE_BYTES; length++) {
        size_t left = input.end - at < LONGEST_CHANGE ? (size_t)(input.end - at) : LONGEST_CHANGE;
        size_t size = undo(fxl_view_at(&input, at), left, &undone[length]);
        if (size == 0) {
            return FXL_NOWHERE;
        }
        if (size > 1 && changes < CHANGES_UNDONE) {
            changed = changes++ ? changed : at;
            last_undone = from + length;
        }
        at += size;
    }
    probe->view = (struct fxl_view){undone, from, from + length, true, input.big_endian, 0};
    bool reads = (changes == CHANGES_UNDONE || (changes && at < from + SAMPLE_BYTES)) &&
                 reads_past(probe, last_undone);
    probe->view = input;
    return reads ? changed : FXL_NOWHERE;
}

struct fxl_mangling fxl_find_mangling(struct fxl_probe *probe, uint64_t from) {
    static const struct {
        undo_fn *undo;
        const char *change;
    } changes[] = {
        {undo_line_ends, "each line feed has become a carriage return and a line feed"},
        {undo_replacement, "each byte that is not UTF-8 has become a replacement character"},
        {undo_utf8, "each byte over 127 has become a character in UTF-8"},
    };
    (void)fxl_view_has(&probe->view, from + SAMPLE_BYTES + LONGEST_CHANGE);
    for (size_t i = 0; i < COUNT_OF(changes) && !probe->view.wanted; i++) {
        uint64_t offset = try_undoing(probe, from, changes[i].undo);
        if (offset != FXL_NOWHERE) {
            return (struct fxl_mangling){changes[i].change, offset};
        }
    }
    return (struct fxl_mangling){NULL, FXL_NOWHERE};
}
