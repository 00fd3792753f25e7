#include "ctf/listing.h"

#include <dirent.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static int is_shown(const struct dirent *entry) {
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static bool describe(struct ctf_entry *entry, const char *folder, const char *name,
                     struct fxl_arena *arena) {
    size_t length = strlen(folder);
    size_t size = length + strlen(name) + 2;
    char *path = fxl_arena_take(arena, size, 1);
    if (!path) {
        return false;
    }
    snprintf(path, size, "%s%s%s", folder, folder[length - 1] == '/' ? "" : "/", name);
    entry->file.path = path;
    struct stat info;
    if (lstat(path, &info) == 0 && S_ISDIR(info.st_mode)) {
        entry->kind = CTF_ENTRY_FOLDER;
    } else if (stat(path, &info) != 0) {
        entry->kind = CTF_ENTRY_BROKEN;
        entry->error = errno;
    } else if (S_ISDIR(info.st_mode)) {
        entry->kind = CTF_ENTRY_LINKED_FOLDER;
    } else {
        entry->kind = S_ISREG(info.st_mode) ? CTF_ENTRY_FILE : CTF_ENTRY_OTHER;
        entry->file.size = (uint64_t)info.st_size;
    }
    return true;
}

bool ctf_list(struct ctf_listing *listing, const char *folder, struct fxl_arena *arena,
              struct ctf_report *report) {
    *listing = (struct ctf_listing){0};
    struct dirent **names = NULL;
    int count = scandir(folder, &names, is_shown, by_name);
    if (count < 0) {
        return ctf_fail(report, folder, "cannot list it: %s", strerror(errno));
    }
    listing->entries = fxl_arena_take(arena, (size_t)count, sizeof *listing->entries);
    bool done = listing->entries != NULL;
    for (int i = 0; i < count; i++) {
        if (done) {
            struct ctf_entry *entry = &listing->entries[listing->count++];
            done = describe(entry, folder, names[i]->d_name, arena);
            if (entry->kind == CTF_ENTRY_FILE && strcmp(names[i]->d_name, "metadata") == 0) {
                listing->metadata = entry;
            }
        }
        free(names[i]);
    }
    free((void *)names);
    return done || ctf_fail_memory(report, folder);
}

bool ctf_may_have_files(const char *folder) {
    DIR *entries = opendir(folder);
    if (!entries) {
        return true;
    }
    bool found = false;
    for (const struct dirent *entry; !found && (entry = readdir(entries));) {
        struct stat info;
        found = is_shown(entry) &&
                (fstatat(dirfd(entries), entry->d_name, &info, 0) != 0 || !S_ISDIR(info.st_mode));
    }
    closedir(entries);
    return found;
}
