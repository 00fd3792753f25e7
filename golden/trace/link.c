#include "trace/link.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fxttrace/trace.h"
#include "trace/threads.h"

enum {
    /* Above the standard streams, and the numbers that shells and launchers assign. */
    LOWEST_FD = 16
};

static struct {
    int fd; /* 0 if closed */
    _Alignas(8) ino_t inode;
} sockets[FXP_SOCKETS];

bool fxp_adopt_socket(enum fxp_socket socket, int fd) {
    struct stat status = {0};
    int moved = fstat(fd, &status) == 0 ? fcntl(fd, F_DUPFD_CLOEXEC, LOWEST_FD) : -1;
    if (moved < 0 && fd > STDERR_FILENO && S_ISSOCK(status.st_mode)) {
        moved = fd; /* no higher number is left */
    } else {
        close(fd);
    }
    if (moved < 0) {
        return false;
    }
    STORE(sockets[socket].inode, status.st_ino);
    STORE(sockets[socket].fd, moved);
    return true;
}

int fxp_socket_fd(enum fxp_socket socket) {
    struct stat status = {0};
    int fd = LOAD(sockets[socket].fd);
    bool is_ours = fd != 0 && fstat(fd, &status) == 0 && S_ISSOCK(status.st_mode) &&
                   status.st_ino == LOAD(sockets[socket].inode);
    return is_ours ? fd : -1;
}

void fxp_close_socket(enum fxp_socket socket) {
    int fd = fxp_socket_fd(socket);
    STORE(sockets[socket].fd, 0);
    if (fd >= 0) {
        close(fd);
    }
}

bool fxp_send_message(const struct fxb_message *message) {
    return fxb_send(fxp_socket_fd(FXP_CHANNEL), message, 0) == 0;
}

void fxp_send_left_out(const char *cause, int error) {
    struct fxb_message message = {.head = {.type = FXB_LEFT_OUT, .value = (uint32_t)error},
                                  .text_length = strlen(cause)};
    memcpy(message.text, cause, message.text_length);
    fxp_send_message(&message);
}

void fxp_send_packet(const struct fxl_packet *packet) {
    while (send(fxp_socket_fd(FXP_FIFO), packet, sizeof *packet, MSG_NOSIGNAL) < 0 &&
           errno == EINTR) {
    }
}

/* For writers, which must not be cancelled while they hold a pin. A socket polls as writable only
 * while most of its room is free, which leaves the rest to the packets that cannot be dropped. */
static bool offer(enum fxp_socket socket, const void *bytes, size_t length) {
    int error = errno;
    int cancel_state = 0;
    struct pollfd room = {.fd = fxp_socket_fd(socket), .events = POLLOUT};
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    while (poll(&room, 1, 0) < 0 && errno == EINTR) {
    }
    bool is_sent = (room.revents & POLLOUT) != 0 &&
                   send(room.fd, bytes, length, MSG_DONTWAIT | MSG_NOSIGNAL) >= 0;
    pthread_setcancelstate(cancel_state, &cancel_state);
    errno = error;
    return is_sent;
}

void fxp_wake_service(void) {
    offer(FXP_WAKE_OUT, "", 1);
}

bool fxttrace_alert(const char *name) {
    struct fxl_packet packet = {.request = FXL_PACKET_ALERT};
    size_t length = name ? strnlen(name, FXL_MAX_ALERT_BYTES + 1) : 0;
    if (length == 0 || length > FXL_MAX_ALERT_BYTES || !fxp_visit()) {
        return false;
    }
    memcpy((char *)&packet + sizeof packet.request, name, length);
    bool is_sent = offer(FXP_FIFO, &packet, sizeof packet);
    fxp_end_visit();
    return is_sent;
}
