/* One case against one run of the adapter. The first verdict stands, and every later step does
 * nothing, so that a case reads as a plain list of steps. */
#ifndef CONFORM_PROVIDER_TRIAL_H
#define CONFORM_PROVIDER_TRIAL_H

#include "binding/binding.h"
#include "common/system.h"
#include "provider/buffer.h"
#include "provider/transcript.h"
#include "runner/grading/grade.h"

enum {
    LOG_LINES = 12,
    LOG_LINE_BYTES = 120
};

/* Events that the adapter was asked for. Each has a number that no other has in the trial. */
struct wish {
    uint64_t first;
    uint64_t count;
    unsigned type;
    const char *category;
    uint64_t text_length;
    uint64_t asked_ns;
    const char *forbidden; /* why they must not be in the buffer, or NULL */
};

/* How the manager sees the provider. */
enum phase {
    PHASE_READY,
    PHASE_INITIALIZED,
    PHASE_STARTING,
    PHASE_STARTED,
    PHASE_STOPPING,
    PHASE_STOPPED,
    PHASE_TERMINATING
};

/* One trace, from INITIALIZE on. */
struct session {
    enum phase phase;
    struct fxl_fifo_state rules;
    unsigned mode;
    int fifo;
    const uint8_t *buffer;
    uint64_t size;
    bool owes_stopped;
    uint32_t saves;  /* since the last clear */
    bool withholds;  /* leaves the next save unanswered */
    bool owes_reply; /* to `last_save` */
    bool has_replied;
    struct fxl_packet last_save;
    struct fxt_text_buffer saved; /* the records of every save since the last clear */
    uint64_t durable_saved;
    struct fxt_text_buffer held;         /* the half of `last_save`, while its reply is withheld */
    struct fxl_buffer_header at_stopped; /* the header as STOPPED found it */
    uint64_t earlier_drops;              /* which the header may still count */
    size_t alerts;
    struct fxl_packet last_alert;
};

struct trial {
    struct pool pool;
    const struct test_case *test;
    const struct settings *settings;
    const char *folder;
    struct result *result;
    bool is_decided;
    const char *awaited; /* what did not come, if that decided it */
    int trouble;         /* an errno of ours */
    const char *culprit;
    char log[LOG_LINES][LOG_LINE_BYTES];
    size_t log_count;

    struct running adapter;
    int commands;
    size_t unanswered;
    size_t output_taken;
    bool is_gone;    /* it ended, or met a limit */
    bool is_leaving; /* it was told to end, or killed */
    bool is_killed;

    int listener;
    int channel;
    bool is_registered;
    uint32_t question;  /* the number of the open GET_CATEGORIES, or 0 */
    size_t categories;  /* in the answer to the last one */
    const char *sought; /* a category; `description` is what the answer said of it */
    const char *description;

    struct session session;
    struct fxl_walker *walker;
    struct wish *wishes;
    size_t wish_count;
    uint64_t next_number;
    uint64_t first_events; /* asked for as the adapter starts */
    bool has_threads;
    bool checks_time;
};

void trial_decide(struct trial *trial, enum verdict verdict, const char *format, ...)
    PRINTF_LIKE(3, 4);
#define FAIL(trial, ...) trial_decide(trial, VERDICT_FAIL, __VA_ARGS__)
#define REQUIRE(trial, condition, ...) \
    ((trial)->is_decided || (condition) ? (void)0 : FAIL(trial, __VA_ARGS__))

/* Fails, unless the way in which the adapter ends explains it better. */
void trial_miss(struct trial *trial, const char *awaited, const char *message);

/* If a call of ours failed, stops the whole run with its errno. Returns `succeeded`. */
bool trial_check(struct trial *trial, bool succeeded, const char *culprit);

/* The last lines are the report's "observed". */
void trial_log(struct trial *trial, const char *format, ...) PRINTF_LIKE(2, 3);

/* Takes what the adapter and its provider have sent, waiting a moment if there is nothing. */
void trial_step(struct trial *trial, const char *awaited, int wait_ms);
#define AWAIT(trial, condition, awaited)           \
    while (!(trial)->is_decided && !(condition)) { \
        trial_step(trial, awaited, INT16_MAX);     \
    }

/* Gives a fault time to show. No right provider depends on how long this takes. */
void trial_linger(struct trial *trial);

typedef void script_fn(struct trial *trial);

/* The `family` of each provider case is the start of one of these. */
struct script {
    struct family family;
    script_fn *play;
};

int trial_play(const struct settings *settings, const struct test_case *test, const char *folder,
               struct result *result, const char **culprit);

#endif
