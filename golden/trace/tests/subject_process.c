/* The scenarios in which the process does something to the library. */
#include <dlfcn.h>
#include <fcntl.h>
#include <signal.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "subject.h"
#include "trace/runtime.h"

static void await_success(pid_t child) {
    int status = -1;
    CHECK(waitpid(child, &status, 0) == child && status == 0);
}

void mark(uint64_t id) {
    FXTTRACE_ASYNC_INSTANT("mark", "mark", id);
}

void forks(void) {
    mark(1);
    pid_t child = fork();
    mark(child == 0 ? 2 : 3);
    if (child == 0) {
        _exit(0);
    }
    await_success(child);
    mark(4);
}

/* With a parameter, the plugin has its own copy of the library. */
void unloads(void) {
    for (int i = 0; i < 2; i++) {
        void (*run)(void) = NULL;
        void *plugin = dlopen(board->parameter ? PLUGIN_WITH_COPY : PLUGIN, RTLD_NOW);
        CHECK(plugin != NULL);
        void *symbol = dlsym(plugin, "plugin_run");
        CHECK(symbol != NULL);
        memcpy(&run, &symbol, sizeof run);
        run();
        CHECK(dlclose(plugin) == 0);
        checkpoint();
    }
}

void reuses_descriptors(void) {
    enum {
        FIRST = 10,
        LAST = 64
    };
    int ends[2] = {-1, -1};
    char byte = 0;
    mark(1);
    usleep(20000); /* so that the library's thread is waiting on them by now */
    CHECK(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_NONBLOCK, 0, ends) == 0 && ends[1] < FIRST);
    for (int fd = FIRST; fd < LAST; fd++) {
        CHECK(dup2(ends[0], fd) == fd);
    }
    CHECK(!fxttrace_alert("alert"));
    for (int i = 0; i < 1000; i++) {
        mark(2);
    }
    checkpoint();
    CHECK(read(ends[1], &byte, 1) < 0);
    for (int fd = FIRST; fd < LAST; fd++) {
        CHECK(fcntl(fd, F_GETFD) >= 0);
    }
}

static bool raises_inside_fork;
static pid_t parent;
static pthread_barrier_t all_begun;

static void raise_if_asked(void) {
    if (raises_inside_fork) {
        raise(SIGUSR1);
    }
}

/* The link order puts this ahead of the library's handlers. */
__attribute__((constructor(101))) static void hook_into_fork(void) {
    pthread_atfork(NULL, raise_if_asked, raise_if_asked);
}

static void mark_and_exit(int number) {
    (void)number;
    if (getpid() != parent) {
        mark(2);
        _exit(0);
    }
    mark(3);
    CHECK(wait(NULL) > 0);
    exit(0);
}

void signals_inside_fork(void) {
    parent = getpid();
    raises_inside_fork = true;
    CHECK(sigaction(SIGUSR1, &(struct sigaction){.sa_handler = mark_and_exit}, NULL) == 0);
    mark(1);
    CHECK(fork() < 0);
}

static void fork_and_mark(void) {
    pid_t child = fork();
    if (child == 0) {
        mark(2);
        _exit(0);
    }
    await_success(child);
}

static void *write_for_ever(void *unused) {
    pthread_barrier_wait(&all_begun);
    for (;;) {
        FXTTRACE_DURATION("busy", "plain");
        FXTTRACE_INSTANT("busy", "text", FXTTRACE_STRING("s", "some text"));
        if (LOAD(fxp_runtime.header->num_records_dropped) != 0) {
            usleep(100);
        }
    }
    return unused;
}

/* It exits with them still at work, too. */
void forks_among_writers(void) {
    CHECK(pthread_barrier_init(&all_begun, NULL, 3) == 0);
    for (int i = 0; i < 2; i++) {
        pthread_t thread;
        CHECK(pthread_create(&thread, NULL, write_for_ever, NULL) == 0);
    }
    pthread_barrier_wait(&all_begun);
    for (uint64_t i = 0; i < board->parameter; i++) {
        fork_and_mark();
    }
}

void forks_beside_a_deaf_manager(void) {
    checkpoint();
    while (fxttrace_alert("flood")) {
    }
    while (LOAD(fxp_runtime.header->num_records_dropped) == 0) {
        mark(1);
    }
    usleep(50000); /* for the library's thread to ask for a save */
    pid_t child = fork();
    CHECK(child > 0 && kill(child, SIGKILL) == 0 && waitpid(child, NULL, 0) == child);
}

static void *mark_after_main(void *main_thread) {
    CHECK(pthread_join(*(pthread_t *)main_thread, NULL) == 0);
    mark(2);
    return NULL;
}

static void mark_the_exit(void) {
    mark(3);
}

void main_thread_ends_first(void) {
    static pthread_t main_thread;
    pthread_t thread;
    main_thread = pthread_self();
    mark(1);
    CHECK(atexit(mark_the_exit) == 0 &&
          pthread_create(&thread, NULL, mark_after_main, &main_thread) == 0 &&
          pthread_detach(thread) == 0);
    pthread_exit(NULL);
}

static void *trace_while_cancelled(void *token) {
    CHECK(pthread_cancel(pthread_self()) == 0 && fxttrace_alert("alert"));
    while (LOAD(fxp_runtime.header->wrapped_count) == 0) {
        mark(1);
    }
    return token;
}

void cancelled_thread(void) {
    pthread_t thread;
    void *result = NULL;
    CHECK(pthread_create(&thread, NULL, trace_while_cancelled, board) == 0 &&
          pthread_join(thread, &result) == 0 && result == board);
}
