/* A buffer folder: what a trace needs to outlive its manager.
 *
 *   saved.fxt           the archive so far
 *   ledger              a head, then each slot's account
 *   provider-ID.buffer  the buffer of a provider that is still in the trace
 *
 * Data is appended to saved.fxt, and storing an account then commits it. So saved.fxt counts up to
 * the highest `archive_bytes`, and the buffers hold all that comes after. */
#ifndef FXM_FOLDER_H
#define FXM_FOLDER_H

#include "manager/ledger.h"

/* Both are -1 without a folder, and then storing and removing do nothing. */
struct fxm_folder {
    int fd;
    int ledger;
};

#define FXM_NO_FOLDER ((struct fxm_folder){-1, -1})

/* Both return NULL and the descriptor of saved.fxt, or what is wrong, with errno set or 0. */
const char *fxm_folder_create(struct fxm_folder *folder, const char *path, int *saved);
const char *fxm_folder_open(struct fxm_folder *folder, const char *path, int *saved);

/* With `is_delivered`, the next trace may take the folder. */
void fxm_folder_close(struct fxm_folder *folder, bool is_delivered);

/* False, with errno set. A slot past the last is ENODATA. */
bool fxm_folder_store(const struct fxm_folder *folder, size_t slot,
                      const struct fxm_account *account);
bool fxm_folder_load(const struct fxm_folder *folder, size_t slot, struct fxm_account *account);

/* A descriptor, or -1 and errno. */
int fxm_folder_create_buffer(const struct fxm_folder *folder, uint32_t id, uint64_t size);
int fxm_folder_open_buffer(const struct fxm_folder *folder, uint32_t id);

void fxm_folder_remove_buffer(const struct fxm_folder *folder, uint32_t id);

#endif
