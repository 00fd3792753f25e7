#include "manager/folder.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "manager/files.h"

/* A FIFO in the place of a file must not block the open. */
#define OPEN_FLAGS (O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK)

enum {
    LEDGER_VERSION = 1
};

static const char saved_name[] = "saved.fxt";
static const char ledger_name[] = "ledger";

struct head {
    char magic[8];
    uint32_t version; /* also tells the byte order */
    uint32_t is_delivered;
};

static const struct head new_head = {"fxtledgr", LEDGER_VERSION, 0};

struct buffer_name {
    char text[32];
};

static struct buffer_name buffer_name(uint32_t id) {
    struct buffer_name name;
    snprintf(name.text, sizeof name.text, "provider-%" PRIu32 ".buffer", id);
    return name;
}

static uint64_t slot_offset(size_t slot) {
    return ((uint64_t)slot + 1) * sizeof(struct fxm_account);
}

static const char *refuse(const char *reason) {
    errno = 0;
    return reason;
}

/* This kind of lock ends with its process, whatever children that has. */
static const char *open_ledger(struct fxm_folder *folder, const char *path, int flags,
                               struct head *head) {
    folder->fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder->fd < 0) {
        return "cannot open the buffer folder";
    }
    folder->ledger = openat(folder->fd, ledger_name, flags | OPEN_FLAGS, 0600);
    if (folder->ledger < 0) {
        return errno == ENOENT ? refuse("not a buffer folder: it has no file named ledger")
                               : "cannot open the buffer folder's ledger";
    }
    struct flock lock = {.l_type = flags == O_RDONLY ? F_RDLCK : F_WRLCK};
    if (fcntl(folder->ledger, F_SETLK, &lock) != 0 && (errno == EAGAIN || errno == EACCES)) {
        return refuse("the buffer folder is in use by a running process");
    }
    *head = new_head;
    ssize_t length = pread(folder->ledger, head, sizeof *head, 0);
    if (length < 0) {
        return "cannot read the buffer folder's ledger";
    }
    if ((length > 0 && length < (ssize_t)sizeof *head) ||
        memcmp(head, &new_head, offsetof(struct head, is_delivered)) != 0) {
        return refuse("the folder's ledger is not of this version and byte order");
    }
    return NULL;
}

static const char *start_files(struct fxm_folder *folder, const struct head *old, int *saved) {
    struct stat ledger;
    if (fstat(folder->ledger, &ledger) != 0) {
        return "cannot read the buffer folder's ledger";
    }
    if ((uint64_t)ledger.st_size > slot_offset(0) && !old->is_delivered) {
        return refuse("the buffer folder holds an unfinished trace; recover it, then empty it");
    }
    if (ledger.st_size == 0 && faccessat(folder->fd, saved_name, F_OK, 0) == 0) {
        return refuse("the buffer folder holds a saved.fxt that is not from a recording");
    }
    if (ftruncate(folder->ledger, ledger.st_size ? sizeof *old : 0) != 0 ||
        !fxm_write_at(folder->ledger, &new_head, sizeof new_head, 0)) {
        return "cannot write the buffer folder's ledger";
    }
    *saved = openat(folder->fd, saved_name, O_RDWR | O_CREAT | O_TRUNC | OPEN_FLAGS, 0600);
    return *saved < 0 ? "cannot create saved.fxt in the buffer folder" : NULL;
}

const char *fxm_folder_create(struct fxm_folder *folder, const char *path, int *saved) {
    struct head old;
    if (mkdir(path, 0700) != 0 && errno != EEXIST) {
        return "cannot create the buffer folder";
    }
    const char *problem = open_ledger(folder, path, O_RDWR | O_CREAT, &old);
    return problem ? problem : start_files(folder, &old, saved);
}

const char *fxm_folder_open(struct fxm_folder *folder, const char *path, int *saved) {
    struct head head;
    const char *problem = open_ledger(folder, path, O_RDONLY, &head);
    if (problem) {
        return problem;
    }
    *saved = openat(folder->fd, saved_name, O_RDONLY | OPEN_FLAGS);
    return *saved < 0 && errno != ENOENT ? "cannot open saved.fxt in the buffer folder" : NULL;
}

void fxm_folder_close(struct fxm_folder *folder, bool is_delivered) {
    if (is_delivered && folder->ledger >= 0) {
        struct head head = new_head;
        head.is_delivered = 1;
        /* If this fails, the next trace is only told to empty the folder. */
        fxm_write_at(folder->ledger, &head, sizeof head, 0);
    }
    fxm_close(&folder->ledger);
    fxm_close(&folder->fd);
}

bool fxm_folder_store(const struct fxm_folder *folder, size_t slot,
                      const struct fxm_account *account) {
    /* Within one page on this side too. */
    _Alignas(sizeof *account) struct fxm_account copy = *account;
    return folder->fd < 0 || fxm_write_at(folder->ledger, &copy, sizeof copy, slot_offset(slot));
}

bool fxm_folder_load(const struct fxm_folder *folder, size_t slot, struct fxm_account *account) {
    return fxm_read_at(folder->ledger, account, sizeof *account, slot_offset(slot));
}

/* With its blocks reserved, a full disk cannot raise SIGBUS in the provider. */
int fxm_folder_create_buffer(const struct fxm_folder *folder, uint32_t id, uint64_t size) {
    fxm_folder_remove_buffer(folder, id);
    int fd = openat(folder->fd, buffer_name(id).text, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (fd < 0) {
        return -1;
    }
    int error = EINTR;
    while (error == EINTR) {
        error = posix_fallocate(fd, 0, (off_t)size);
    }
    if (error != 0) {
        fxm_close(&fd);
        fxm_folder_remove_buffer(folder, id);
        errno = error;
    }
    return fd;
}

int fxm_folder_open_buffer(const struct fxm_folder *folder, uint32_t id) {
    return openat(folder->fd, buffer_name(id).text, O_RDONLY | OPEN_FLAGS);
}

void fxm_folder_remove_buffer(const struct fxm_folder *folder, uint32_t id) {
    if (folder->fd >= 0) {
        unlinkat(folder->fd, buffer_name(id).text, 0);
    }
}
