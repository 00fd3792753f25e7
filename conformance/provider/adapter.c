#include "provider/adapter.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "binding/counter.h"
#include "core/bytes.h"
#include "provider/fifo.h"
#include "text/problem.h"

enum {
    MAX_ANSWER_BYTES = 200
};

const char *event_type_name(unsigned type) {
    return fxt_text_record_type(
               &(struct fxt_record){.kind = FXT_KIND_EVENT, .as.event.type = (uint8_t)type})
        ->name;
}

static char **environment_with(struct pool *pool, const char *address) {
    static const char prefix[] = FXB_ADDRESS_VARIABLE "=";
    size_t count = 0;
    while (environ[count]) {
        count++;
    }
    char **copy = pool_take(pool, (count + 2) * sizeof *copy);
    char **next = copy;
    for (size_t i = 0; i < count; i++) {
        if (strncmp(environ[i], prefix, sizeof prefix - 1) != 0) {
            *next++ = environ[i];
        }
    }
    *next = address ? pool_format(pool, "%s%s", prefix, address) : NULL;
    return copy;
}

void adapter_start(struct trial *trial, const char *address) {
    const struct settings *settings = trial->settings;
    const char *path = pool_format(&trial->pool, "%s/commands", trial->folder);
    if (trial->is_decided) {
        return;
    }
    /* Open for reading too, so that neither end waits for the other. */
    if (mkfifo(path, S_IRUSR | S_IWUSR) == 0) {
        trial->commands = open(path, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    }
    if (trial_check(trial, trial->commands >= 0, "a case without a named pipe")) {
        trial->adapter = child_start(settings->command, environment_with(&trial->pool, address),
                                     path, settings->timeout_ms);
    }
    /* Even if it asks for none: a program that is no adapter fails now, and not at the timeout. */
    adapter_begin_writing(trial, (struct wish){.count = trial->first_events}, 0);
}

void adapter_take_answers(struct trial *trial) {
    const struct fxt_text_buffer *out = &trial->adapter.child.out;
    while (!trial->is_decided && trial->output_taken < out->length) {
        struct fxt_bytes rest = {out->data + trial->output_taken,
                                 out->length - trial->output_taken};
        struct fxt_bytes line;
        if (rest.length <= MAX_ANSWER_BYTES && !memchr(rest.data, '\n', rest.length)) {
            return;
        }
        next_line(&rest, &line);
        trial->output_taken = out->length - rest.length;
        if (trial->unanswered > 0 && fxl_text_is(line.data, line.length, "ok")) {
            trial->unanswered--;
        } else if (trial->unanswered > 0 && fxl_text_is(line.data, line.length, "unsupported")) {
            trial_decide(trial, VERDICT_UNSUPPORTED, "the adapter says so");
        } else {
            FAIL(trial, "the adapter printed \"%s\", %s",
                 fxt_text_excerpt((const char *)line.data, line.length).text,
                 trial->unanswered > 0 ? "not \"ok\" or \"unsupported\"" : "which answers nothing");
        }
    }
}

void adapter_kill(struct trial *trial) {
    if (trial->is_decided || trial->adapter.pid == 0) {
        return;
    }
    trial_log(trial, "manager:  SIGKILL");
    trial->is_killed = trial->is_leaving = true;
    fifo_expect_closing(trial);
    kill(-trial->adapter.pid, SIGKILL);
    struct pollfd hangup = {.fd = trial->session.fifo};
    if (poll(&hangup, 1, (int)trial->settings->timeout_ms) != 1) {
        trial_decide(trial, VERDICT_UNSUPPORTED, "the provider outlives its adapter's group");
    }
    fifo_take_packets(trial, "its end");
}

void adapter_send(struct trial *trial, const char *format, ...) {
    char line[LOG_LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line - 1, format, arguments);
    va_end(arguments);
    adapter_await(trial);
    if (trial->is_decided) {
        return;
    }
    trial_log(trial, "adapter:  %s", line);
    size_t length = strlen(line);
    line[length++] = '\n';
    trial->unanswered++;
    REQUIRE(trial, write(trial->commands, line, length) == (ssize_t)length,
            "the adapter answers commands that it has not read");
}

void adapter_await(struct trial *trial) {
    AWAIT(trial, trial->unanswered == 0, "the adapter's \"ok\"")
}

void adapter_begin_writing(struct trial *trial, struct wish wish, uint64_t threads) {
    wish.first = trial->next_number;
    wish.category = wish.category ? wish.category : USUAL_CATEGORY;
    wish.asked_ns = fxb_monotonic();
    char verb[LOG_LINE_BYTES / 2];
    if (threads > 0) {
        snprintf(verb, sizeof verb, "threads %" PRIu64, threads);
    } else if (wish.text_length > 0) {
        snprintf(verb, sizeof verb, "text %" PRIu64, wish.text_length);
    } else if (wish.type != FXT_EVENT_INSTANT) {
        snprintf(verb, sizeof verb, "event %s", event_type_name(wish.type));
    } else {
        snprintf(verb, sizeof verb, "instants %s", wish.category);
    }
    adapter_send(trial, "%s %" PRIu64 " %" PRIu64, verb, wish.first, wish.count);
    wish.count *= threads > 0 ? threads : 1;
    trial->has_threads |= threads > 0;
    trial->next_number += wish.count;
    trial->wishes = pool_grow(&trial->pool, trial->wishes, trial->wish_count, sizeof wish);
    trial->wishes[trial->wish_count++] = wish;
}

void write_wish(struct trial *trial, struct wish wish) {
    adapter_begin_writing(trial, wish, 0);
    adapter_await(trial);
}

void write_instants(struct trial *trial, uint64_t count) {
    write_wish(trial, (struct wish){.count = count});
}

void write_on_threads(struct trial *trial, uint64_t threads, uint64_t each) {
    adapter_begin_writing(trial, (struct wish){.count = each}, threads);
    adapter_await(trial);
}

void forbid_all(struct trial *trial, const char *reason) {
    for (struct wish *wish = trial->wishes; wish && wish < trial->wishes + trial->wish_count;
         wish++) {
        wish->forbidden = wish->forbidden ? wish->forbidden : reason;
    }
}
