/* plain-provider [FAULT]: a whole provider with its adapter, on one thread. It is right unless a
 * fault is named. "lazy" is no fault: a full half is then offered only at the next command. */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "binding/binding.h"
#include "plain_engine.h"

static const char *fault = "";
static int channel = -1;
static int fifo = -1;
static struct engine engine;
static bool is_started;
static bool is_saving;
static bool outlives_manager;
static struct fxb_message known;
static uint32_t saves_sent;
static bool on_in_session[PLAIN_CATEGORIES];
static bool on_in_run[PLAIN_CATEGORIES];

bool has_fault(const char *name) {
    return strcmp(fault, name) == 0;
}

static void close_socket(int *fd) {
    if (*fd >= 0) {
        close(*fd);
    }
    *fd = -1;
}

static void send_packet(struct fxl_packet packet) {
    send(fifo, &packet, sizeof packet - (has_fault("short-packets") ? 8 : 0), MSG_NOSIGNAL);
}

static void send_message(uint16_t type, uint32_t value, const char *text, size_t length) {
    struct fxb_message message = {.head = {.type = type, .value = value}, .text_length = length};
    memcpy(message.text, text, length);
    fxb_send(channel, &message, 0);
}

static bool matches(const char *pattern, const char *category) {
    size_t length = strlen(pattern);
    if (has_fault("ignores-case")) {
        return strcasecmp(pattern, category) == 0;
    }
    if (length > 0 && pattern[length - 1] == '*') {
        return strncmp(pattern, category, length - 1) == 0;
    }
    return strncmp(pattern, category, length + !has_fault("always-prefix")) == 0;
}

/* Returns false if the file has none. */
static bool apply_patterns(int fd, bool *enabled) {
    static char patterns[FXB_MAX_CATEGORIES * (FXB_MAX_NAME_BYTES + 1) + 1];
    ssize_t length = pread(fd, patterns, has_fault("few-patterns") ? 4096 : sizeof patterns - 1, 0);
    for (const char *at = patterns; at < patterns + length; at += strlen(at) + 1) {
        for (size_t i = 0; i < PLAIN_CATEGORIES; i++) {
            enabled[i] |= matches(at, plain_categories[i]);
        }
    }
    return length > 0;
}

static void send_started(void) {
    send_packet((struct fxl_packet){FXL_PACKET_STARTED, has_fault("started-data16"),
                                    has_fault("started-version") ? 2 : FXL_FIFO_VERSION,
                                    has_fault("started-data64")});
}

static void initialize(struct fxb_message *message) {
    if (fifo >= 0 && !has_fault("initializes-twice")) {
        return;
    }
    engine_close(&engine);
    if (!engine_open(&engine, message->fds[FXB_BUFFER_FD], message->head.value)) {
        return;
    }
    fifo = message->fds[FXB_FIFO_FD];
    message->fds[FXB_FIFO_FD] = -1;
    outlives_manager = (message->head.flags & FXB_OUTLIVES_MANAGER) != 0;
    is_started = is_saving = false;
    saves_sent = 0;
    memset(on_in_session, 0, sizeof on_in_session);
    if (!apply_patterns(message->fds[FXB_PATTERNS_FD], on_in_session) ||
        has_fault("ignores-patterns")) {
        memset(on_in_session, true, sizeof on_in_session);
    }
    if (has_fault("started-unasked")) {
        send_started();
    }
}

static void start(const struct fxb_message *message) {
    if (fifo < 0 || (is_started && !has_fault("starts-twice"))) {
        return;
    }
    engine_start(&engine, message->head.value);
    if (message->head.value != FXL_RETAIN) {
        is_saving = false;
        saves_sent = 0;
    }
    if (!has_fault("ignores-more-patterns")) {
        apply_patterns(message->fds[0], on_in_run);
    }
    is_started = true;
    send_started();
    if (has_fault("request-0") || has_fault("request-5") || has_fault("request-256")) {
        send_packet((struct fxl_packet){.request = (uint16_t)strtoul(fault + 8, NULL, 10)});
    }
    if (has_fault("closes-fifo") || has_fault("closes-channel")) {
        close_socket(has_fault("closes-fifo") ? &fifo : &channel);
    }
}

static uint32_t save_count(void) {
    static uint32_t ever_sent;
    if (has_fault("count-outlives-clear")) {
        return ever_sent++;
    }
    if (has_fault("count-from-1") || has_fault("count-skips")) {
        return has_fault("count-skips") ? 2 * saves_sent : saves_sent + 1;
    }
    return has_fault("count-repeats-0") ? 0 : saves_sent;
}

static uint64_t save_end(void) {
    uint64_t end = engine.durable_end;
    const struct {
        const char *fault;
        uint64_t end;
    } wrong[] = {{"durable-under-16", 8},
                 {"durable-over-size", engine.durable_size + 8},
                 {"durable-unaligned", end - 4},
                 {"durable-shrinks", saves_sent > 0 ? 16 : end},
                 {"durable-behind", 16}};
    for (size_t i = 0; i < sizeof wrong / sizeof *wrong; i++) {
        end = has_fault(wrong[i].fault) ? wrong[i].end : end;
    }
    return end;
}

static void send_save(void) {
    engine.header->wrapped_count = engine.wraps;
    engine.header->version = has_fault("bad-header-at-save");
    send_packet((struct fxl_packet){FXL_PACKET_SAVE_BUFFER, has_fault("save-data16"), save_count(),
                                    save_end()});
    is_saving = !has_fault("saves-at-once") && !has_fault("never-reads-fifo");
    engine.is_unsaved[saves_sent++ & 1] = is_saving;
}

static void offer_full_half(void) {
    if (is_started && !is_saving && engine.is_unsaved[saves_sent & 1] &&
        !has_fault("never-saves")) {
        send_save();
    }
}

static void stop(void) {
    if (fifo < 0 || (!is_started && !has_fault("stops-twice"))) {
        return;
    }
    if (!has_fault("header-not-final")) {
        engine_stop(&engine);
    }
    is_started = false;
    if (!has_fault("keeps-more-patterns")) {
        memset(on_in_run, 0, sizeof on_in_run);
    }
    send_packet((struct fxl_packet){FXL_PACKET_STOPPED, has_fault("stopped-data16"),
                                    has_fault("stopped-data32"), has_fault("stopped-data64")});
    if (has_fault("saves-after-stop") && engine.mode == FXL_MODE_STREAMING) {
        send_save();
    }
}

static void terminate(void) {
    if (!has_fault("terminates-silently")) {
        stop();
    }
    if (!has_fault("keeps-fifo")) {
        close_socket(&fifo);
    }
    is_started = false;
}

static void lose_manager(int *fd) {
    close_socket(fd);
    if (!outlives_manager && !has_fault("ignores-closed-fifo")) {
        terminate();
    }
}

static void take_packet(void) {
    struct fxl_packet packet;
    if (recv(fifo, &packet, sizeof packet, 0) <= 0) {
        lose_manager(&fifo);
    } else if (packet.request != FXL_PACKET_BUFFER_SAVED || packet.data16 != 0) {
        if (!has_fault("takes-any-packet")) {
            terminate();
        }
    } else if (is_saving && (packet.data32 + 1 == engine.wraps || has_fault("takes-any-count"))) {
        is_saving = false;
        engine.is_unsaved[(saves_sent - 1) & 1] = false;
        engine.header->rolling_data_end[(saves_sent - 1) & 1] = 0;
    }
}

static void tell_categories(uint32_t number) {
    if (known.text_length > 0 && !has_fault("knows-no-category")) {
        send_message(FXB_CATEGORY, number, known.text, known.text_length);
    }
    send_message(FXB_CATEGORIES_END, has_fault("categories-number") ? 0 : number, "", 0);
}

/* Returns the message's type, or 0 if the manager has gone. */
static unsigned take_message(uint32_t *value) {
    struct fxb_message message;
    if (fxb_receive(channel, &message, 0) != 0) {
        lose_manager(&channel);
        return 0;
    }
    unsigned type = message.head.type;
    if (type == FXB_INITIALIZE) {
        initialize(&message);
    } else if (type == FXB_START) {
        start(&message);
    } else if (type == FXB_STOP) {
        stop();
    } else if (type == FXB_TERMINATE) {
        terminate();
    } else if (type == FXB_GET_CATEGORIES) {
        tell_categories(message.head.value);
    }
    fxb_close_fds(&message);
    *value = message.head.value;
    return type;
}

static void connect_to_manager(void) {
    const char *path = getenv(FXB_ADDRESS_VARIABLE);
    const char *name = has_fault("name-not-utf8") ? "\xff" : "plain";
    struct sockaddr_un address;
    socklen_t length = path ? fxb_address(&address, path) : 0;
    channel = socket(AF_UNIX, SOCK_SEQPACKET, 0);
    if (length == 0 || connect(channel, (struct sockaddr *)&address, length) != 0) {
        close_socket(&channel);
        return;
    }
    send_message(FXB_REGISTER, has_fault("binding-version") ? 2 : FXB_VERSION, name, strlen(name));
    uint32_t value = 0;
    bool start_follows = take_message(&value) == FXB_REGISTERED && value == 1;
    while (start_follows && channel >= 0 && take_message(&value) != FXB_START) {
    }
}

static void write_event(struct plain_event event) {
    bool is_on = on_in_session[event.category] || on_in_run[event.category];
    if (is_on && (is_started || (engine.header && has_fault("records-when-stopped")))) {
        if (!has_fault("lazy")) {
            offer_full_half();
        }
        while (has_fault("blocks-writer") && is_saving) {
            take_packet();
        }
        engine_write(&engine, &event);
    }
}

static void alert(const char *name) {
    static char bytes[sizeof(struct fxl_packet)];
    size_t length = strlen(name);
    if (is_started && (length <= FXL_MAX_ALERT_BYTES || has_fault("alert-cut"))) {
        struct fxl_packet packet;
        memset(bytes, 0, has_fault("alert-unpadded") ? 0 : sizeof bytes);
        memcpy(bytes + 2, name, length < FXL_MAX_ALERT_BYTES ? length + 1 : FXL_MAX_ALERT_BYTES);
        memcpy(&packet, bytes, sizeof packet);
        packet.request = FXL_PACKET_ALERT;
        send_packet(packet);
    }
}

static unsigned position_of(const char *word, const char *const *list, unsigned count) {
    while (--count > 0 && strcmp(word, list[count]) != 0) {
    }
    return count;
}

static void obey(char *line) {
    static const char *const types[] = {"instant",       "counter",           "duration_begin",
                                        "duration_end",  "duration_complete", "async_begin",
                                        "async_instant", "async_end",         "flow_begin",
                                        "flow_step",     "flow_end"};
    const char *words[4];
    for (size_t i = 0; i < 4; i++) {
        const char *word = strtok(i == 0 ? line : NULL, " ");
        words[i] = word ? word : "";
    }
    uint64_t threads = strcmp(words[0], "threads") == 0 ? strtoull(words[1], NULL, 10) : 0;
    struct plain_event event = {.number = strtoull(words[2], NULL, 10)};
    uint64_t count = *words[3] ? strtoull(words[3], NULL, 10) : 1;
    if (strcmp(words[0], "instants") == 0) {
        event.category = position_of(words[1], plain_categories, PLAIN_CATEGORIES);
    } else if (strcmp(words[0], "event") == 0) {
        event.type = position_of(words[1], types, sizeof types / sizeof *types);
    } else if (strcmp(words[0], "text") == 0) {
        event.text_length = strtoull(words[1], NULL, 10);
    } else if (strcmp(words[0], "alert") == 0) {
        alert(words[1]);
        count = 0;
    } else if (strcmp(words[0], "describe") == 0) {
        known.text_length =
            (size_t)snprintf(known.text, sizeof known.text, "%s%c%s", words[1], 0, words[2]);
        count = 0;
    }
    /* Threads are only pretended, by their ids. */
    for (uint64_t i = 0; i < count * (threads ? threads : 1); i++, event.number++) {
        event.thread = threads ? (unsigned)(1 + i / count) % PLAIN_THREADS : 0;
        write_event(event);
    }
}

int main(int argc, char **argv) {
    fault = argc > 1 ? argv[1] : "";
    connect_to_manager();
    for (;;) {
        struct pollfd sources[] = {{has_fault("never-reads-fifo") ? -1 : fifo, POLLIN, 0},
                                   {channel, POLLIN, 0},
                                   {STDIN_FILENO, POLLIN, 0}};
        char line[200];
        uint32_t value = 0;
        poll(sources, 3, -1);
        if (sources[0].revents) {
            take_packet();
        } else if (sources[1].revents) {
            take_message(&value);
        } else if (!fgets(line, sizeof line, stdin)) {
            return 0;
        } else {
            line[strcspn(line, "\n")] = '\0';
            offer_full_half();
            obey(line);
            puts("ok");
            fflush(stdout);
        }
        if (!has_fault("lazy")) {
            offer_full_half();
        }
    }
}
