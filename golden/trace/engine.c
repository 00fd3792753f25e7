#include "trace/engine.h"

#include <errno.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <time.h>

#include "binding/counter.h"
#include "trace/categories.h"
#include "trace/definitions.h"
#include "trace/link.h"
#include "trace/rolling.h"
#include "trace/sites.h"

enum {
    FIRST_NAP_NS = 20000,
    LONGEST_NAP_NS = 10000000
};

static size_t buffer_bytes;
static bool outlives_manager;
static bool is_manager_lost;
static uint32_t saves; /* that were acknowledged since the last clear */
static bool is_saving;

static bool is_recording(void) {
    return (LOAD(fxp_runtime.epoch) & FXP_RECORDING) != 0;
}

static uint64_t begin_epoch(uint32_t recording, uint32_t wraps) {
    uint32_t run = (uint32_t)LOAD(fxp_runtime.epoch) & ~(uint32_t)FXP_RECORDING;
    uint64_t epoch = (uint64_t)wraps << FXP_WRAP_SHIFT | (uint32_t)(run + FXP_NEXT_RUN) | recording;
    STORE(fxp_runtime.epoch, epoch);
    return epoch;
}

static bool map_buffer(int fd) {
    struct stat status = {0};
    if (fstat(fd, &status) != 0 || status.st_size < FXL_BUFFER_PAGE_BYTES ||
        status.st_size % FXL_BUFFER_PAGE_BYTES != 0 ||
        (uint64_t)status.st_size > FXL_MAX_BUFFER_BYTES ||
        (off_t)(size_t)status.st_size != status.st_size) {
        errno = EINVAL;
        return false;
    }
    buffer_bytes = (size_t)status.st_size;
    void *memory = mmap(NULL, buffer_bytes, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
    fxp_runtime.header = memory == MAP_FAILED ? NULL : memory;
    return memory != MAP_FAILED;
}

/* The magic comes last, so that a buffer is either whole or not yet one. */
static void format_buffer(const char *process_name) {
    struct fxl_buffer_header *header = fxp_runtime.header;
    bool is_oneshot = fxp_runtime.mode == FXL_MODE_ONESHOT;
    uint64_t definitions = fxl_durable_bytes_for(buffer_bytes);
    uint64_t rest = buffer_bytes - sizeof *header;
    header->buffering_mode = (uint8_t)fxp_runtime.mode;
    header->total_size = buffer_bytes;
    header->durable_buffer_size = is_oneshot ? 0 : definitions;
    header->rolling_buffer_size = is_oneshot ? rest : (rest - definitions) / 2;
    fxp_definitions_set_up(process_name);
    fxp_rolling_set_up(is_oneshot ? definitions : 0);
    STORE(header->magic, FXL_BUFFER_MAGIC);
}

static void release_trace(void) {
    if (fxp_runtime.header) {
        munmap(fxp_runtime.header, buffer_bytes);
        fxp_runtime.header = NULL;
    }
    fxp_read_patterns(FXP_TRACE_PATTERNS, -1);
    fxp_read_patterns(FXP_RUN_PATTERNS, -1);
    fxp_close_socket(FXP_FIFO);
}

/* Returns what went wrong, with errno set; or NULL. */
static const char *take_descriptors(struct fxb_message *message) {
    int fifo = message->fds[FXB_FIFO_FD];
    message->fds[FXB_FIFO_FD] = -1;
    if (!fxp_adopt_socket(FXP_FIFO, fifo)) {
        return "it cannot keep its FIFO";
    }
    if (!map_buffer(message->fds[FXB_BUFFER_FD])) {
        return "it cannot map its buffer";
    }
    return fxp_read_patterns(FXP_TRACE_PATTERNS, message->fds[FXB_PATTERNS_FD])
               ? NULL
               : "it cannot read the categories";
}

/* Whatever goes wrong closes the FIFO, which ends the trace for the manager too. */
void fxp_initialize(struct fxb_message *message, const char *process_name) {
    if (fxp_runtime.header && is_manager_lost) {
        fxp_terminate();
    }
    if (fxp_runtime.header || message->fd_count != FXB_MAX_FDS ||
        message->head.value > FXL_MODE_STREAMING) {
        return;
    }
    const char *problem = take_descriptors(message);
    if (problem) {
        fxp_send_left_out(problem, errno);
        release_trace();
        return;
    }
    struct fxb_clock clock = message->head.clock;
    bool uses_counter = FXB_HAS_COUNTER && clock.ticks_per_second != 0;
    STORE(fxp_runtime.clock.ticks_per_second, uses_counter ? clock.ticks_per_second : 0);
    fxp_runtime.clock.offset = uses_counter ? clock.offset : 0;
    fxp_runtime.mode = (enum fxl_buffer_mode)message->head.value;
    outlives_manager = (message->head.flags & FXB_OUTLIVES_MANAGER) != 0;
    is_manager_lost = false;
    saves = 0;
    is_saving = false;
    format_buffer(process_name);
}

void fxp_start(const struct fxb_message *message) {
    uint32_t disposition = message->head.value;
    if (!fxp_runtime.header || is_recording()) {
        return;
    }
    if (disposition < FXL_CLEAR_ENTIRE || disposition > FXL_RETAIN) {
        fxp_terminate();
        return;
    }
    if (!fxp_read_patterns(FXP_RUN_PATTERNS, message->fd_count > 0 ? message->fds[0] : -1)) {
        fxp_send_left_out("it cannot read the categories", errno);
        fxp_terminate();
        return;
    }
    if (disposition != FXL_RETAIN) {
        fxp_rolling_clear();
        saves = 0;
        is_saving = false;
    }
    if (disposition == FXL_CLEAR_ENTIRE) {
        STORE(fxp_runtime.header->num_records_dropped, 0);
        fxp_definitions_clear();
    }
    begin_epoch(FXP_RECORDING, fxp_runtime.header->wrapped_count);
    fxp_sites_reset(false);
    fxp_send_packet(
        &(struct fxl_packet){.request = FXL_PACKET_STARTED, .data32 = FXL_FIFO_VERSION});
}

static bool is_save_due(uint32_t wraps) {
    return fxp_runtime.mode == FXL_MODE_STREAMING && !is_saving && wraps != saves;
}

static void send_save(void) {
    is_saving = true;
    fxp_send_packet(&(struct fxl_packet){.request = FXL_PACKET_SAVE_BUFFER,
                                         .data32 = saves,
                                         .data64 = LOAD(fxp_runtime.header->durable_data_end)});
}

bool fxp_request_save(void) {
    uint64_t epoch = LOAD(fxp_runtime.epoch);
    if ((epoch & FXP_RECORDING) == 0 || !is_save_due(fxp_wraps(epoch))) {
        return false;
    }
    if (fxp_has_stragglers(epoch)) {
        return true;
    }
    send_save();
    return false;
}

void fxp_stop(void) {
    if (!is_recording()) {
        return;
    }
    uint64_t epoch = begin_epoch(0, 0);
    for (long nap_ns = FIRST_NAP_NS; fxp_has_stragglers(epoch) || fxp_has_visitors();) {
        nanosleep(&(struct timespec){.tv_nsec = nap_ns}, NULL);
        nap_ns += nap_ns < LONGEST_NAP_NS ? nap_ns : 0;
    }
    fxp_sites_reset(true);
    if (is_save_due(fxp_runtime.header->wrapped_count)) {
        send_save();
    }
    fxp_send_packet(&(struct fxl_packet){.request = FXL_PACKET_STOPPED});
}

void fxp_terminate(void) {
    fxp_stop();
    release_trace();
}

void fxp_lose_manager(void) {
    if (outlives_manager) {
        is_manager_lost = true;
    } else {
        fxp_terminate();
    }
}

static void take_packet(const struct fxl_packet *packet) {
    if (packet->request != FXL_PACKET_BUFFER_SAVED || packet->data16 != 0) {
        fxp_terminate();
    } else if (is_saving && packet->data32 == saves) {
        is_saving = false;
        saves++;
        fxp_make_ready(saves + 1);
    }
}

void fxp_read_fifo(void) {
    while (fxp_runtime.header && !is_manager_lost) {
        struct fxl_packet packet = {0};
        ssize_t length =
            recv(fxp_socket_fd(FXP_FIFO), &packet, sizeof packet, MSG_DONTWAIT | MSG_TRUNC);
        if (length == (ssize_t)sizeof packet) {
            take_packet(&packet);
        } else if (length > 0) {
            fxp_terminate();
        } else if (length < 0 && errno == EAGAIN) {
            return;
        } else if (length == 0 || (errno != EINTR && errno != ECONNRESET)) {
            fxp_lose_manager();
        }
    }
}

bool fxp_expects_packets(void) {
    return fxp_runtime.header && !is_manager_lost;
}

void fxp_disown_trace(void) {
    begin_epoch(0, 0);
    fxp_sites_reset(true);
    release_trace();
}
