#include "binding/binding.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

_Static_assert(sizeof(struct fxb_head) == 24, "a head has no padding");

union control {
    struct cmsghdr alignment;
    char bytes[CMSG_SPACE(FXB_MAX_FDS * sizeof(int))];
};

socklen_t fxb_address(struct sockaddr_un *address, const char *text) {
    size_t length = strlen(text);
    bool is_abstract = text[0] == '@';
    if (length <= is_abstract || length >= sizeof address->sun_path) {
        return 0;
    }
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    memcpy(address->sun_path + is_abstract, text + is_abstract, length - is_abstract);
    return (socklen_t)(offsetof(struct sockaddr_un, sun_path) + length + !is_abstract);
}

bool fxb_peer_is_same_user(int socket, uint64_t *pid) {
    struct ucred peer = {0};
    socklen_t length = sizeof peer;
    if (getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &length) != 0) {
        return false;
    }
    if (pid) {
        *pid = (uint64_t)peer.pid;
    }
    return peer.uid == geteuid();
}

int fxb_send(int socket, const struct fxb_message *message, int flags) {
    struct iovec parts[] = {{(void *)&message->head, sizeof message->head},
                            {(void *)message->text, message->text_length}};
    struct msghdr envelope = {.msg_iov = parts, .msg_iovlen = 2};
    union control control;
    size_t fd_bytes = message->fd_count * sizeof(int);
    if (fd_bytes > 0) {
        memset(&control, 0, sizeof control);
        control.alignment.cmsg_level = SOL_SOCKET;
        control.alignment.cmsg_type = SCM_RIGHTS;
        control.alignment.cmsg_len = (socklen_t)CMSG_LEN(fd_bytes);
        memcpy(CMSG_DATA(&control.alignment), message->fds, fd_bytes);
        envelope.msg_control = &control;
        envelope.msg_controllen = (socklen_t)CMSG_SPACE(fd_bytes);
    }
    while (sendmsg(socket, &envelope, flags | MSG_NOSIGNAL) < 0) {
        if (errno != EINTR) {
            return errno == ECONNRESET ? EPIPE : errno;
        }
    }
    return 0;
}

/* musl's macro compares signed with unsigned. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-compare"
#pragma GCC diagnostic ignored "-Wsign-conversion"
static struct cmsghdr *next_part(struct msghdr *envelope, struct cmsghdr *part) {
    return CMSG_NXTHDR(envelope, part);
}
#pragma GCC diagnostic pop

/* Returns false if there were too many: the room is rounded up, so one more may arrive. */
static bool take_fds(struct fxb_message *message, struct msghdr *envelope) {
    bool all_fit = true;
    for (struct cmsghdr *part = CMSG_FIRSTHDR(envelope); part; part = next_part(envelope, part)) {
        bool has_fds = part->cmsg_level == SOL_SOCKET && part->cmsg_type == SCM_RIGHTS;
        for (size_t at = 0; has_fds && CMSG_LEN(at) < part->cmsg_len; at += sizeof(int)) {
            int fd = -1;
            memcpy(&fd, CMSG_DATA(part) + at, sizeof fd);
            if (message->fd_count < FXB_MAX_FDS) {
                message->fds[message->fd_count++] = fd;
            } else {
                close(fd);
                all_fit = false;
            }
        }
    }
    return all_fit;
}

int fxb_receive(int socket, struct fxb_message *message, int flags) {
    struct iovec parts[] = {{&message->head, sizeof message->head},
                            {message->text, FXB_MAX_TEXT_BYTES}};
    union control control;
    struct msghdr envelope = {.msg_iov = parts,
                              .msg_iovlen = 2,
                              .msg_control = &control,
                              .msg_controllen = sizeof control};
    ssize_t length = 0;
    memset(message, 0, sizeof *message);
    /* If the peer closes with messages unread, one ECONNRESET arrives before the messages that it
     * had sent. */
    while ((length = recvmsg(socket, &envelope, flags | MSG_CMSG_CLOEXEC)) < 0) {
        if (errno != EINTR && errno != ECONNRESET) {
            return errno;
        }
    }
    if (!take_fds(message, &envelope) || (size_t)length < sizeof message->head ||
        (envelope.msg_flags & (MSG_TRUNC | MSG_CTRUNC)) != 0) {
        /* With room for more, descriptors are missing because this process can open no more. */
        bool lacks_fds = (envelope.msg_flags & MSG_CTRUNC) != 0 && message->fd_count < FXB_MAX_FDS;
        fxb_close_fds(message);
        errno = lacks_fds ? EMFILE : EBADMSG;
        return length == 0 ? EPIPE : EBADMSG;
    }
    message->text_length = (size_t)length - sizeof message->head;
    return 0;
}

void fxb_close_fds(struct fxb_message *message) {
    while (message->fd_count > 0) {
        int fd = message->fds[--message->fd_count];
        if (fd >= 0) {
            close(fd);
        }
    }
}

static int seal(int fd, bool is_filled, int seals) {
    if (is_filled &&
        fcntl(fd, F_ADD_SEALS, seals | F_SEAL_SHRINK | F_SEAL_GROW | F_SEAL_SEAL) == 0) {
        return fd;
    }
    int error = errno;
    close(fd);
    errno = error;
    return -1;
}

int fxb_pattern_file(const char *const *patterns, size_t count) {
    int fd = memfd_create("fxt-categories", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    bool is_filled = true;
    if (fd < 0) {
        return -1;
    }
    off_t at = 0;
    for (size_t i = 0; i < count && is_filled; i++) {
        size_t length = strlen(patterns[i]) + 1;
        errno = ENOSPC; /* a short write does not set errno */
        is_filled = pwrite(fd, patterns[i], length, at) == (ssize_t)length;
        at += (off_t)length;
    }
    return seal(fd, is_filled, F_SEAL_WRITE);
}

int fxb_buffer_file(uint64_t size) {
    int fd = memfd_create("fxt-buffer", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    return fd < 0 ? -1 : seal(fd, ftruncate(fd, (off_t)size) == 0, 0);
}
