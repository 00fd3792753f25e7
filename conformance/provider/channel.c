#include "provider/channel.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "core/utf8.h"
#include "provider/adapter.h"
#include "provider/archive.h"
#include "provider/fifo.h"

enum {
    MESSAGES_PER_STEP = 64,
    FIRST_QUESTION = 1000
};

static bool is_text(const char *text, size_t length, size_t most) {
    return length <= most && memchr(text, 0, length) == NULL &&
           fxl_utf8_valid_prefix((const uint8_t *)text, length) == length;
}

static void take_registration(struct trial *trial, const struct fxb_message *message) {
    trial_log(trial, "provider: REGISTER %" PRIu32 " %.100s", message->head.value, message->text);
    REQUIRE(trial, !trial->is_registered, "a second REGISTER");
    REQUIRE(trial, message->head.value == FXB_VERSION, "REGISTER has version %" PRIu32 ", not %d",
            message->head.value, FXB_VERSION);
    REQUIRE(trial, is_text(message->text, message->text_length, FXB_MAX_NAME_BYTES),
            "the provider's name is not up to %d bytes of UTF-8", FXB_MAX_NAME_BYTES);
    trial->is_registered = true;
}

static void take_category(struct trial *trial, const struct fxb_message *message) {
    size_t name_length = strlen(message->text);
    const char *description = message->text + name_length + 1;
    trial_log(trial, "provider: CATEGORY %.100s", message->text);
    REQUIRE(
        trial,
        name_length > 0 && name_length < message->text_length &&
            is_text(message->text, name_length, FXB_MAX_NAME_BYTES) &&
            is_text(description, message->text_length - name_length - 1, FXB_MAX_DESCRIPTION_BYTES),
        "CATEGORY is not a name of 1 to %d bytes, a NUL and up to %d bytes, in UTF-8",
        FXB_MAX_NAME_BYTES, FXB_MAX_DESCRIPTION_BYTES);
    REQUIRE(trial, ++trial->categories <= FXB_MAX_CATEGORIES, "more than %d known categories",
            FXB_MAX_CATEGORIES);
    if (!trial->is_decided && trial->sought && strcmp(message->text, trial->sought) == 0 &&
        !(trial->description && *trial->description)) {
        trial->description = pool_format(&trial->pool, "%s", description);
    }
}

static void take_message(struct trial *trial, const struct fxb_message *message) {
    const struct fxb_head *head = &message->head;
    bool is_answer = head->type == FXB_CATEGORY || head->type == FXB_CATEGORIES_END;
    REQUIRE(trial, trial->is_registered || head->type == FXB_REGISTER,
            "the first message has type %u, not REGISTER", head->type);
    if (head->type != FXB_REGISTER && !is_answer) {
        return;
    }
    REQUIRE(trial, (head->flags | head->clock.ticks_per_second | head->clock.offset) == 0,
            "a message of type %u has an unused field that is not 0", head->type);
    REQUIRE(trial, !is_answer || trial->question != 0, "categories that were not asked for");
    REQUIRE(trial, !is_answer || head->value == trial->question,
            "GET_CATEGORIES %" PRIu32 " is answered with the number %" PRIu32, trial->question,
            head->value);
    if (head->type == FXB_REGISTER) {
        take_registration(trial, message);
    } else if (head->type == FXB_CATEGORY) {
        take_category(trial, message);
    } else {
        trial_log(trial, "provider: CATEGORIES_END");
        trial->question = 0;
    }
}

/* Only one: for a child of the provider, nobody listens. */
static void accept_provider(struct trial *trial) {
    trial->channel = accept4(trial->listener, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (trial->channel < 0) {
        trial_check(trial, errno != EMFILE && errno != ENFILE, "a case without a socket");
    } else {
        close_fd(fxb_peer_is_same_user(trial->channel, NULL) ? &trial->listener : &trial->channel);
    }
}

void channel_take_messages(struct trial *trial, const char *awaited) {
    if (trial->listener >= 0) {
        accept_provider(trial);
    }
    for (int i = 0; i < MESSAGES_PER_STEP && !trial->is_decided && trial->channel >= 0; i++) {
        struct fxb_message message;
        int error = fxb_receive(trial->channel, &message, MSG_DONTWAIT);
        fxb_close_fds(&message);
        if (error == EAGAIN) {
            return;
        }
        if (!error) {
            take_message(trial, &message);
        } else if (error == EBADMSG) {
            FAIL(trial, "a message is not a head of 24 bytes and up to %d of text",
                 FXB_MAX_TEXT_BYTES);
        } else if (trial->is_leaving) {
            close_fd(&trial->channel);
        } else {
            trial_miss(trial, awaited, "the provider closed its connection");
        }
    }
}

/* A provider that has gone, or does not read, shows in the wait that follows. */
static void send_and_close(struct trial *trial, struct fxb_message *message) {
    static const char *const names[] = {
        [FXB_REGISTERED] = "REGISTERED", [FXB_INITIALIZE] = "INITIALIZE",
        [FXB_START] = "START",           [FXB_STOP] = "STOP",
        [FXB_TERMINATE] = "TERMINATE",   [FXB_GET_CATEGORIES] = "GET_CATEGORIES"};
    const struct fxb_head *head = &message->head;
    for (size_t i = 0; i < message->fd_count; i++) {
        trial_check(trial, message->fds[i] >= 0, "a case without its descriptors");
    }
    if (!trial->is_decided) {
        trial_log(trial, "manager:  %s %" PRIu32,
                  head->type < COUNT_OF(names) ? names[head->type] : "a message of unknown type",
                  head->value);
        (void)fxb_send(trial->channel, message, MSG_DONTWAIT);
    }
    fxb_close_fds(message);
}

void channel_send(struct trial *trial, uint16_t type, uint32_t value) {
    send_and_close(trial, &(struct fxb_message){.head = {.type = type, .value = value}});
}

void await_registration(struct trial *trial, bool on_abstract_socket) {
    struct sockaddr_un address;
    const char *name = pool_format(&trial->pool, "%s/manager", trial->folder);
    if (on_abstract_socket || fxb_address(&address, name) == 0) {
        /* The end of the folder's name is what makes it unique. */
        name = pool_format(&trial->pool, "@%ld-%s", (long)getpid(),
                           name + strlen(name) - strlen(PROGRAM "-XXXXXX/1/manager"));
    }
    socklen_t length = fxb_address(&address, name);
    trial->listener = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (trial_check(trial,
                    trial->listener >= 0 &&
                        bind(trial->listener, (struct sockaddr *)&address, length) == 0 &&
                        listen(trial->listener, 1) == 0,
                    "a case without a socket")) {
        adapter_start(trial, name);
    }
    AWAIT(trial, trial->is_registered, "REGISTER")
}

void ask_categories(struct trial *trial) {
    trial->question = FIRST_QUESTION + (uint32_t)trial->log_count;
    trial->categories = 0;
    trial->description = NULL;
    channel_send(trial, FXB_GET_CATEGORIES, trial->question);
    AWAIT(trial, trial->question == 0, "CATEGORIES_END")
}

static int pattern_file(const char *const *patterns) {
    size_t count = 0;
    while (patterns && patterns[count]) {
        count++;
    }
    return fxb_pattern_file(patterns, count);
}

void session_release(struct session *session) {
    if (session->buffer) {
        munmap((void *)session->buffer, (size_t)session->size);
    }
    close_fd(&session->fifo);
    free(session->saved.data);
    free(session->held.data);
    *session = (struct session){.fifo = -1};
}

static struct session offer_session(struct trial *trial, struct offer offer) {
    struct session session = {.phase = PHASE_INITIALIZED,
                              .mode = offer.mode,
                              .size = offer.size ? offer.size : USUAL_BUFFER_BYTES};
    int ends[2] = {-1, -1};
    trial_check(trial, socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) == 0,
                "a case without a FIFO");
    struct fxb_message message = {
        .head = {FXB_INITIALIZE, offer.flags, offer.mode, offer.clock},
        .fds = {fxb_buffer_file(session.size), ends[1], pattern_file(offer.patterns)},
        .fd_count = FXB_MAX_FDS};
    void *buffer = message.fds[0] < 0
                       ? MAP_FAILED
                       : mmap(NULL, (size_t)session.size, PROT_READ, MAP_SHARED, message.fds[0], 0);
    session.fifo = ends[0];
    session.buffer =
        trial_check(trial, buffer != MAP_FAILED, "a case without a buffer") ? buffer : NULL;
    send_and_close(trial, &message);
    return session;
}

void initialize(struct trial *trial, struct offer offer) {
    session_release(&trial->session);
    trial->session = offer_session(trial, offer);
    /* The size that counts comes from the header, at STARTED. */
    fifo_note(trial, FXL_ENTRY_INITIALIZE, offer.mode, FXL_MAX_BUFFER_BYTES);
}

void initialize_again(struct trial *trial) {
    struct session other = offer_session(trial, (struct offer){.patterns = PATTERNS("net")});
    ask_categories(trial);
    REQUIRE(trial, !other.buffer || other.buffer[0] == 0,
            "the provider wrote in the second buffer");
    session_release(&other);
}

void send_start(struct trial *trial, unsigned disposition, const char *const *more) {
    struct session *session = &trial->session;
    if (session->phase == PHASE_INITIALIZED || session->phase == PHASE_STOPPED) {
        if (disposition != FXL_RETAIN) {
            forbid_all(trial, "the buffer was cleared since");
            archive_clear(trial, disposition);
        }
        session->phase = PHASE_STARTING;
        session->has_replied = false;
        fifo_note(trial, FXL_ENTRY_START, disposition, 0);
    }
    send_and_close(trial, &(struct fxb_message){.head = {.type = FXB_START, .value = disposition},
                                                .fds = {pattern_file(more)},
                                                .fd_count = 1});
}

void send_stop(struct trial *trial) {
    if (trial->session.phase == PHASE_STARTED) {
        trial->session.phase = PHASE_STOPPING;
        fifo_note(trial, FXL_ENTRY_STOP, 0, 0);
    }
    channel_send(trial, FXB_STOP, 0);
}

void start_with(struct trial *trial, unsigned disposition, const char *const *more) {
    send_start(trial, disposition, more);
    AWAIT(trial, trial->session.phase == PHASE_STARTED, "STARTED")
}

void start(struct trial *trial, unsigned disposition) {
    start_with(trial, disposition, NULL);
}

void stop(struct trial *trial) {
    send_stop(trial);
    /* A provider may want its save answered first. */
    if (trial->session.owes_reply) {
        trial_linger(trial);
    }
    fifo_release(trial);
    AWAIT(trial, trial->session.phase == PHASE_STOPPED, "STOPPED")
}

void terminate(struct trial *trial) {
    trial->session.owes_stopped = trial->session.phase == PHASE_STARTED;
    fifo_expect_closing(trial);
    channel_send(trial, FXB_TERMINATE, 0);
    fifo_release(trial);
    AWAIT(trial, trial->session.fifo < 0, "the FIFO to close")
    REQUIRE(trial, !trial->session.owes_stopped, "the FIFO closed without STOPPED");
}

void prepare(struct trial *trial, struct offer offer) {
    await_registration(trial, false);
    channel_send(trial, FXB_REGISTERED, 0);
    initialize(trial, offer);
}

void begin(struct trial *trial, struct offer offer) {
    prepare(trial, offer);
    start(trial, FXL_CLEAR_ENTIRE);
}
