/* The entries of a folder whose names do not start with a dot, in the order of their bytes. */
#ifndef FXL_CTF_LISTING_H
#define FXL_CTF_LISTING_H

#include "core/arena.h"
#include "ctf/window.h"

enum ctf_entry_kind {
    CTF_ENTRY_FILE,   /* a regular file, or a link to one */
    CTF_ENTRY_FOLDER, /* never a link, so there can be no loop */
    CTF_ENTRY_LINKED_FOLDER,
    CTF_ENTRY_BROKEN, /* it cannot be looked at; `error` says why */
    CTF_ENTRY_OTHER
};

struct ctf_entry {
    struct ctf_file file;
    enum ctf_entry_kind kind;
    int error;
};

struct ctf_listing {
    struct ctf_entry *entries;
    size_t count;
    const struct ctf_entry *metadata; /* NULL if no file has that name */
};

/* False if the job was given up. */
bool ctf_list(struct ctf_listing *listing, const char *folder, struct fxl_arena *arena,
              struct ctf_report *report);

/* False if it holds only folders. Cheaper than a listing. */
bool ctf_may_have_files(const char *folder);

#endif
