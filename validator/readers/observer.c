#include "readers/observer.h"

#include "core/bytes.h"
#include "readers/reader.h"

struct pass {
    const struct fxl_reader *reader;
    const struct fxl_check *check;
    bool satisfied;
    struct fxl_text message; /* the last, which says why a reading failed */
};

static bool on_record(void *context, const struct fxt_record *record) {
    struct pass *pass = context;
    const char *remarks = pass->reader->remarks;
    const struct fxl_observer *observer = pass->check->observer;
    if (remarks == NULL || !fxl_text_is(record->category.text, record->category.length, remarks)) {
        pass->satisfied |= !observer->add(observer->context, record);
    }
    return !pass->satisfied;
}

/* The check has reported them. */
static bool on_error(void *context, const struct fxtlint_finding *finding) {
    (void)context;
    (void)finding;
    return true;
}

static void on_message(void *context, const char *message) {
    struct pass *pass = context;
    fxl_text_clear(&pass->message);
    fxl_text_add(&pass->message, "%s", message);
}

static void on_progress(void *context, unsigned number, uint64_t done, uint64_t total) {
    const struct fxl_check *check = ((struct pass *)context)->check;
    check->on_progress(check->context, number, done, total);
}

/* Returns why it fell short, or NULL. */
static const char *run_pass(struct pass *pass) {
    const struct fxl_check *check = pass->check;
    if (check->input != NULL && !fxl_input_rewind(check->input)) {
        return fxl_input_problem(check->input);
    }
    struct fxl_reading reading = {.path = check->path,
                                  .input = check->input,
                                  .max_per_rule = 1,
                                  .on_record = on_record,
                                  .on_error = on_error,
                                  .on_message = on_message,
                                  .on_progress = on_progress,
                                  .context = pass};
    pass->satisfied = false;
    bool whole = pass->reader->give_records(&reading) && !reading.past_limit;
    return whole || pass->satisfied ? NULL : pass->message.data;
}

void fxl_observe_converted(const struct fxl_reader *reader, struct fxl_check *check) {
    const struct fxl_observer *observer = check->observer;
    if (observer->needs_times && reader->ns_per_call != 0) {
        fxl_text_add(&check->failure, "%s records no times, so no duration can be checked",
                     reader->name);
        return;
    }
    struct pass pass = {.reader = reader, .check = check};
    const char *failure = reader->give_records != NULL ? run_pass(&pass) : NULL;
    if (failure != NULL) {
        fxl_text_add(&check->failure, "its events cannot be read: %s", failure);
        return;
    }
    struct fxl_observed observed = {.ns_per_call = reader->ns_per_call};
    if (reader->give_records != NULL && observer->wants_again(observer->context)) {
        observed.excuse = run_pass(&pass);
    }
    observer->finish(observer->context, &observed);
}
