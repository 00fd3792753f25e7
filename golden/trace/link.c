#include "trace/link.h"

#include <errno.h>
#include <fcntl.h>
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
    ino_t inode;
} sockets[FXP_SOCKETS];

bool fxp_adopt_socket(enum fxp_socket socket, int fd) {
    struct stat status = {0};
    int moved = fstat(fd, &status) == 0 ? fcntl(fd, F_DUPFD_CLOEXEC, LOWEST_FD) : -1;
    close(fd);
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

static bool send_bytes(enum fxp_socket socket, const void *bytes, size_t length, int flags) {
    int error = errno;
    int fd = fxp_socket_fd(socket);
    ssize_t sent = -1;
    while (fd >= 0 && (sent = send(fd, bytes, length, flags | MSG_NOSIGNAL)) < 0 &&
           errno == EINTR) {
    }
    errno = error;
    return sent >= 0;
}

bool fxp_send_packet(const struct fxl_packet *packet, int flags) {
    return send_bytes(FXP_FIFO, packet, sizeof *packet, flags);
}

void fxp_wake_service(void) {
    send_bytes(FXP_WAKE_OUT, "", 1, MSG_DONTWAIT);
}

bool fxttrace_alert(const char *name) {
    struct fxl_packet packet = {.request = FXL_PACKET_ALERT};
    size_t length = name ? strnlen(name, FXL_MAX_ALERT_BYTES + 1) : 0;
    if (length == 0 || length > FXL_MAX_ALERT_BYTES || !fxp_visit()) {
        return false;
    }
    memcpy((char *)&packet + sizeof packet.request, name, length);
    bool is_sent = fxp_send_packet(&packet, MSG_DONTWAIT);
    fxp_end_visit();
    return is_sent;
}
