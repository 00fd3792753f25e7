#include "provider/trial.h"

#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "provider/adapter.h"
#include "provider/channel.h"
#include "provider/fifo.h"

enum {
    LINGER_MS = 30,
    LAST_WORDS_MS = 500 /* for an adapter that has failed to show whether it crashed */
};

void trial_decide(struct trial *trial, enum verdict verdict, const char *format, ...) {
    if (trial->is_decided) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    trial->is_decided = true;
    trial->result->verdict = verdict;
    trial->result->message = pool_vformat(&trial->result->pool, format, arguments);
    va_end(arguments);
    trial->result->symptom =
        (struct symptom){.kind = FAILURE_WRONG,
                         .key = without_particulars(&trial->result->pool, trial->result->message)};
}

void trial_miss(struct trial *trial, const char *awaited, const char *message) {
    trial->awaited = trial->is_decided ? trial->awaited : awaited;
    FAIL(trial, "%s while the manager waited for %s", message, awaited);
}

bool trial_check(struct trial *trial, bool succeeded, const char *culprit) {
    if (!succeeded && !trial->trouble) {
        trial->trouble = errno;
        trial->culprit = culprit;
        trial->is_decided = true;
    }
    return succeeded;
}

void trial_log(struct trial *trial, const char *format, ...) {
    if (trial->is_decided) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(trial->log[trial->log_count++ % LOG_LINES], LOG_LINE_BYTES, format, arguments);
    va_end(arguments);
}

void trial_step(struct trial *trial, const char *awaited, int wait_ms) {
    if (trial->is_gone) {
        trial_miss(trial, awaited, "the adapter ended");
    }
    if (trial->is_decided) {
        return;
    }
    const struct pollfd sockets[] = {
        {.fd = trial->listener >= 0 ? trial->listener : trial->channel, .events = POLLIN},
        {.fd = trial->session.fifo, .events = POLLIN}};
    trial->is_gone = !child_listen(&trial->adapter, sockets, COUNT_OF(sockets), wait_ms);
    adapter_take_answers(trial);
    /* The FIFO last: what the provider sent there before it answered has then been seen. */
    channel_take_messages(trial, awaited);
    fifo_take_packets(trial, awaited);
}

void trial_linger(struct trial *trial) {
    for (uint64_t end = now_ms() + LINGER_MS; !trial->is_decided && now_ms() < end;) {
        trial_step(trial, "the next step", LINGER_MS / 4);
    }
}

static void close_sockets(struct trial *trial) {
    close_fd(&trial->listener);
    close_fd(&trial->channel);
    close_fd(&trial->session.fifo);
}

static void judge_ending(struct trial *trial, const struct child *child) {
    struct result *result = trial->result;
    struct result ending = {.pool = result->pool};
    bool is_bad = grade_ending(&ending, trial->settings, child);
    result->pool = ending.pool;
    result->errors = ending.errors;
    /* The time that is left after a verdict is too short to count. */
    is_bad = is_bad && (trial->is_gone || child->end != CHILD_TIMED_OUT);
    bool has_own_fault = trial->is_decided && result->verdict == VERDICT_FAIL && !trial->awaited;
    bool is_refusal = child->end == CHILD_EXITED && child->code != 0;
    if (trial->is_killed || has_own_fault || !(is_bad || is_refusal)) {
        return;
    }
    const char *awaited = trial->awaited ? trial->awaited : "the adapter to exit";
    trial->is_decided = false;
    if (is_bad && ending.verdict == VERDICT_UNSUPPORTED) {
        trial_decide(trial, ending.verdict, "%s", ending.message);
    }
    trial_miss(trial, awaited, is_bad ? ending.message : "the adapter exited with status 1");
    result->symptom = is_bad ? ending.symptom : result->symptom;
}

/* The provider is served until its adapter has exited, as a late packet may be a fault. */
static void finish(struct trial *trial) {
    fifo_release(trial);
    fifo_expect_closing(trial);
    trial->is_leaving = true;
    close_fd(&trial->commands);
    while (!trial->is_decided && !trial->is_gone &&
           (trial->channel >= 0 || trial->session.fifo >= 0)) {
        trial_step(trial, "the adapter to exit", INT16_MAX);
    }
    enum child_end first_end = trial->is_gone ? trial->adapter.child.end : CHILD_EXITED;
    close_sockets(trial);
    if (!trial->is_decided) {
        trial->is_gone = true;
    } else if (!trial->is_gone) {
        trial->adapter.deadline_ms = now_ms() + LAST_WORDS_MS;
    }
    struct child child = child_finish(&trial->adapter);
    /* It may have exited since, as its input and sockets closed. */
    child.end = first_end == CHILD_TIMED_OUT || first_end == CHILD_FLOODED ? first_end : child.end;
    errno = child.code;
    if (trial_check(trial, child.end != CHILD_NOT_RUN, trial->settings->command[0])) {
        judge_ending(trial, &child);
    }
    child_release(&child);
}

static void keep_log(const struct trial *trial) {
    struct fxt_text_buffer text = {0};
    size_t count = trial->log_count;
    for (size_t i = count > LOG_LINES ? count - LOG_LINES : 0; i < count; i++) {
        buffer_add_text(&text, trial->log[i % LOG_LINES]);
        buffer_add_text(&text, "\n");
    }
    struct result *result = trial->result;
    result->observed.length = text.length;
    result->observed.data = (const uint8_t *)buffer_to_pool(&text, &result->pool);
    result->expected = bytes_of(text_of(""));
}

int trial_play(const struct settings *settings, const struct test_case *test, const char *folder,
               struct result *result, const char **culprit) {
    struct trial trial = {.test = test,
                          .settings = settings,
                          .folder = folder,
                          .result = result,
                          .adapter = {.streams = {{.fd = -1}, {.fd = -1}}},
                          .commands = -1,
                          .listener = -1,
                          .channel = -1,
                          .session = {.fifo = -1},
                          .walker = fxl_walker_new(),
                          .next_number = 1};
    if (!trial.walker) {
        out_of_memory();
    }
    const char *exception = declared_exception(&settings->declaration, test->name);
    if (exception) {
        trial_decide(&trial, VERDICT_UNSUPPORTED, "%s", exception);
    } else if (trial_check(&trial, mkdir(folder, S_IRWXU) == 0, "a case without its folder")) {
        ((const struct script *)test->family)->play(&trial);
        finish(&trial);
        trial_decide(&trial, VERDICT_PASS, "%s", "");
    }
    keep_log(&trial);
    session_release(&trial.session);
    fxl_walker_free(trial.walker);
    pool_release(&trial.pool);
    *culprit = trial.culprit;
    return trial.trouble;
}
