/* The scenarios with several threads. Each writes numbered events. */
#include <signal.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "subject.h"
#include "trace/threads.h"

static atomic_bool is_told;
static atomic_uint threads_begun;
static pthread_barrier_t barrier;

static void write_numbered(unsigned writer, uint32_t number) {
    char text[NUMBERED_TEXT_BYTES];
    uint64_t id = numbered_id(writer, number);
    if (numbered_has_text(id)) {
        numbered_text(id, text);
        FXTTRACE_ASYNC_INSTANT("numbered", "text", id, FXTTRACE_STRING("s", text));
    } else if (numbered_has_numbers(id)) {
        FXTTRACE_ASYNC_INSTANT("numbered", "numbers", id, FXTTRACE_UINT32("a", number),
                               FXTTRACE_UINT64("b", ~id));
    } else {
        FXTTRACE_ASYNC_INSTANT("numbered", "plain", id);
    }
}

static uint64_t drops(void) {
    return LOAD(fxp_runtime.header->num_records_dropped);
}

/* Returns whether it is sure to have been written. */
static bool write_next(unsigned writer) {
    uint32_t number = board->writers[writer].returned;
    uint64_t before = drops();
    CHECK(number < MOST_NUMBERED);
    write_numbered(writer, number);
    board->writers[writer].is_sure[number] = drops() == before;
    atomic_store_explicit(&board->writers[writer].returned, number + 1, memory_order_release);
    return board->writers[writer].is_sure[number];
}

static pthread_t start(void *(*run)(void *)) {
    pthread_t thread;
    pthread_attr_t attributes;
    CHECK(pthread_attr_init(&attributes) == 0 &&
          pthread_attr_setstacksize(&attributes, 1 << 20) == 0 &&
          pthread_create(&thread, &attributes, run, NULL) == 0);
    pthread_attr_destroy(&attributes);
    return thread;
}

static void *write_under_own_name(void *unused) {
    char name[16];
    unsigned number = threads_begun++;
    snprintf(name, sizeof name, "%u", number);
    CHECK(pthread_setname_np(pthread_self(), name) == 0);
    for (int i = 0; i < 2; i++) {
        FXTTRACE_ASYNC_INSTANT("threads", "own", number);
        pthread_barrier_wait(&barrier);
    }
    return unused;
}

static uint64_t data_end(void) {
    struct fxl_buffer_header *header = fxp_runtime.header;
    uint32_t wraps = LOAD(header->wrapped_count);
    return wraps * header->rolling_buffer_size + LOAD(header->rolling_data_end[wraps & 1]);
}

void many_threads(void) {
    uint64_t before = data_end();
    pthread_t *threads = calloc((size_t)board->parameter, sizeof *threads);
    CHECK(threads && pthread_barrier_init(&barrier, NULL, (unsigned)board->parameter) == 0);
    for (size_t i = 0; i < board->parameter; i++) {
        threads[i] = start(write_under_own_name);
    }
    for (size_t i = 0; i < board->parameter; i++) {
        pthread_join(threads[i], NULL);
    }
    free(threads);
    board->bytes_used = data_end() - before;
}

void thread_churn(void) {
    uint64_t before = data_end();
    CHECK(pthread_barrier_init(&barrier, NULL, 1) == 0);
    for (size_t i = 0; i < board->parameter; i++) {
        pthread_join(start(write_under_own_name), NULL);
    }
    board->bytes_used = data_end() - before;
}

static pthread_key_t key;

/* The parameter is the number of rounds in which it runs. */
static void write_in_destructor(void *value) {
    write_next(1);
    if (board->writers[1].returned <= board->parameter) {
        CHECK(pthread_setspecific(key, value) == 0);
    }
}

static void *leave_an_early_chunk(void *unused) {
    fxttrace_name_thread("1");
    FXTTRACE_INSTANT("threads", "early");
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    return unused;
}

static void *outlive(void *other) {
    fxttrace_name_thread("2");
    write_next(1);
    pthread_barrier_wait(&barrier);
    pthread_join(*(pthread_t *)other, NULL);
    CHECK(pthread_setspecific(key, &key) == 0);
    return NULL;
}

void traces_in_destructors(void) {
    pthread_t late;
    CHECK(pthread_key_create(&key, write_in_destructor) == 0 &&
          pthread_barrier_init(&barrier, NULL, 2) == 0);
    pthread_t early = start(leave_an_early_chunk);
    pthread_barrier_wait(&barrier);
    CHECK(pthread_create(&late, NULL, outlive, &early) == 0);
    pthread_join(late, NULL);
}

/* Would never end if a half stayed pinned. */
static void write_through_wraps(uint32_t wraps) {
    while (LOAD(fxp_runtime.header->wrapped_count) < wraps) {
        if (!write_next(0)) {
            usleep(500);
        }
    }
    while (!write_next(0)) {
        usleep(500);
    }
}

static void *write_idle_and_write(void *unused) {
    write_next(1);
    pthread_barrier_wait(&barrier);
    pthread_barrier_wait(&barrier);
    while (!write_next(1)) {
        usleep(500);
    }
    return unused;
}

void idle_thread(void) {
    CHECK(pthread_barrier_init(&barrier, NULL, 2) == 0);
    pthread_t idle = start(write_idle_and_write);
    pthread_barrier_wait(&barrier);
    write_through_wraps(10);
    pthread_barrier_wait(&barrier);
    pthread_join(idle, NULL);
}

static char *guarded_page;

/* Runs inside a record, which reads the guarded page. */
static void pause_here(int number) {
    (void)number;
    FXTTRACE_INSTANT("pause", "from the handler");
    threads_begun++;
    while (!is_told) {
        usleep(200);
    }
    CHECK(mprotect(guarded_page, PAUSE_TEXT_BYTES, PROT_READ) == 0);
}

/* The record must fit into the chunk that it already has. */
static void *write_and_pause(void *unused) {
    while (fxp_chunk_room(&fxp_own_slot->chunk) * FXT_WORD_BYTES < 2 * PAUSE_TEXT_BYTES) {
        write_next(1);
    }
    FXTTRACE_INSTANT("pause", "paused", FXTTRACE_STRING("s", guarded_page));
    return unused;
}

/* At the first checkpoint the thread is still paused. */
void paused_thread(void) {
    struct sigaction action = {.sa_handler = pause_here};
    guarded_page =
        mmap(NULL, PAUSE_TEXT_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    CHECK(guarded_page != MAP_FAILED && sigaction(SIGSEGV, &action, NULL) == 0);
    memset(guarded_page, 'p', PAUSE_TEXT_BYTES);
    CHECK(mprotect(guarded_page, PAUSE_TEXT_BYTES, PROT_NONE) == 0);
    pthread_t paused = start(write_and_pause);
    while (threads_begun == 0) {
        usleep(200);
    }
    CHECK(drops() == 1);
    while (write_next(0)) {
    }
    for (int i = 0; i < 20; i++) {
        usleep(500);
        write_next(0);
    }
    CHECK(LOAD(fxp_runtime.header->wrapped_count) == 1);
    checkpoint();
    is_told = true;
    pthread_join(paused, NULL);
    if (board->parameter > 0) {
        write_through_wraps((uint32_t)board->parameter);
    }
    checkpoint();
}

/* Tracing comes and goes meanwhile, so it cannot look at the buffer. */
static void *write_until_told(void *unused) {
    unsigned writer = threads_begun++;
    for (uint32_t number = 0; !is_told && number < MOST_NUMBERED; number++) {
        write_numbered(writer, number);
        board->writers[writer].returned = number + 1;
        if (number % 256 == 0) {
            fxttrace_alert("busy");
            usleep(50);
        }
    }
    return unused;
}

void writers_until_told(void) {
    pthread_t threads[WRITERS];
    for (int i = 0; i < WRITERS; i++) {
        threads[i] = start(write_until_told);
    }
    checkpoint();
    is_told = true;
    for (int i = 0; i < WRITERS; i++) {
        pthread_join(threads[i], NULL);
    }
}

/* Resting after a drop keeps most of a run's events sure. */
static void *write_until_killed(void *unused) {
    unsigned writer = threads_begun++;
    while (board->writers[writer].returned < MOST_NUMBERED) {
        if (!write_next(writer)) {
            usleep(100);
        }
    }
    return unused;
}

/* The parameter is its time to live, in nanoseconds. */
void writers_until_killed(void) {
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = SIGKILL};
    timer_t timer = NULL;
    CHECK(fxp_runtime.header && timer_create(CLOCK_MONOTONIC, &event, &timer) == 0);
    board->reached = 1;
    CHECK(timer_settime(timer, 0, &(struct itimerspec){.it_value.tv_nsec = (long)board->parameter},
                        NULL) == 0);
    for (int i = 0; i < WRITERS; i++) {
        start(write_until_killed);
    }
    for (;;) {
        pause();
    }
}
