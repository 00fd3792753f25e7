/* The connection to the manager, from the start of the process or from a fork, and its thread. */
#include "trace/service.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/time.h>
#include <unistd.h>

#include "binding/counter.h"
#include "trace/categories.h"
#include "trace/encode.h"
#include "trace/engine.h"
#include "trace/link.h"
#include "trace/sites.h"

enum {
    PATIENCE_SECONDS = 5, /* with a manager that does not answer a new process, or does not read */
    MILLISECONDS_PER_SECOND = 1000,
    RETRY_SAVE_MS = 1,
    /* Nothing wakes the thread when the program takes its descriptors or ends its last thread. */
    LOOK_AROUND_MS = 250
};

enum progress {
    REGISTERING,
    AWAITING_START,
    SETTLED
};

/* Held while a command is handled, so that a fork never sees half of one. */
static pthread_mutex_t serving = PTHREAD_MUTEX_INITIALIZER;
static struct sockaddr_un address;
static socklen_t address_length;
static char process_name[FXB_MAX_NAME_BYTES + 1];
static enum progress progress;
static bool is_save_delayed;
static sigset_t signals_before_fork;
static sem_t thread_runs;

static void obey(struct fxb_message *message) {
    switch (message->head.type) {
    case FXB_REGISTERED:
        progress = message->head.value != 0 ? AWAITING_START : SETTLED;
        break;
    case FXB_INITIALIZE:
        fxp_initialize(message, process_name);
        break;
    case FXB_START:
        fxp_start(message);
        progress = SETTLED;
        break;
    case FXB_STOP:
        fxp_stop();
        break;
    case FXB_TERMINATE:
        fxp_terminate();
        progress = SETTLED;
        break;
    case FXB_GET_CATEGORIES:
        fxp_send_categories(message->head.value);
        break;
    default:
        break;
    }
}

/* Returns false when the manager is gone. */
static bool read_channel(void) {
    struct fxb_message message;
    int error = fxb_receive(fxp_socket_fd(FXP_CHANNEL), &message, MSG_DONTWAIT);
    if (error == EBADMSG && errno == EMFILE) {
        fxp_send_left_out("it cannot receive its buffer or its categories", EMFILE);
        fxp_terminate();
        progress = SETTLED;
    }
    /* Packets are read after the command has arrived, so that those sent before it are handled
     * first. */
    fxp_read_fifo();
    if (error == 0) {
        obey(&message);
        fxb_close_fds(&message);
    }
    return error == 0 || error == EAGAIN || error == EBADMSG;
}

static void disconnect(void) {
    fxp_lose_manager();
    fxp_close_socket(FXP_CHANNEL);
}

/* Waits for something to do, and does it. Returns false when the manager is gone. */
static bool serve(int timeout_ms) {
    struct pollfd waits[] = {
        {.fd = fxp_socket_fd(FXP_CHANNEL), .events = POLLIN},
        {.fd = fxp_socket_fd(FXP_WAKE_IN), .events = POLLIN},
        {.fd = fxp_expects_packets() ? fxp_socket_fd(FXP_FIFO) : -1, .events = POLLIN}};
    bool is_connected = waits[0].fd >= 0 && waits[1].fd >= 0;
    if (is_connected) {
        poll(waits, 3, is_save_delayed ? RETRY_SAVE_MS : timeout_ms);
    }
    pthread_mutex_lock(&serving);
    char wake = 0;
    if (waits[1].revents != 0 && recv(fxp_socket_fd(FXP_WAKE_IN), &wake, 1, MSG_DONTWAIT) <= 0) {
        is_connected = false;
    }
    is_connected = is_connected && read_channel();
    if (is_connected) {
        is_save_delayed = fxp_request_save();
    } else {
        disconnect();
    }
    pthread_mutex_unlock(&serving);
    return is_connected;
}

/* After the main thread ends, /proc still lists it, but its link to the executable is gone. */
static bool is_last_thread(void) {
    enum {
        LINKS_WITH_TWO_THREADS = 4
    };
    struct stat threads = {0};
    char program = 0;
    return stat("/proc/self/task", &threads) == 0 && threads.st_nlink == LINKS_WITH_TWO_THREADS &&
           readlink("/proc/self/exe", &program, 1) < 0 && errno == ENOENT;
}

static void *serve_to_the_end(void *unused) {
    prctl(PR_SET_NAME, "fxttrace");
    sem_post(&thread_runs);
    while (serve(LOOK_AROUND_MS) && !is_last_thread()) {
    }
    return unused;
}

static void block_signals(sigset_t *earlier) {
    sigset_t all;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, earlier);
}

/* The thread blocks all signals, so that the program's threads get them. The caller waits until it
 * runs: a sanitizer holds locks while a thread starts, and an early fork would leave them locked in
 * the child. */
static bool start_thread(void) {
    pthread_t thread;
    sigset_t earlier;
    block_signals(&earlier);
    sem_init(&thread_runs, 0, 0);
    int error = pthread_create(&thread, NULL, serve_to_the_end, NULL);
    while (error == 0 && sem_wait(&thread_runs) != 0 && errno == EINTR) {
    }
    pthread_sigmask(SIG_SETMASK, &earlier, NULL);
    if (error != 0) {
        fxp_send_left_out("it cannot start a thread", error);
    }
    return error == 0 && pthread_detach(thread) == 0;
}

static bool open_channel(void) {
    struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
    if (fd < 0 || !fxp_adopt_socket(FXP_CHANNEL, fd)) {
        return false;
    }
    fd = fxp_socket_fd(FXP_CHANNEL);
    return setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) == 0 &&
           connect(fd, (const struct sockaddr *)&address, address_length) == 0 &&
           fxb_peer_is_same_user(fd, NULL);
}

static bool open_wake_sockets(void) {
    int ends[2] = {-1, -1};
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        return false;
    }
    bool has_one_end = fxp_adopt_socket(FXP_WAKE_IN, ends[0]);
    return fxp_adopt_socket(FXP_WAKE_OUT, ends[1]) && has_one_end;
}

/* After registering, so that the manager can be told of a failure. */
static bool set_up(void) {
    const char *problem = !fxp_threads_set_up()  ? "it cannot make its table of threads"
                          : !open_wake_sockets() ? "it cannot open its sockets"
                                                 : NULL;
    if (problem) {
        fxp_send_left_out(problem, errno);
    }
    return !problem;
}

static void close_sockets(void) {
    fxp_close_socket(FXP_CHANNEL);
    fxp_close_socket(FXP_WAKE_IN);
    fxp_close_socket(FXP_WAKE_OUT);
}

static uint64_t now_ms(void) {
    return fxb_monotonic() / FXB_NANOSECONDS_PER_MS;
}

/* Returns once tracing has started, if it is about to, so that the first events are kept. */
static void join_trace(void) {
    struct fxb_message hello = {.head = {.type = FXB_REGISTER, .value = FXB_VERSION},
                                .text_length = strlen(process_name)};
    memcpy(hello.text, process_name, hello.text_length);
    progress = REGISTERING;
    is_save_delayed = false;
    uint64_t deadline = now_ms() + PATIENCE_SECONDS * MILLISECONDS_PER_SECOND;
    bool is_connected = open_channel() && fxp_send_message(&hello) && set_up();
    for (uint64_t now = now_ms(); is_connected && progress != SETTLED && now < deadline;
         now = now_ms()) {
        is_connected = serve((int)(deadline - now));
    }
    if (!is_connected || !start_thread()) {
        fxp_terminate();
        close_sockets();
    }
}

/* Signals are blocked here: a handler could exit or fork with the locks held, or write the child's
 * events into the parent's chunk. */
static void before_fork(void) {
    pthread_mutex_lock(&serving);
    block_signals(&signals_before_fork);
    fxp_categories_lock();
    fxp_sites_lock();
}

static void unlock_after_fork(void) {
    fxp_sites_unlock();
    fxp_categories_unlock();
    pthread_mutex_unlock(&serving);
}

static void after_fork(void) {
    sigset_t signals = signals_before_fork;
    unlock_after_fork();
    pthread_sigmask(SIG_SETMASK, &signals, NULL);
}

static void after_fork_in_child(void) {
    int error = errno;
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    unlock_after_fork();
    fxp_disown_trace();
    close_sockets();
    join_trace();
    pthread_setcancelstate(cancel_state, &cancel_state);
    pthread_sigmask(SIG_SETMASK, &signals_before_fork, NULL);
    errno = error;
}

void fxp_connect(void) {
    if (address_length != 0) {
        return; /* called for a second copy of the library */
    }
    int error = errno;
    const char *text = secure_getenv(FXB_ADDRESS_VARIABLE);
    address_length = text ? fxb_address(&address, text) : 0;
    if (address_length != 0 && pthread_atfork(before_fork, after_fork, after_fork_in_child) == 0) {
        size_t length = strnlen(program_invocation_short_name, FXB_MAX_NAME_BYTES);
        memcpy(process_name, program_invocation_short_name, length);
        fxl_replace_bad_utf8(process_name, length);
        join_trace();
    }
    errno = error;
}
