/* The packets that a provider sends. Fields are judged before the order. */
#include <errno.h>

#include "manager/state.h"

/* The FIFO is still read, and the buffer is taken when it closes. */
static void expel(struct fxtmanager *manager, struct fxm_provider *provider, const char *fault) {
    fxm_report_fault(manager, provider, fault);
    fxm_terminate_provider(manager, provider);
}

static void send_reply(struct fxtmanager *manager, struct fxm_provider *provider) {
    if (!provider->owes_reply) {
        return;
    }
    provider->owes_reply = false;
    if (send(provider->fifo.fd, &provider->reply, sizeof provider->reply,
             MSG_DONTWAIT | MSG_NOSIGNAL) >= 0) {
        fxm_transcribe_packet(manager, provider, FXL_ENTRY_FROM_MANAGER, &provider->reply,
                              sizeof provider->reply);
    } else if (errno != EPIPE && errno != ECONNRESET) {
        expel(manager, provider, "its FIFO has no room for BUFFER_SAVED");
    }
}

static void take_started(struct fxtmanager *manager, struct fxm_provider *provider,
                         const struct fxl_packet *packet) {
    if (packet->data32 != FXL_FIFO_VERSION) {
        provider->is_ignored = true;
        expel(manager, provider, "STARTED has an unknown version, so its data is ignored");
    } else if (packet->data64 != 0) {
        expel(manager, provider, "STARTED has an unused field that is not 0");
    } else if (!provider->owes_started) {
        fxm_report_fault(manager, provider, "STARTED answers no start");
    } else {
        provider->owes_started = false;
        provider->phase = provider->phase == FXM_STARTING ? FXM_STARTED : provider->phase;
        fxm_account_of(manager, provider)->content = FXM_FRESH;
        fxm_commit(manager, provider);
    }
}

static void take_stopped(struct fxtmanager *manager, struct fxm_provider *provider,
                         const struct fxl_packet *packet) {
    if (packet->data32 != 0 || packet->data64 != 0) {
        expel(manager, provider, "STOPPED has an unused field that is not 0");
    } else if (provider->phase == FXM_STOPPING) {
        provider->phase = FXM_STOPPED;
        provider->owes_started = false;
        if (manager->writes_results) {
            fxm_account_of(manager, provider)->has_reported = true;
            fxm_take_buffer(manager, provider, false);
        }
    } else if (provider->phase != FXM_TERMINATING) {
        fxm_report_fault(manager, provider, "STOPPED answers no stop");
    }
}

static void save(struct fxtmanager *manager, struct fxm_provider *provider,
                 const struct fxl_packet *packet) {
    struct fxm_transfer transfer = fxm_transfer_for(manager, provider);
    if (!fxm_transfer_half(&transfer, packet)) {
        expel(manager, provider, transfer.fault);
        return;
    }
    if (transfer.fault[0] != '\0') {
        fxm_report_fault(manager, provider, transfer.fault);
    }
    fxm_commit(manager, provider);
    provider->owes_reply = !manager->archive.failure;
    provider->reply = *packet;
    provider->reply.request = FXL_PACKET_BUFFER_SAVED;
}

static void take_save(struct fxtmanager *manager, struct fxm_provider *provider,
                      const struct fxl_packet *packet) {
    const struct fxm_account *account = fxm_account_of(manager, provider);
    if (account->mode != FXL_MODE_STREAMING) {
        fxm_report_fault(manager, provider, "SAVE_BUFFER came in a mode other than streaming");
    } else if (provider->phase == FXM_STOPPED || account->content == FXM_SPENT) {
        fxm_report_fault(manager, provider, "SAVE_BUFFER came while it was stopped");
    } else if (provider->owes_reply) {
        expel(manager, provider, "SAVE_BUFFER came before the reply to the last one");
    } else if (packet->data32 != account->saves) {
        expel(manager, provider, "SAVE_BUFFER has a wrap count out of sequence");
    } else {
        save(manager, provider, packet);
    }
}

/* So that the transcript's reader can judge a save's durable end. */
static void transcribe_header(struct fxtmanager *manager, struct fxm_provider *provider) {
    struct fxl_buffer buffer = {fxl_read_descriptor, &provider->buffer,
                                fxm_account_of(manager, provider)->buffer_bytes};
    struct fxl_buffer_head head;
    if (fxl_read_head(&buffer, &head) && head.usable) {
        fxm_transcribe_command(manager, provider, FXL_ENTRY_HEADER, 0,
                               head.header.durable_buffer_size);
    }
}

static void take_packet(struct fxtmanager *manager, struct fxm_provider *provider,
                        const struct fxl_packet *packet, size_t length) {
    if (manager->on_transcript && packet->request == FXL_PACKET_SAVE_BUFFER &&
        packet->data32 == 0) {
        transcribe_header(manager, provider);
    }
    fxm_transcribe_packet(manager, provider, FXL_ENTRY_FROM_PROVIDER, packet, length);
    if (length != sizeof *packet) {
        expel(manager, provider, "a packet is not 16 bytes long");
    } else if (packet->request == FXL_PACKET_ALERT) {
        fxm_take_alert(manager, packet);
    } else if (packet->request < FXL_PACKET_STARTED || packet->request > FXL_PACKET_STOPPED) {
        expel(manager, provider, "a packet has an unknown request");
    } else if (packet->data16 != 0) {
        expel(manager, provider, "a packet's reserved field is not 0");
    } else if (packet->request == FXL_PACKET_STARTED) {
        take_started(manager, provider, packet);
    } else if (packet->request == FXL_PACKET_STOPPED) {
        take_stopped(manager, provider, packet);
    } else {
        take_save(manager, provider, packet);
    }
}

/* The reply waits for the packets that are queued, so a save that did not wait for it shows. */
enum fxm_flow fxm_read_fifo(struct fxtmanager *manager, struct fxm_provider *provider) {
    enum fxm_flow flow = FXM_MORE;
    for (int i = 0; i < FXM_BATCH && flow == FXM_MORE && !provider->is_ignored; i++) {
        struct fxl_packet packet = {0};
        ssize_t length = recv(provider->fifo.fd, &packet, sizeof packet, MSG_DONTWAIT | MSG_TRUNC);
        if (length > 0) {
            take_packet(manager, provider, &packet, (size_t)length);
        } else if (length == 0 || errno != ECONNRESET) { /* a reset comes ahead of the packets */
            flow = length < 0 && errno == EAGAIN ? FXM_DRY : FXM_CLOSED;
        }
    }
    send_reply(manager, provider);
    return provider->is_ignored ? FXM_CLOSED : flow;
}
