/* Connections, registration and the command channel. */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "manager/files.h"
#include "manager/state.h"

static void append(struct fxtmanager *manager, struct fxm_provider *provider) {
    struct fxm_provider **link = &manager->providers;
    while (*link) {
        if (*link == provider) {
            *link = provider->next;
        } else {
            link = &(*link)->next;
        }
    }
    *link = provider;
    provider->next = NULL;
}

/* Left in the queue, it would wake the loop for ever and keep its program waiting. */
static void turn_away(struct fxtmanager *manager, int error) {
    fxm_close(&manager->spare);
    int fd = accept4(manager->listener.fd, NULL, NULL, SOCK_CLOEXEC);
    bool was_waiting = fd >= 0;
    fxm_close(&fd);
    manager->spare = fcntl(manager->epoll, F_DUPFD_CLOEXEC, 0);
    if (was_waiting) {
        fxm_report_failure(manager, NULL, "a provider was turned away", error);
    }
}

/* Only once, or any user could fill the caller's log. */
static void report_stranger(struct fxtmanager *manager, uint64_t pid) {
    if (manager->state != FXTMANAGER_READY && !manager->has_met_stranger) {
        manager->has_met_stranger = true;
        fxm_report_failure(manager, &(struct fxm_provider){.info = {.pid = pid, .name = ""}},
                           "it is left out, like any other that runs as a different user", 0);
    }
}

bool fxm_accept(struct fxtmanager *manager) {
    uint64_t pid = 0;
    int fd = accept4(manager->listener.fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (fd < 0) {
        if (errno == EMFILE || errno == ENFILE) {
            turn_away(manager, errno);
        }
        return false;
    }
    if (!fxb_peer_is_same_user(fd, &pid)) {
        fxm_close(&fd);
        report_stranger(manager, pid);
        return true;
    }
    struct fxm_provider *provider = malloc(sizeof *provider);
    if (provider) {
        *provider = (struct fxm_provider){.info = {.pid = pid, .name = provider->name},
                                          .channel = {fd, provider},
                                          .fifo = {-1, provider},
                                          .buffer = -1};
    }
    if (!provider || !fxm_watch(manager, &provider->channel)) {
        fxm_report_failure(manager, NULL, "a provider was turned away", errno);
        fxm_close(&fd);
        free(provider);
        return true;
    }
    append(manager, provider);
    return true;
}

void fxm_send(struct fxtmanager *manager, struct fxm_provider *provider,
              const struct fxb_message *message) {
    int error = provider->is_broken ? EPIPE : fxb_send(provider->channel.fd, message, MSG_DONTWAIT);
    if (error == EAGAIN) {
        fxm_report_fault(manager, provider, "it does not read its commands");
    } else if (error != 0 && error != EPIPE) {
        fxm_report_failure(manager, provider, "cannot send it a command", error);
    }
    provider->is_broken = error != 0;
}

void fxm_disconnect(struct fxtmanager *manager, struct fxm_provider *provider) {
    fxm_dismiss(manager, provider);
    fxm_unwatch(manager, &provider->channel);
}

void fxm_sweep(struct fxtmanager *manager) {
    for (struct fxm_provider **link = &manager->providers; *link;) {
        struct fxm_provider *provider = *link;
        if (provider->is_broken) {
            fxm_disconnect(manager, provider);
        }
        if (provider->channel.fd < 0) {
            *link = provider->next;
            free(provider);
        } else {
            link = &provider->next;
        }
    }
}

static const char *registration_problem(const struct fxb_message *message) {
    if (message->head.type != FXB_REGISTER) {
        return "its first message is not REGISTER";
    }
    if (message->head.value != FXB_VERSION) {
        return "it speaks an unknown version of the binding";
    }
    return message->text_length > FXB_MAX_NAME_BYTES ? "its name is longer than 100 bytes" : NULL;
}

static void take_excuse(struct fxtmanager *manager, struct fxm_provider *provider,
                        const struct fxb_message *message) {
    char cause[FXB_MAX_NAME_BYTES + 1];
    char text[FXM_FAILURE_BYTES];
    if (manager->state == FXTMANAGER_READY || provider->has_given_up) {
        return;
    }
    provider->has_given_up = true;
    fxm_copy_text(cause, message->text, strnlen(message->text, FXB_MAX_NAME_BYTES));
    snprintf(text, sizeof text, "it is left out: %s", cause);
    fxm_report_failure(manager, provider, text, (int)(message->head.value & INT32_MAX));
}

/* Returns what is wrong with the message, or NULL. */
static const char *take_message(struct fxtmanager *manager, struct fxm_provider *provider,
                                const struct fxb_message *message) {
    if (provider->info.id != 0) {
        if (message->head.type == FXB_LEFT_OUT) {
            take_excuse(manager, provider, message);
        } else {
            fxm_take_category(manager, provider, message);
        }
        return NULL;
    }
    const char *problem = registration_problem(message);
    if (!problem) {
        provider->info.id = ++manager->last_id;
        fxm_copy_text(provider->name, message->text, message->text_length);
        append(manager, provider);
        fxm_enroll(manager, provider, true);
    }
    return problem;
}

void fxm_read_channel(struct fxtmanager *manager, struct fxm_provider *provider) {
    for (int i = 0; i < FXM_BATCH; i++) {
        struct fxb_message message;
        const char *problem = NULL;
        int error = fxb_receive(provider->channel.fd, &message, MSG_DONTWAIT);
        if (error == EAGAIN) {
            return;
        }
        if (error == 0) {
            fxb_close_fds(&message);
            problem = take_message(manager, provider, &message);
        } else if (error == EBADMSG) {
            problem = "it sent a message of a wrong size";
        }
        if (problem) {
            fxm_report_fault(manager, provider, problem);
        }
        if (problem || error != 0) {
            fxm_disconnect(manager, provider);
            return;
        }
    }
}

void fxm_read_channels(struct fxtmanager *manager) {
    for (int i = 0; i < SOMAXCONN && fxm_accept(manager); i++) {
    }
    /* One that registers moves to the end of the list. */
    for (struct fxm_provider *at = manager->providers, *next = NULL; at; at = next) {
        next = at->next;
        if (at->channel.fd >= 0) {
            fxm_read_channel(manager, at);
        }
    }
}
