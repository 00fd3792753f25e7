#include "provider/fifo.h"

#include <errno.h>
#include <inttypes.h>
#include <linux/sockios.h>
#include <string.h>
#include <sys/ioctl.h>

#include "provider/archive.h"

enum {
    PACKETS_PER_STEP = 64
};

static void check_entry(struct trial *trial, struct fxl_entry entry) {
    struct fxl_fifo_fault fault;
    REQUIRE(trial, fxl_fifo_check(&trial->session.rules, &entry, &fault), "%s: %s",
            fxl_fifo_rules[fault.rule].id, fault.message);
}

void fifo_note(struct trial *trial, enum fxl_entry_kind kind, uint32_t data32, uint64_t data64) {
    check_entry(trial, fxl_command_entry(kind, 0, 0, data32, data64));
}

void fifo_expect_closing(struct trial *trial) {
    trial->session.phase = PHASE_TERMINATING;
    fifo_note(trial, FXL_ENTRY_TERMINATE, 0, 0);
}

static void log_packet(struct trial *trial, const char *sender, const struct fxl_packet *packet) {
    static const char *const names[] = {"request 0", "STARTED", "SAVE_BUFFER", "STOPPED", "ALERT"};
    const char *other = packet->request == FXL_PACKET_BUFFER_SAVED ? "BUFFER_SAVED" : "unknown";
    trial_log(trial, "%-9s %s %u %" PRIu32 " %" PRIu64, sender,
              packet->request < COUNT_OF(names) ? names[packet->request] : other, packet->data16,
              packet->data32, packet->data64);
}

void fifo_send(struct trial *trial, struct fxl_packet packet) {
    if (!trial->is_decided) {
        log_packet(trial, "manager:", &packet);
        (void)send(trial->session.fifo, &packet, sizeof packet, MSG_DONTWAIT | MSG_NOSIGNAL);
    }
}

static void reply(struct trial *trial) {
    struct session *session = &trial->session;
    struct fxl_packet packet = session->last_save;
    packet.request = FXL_PACKET_BUFFER_SAVED;
    check_entry(trial, fxl_packet_entry(FXL_ENTRY_FROM_MANAGER, 0, 0, &packet, sizeof packet));
    fifo_send(trial, packet);
    session->owes_reply = false;
    session->has_replied = true;
}

void fifo_release(struct trial *trial) {
    trial->session.withholds = false;
    if (trial->session.owes_reply) {
        archive_check_held(trial);
        reply(trial);
    }
}

static void take_save(struct trial *trial, const struct fxl_packet *packet) {
    struct session *session = &trial->session;
    int unread = 0;
    REQUIRE(trial,
            !session->has_replied || ioctl(session->fifo, SIOCOUTQ, &unread) != 0 || unread == 0,
            "SAVE_BUFFER comes while the last BUFFER_SAVED lies unread in the FIFO");
    session->last_save = *packet;
    archive_save(trial);
    session->saves++;
    session->owes_reply = true;
    if (!session->withholds) {
        reply(trial);
    }
}

static void take_packet(struct trial *trial, const struct fxl_packet *packet, size_t length) {
    struct session *session = &trial->session;
    log_packet(trial, "provider:", packet);
    check_entry(trial, fxl_packet_entry(FXL_ENTRY_FROM_PROVIDER, 0, 0, packet, length));
    if (trial->is_decided) {
        return;
    }
    if (packet->request == FXL_PACKET_STARTED) {
        fifo_note(trial, FXL_ENTRY_HEADER, 0, archive_head(trial).header.durable_buffer_size);
        session->phase = session->phase == PHASE_STARTING ? PHASE_STARTED : session->phase;
    } else if (packet->request == FXL_PACKET_STOPPED) {
        session->phase = session->phase == PHASE_STOPPING ? PHASE_STOPPED : session->phase;
        session->owes_stopped = false;
        archive_stop(trial);
    } else if (packet->request == FXL_PACKET_SAVE_BUFFER) {
        take_save(trial, packet);
    } else {
        session->last_alert = *packet;
        session->alerts++;
    }
}

static bool has_hung_up(int fd) {
    struct pollfd hangup = {.fd = fd};
    return poll(&hangup, 1, 0) == 1;
}

void fifo_take_packets(struct trial *trial, const char *awaited) {
    struct session *session = &trial->session;
    for (int i = 0; i < PACKETS_PER_STEP && !trial->is_decided && session->fifo >= 0; i++) {
        struct fxl_packet packet = {0};
        ssize_t length = recv(session->fifo, &packet, sizeof packet, MSG_DONTWAIT | MSG_TRUNC);
        if (length < 0 && errno == EAGAIN) {
            return;
        }
        /* After a reset, what the provider sent before it closed is still to be read. */
        if (length < 0) {
            continue;
        }
        if (length > 0 || !has_hung_up(session->fifo)) {
            take_packet(trial, &packet, (size_t)length);
        } else if (session->phase == PHASE_TERMINATING) {
            trial_log(trial, "provider: closes the FIFO");
            close_fd(&session->fifo);
        } else {
            trial_miss(trial, awaited, "the provider closed the FIFO");
        }
    }
}
