#include "input/ahead.h"

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

struct fxl_ahead {
    _Alignas(FXL_PIECE_ALIGNMENT) uint8_t rooms[FXL_AHEAD_PIECES][FXL_PIECE_BYTES];
    struct fxl_piece pieces[FXL_AHEAD_PIECES];
    fxl_piece_fn *make;
    void *context;
    int stop_pipe[2];
    pthread_t thread;

    pthread_mutex_t lock;
    pthread_cond_t changed; /* at most one side waits at a time */
    size_t ready;           /* pieces that are made and not yet taken */
    size_t next_taken;
    bool stopping;
};

/* One slot is the taker's. Once the others are full this sleeps until half are free, since a
 * wake-up can cost as much as a piece. Returns false at a stop. */
static bool publish(struct fxl_ahead *ahead, bool last) {
    pthread_mutex_lock(&ahead->lock);
    ahead->ready++;
    pthread_cond_signal(&ahead->changed);
    bool full = !last && ahead->ready == FXL_AHEAD_PIECES - 1;
    while (full && ahead->ready > FXL_AHEAD_PIECES / 2 && !ahead->stopping) {
        pthread_cond_wait(&ahead->changed, &ahead->lock);
    }
    bool goes_on = !last && !ahead->stopping;
    pthread_mutex_unlock(&ahead->lock);
    return goes_on;
}

static void *make_pieces(void *argument) {
    struct fxl_ahead *ahead = argument;
    for (size_t slot = 0;; slot = (slot + 1) % FXL_AHEAD_PIECES) {
        struct fxl_piece piece =
            ahead->make(ahead->context, ahead->rooms[slot], ahead->stop_pipe[0]);
        ahead->pieces[slot] = piece;
        if (!publish(ahead, piece.length == 0)) {
            return NULL;
        }
    }
}

static bool start_thread(struct fxl_ahead *ahead) {
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    /* A fault must still reach a debugger or a sanitizer. */
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    int error = pthread_create(&ahead->thread, NULL, make_pieces, ahead);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error == 0;
}

struct fxl_ahead *fxl_ahead_start(fxl_piece_fn *make, void *context) {
    struct fxl_ahead *ahead = aligned_alloc(FXL_PIECE_ALIGNMENT, sizeof *ahead);
    if (ahead == NULL || pipe(ahead->stop_pipe) != 0) {
        free(ahead);
        return NULL;
    }
    (void)fcntl(ahead->stop_pipe[0], F_SETFD, FD_CLOEXEC);
    (void)fcntl(ahead->stop_pipe[1], F_SETFD, FD_CLOEXEC);
    ahead->make = make;
    ahead->context = context;
    ahead->lock = (pthread_mutex_t)PTHREAD_MUTEX_INITIALIZER;
    ahead->changed = (pthread_cond_t)PTHREAD_COND_INITIALIZER;
    ahead->ready = 0;
    ahead->next_taken = 0;
    ahead->stopping = false;
    if (!start_thread(ahead)) {
        close(ahead->stop_pipe[0]);
        close(ahead->stop_pipe[1]);
        free(ahead);
        return NULL;
    }
    return ahead;
}

struct fxl_piece fxl_ahead_take(struct fxl_ahead *ahead) {
    pthread_mutex_lock(&ahead->lock);
    while (ahead->ready == 0) {
        pthread_cond_wait(&ahead->changed, &ahead->lock);
    }
    struct fxl_piece piece = ahead->pieces[ahead->next_taken];
    ahead->next_taken = (ahead->next_taken + 1) % FXL_AHEAD_PIECES;
    if (--ahead->ready == FXL_AHEAD_PIECES / 2) {
        pthread_cond_signal(&ahead->changed);
    }
    pthread_mutex_unlock(&ahead->lock);
    return piece;
}

void fxl_ahead_stop(struct fxl_ahead *ahead) {
    pthread_mutex_lock(&ahead->lock);
    ahead->stopping = true;
    pthread_cond_signal(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
    /* Closing alone would go unseen if a forked child held the pipe too. */
    ssize_t written = write(ahead->stop_pipe[1], "", 1);
    (void)written;
    close(ahead->stop_pipe[1]);
    pthread_join(ahead->thread, NULL);
    close(ahead->stop_pipe[0]);
    pthread_cond_destroy(&ahead->changed);
    pthread_mutex_destroy(&ahead->lock);
    free(ahead);
}
