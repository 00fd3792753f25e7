/* What is kept of a trace that could not be finished. Definitions precede their uses, so any run of
 * whole records from the start is a valid trace. */
#include <inttypes.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/numbers.h"
#include "format/layout.h"
#include "fxttool/record/record.h"

enum {
    /* Of a file that has filled its disk, so that the program can still write. */
    FREED_SHARE = 8,
    MOST_FREED_BYTES = 64 << 20,
    WORDS_PER_READ = 8192
};

static uint64_t end_of_whole_records(int fd, uint64_t size) {
    uint64_t words[WORDS_PER_READ];
    uint64_t end = 0;
    for (ssize_t got = 0; (got = pread(fd, words, sizeof words, (off_t)end)) >= FXT_WORD_BYTES;) {
        for (uint64_t at = 0; at < (uint64_t)got / FXT_WORD_BYTES;) {
            uint64_t length = fxl_record_words(words[at]);
            if (length == 0 || length > (size - end) / FXT_WORD_BYTES) {
                return end;
            }
            at += length;
            end += length * FXT_WORD_BYTES;
        }
    }
    return end;
}

/* Returns the size that is left, or 0. Room is freed first, since reading the file takes time. */
static uint64_t shorten(int fd, bool has_failed, bool is_compressed) {
    struct stat file;
    if (fstat(fd, &file) != 0) {
        return 0;
    }
    uint64_t size = (uint64_t)file.st_size;
    size -= has_failed ? fxl_min(size / FREED_SHARE, MOST_FREED_BYTES) : 0;
    if (ftruncate(fd, (off_t)size) != 0) {
        return 0;
    }
    size = is_compressed ? size : end_of_whole_records(fd, size);
    return ftruncate(fd, (off_t)size) == 0 ? size : 0;
}

void salvage_trace(struct job *job) {
    struct output *output = &job->output;
    bool is_compressed = output->compression != NULL;
    bool has_failed = !output_finish(output);
    int fd = output_reclaim(output);
    uint64_t size = fd >= 0 ? shorten(fd, has_failed, is_compressed) : 0;
    if (size > FXT_WORD_BYTES && output_commit(output)) {
        complain(job->program, "%s keeps the start of the trace, %" PRIu64 " bytes%s",
                 job->output_path, size,
                 is_compressed ? "; fxttool recover mends its end, if that is cut" : "");
    }
}
