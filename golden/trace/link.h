/* The library's sockets. A program may close descriptors that it does not know and reuse their
 * numbers, so each is checked to be the same socket before it is used. */
#ifndef FXP_LINK_H
#define FXP_LINK_H

#include "provider/packet.h"
#include "trace/runtime.h"

enum fxp_socket {
    FXP_CHANNEL,
    FXP_FIFO,
    FXP_WAKE_IN,
    FXP_WAKE_OUT,
    FXP_SOCKETS
};

/* Takes the descriptor, even when it fails. */
bool fxp_adopt_socket(enum fxp_socket socket, int fd);
void fxp_close_socket(enum fxp_socket socket);

/* -1 if it is closed. */
int fxp_socket_fd(enum fxp_socket socket);

bool fxp_send_message(const struct fxb_message *message);

/* Tells the manager that this process cannot take part. `error` is an errno, or 0. */
void fxp_send_left_out(const char *cause, int error);

void fxp_send_packet(const struct fxl_packet *packet);

/* For writers: it never blocks. */
void fxp_wake_service(void);

#endif
