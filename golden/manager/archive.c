#include "manager/archive.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "core/numbers.h"
#include "manager/files.h"

void fxm_archive_open(struct fxm_archive *archive, fxtmanager_bytes_fn *on_output, void *context,
                      int spool) {
    memset(archive, 0, offsetof(struct fxm_archive, staging));
    archive->on_output = on_output;
    archive->context = context;
    archive->spool = spool;
}

void fxm_archive_fail(struct fxm_archive *archive, const char *failure, int error) {
    if (!archive->failure) {
        archive->failure = failure;
        archive->error = error;
    }
}

static void hand_over(struct fxm_archive *archive, size_t length) {
    if (!archive->on_output(archive->context, archive->staging, length)) {
        archive->has_output_failed = true;
        fxm_archive_fail(archive, "the output took no more", 0);
    }
}

bool fxm_archive_flush(struct fxm_archive *archive) {
    size_t length = archive->staged;
    archive->staged = 0;
    if (archive->failure || length == 0) {
        return !archive->failure;
    }
    if (archive->spool < 0) {
        hand_over(archive, length);
    } else if (fxm_write_at(archive->spool, archive->staging, length, archive->spooled)) {
        archive->spooled += length;
    } else {
        fxm_archive_fail(archive, "cannot write the saved data", errno);
    }
    return !archive->failure;
}

bool fxm_archive_add(struct fxm_archive *archive, const void *bytes, size_t length) {
    for (size_t done = 0; done < length && !archive->failure;) {
        size_t room = FXM_STAGING_BYTES - archive->staged;
        size_t part = length - done < room ? length - done : room;
        memcpy(archive->staging + archive->staged, (const uint8_t *)bytes + done, part);
        archive->staged += part;
        done += part;
        if (part == room) {
            fxm_archive_flush(archive);
        }
    }
    return !archive->failure;
}

bool fxm_archive_add_word(struct fxm_archive *archive, uint64_t word) {
    return fxm_archive_add(archive, &word, sizeof word);
}

bool fxm_archive_deliver(struct fxm_archive *archive) {
    while (fxm_archive_flush(archive) && archive->delivered < archive->spooled) {
        uint64_t left = archive->spooled - archive->delivered;
        size_t length = left < FXM_STAGING_BYTES ? (size_t)left : FXM_STAGING_BYTES;
        if (fxm_read_at(archive->spool, archive->staging, length, archive->delivered)) {
            hand_over(archive, length);
            archive->delivered += length;
        } else {
            fxm_archive_fail(archive, "cannot read the saved data", errno);
        }
    }
    return !archive->failure;
}

void fxm_archive_salvage(struct fxm_archive *archive) {
    while (!archive->has_output_failed && archive->delivered < archive->committed) {
        size_t length = (size_t)fxl_min(archive->committed - archive->delivered, FXM_STAGING_BYTES);
        if (!fxm_read_at(archive->spool, archive->staging, length, archive->delivered)) {
            return;
        }
        /* The spool may have filled the disk that the output is on. */
        (void)fallocate(archive->spool, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE,
                        (off_t)archive->delivered, (off_t)length);
        hand_over(archive, length);
        archive->delivered += length;
    }
}
