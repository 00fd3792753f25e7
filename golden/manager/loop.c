/* The manager's life, and the loop that serves its descriptors. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/random.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "manager/files.h"
#include "manager/state.h"

bool fxm_watch(struct fxtmanager *manager, struct fxm_watch *watch) {
    struct epoll_event event = {.events = EPOLLIN, .data.ptr = watch};
    return watch->fd >= 0 && epoll_ctl(manager->epoll, EPOLL_CTL_ADD, watch->fd, &event) == 0;
}

/* Closing is not enough while a forked child holds a copy. */
void fxm_unwatch(struct fxtmanager *manager, struct fxm_watch *watch) {
    if (watch->fd >= 0) {
        epoll_ctl(manager->epoll, EPOLL_CTL_DEL, watch->fd, NULL);
        shutdown(watch->fd, SHUT_RDWR);
        fxm_close(&watch->fd);
    }
}

void fxm_set_timer(struct fxtmanager *manager, uint64_t timeout_ms) {
    uint64_t seconds = timeout_ms / 1000;
    struct itimerspec timer = {.it_value = {(time_t)(seconds < INT32_MAX ? seconds : INT32_MAX),
                                            (long)(timeout_ms % 1000) * 1000000}};
    timerfd_settime(manager->timer.fd, 0, &timer, NULL);
    manager->is_overdue = false;
}

static void serve(struct fxtmanager *manager, struct fxm_watch *watch) {
    struct fxm_provider *provider = watch->provider;
    uint64_t expirations = 0;
    if (watch == &manager->listener) {
        fxm_accept(manager);
    } else if (watch == &manager->timer) {
        manager->is_overdue |= read(watch->fd, &expirations, sizeof expirations) > 0;
    } else if (watch == &provider->channel) {
        fxm_read_channel(manager, provider);
    } else if (fxm_read_fifo(manager, provider) == FXM_CLOSED) {
        fxm_read_channel(manager, provider); /* it may have said why */
        fxm_dismiss(manager, provider);
    }
}

static void tidy(struct fxtmanager *manager) {
    fxm_sweep(manager);
    fxm_settle(manager);
}

void fxm_turn(struct fxtmanager *manager, int timeout_ms) {
    struct epoll_event events[FXM_BATCH];
    int count = epoll_wait(manager->epoll, events, FXM_BATCH, timeout_ms);
    for (int i = 0; i < count; i++) {
        struct fxm_watch *watch = events[i].data.ptr;
        if (watch->fd >= 0) {
            serve(manager, watch);
        }
    }
    tidy(manager);
}

bool fxm_enter(struct fxtmanager *manager) {
    if (manager->is_busy) {
        fxm_describe(manager->failure, "a callback may not make this call", 0);
        return false;
    }
    manager->is_busy = true;
    return true;
}

static enum fxtmanager_status outcome(struct fxtmanager *manager) {
    const struct fxm_archive *archive = &manager->archive;
    return archive->failure
               ? fxm_refuse(manager, FXTMANAGER_ERROR_ABORTED, archive->failure, archive->error)
               : FXTMANAGER_OK;
}

enum fxtmanager_status fxm_leave(struct fxtmanager *manager, enum fxtmanager_status status) {
    tidy(manager);
    manager->is_busy = false;
    return status == FXTMANAGER_OK ? outcome(manager) : status;
}

enum fxtmanager_status fxtmanager_run(struct fxtmanager *manager, int timeout_ms) {
    if (!fxm_enter(manager)) {
        return FXTMANAGER_ERROR_INVALID;
    }
    fxm_turn(manager, timeout_ms);
    return fxm_leave(manager, FXTMANAGER_OK);
}

enum fxtmanager_status fxtmanager_wait(struct fxtmanager *manager) {
    if (!fxm_enter(manager)) {
        return FXTMANAGER_ERROR_INVALID;
    }
    while (manager->state == FXTMANAGER_STARTING || manager->state == FXTMANAGER_STOPPING ||
           manager->state == FXTMANAGER_TERMINATING) {
        fxm_turn(manager, -1);
    }
    return fxm_leave(manager, FXTMANAGER_OK);
}

/* Any user can take an abstract name, so a new one must not be foreseeable. */
static bool choose_address(struct fxtmanager *manager, const char *address) {
    uint64_t noise = 0;
    if (address) {
        snprintf(manager->address, sizeof manager->address, "%s", address);
        return true;
    }
    if (getrandom(&noise, sizeof noise, 0) < 0) {
        return false;
    }
    snprintf(manager->address, sizeof manager->address, "@fxt-%016" PRIx64, noise);
    return true;
}

static bool start_listening(struct fxtmanager *manager) {
    struct sockaddr_un address;
    socklen_t length = fxb_address(&address, manager->address);
    if (length == 0) {
        errno = EINVAL;
        return false;
    }
    int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (fd < 0 || bind(fd, (const struct sockaddr *)&address, length) != 0) {
        fxm_close(&fd);
        return false;
    }
    manager->listener.fd = fd;
    return listen(fd, SOMAXCONN) == 0 && fxm_watch(manager, &manager->listener);
}

static bool open_descriptors(struct fxtmanager *manager) {
    manager->epoll = epoll_create1(EPOLL_CLOEXEC);
    if (manager->epoll < 0) {
        return false;
    }
    manager->timer.fd = timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
    if (!fxm_watch(manager, &manager->timer)) {
        return false;
    }
    manager->spare = fcntl(manager->epoll, F_DUPFD_CLOEXEC, 0);
    return manager->spare >= 0 && start_listening(manager);
}

struct fxtmanager *fxtmanager_new(const char *address, fxtmanager_event_fn *on_event,
                                  void *context) {
    struct fxtmanager *manager = calloc(1, sizeof *manager);
    if (!manager) {
        return NULL;
    }
    manager->on_event = on_event;
    manager->context = context;
    manager->state = FXTMANAGER_READY;
    manager->epoll = manager->listener.fd = manager->timer.fd = manager->spare = -1;
    manager->folder = FXM_NO_FOLDER;
    manager->archive.spool = -1;
    manager->walker = fxl_walker_new();
    if (!manager->walker || !choose_address(manager, address) || !open_descriptors(manager)) {
        int error = errno;
        fxtmanager_free(manager);
        errno = error;
        return NULL;
    }
    return manager;
}

void fxtmanager_free(struct fxtmanager *manager) {
    if (!manager || !fxm_enter(manager)) {
        return;
    }
    fxm_end_session(manager);
    for (struct fxm_provider *at = manager->providers; at; at = at->next) {
        fxm_disconnect(manager, at);
    }
    fxm_sweep(manager);
    if (manager->listener.fd >= 0 && manager->address[0] != '@') {
        unlink(manager->address);
    }
    fxm_unwatch(manager, &manager->listener);
    fxm_close(&manager->timer.fd);
    fxm_close(&manager->spare);
    fxm_close(&manager->epoll);
    fxm_ledger_free(&manager->ledger);
    fxl_walker_free(manager->walker);
    free(manager);
}

const char *fxtmanager_address(const struct fxtmanager *manager) {
    return manager->address;
}

enum fxtmanager_state fxtmanager_get_state(const struct fxtmanager *manager) {
    return manager->state;
}

int fxtmanager_fd(const struct fxtmanager *manager) {
    return manager->epoll;
}
