/* One provider's way through a session. */
#include <errno.h>
#include <poll.h>
#include <string.h>

#include "manager/files.h"
#include "manager/state.h"

struct fxm_transfer fxm_transfer_for(struct fxtmanager *manager,
                                     const struct fxm_provider *provider) {
    return (struct fxm_transfer){.archive = &manager->archive,
                                 .walker = manager->walker,
                                 .account = fxm_account_of(manager, provider),
                                 .fd = provider->buffer};
}

void fxm_commit(struct fxtmanager *manager, const struct fxm_provider *provider) {
    struct fxm_account *account = fxm_account_of(manager, provider);
    if (!fxm_archive_flush(&manager->archive)) {
        return;
    }
    account->archive_bytes = manager->archive.committed = manager->archive.spooled;
    if (!fxm_folder_store(&manager->folder, provider->slot, account)) {
        fxm_archive_fail(&manager->archive, "cannot write the buffer folder's ledger", errno);
    }
}

static bool make_descriptors(struct fxtmanager *manager, struct fxm_provider *provider,
                             uint64_t buffer_bytes, int *fds) {
    int ends[2] = {-1, -1};
    provider->buffer =
        manager->folder.fd >= 0
            ? fxm_folder_create_buffer(&manager->folder, provider->info.id, buffer_bytes)
            : fxb_buffer_file(buffer_bytes);
    if (provider->buffer < 0 || socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0) {
        return false;
    }
    provider->fifo.fd = ends[0];
    fds[FXB_BUFFER_FD] = provider->buffer;
    fds[FXB_FIFO_FD] = ends[1];
    fds[FXB_PATTERNS_FD] = fxm_session_patterns(&manager->settings, provider->name);
    return fds[FXB_PATTERNS_FD] >= 0 && fxm_watch(manager, &provider->fifo);
}

/* After a failure the buffer's file stays, for recovery. */
static void release(struct fxtmanager *manager, struct fxm_provider *provider) {
    fxm_unwatch(manager, &provider->fifo);
    fxm_close(&provider->buffer);
    if (!manager->archive.failure) {
        fxm_folder_remove_buffer(&manager->folder, provider->info.id);
    }
    provider->phase = FXM_OUTSIDE;
}

static bool admit(struct fxtmanager *manager, struct fxm_provider *provider, int *fds) {
    struct fxm_account account = {.pid = provider->info.pid,
                                  .buffer_bytes =
                                      fxm_buffer_bytes_for(&manager->settings, provider->name),
                                  .id = provider->info.id,
                                  .mode = (uint8_t)manager->settings.mode};
    memcpy(account.name, provider->name, sizeof account.name);
    if (!make_descriptors(manager, provider, account.buffer_bytes, fds) ||
        !fxm_ledger_open(&manager->ledger, &account, &provider->slot)) {
        fxm_report_failure(manager, provider, "it is left out, for want of a buffer", errno);
        release(manager, provider);
        return false;
    }
    provider->phase = FXM_STOPPED;
    provider->has_run = provider->owes_started = provider->owes_reply = false;
    provider->is_ignored = provider->has_given_up = false;
    return true;
}

void fxm_enroll(struct fxtmanager *manager, struct fxm_provider *provider, bool is_new) {
    enum fxtmanager_state state = manager->state;
    struct fxb_message offer = {.head = {FXB_INITIALIZE,
                                         manager->folder.fd >= 0 ? FXB_OUTLIVES_MANAGER : 0,
                                         manager->settings.mode, manager->clock},
                                .fds = {-1, -1, -1},
                                .fd_count = FXB_MAX_FDS};
    bool joins = state != FXTMANAGER_READY && state != FXTMANAGER_TERMINATING &&
                 !manager->archive.failure && admit(manager, provider, offer.fds);
    bool starts = joins && (state == FXTMANAGER_STARTING || state == FXTMANAGER_STARTED);
    if (is_new) {
        fxm_send(manager, provider,
                 &(struct fxb_message){.head = {.type = FXB_REGISTERED, .value = starts}});
    }
    if (joins) {
        fxm_transcribe_command(manager, provider, FXL_ENTRY_INITIALIZE, manager->settings.mode,
                               fxm_account_of(manager, provider)->buffer_bytes);
        fxm_send(manager, provider, &offer);
    }
    fxm_close(&offer.fds[FXB_FIFO_FD]);
    fxm_close(&offer.fds[FXB_PATTERNS_FD]);
    if (starts) {
        fxm_start_provider(manager, provider, FXTMANAGER_CLEAR_ENTIRE);
    }
}

void fxm_start_provider(struct fxtmanager *manager, struct fxm_provider *provider,
                        enum fxtmanager_disposition disposition) {
    struct fxm_transfer transfer = fxm_transfer_for(manager, provider);
    struct fxb_message command = {.head = {.type = FXB_START}, .fd_count = 1};
    command.fds[0] = fxm_run_patterns(&manager->settings, provider->name, &manager->additional);
    if (command.fds[0] < 0) {
        fxm_report_failure(manager, provider, "it cannot be started", errno);
        fxm_terminate_provider(manager, provider);
        return;
    }
    command.head.value =
        transfer.account->content == FXM_SPENT ? FXTMANAGER_CLEAR_ENTIRE : disposition;
    if (!provider->has_run) {
        transfer.account->content = FXM_UNTRIED;
    } else if (command.head.value != FXL_RETAIN) {
        fxm_expect_clear(&transfer, (enum fxl_disposition)command.head.value);
    }
    fxm_commit(manager, provider);
    provider->phase = FXM_STARTING;
    provider->has_run = provider->owes_started = true;
    fxm_transcribe_command(manager, provider, FXL_ENTRY_START, command.head.value, 0);
    fxm_send(manager, provider, &command);
    fxb_close_fds(&command);
}

void fxm_stop_provider(struct fxtmanager *manager, struct fxm_provider *provider) {
    if (provider->phase == FXM_STARTING || provider->phase == FXM_STARTED) {
        provider->phase = FXM_STOPPING;
        fxm_transcribe_command(manager, provider, FXL_ENTRY_STOP, 0, 0);
        fxm_send(manager, provider, &(struct fxb_message){.head = {.type = FXB_STOP}});
    }
}

void fxm_terminate_provider(struct fxtmanager *manager, struct fxm_provider *provider) {
    if (provider->phase != FXM_OUTSIDE && provider->phase != FXM_TERMINATING) {
        provider->phase = FXM_TERMINATING;
        fxm_transcribe_command(manager, provider, FXL_ENTRY_TERMINATE, 0, 0);
        fxm_send(manager, provider, &(struct fxb_message){.head = {.type = FXB_TERMINATE}});
    }
}

void fxm_take_buffer(struct fxtmanager *manager, struct fxm_provider *provider,
                     bool may_be_running) {
    struct fxm_transfer transfer = fxm_transfer_for(manager, provider);
    transfer.may_be_running = may_be_running;
    if (provider->is_ignored) {
        transfer.account->content = FXM_SPENT;
    } else if (!manager->archive.failure) {
        fxm_transfer_rest(&transfer);
    }
    if (transfer.fault[0] != '\0') {
        fxm_report_fault(manager, provider, transfer.fault);
    }
    fxm_commit(manager, provider);
}

void fxm_dismiss(struct fxtmanager *manager, struct fxm_provider *provider) {
    if (provider->phase == FXM_OUTSIDE) {
        return;
    }
    bool has_closed = poll(&(struct pollfd){.fd = provider->fifo.fd}, 1, 0) > 0;
    /* What it has sent still counts, and it can send no more. */
    shutdown(provider->fifo.fd, SHUT_RD);
    while (fxm_read_fifo(manager, provider) == FXM_MORE) {
    }
    fxm_terminate_provider(manager, provider);
    fxm_transcribe_command(manager, provider, FXL_ENTRY_CLOSE, 0, 0);
    fxm_take_buffer(manager, provider, !has_closed);
    release(manager, provider);
    fxm_ledger_close(&manager->ledger, provider->slot);
}
