#include "common/output.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/program.h"
#include "common/unnamed.h"
#include "core/array.h"

enum {
    MOST_LINKS = 40,
    LONGEST_LINK = 4096
};

static const int ending_signals[] = {SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGXCPU};

/* The outputs whose file has a temporary name. Changed only while those signals are blocked. */
static struct output *unfinished;

static void remove_unfinished(int number) {
    for (const struct output *output = unfinished; output != NULL; output = output->next) {
        unlink(output->temporary);
    }
    (void)signal(number, SIG_DFL);
    (void)raise(number);
}

/* A signal that is ignored, as under nohup, or that the program handles, is left alone. */
static void catch_ending_signals(void) {
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        struct sigaction action;
        if (sigaction(ending_signals[i], NULL, &action) == 0 && action.sa_handler == SIG_DFL) {
            action.sa_handler = remove_unfinished;
            sigfillset(&action.sa_mask);
            sigaction(ending_signals[i], &action, NULL);
        }
    }
}

static sigset_t block_ending_signals(void) {
    sigset_t blocked;
    sigset_t before;
    sigemptyset(&blocked);
    for (size_t i = 0; i < COUNT_OF(ending_signals); i++) {
        sigaddset(&blocked, ending_signals[i]);
    }
    sigprocmask(SIG_BLOCK, &blocked, &before);
    return before;
}

/* The path of `name` as seen from the folder that holds `path`. */
static char *beside(const char *path, const char *name) {
    const char *slash = strrchr(path, '/');
    size_t folder = slash == NULL || name[0] == '/' ? 0 : (size_t)(slash - path) + 1;
    size_t size = folder + strlen(name) + 1;
    char *joined = malloc(size);
    if (joined != NULL) {
        snprintf(joined, size, "%.*s%s", (int)folder, path, name);
    }
    return joined;
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static char *follow_links(const char *path) {
    char *current = strdup(path);
    for (int hops = 0; current != NULL && hops < MOST_LINKS; hops++) {
        char link[LONGEST_LINK + 1];
        ssize_t length = readlink(current, link, LONGEST_LINK);
        if (length < 0) {
            break;
        }
        link[length] = '\0';
        char *next = beside(current, link);
        free(current);
        current = next;
    }
    return current;
}

static bool same_file(const struct stat *a, const struct stat *b) {
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static mode_t default_mode(void) {
    mode_t mask = umask(0);
    umask(mask);
    return 0666 & ~mask;
}

/* Returns the descriptor, or -1. */
static int open_named(struct output *output) {
    char *temporary = beside(output->target, ".partial-XXXXXX");
    if (temporary == NULL) {
        return -1;
    }
    sigset_t before = block_ending_signals();
    catch_ending_signals();
    int fd = mkstemp(temporary);
    if (fd >= 0) {
        output->temporary = temporary;
        output->next = unfinished;
        unfinished = output;
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    if (fd < 0) {
        free(temporary);
    }
    return fd;
}

/* `replaced` is NULL for a new file. */
static void open_staged(struct output *output, const struct stat *replaced) {
    char *folder = beside(output->target, ".");
    int fd = folder != NULL ? unnamed_open(folder) : -1;
    free(folder);
    fd = fd >= 0 ? fd : open_named(output);
    if (fd < 0) {
        return;
    }
    output->is_staged = true;
    /* Only root can give a file away, and some file systems have no permissions: both may fail. */
    if (replaced != NULL && fchown(fd, replaced->st_uid, replaced->st_gid) != 0) {
        errno = 0;
    }
    (void)fchmod(fd, replaced != NULL ? replaced->st_mode & 0777 : default_mode());
    output->stream = fdopen(fd, "wb");
    if (output->stream == NULL) {
        close(fd);
    }
}

/* A file behind /dev/fd may have no name. On macOS those entries are no links, and never give one.
 */
static bool is_nameless(const char *target) {
    static const char folder[] = "/dev/fd/";
    struct stat status;
    return stat(target, &status) != 0 || strncmp(target, folder, sizeof folder - 1) == 0;
}

/* Leaves `stream` NULL and errno set if it fails. */
static void open_path(struct output *output, const char *path) {
    struct stat existing;
    struct stat other;
    bool exists = stat(path, &existing) == 0;
    if (!exists && (errno != ENOENT || path[0] == '\0')) {
        return;
    }
    if (exists && fstat(STDOUT_FILENO, &other) == 0 && S_ISREG(other.st_mode) &&
        same_file(&existing, &other)) {
        output->stream = stdout; /* /dev/stdout, perhaps opened for appending */
        return;
    }
    output->target = follow_links(path);
    if (output->target == NULL) {
        return;
    }
    if (!exists) {
        open_staged(output, NULL);
    } else if (!S_ISREG(existing.st_mode) || is_nameless(output->target)) {
        output->stream = fopen(path, "wb");
    } else if (access(output->target, W_OK) == 0) {
        open_staged(output, &existing);
    }
}

static void note_error(struct output *output) {
    if (output->error == 0) {
        output->error = errno != 0 ? errno : EIO;
    }
}

/* A link cannot replace a file, so that takes a second name for a moment. No other file in the
 * folder has this inode's number. */
static bool replace_target(const struct output *output, int fd) {
    struct stat file;
    char name[32];
    if (fstat(fd, &file) != 0) {
        return false;
    }
    snprintf(name, sizeof name, ".partial-%" PRIx64, (uint64_t)file.st_ino);
    char *path = beside(output->target, name);
    sigset_t before = block_ending_signals();
    bool is_linked = path != NULL && unnamed_link(fd, path);
    bool is_replaced = is_linked && rename(path, output->target) == 0;
    int error = errno;
    if (is_linked && !is_replaced) {
        unlink(path);
    }
    sigprocmask(SIG_SETMASK, &before, NULL);
    free(path);
    errno = error;
    return is_replaced;
}

static void name_unnamed(struct output *output) {
    int fd = fileno(output->stream);
    if (!unnamed_link(fd, output->target) && (errno != EEXIST || !replace_target(output, fd))) {
        note_error(output);
    }
}

static void settle_temporary(struct output *output, bool keep) {
    sigset_t before = block_ending_signals();
    if (keep && rename(output->temporary, output->target) != 0) {
        note_error(output);
        keep = false;
    }
    if (!keep) {
        unlink(output->temporary);
    }
    struct output **link = &unfinished;
    while (*link != output) {
        link = &(*link)->next;
    }
    *link = output->next;
    sigprocmask(SIG_SETMASK, &before, NULL);
}

static void report_error(const struct output *output) {
    if (output->error != 0 && output->error != EPIPE) {
        complain(output->program, "cannot write %s: %s", output->name, strerror(output->error));
    }
}

static bool close_output(struct output *output, bool keep) {
    if (output->stream != NULL && output->stream != stdout && output->stream != stderr &&
        fclose(output->stream) != 0) {
        note_error(output);
    }
    if (output->temporary != NULL) {
        settle_temporary(output, keep && output->error == 0);
    }
    report_error(output);
    bool written = output->error == 0;
    if (output->compressor != NULL) {
        output->compression->destroy(output->compressor);
    }
    free(output->temporary);
    free(output->target);
    *output = (struct output){0};
    return written;
}

bool output_open(struct output *output, const char *program, const char *path) {
    if (path == NULL || strcmp(path, "-") == 0) {
        *output = (struct output){.stream = stdout, .program = program, .name = "standard output"};
        return true;
    }
    *output = (struct output){.program = program, .name = path};
    open_path(output, path);
    if (output->stream == NULL) {
        note_error(output);
        return close_output(output, false);
    }
    return true;
}

bool output_open_compressing(struct output *output, const char *program, const char *path) {
    const struct compression *compression = path != NULL ? compression_for(path) : NULL;
    if (compression != NULL && compression->refusal != NULL) {
        complain(program, "cannot write %s: %s", path, compression->refusal);
        return false;
    }
    if (!output_open(output, program, path)) {
        return false;
    }
    if (compression != NULL) {
        output->compression = compression;
        output->compressor = compression->create();
        output->error = output->compressor == NULL ? ENOMEM : 0;
    }
    return output->error == 0 || close_output(output, false);
}

static void compress(struct output *output, const uint8_t *bytes, size_t length, bool last) {
    if (output->error == 0 &&
        !output->compression->put(output->compressor, output->stream, bytes, length, last)) {
        output->error = ENOMEM; /* with valid arguments, zlib and zstd fail only for memory */
    }
}

bool output_write(struct output *output, const uint8_t *bytes, size_t length) {
    if (output->compressor != NULL) {
        compress(output, bytes, length, false);
    } else {
        fwrite(bytes, 1, length, output->stream);
    }
    return output_ok(output);
}

void output_open_stderr(struct output *output, const char *program) {
    *output = (struct output){.stream = stderr, .program = program, .name = "standard error"};
}

static const char *last_part(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

static bool find_folder(const struct output *output, struct stat *status) {
    char *folder = beside(output->target, ".");
    bool is_found = folder != NULL && stat(folder, status) == 0;
    free(folder);
    return is_found;
}

bool output_is_same_place(const struct output *one, const struct output *other) {
    struct stat here;
    struct stat there;
    if (!one->is_staged || !other->is_staged) {
        return one->stream != NULL && one->stream == other->stream;
    }
    return strcmp(last_part(one->target), last_part(other->target)) == 0 &&
           find_folder(one, &here) && find_folder(other, &there) && same_file(&here, &there);
}

bool output_ok(struct output *output) {
    if (ferror(output->stream)) {
        note_error(output);
    }
    return output->error == 0;
}

bool output_finish(struct output *output) {
    if (output->compressor != NULL) {
        compress(output, NULL, 0, true);
        (void)output_ok(output); /* while errno holds the cause */
        output->compression->destroy(output->compressor);
        output->compressor = NULL;
    }
    (void)fflush(output->stream);
    return output_ok(output);
}

/* The stream is replaced, since it might still write what it holds after the file was shortened. */
int output_reclaim(struct output *output) {
    int fd = output->is_staged ? dup(fileno(output->stream)) : -1;
    FILE *stream = fd >= 0 ? fdopen(fd, "wb") : NULL;
    if (stream == NULL) {
        if (fd >= 0) {
            close(fd);
        }
        return -1;
    }
    (void)fclose(output->stream);
    report_error(output);
    output->stream = stream;
    output->error = 0;
    return fd;
}

bool output_commit(struct output *output) {
    if (output_finish(output) && output->is_staged && fsync(fileno(output->stream)) != 0 &&
        errno != EINVAL) {
        note_error(output);
    }
    if (output->error == 0 && output->is_staged && output->temporary == NULL) {
        name_unnamed(output);
    }
    return close_output(output, true);
}

void output_discard(struct output *output) {
    if (output->stream != NULL) {
        (void)output_ok(output);
        close_output(output, false);
    }
}
