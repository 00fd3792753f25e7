/* The Linux binding: the commands that Fuchsia sends over a channel, as messages on a
 * SOCK_SEQPACKET socket. docs/provider-binding.md is the specification. Nothing here allocates. */
#ifndef FXB_BINDING_H
#define FXB_BINDING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/socket.h>
#include <sys/un.h>

#define FXB_ADDRESS_VARIABLE "FXT_MANAGER"

enum {
    FXB_VERSION = 1,
    FXB_MAX_NAME_BYTES = 100, /* of a provider, a category or a pattern */
    FXB_MAX_DESCRIPTION_BYTES = 400,
    FXB_MAX_CATEGORIES = 5000,
    FXB_MAX_TEXT_BYTES = FXB_MAX_NAME_BYTES + 1 + FXB_MAX_DESCRIPTION_BYTES,
    FXB_OUTLIVES_MANAGER = 1 /* a flag of FXB_INITIALIZE */
};

/* The descriptors of FXB_INITIALIZE, which has the most. */
enum {
    FXB_BUFFER_FD,
    FXB_FIFO_FD,
    FXB_PATTERNS_FD,
    FXB_MAX_FDS
};

enum fxb_type {
    FXB_REGISTER = 1,
    FXB_REGISTERED = 2,
    FXB_INITIALIZE = 3,
    FXB_START = 4,
    FXB_STOP = 5,
    FXB_TERMINATE = 6,
    FXB_GET_CATEGORIES = 7,
    FXB_CATEGORY = 8,
    FXB_CATEGORIES_END = 9,
    FXB_LEFT_OUT = 10
};

/* ticks = the processor's counter + offset. A rate of 0 means CLOCK_MONOTONIC, in nanoseconds. */
struct fxb_clock {
    uint64_t ticks_per_second;
    uint64_t offset;
};

struct fxb_head {
    uint16_t type;
    uint16_t flags;
    uint32_t value;
    struct fxb_clock clock;
};

struct fxb_message {
    struct fxb_head head;
    char text[FXB_MAX_TEXT_BYTES + 1]; /* a NUL is added on receipt */
    size_t text_length;
    int fds[FXB_MAX_FDS];
    size_t fd_count;
};

/* A path, or "@name" for an abstract socket. Returns its length, or 0 if empty or too long. */
socklen_t fxb_address(struct sockaddr_un *address, const char *text);

/* Whether the other end runs as this user. `pid` may be NULL. */
bool fxb_peer_is_same_user(int socket, uint64_t *pid);

/* Both take flags such as MSG_DONTWAIT, and return 0 or an errno. A closed socket is EPIPE, never
 * a signal. A message of a wrong size or with too many descriptors is EBADMSG; errno is then
 * EMFILE if its descriptors could not be opened. */
int fxb_send(int socket, const struct fxb_message *message, int flags);
int fxb_receive(int socket, struct fxb_message *message, int flags);

/* Closes what a received message still holds; set an entry to -1 to keep it. */
void fxb_close_fds(struct fxb_message *message);

/* A sealed memfd of patterns, each ended by a NUL; or -1 and errno. */
int fxb_pattern_file(const char *const *patterns, size_t count);

/* A zero-filled memfd whose size is sealed; or -1 and errno. */
int fxb_buffer_file(uint64_t size);

#endif
