/* Recovers the trace as `fxttool recover` does without options. */
#include <unistd.h>

#include "engine.h"
#include "fxttool/recover/changes.h"
#include "input/parse.h"

enum {
    LISTED_CHANGES = 100
};

struct session {
    struct fxtlint_recovery *recovery;
    struct change_totals totals;
    struct emitter json;
};

/* The page takes all the bytes, or ends the job. */
static bool on_output(void *context, const uint8_t *bytes, size_t length) {
    (void)context;
    return write(RECOVERED_FD, bytes, length) == (ssize_t)length;
}

static bool on_change(void *context, const struct fxtlint_change *change) {
    struct session *session = context;
    if (change_count(&session->totals) < LISTED_CHANGES) {
        emit_change(&session->json, change, session->recovery);
    }
    count_change(&session->totals, change, session->recovery);
    return true;
}

/* Returns why there is no trace, or NULL. */
static const char *recover(struct fxtlint_recovery *recovery, struct fxl_input *input) {
    if (recovery == NULL || input == NULL) {
        return "out of memory";
    }
    struct fxl_outcome outcome = fxl_recover_input(recovery, input, NULL, NULL);
    if (outcome.status != FXTLINT_OK) {
        return outcome.failure != NULL ? outcome.failure : "the new trace cannot be stored";
    }
    return fxtlint_recovery_record_count(recovery) == 0 ? "no FXT record was found" : NULL;
}

void web_recover(void) {
    struct session session = {.json = {.stream = stdout}};
    struct emitter *json = &session.json;
    struct fxl_input *input = fxl_input_open("-", true);
    session.recovery = fxtlint_recovery_new(on_output, on_change, &session);
    emit_object(json, NULL);
    emit_array(json, "changes");
    const char *failure = recover(session.recovery, input);
    emit_end_array(json);
    if (failure != NULL) {
        emit_text(json, "failure", failure);
    } else {
        emit_number(json, "records", fxtlint_recovery_record_count(session.recovery));
        emit_number(json, "change_count", change_count(&session.totals));
        emit_change_totals(json, &session.totals);
    }
    emit_end_document(json);
    fflush(stdout);
    fxtlint_recovery_free(session.recovery);
    fxl_input_close(input);
}
