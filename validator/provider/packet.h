/* The packets of the FIFO between a provider and the manager, in the machine's byte order. */
#ifndef FXL_PROVIDER_PACKET_H
#define FXL_PROVIDER_PACKET_H

#include <stdint.h>

enum {
    FXL_FIFO_VERSION = 1,
    FXL_MAX_ALERT_BYTES = 14 /* the name fills all that follows `request`, padded with zeros */
};

enum fxl_request {
    FXL_PACKET_STARTED = 0x1,
    FXL_PACKET_SAVE_BUFFER = 0x2,
    FXL_PACKET_STOPPED = 0x3,
    FXL_PACKET_ALERT = 0x4,
    FXL_PACKET_BUFFER_SAVED = 0x100 /* the only one that the manager sends */
};

struct fxl_packet {
    uint16_t request;
    uint16_t data16;
    uint32_t data32;
    uint64_t data64;
};
_Static_assert(sizeof(struct fxl_packet) == 16, "a packet has no padding");

/* What a start does with the records of earlier runs. */
enum fxl_disposition {
    FXL_CLEAR_ENTIRE = 1,
    FXL_CLEAR_NONDURABLE = 2,
    FXL_RETAIN = 3
};

#endif
