#include "strip.h"

static void add_to_mark(struct strip_mark *mark, struct strip_mark more) {
    if (more.count != 0 && (mark->count == 0 || more.first < mark->first)) {
        mark->first = more.first;
        mark->rule = more.rule;
    }
    mark->count += more.count;
}

static void add_damage(struct strip_cell *cell, uint64_t start, uint64_t end) {
    if (end != 0 && (cell->damage_end == 0 || start < cell->damage_start)) {
        cell->damage_start = start;
    }
    cell->damage_end = end > cell->damage_end ? end : cell->damage_end;
}

static void double_cells(struct strip *strip) {
    for (size_t i = 0; i < STRIP_CELLS; i++) {
        struct strip_cell cell = strip->cells[i];
        strip->cells[i] = (struct strip_cell){0};
        struct strip_cell *joined = &strip->cells[i / 2];
        add_to_mark(&joined->errors, cell.errors);
        add_to_mark(&joined->warnings, cell.warnings);
        add_damage(joined, cell.damage_start, cell.damage_end);
    }
    strip->shift++;
}

static struct strip_cell *cell_at(struct strip *strip, uint64_t offset) {
    while (offset >> strip->shift >= STRIP_CELLS) {
        double_cells(strip);
    }
    return &strip->cells[offset >> strip->shift];
}

static enum grade grade_of(struct strip *strip, const struct fxtlint_rule *rule) {
    struct known_grade *known = &strip->known[(uintptr_t)rule / sizeof *rule % KNOWN_GRADES];
    if (known->rule != rule) {
        *known = (struct known_grade){rule, policy_grade(strip->policy, rule)};
    }
    return known->grade;
}

static void on_finding(void *context, const struct fxtlint_rule *rule, uint64_t record) {
    struct strip *strip = context;
    enum grade grade = grade_of(strip, rule);
    if (grade == GRADE_ERROR || grade == GRADE_WARNING) {
        struct strip_cell *cell = cell_at(strip, record);
        add_to_mark(grade == GRADE_ERROR ? &cell->errors : &cell->warnings,
                    (struct strip_mark){1, record, rule});
    }
}

static void on_damage(void *context, uint64_t start, uint64_t end) {
    struct strip *strip = context;
    strip->damaged_bytes += end - start;
    /* From the end, so that the cells get their final width first. */
    while (end > start) {
        struct strip_cell *cell = cell_at(strip, end - 1);
        uint64_t cell_start = (end - 1) >> strip->shift << strip->shift;
        add_damage(cell, start > cell_start ? start : cell_start, end);
        end = cell_start;
    }
}

static void on_end(void *context, uint64_t length) {
    ((struct strip *)context)->length = length;
}

struct fxl_surveyor strip_surveyor(struct strip *strip) {
    return (struct fxl_surveyor){on_finding, on_damage, on_end, strip};
}

static void write_mark(struct emitter *json, const struct strip_mark *mark, enum grade grade) {
    if (mark->count != 0) {
        emit_object(json, NULL);
        emit_number(json, "offset", mark->first);
        emit_text(json, "severity", grade_name(grade));
        emit_text(json, "rule", mark->rule->id);
        emit_number(json, "count", mark->count);
        emit_end_object(json);
    }
}

static void write_damage(const struct strip *strip, struct emitter *json) {
    const struct strip_cell *last = &strip->cells[STRIP_CELLS - 1];
    for (const struct strip_cell *cell = strip->cells; cell <= last; cell++) {
        if (cell->damage_end == 0) {
            continue;
        }
        emit_object(json, NULL);
        emit_number(json, "start", cell->damage_start);
        while (cell < last && cell[1].damage_start == cell->damage_end) {
            cell++;
        }
        emit_number(json, "end", cell->damage_end);
        emit_end_object(json);
    }
}

void strip_write(const struct strip *strip, struct emitter *json, const char *key) {
    emit_object(json, key);
    emit_number(json, "length", strip->length);
    emit_number(json, "damaged_bytes", strip->damaged_bytes);
    emit_array(json, "damage");
    write_damage(strip, json);
    emit_end_array(json);
    emit_array(json, "marks");
    for (size_t i = 0; i < STRIP_CELLS; i++) {
        write_mark(json, &strip->cells[i].errors, GRADE_ERROR);
        write_mark(json, &strip->cells[i].warnings, GRADE_WARNING);
    }
    emit_end_array(json);
    emit_end_object(json);
}
