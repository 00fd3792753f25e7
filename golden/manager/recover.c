/* Finishes, from a buffer folder, the archive that its manager could not. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "manager/files.h"
#include "manager/state.h"

struct recovery {
    fxtmanager_event_fn *on_event;
    fxtmanager_stats_fn *on_stats;
    void *context;
    struct fxm_folder folder;
    struct fxl_walker *walker;
    struct fxm_archive *archive;
};

static void tell(const struct recovery *recovery, enum fxtmanager_event_kind kind,
                 const struct fxtmanager_provider *provider, const char *text, int error) {
    char line[FXM_FAILURE_BYTES];
    fxm_describe(line, text, error);
    if (recovery->on_event) {
        recovery->on_event(recovery->context,
                           &(struct fxtmanager_event){kind, FXTMANAGER_READY, provider, line});
    }
}

static bool is_sound(const struct fxm_account *account) {
    return account->mode <= FXL_MODE_STREAMING && account->content <= FXM_FRESH &&
           account->buffer_bytes <= FXL_MAX_BUFFER_BYTES &&
           account->durable_taken <= account->buffer_bytes &&
           account->durable_taken % FXT_WORD_BYTES == 0 &&
           account->archive_bytes % FXT_WORD_BYTES == 0 &&
           account->name[FXTMANAGER_MAX_NAME_BYTES] == '\0';
}

/* False after the last, or after a failure. */
static bool load(struct recovery *recovery, size_t slot, struct fxm_account *account) {
    if (!fxm_folder_load(&recovery->folder, slot, account)) {
        if (errno != ENODATA) {
            fxm_archive_fail(recovery->archive, "cannot read the buffer folder's ledger", errno);
        }
        return false;
    }
    if (!is_sound(account)) {
        fxm_archive_fail(recovery->archive, "the buffer folder's ledger is damaged", 0);
    }
    return !recovery->archive->failure;
}

static void copy_saved(struct recovery *recovery) {
    struct fxm_archive *archive = recovery->archive;
    struct fxm_account account;
    struct stat saved = {0};
    for (size_t slot = 0; load(recovery, slot, &account); slot++) {
        if (account.archive_bytes > archive->spooled) {
            archive->spooled = account.archive_bytes;
        }
    }
    if (archive->spooled > 0 &&
        (fstat(archive->spool, &saved) != 0 || (uint64_t)saved.st_size < archive->spooled)) {
        fxm_archive_fail(archive, "the buffer folder's saved.fxt is missing or cut short", 0);
    }
    fxm_archive_deliver(archive);
    fxm_close(&archive->spool);
    if (archive->spooled == 0) {
        fxm_archive_add_word(archive, FXT_MAGIC);
    }
}

static void copy_buffer(struct recovery *recovery, struct fxm_account *account) {
    struct fxtmanager_provider provider = {account->id, account->pid, account->name};
    struct fxm_transfer transfer = {.archive = recovery->archive,
                                    .walker = recovery->walker,
                                    .account = account,
                                    .may_be_running = true,
                                    .fd = fxm_folder_open_buffer(&recovery->folder, account->id)};
    if (transfer.fd < 0) {
        account->faults++;
        tell(recovery, FXTMANAGER_EVENT_FAULT, &provider, "cannot open its buffer", errno);
        return;
    }
    fxm_transfer_rest(&transfer);
    fxm_close(&transfer.fd);
    if (transfer.fault[0] != '\0') {
        account->faults++;
        tell(recovery, FXTMANAGER_EVENT_FAULT, &provider, transfer.fault, 0);
    }
}

static void join(struct recovery *recovery) {
    struct fxm_account account;
    copy_saved(recovery);
    for (size_t slot = 0; load(recovery, slot, &account); slot++) {
        fxm_copy_text(account.name, account.name, strlen(account.name));
        if (account.content != FXM_SPENT) {
            copy_buffer(recovery, &account);
        }
        if (recovery->on_stats) {
            fxm_account_report(&account, recovery->on_stats, recovery->context);
        }
    }
    fxm_archive_flush(recovery->archive);
}

static enum fxtmanager_status recover(struct recovery *recovery, const char *buffer_dir,
                                      fxtmanager_bytes_fn *on_output) {
    struct fxm_archive *archive = recovery->archive;
    int saved = -1;
    const char *problem = fxm_folder_open(&recovery->folder, buffer_dir, &saved);
    if (problem) {
        tell(recovery, FXTMANAGER_EVENT_FAILURE, NULL, problem, errno);
        return FXTMANAGER_ERROR_SYSTEM;
    }
    fxm_archive_open(archive, on_output, recovery->context, saved);
    join(recovery);
    if (archive->failure) {
        tell(recovery, FXTMANAGER_EVENT_FAILURE, NULL, archive->failure, archive->error);
        return FXTMANAGER_ERROR_ABORTED;
    }
    return FXTMANAGER_OK;
}

enum fxtmanager_status fxtmanager_recover(const char *buffer_dir, fxtmanager_bytes_fn *on_output,
                                          fxtmanager_event_fn *on_event,
                                          fxtmanager_stats_fn *on_stats, void *context) {
    struct recovery recovery = {.on_event = on_event,
                                .on_stats = on_stats,
                                .context = context,
                                .folder = FXM_NO_FOLDER,
                                .walker = fxl_walker_new(),
                                .archive = malloc(sizeof *recovery.archive)};
    enum fxtmanager_status status = FXTMANAGER_ERROR_SYSTEM;
    if (recovery.walker && recovery.archive) {
        status = recover(&recovery, buffer_dir, on_output);
    } else {
        tell(&recovery, FXTMANAGER_EVENT_FAILURE, NULL, "cannot recover", ENOMEM);
    }
    fxm_folder_close(&recovery.folder, false);
    fxl_walker_free(recovery.walker);
    free(recovery.archive);
    return status;
}
