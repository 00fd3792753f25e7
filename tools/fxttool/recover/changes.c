#include "fxttool/recover/changes.h"

const char *change_kind_name(enum fxtlint_change_kind kind) {
    static const char *const names[] = {"dropped", "repaired", "added", "suspect"};
    return names[kind];
}

void count_change(struct change_totals *totals, const struct fxtlint_change *change,
                  const struct fxtlint_recovery *recovery) {
    totals->of_kind[change->kind]++;
    if (change->kind == FXTLINT_DROPPED) {
        totals->dropped_bytes += change->length;
    } else if (change->kind == FXL_SUSPECT) {
        totals->suspect_bytes += change->length;
        totals->suspect_records += fxl_recovery_suspect_records(recovery);
    }
}

void emit_change(struct emitter *json, const struct fxtlint_change *change,
                 const struct fxtlint_recovery *recovery) {
    emit_object_line(json, 2);
    emit_text(json, "kind", change_kind_name(change->kind));
    emit_text(json, "cause", change->cause->id);
    emit_number(json, "offset", change->offset);
    emit_number(json, "length", change->length);
    if (change->kind == FXL_SUSPECT) {
        emit_number(json, "records", fxl_recovery_suspect_records(recovery));
    }
    emit_text(json, "message", change->message);
    emit_end_object(json);
}

uint64_t change_count(const struct change_totals *totals) {
    return totals->of_kind[FXTLINT_DROPPED] + totals->of_kind[FXTLINT_REPAIRED] +
           totals->of_kind[FXTLINT_ADDED] + totals->of_kind[FXL_SUSPECT];
}

void emit_change_totals(struct emitter *json, const struct change_totals *totals) {
    emit_number(json, "dropped_bytes", totals->dropped_bytes);
    emit_number(json, "repairs", totals->of_kind[FXTLINT_REPAIRED]);
    emit_number(json, "additions", totals->of_kind[FXTLINT_ADDED]);
    if (totals->of_kind[FXL_SUSPECT]) {
        emit_number(json, "suspect_bytes", totals->suspect_bytes);
        emit_number(json, "suspect_records", totals->suspect_records);
    }
}
