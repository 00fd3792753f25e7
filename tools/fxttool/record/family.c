/* The program shares this process's group, so that it can use the terminal. Its descendants
 * therefore cannot be signalled as a group, and are looked up. */
#include <dirent.h>
#include <stdlib.h>
#include <string.h>

#include "core/memory.h"
#include "fxttool/record/record.h"

struct process {
    pid_t pid;
    pid_t parent;
};

/* 0 if it is gone. The name before the parent may hold any character. */
static pid_t parent_of(pid_t pid) {
    char text[256];
    snprintf(text, sizeof text, "/proc/%ld/stat", (long)pid);
    FILE *file = fopen(text, "r");
    if (!file) {
        return 0;
    }
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    const char *name_end = strrchr(text, ')');
    size_t skipped = strlen(") S ");
    return name_end && strlen(name_end) > skipped ? (pid_t)strtol(name_end + skipped, NULL, 10) : 0;
}

static struct process *list_processes(size_t *count) {
    struct process *all = NULL;
    size_t capacity = 0;
    DIR *folder = opendir("/proc");
    if (!folder) {
        return NULL;
    }
    for (struct dirent *entry = readdir(folder); entry; entry = readdir(folder)) {
        pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);
        struct process *grown = fxl_grow(NULL, all, &capacity, *count + 1, sizeof *all);
        if (!grown) {
            break;
        }
        all = grown;
        if (pid > 0) {
            all[(*count)++] = (struct process){pid, parent_of(pid)};
        }
    }
    closedir(folder);
    return all;
}

void signal_family(pid_t head, int number) {
    size_t count = 0;
    struct process *all = list_processes(&count);
    size_t found = 0; /* descendants move to the front, parents first */
    for (size_t next = 0; next <= found; next++) {
        pid_t parent = next == 0 ? head : all[next - 1].pid;
        kill(parent, number);
        for (size_t i = found; i < count; i++) {
            if (all[i].parent == parent) {
                struct process child = all[i];
                all[i] = all[found];
                all[found++] = child;
            }
        }
    }
    free(all);
}
