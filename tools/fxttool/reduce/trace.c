#include "fxttool/reduce/trace.h"

#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/words.h"
#include "format/layout.h"
#include "input/temporary.h"

static bool map_file(struct trace *trace, struct job *job, int fd) {
    struct stat file;
    if (fstat(fd, &file) != 0) {
        job_complain(job, "%s", strerror(errno));
        return false;
    }
    if (file.st_size == 0) {
        job_complain(job, "it is empty, so there is nothing to reduce");
        return false;
    }
    size_t length = (size_t)file.st_size;
    errno = EFBIG;
    void *bytes = (off_t)length == file.st_size ? mmap(NULL, length, PROT_READ, MAP_PRIVATE, fd, 0)
                                                : MAP_FAILED;
    if (bytes == MAP_FAILED) {
        job_complain(job, "cannot map it into memory: %s", strerror(errno));
        return false;
    }
    *trace =
        (struct trace){.bytes = bytes, .length = length, .is_mapped = true, .anchor = NO_ANCHOR};
    return true;
}

static bool copy_input(struct job *job, int fd) {
    for (uint64_t size = 0;;) {
        const uint8_t *bytes = NULL;
        size_t length = 0;
        enum fxl_input_status status = job_read(job, &bytes, &length);
        if (status == FXL_INPUT_MORE) {
            int error = fxl_append_to_temporary(fd, size, bytes, length);
            if (error) {
                job_complain(job, "cannot copy it to a temporary file: %s", strerror(error));
                return false;
            }
            size += length;
            continue;
        }
        if (status != FXL_INPUT_END) {
            job_complain(job, "%s", fxl_input_problem(job->input));
        }
        if (status != FXL_INPUT_CORRUPT || !fxl_input_damage(job->input).can_resume) {
            return status != FXL_INPUT_FAILED;
        }
        fxl_input_resume(job->input);
    }
}

bool trace_load(struct trace *trace, struct job *job) {
    int fd = fxl_input_plain_file(job->input);
    if (fd >= 0) {
        return map_file(trace, job, fd);
    }
    fd = fxl_temporary_file();
    if (fd < 0) {
        job_complain(job, "cannot make a temporary file: %s", strerror(errno));
        return false;
    }
    bool ok = copy_input(job, fd) && map_file(trace, job, fd);
    close(fd);
    return ok;
}

uint64_t trace_word(const struct trace *trace, size_t at) {
    return fxl_load(trace->bytes + at, trace->big_endian);
}

struct fxl_outcome trace_feed(void *context, struct fxtlint_parser *parser, bool again) {
    (void)again;
    const struct trace *trace = context;
    enum fxtlint_status status = FXTLINT_AGAIN;
    while (status == FXTLINT_AGAIN) {
        status = fxtlint_parser_push(parser, trace->bytes, trace->length);
        if (status == FXTLINT_OK || status == FXTLINT_ENOUGH) {
            status = fxtlint_parser_finish(parser, FXTLINT_END_OF_INPUT, NULL);
        }
    }
    return (struct fxl_outcome){status, fxtlint_parser_failure(parser)};
}

struct framing {
    struct trace *trace;
    struct fxl_budget *budget;
    size_t end; /* of the last record */
};

static bool add_gap(struct framing *framing, size_t end) {
    struct trace *trace = framing->trace;
    if (end == framing->end) {
        return true;
    }
    struct piece *gaps = fxl_grow(framing->budget, trace->gaps, &trace->gap_capacity,
                                  trace->gap_count + 1, sizeof *gaps);
    if (!gaps) {
        return false;
    }
    trace->gaps = gaps;
    gaps[trace->gap_count++] = (struct piece){framing->end, end - framing->end, false};
    return true;
}

/* A record that its header does not lead past, such as a large one that is cut, is left in a gap.
 */
static bool take_record(void *context, const struct fxt_record *record) {
    struct framing *framing = context;
    struct trace *trace = framing->trace;
    const struct fxt_source *source = &record->source;
    size_t at = (size_t)source->offset;
    trace->big_endian = trace->records == 0 ? source->big_endian : trace->big_endian;
    if (at < framing->end || source->size > trace->length - at ||
        source->size != fxl_record_words(trace_word(trace, at)) * FXT_WORD_BYTES) {
        return true;
    }
    bool ok = add_gap(framing, at);
    framing->end = at + (size_t)source->size;
    trace->records++;
    return ok;
}

const char *trace_frame(struct trace *trace, uint64_t table_memory, struct fxl_budget *budget) {
    struct framing framing = {trace, budget, 0};
    struct fxtlint_parser *parser = fxtlint_parser_new(NULL, &framing);
    if (!parser) {
        return "out of memory";
    }
    fxtlint_parser_set(parser, FXTLINT_OPTION_TIMELINE, 0);
    fxtlint_parser_set(parser, FXTLINT_OPTION_TABLE_MEMORY, table_memory);
    fxtlint_parser_on_record(parser, take_record, NULL);
    enum fxtlint_status status = trace_feed(trace, parser, false).status;
    fxtlint_parser_free(parser);
    if (status == FXTLINT_OK && add_gap(&framing, trace->length)) {
        return NULL;
    }
    return status == FXTLINT_LIMIT ? "its definitions are past the parser's limit"
                                   : "out of memory";
}

struct piece trace_piece(const struct trace *trace, size_t at) {
    size_t low = 0;
    for (size_t high = trace->gap_count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (trace->gaps[middle].at + trace->gaps[middle].length <= at) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    struct piece gap =
        low < trace->gap_count ? trace->gaps[low] : (struct piece){.at = trace->length};
    if (at >= gap.at) {
        size_t end = gap.at + gap.length;
        return (struct piece){at, at < end ? end - at : 0, false};
    }
    /* An edit can change the framing, so a caller's offset need not start a record. */
    size_t room = gap.at - at;
    uint64_t words = room >= FXT_WORD_BYTES ? fxl_record_words(trace_word(trace, at)) : 0;
    bool fits = words > 0 && words <= room / FXT_WORD_BYTES;
    return (struct piece){at, fits ? (size_t)words * FXT_WORD_BYTES : room, fits};
}

void trace_free(struct trace *trace, struct fxl_budget *budget) {
    if (trace->is_mapped) {
        munmap(trace->bytes, trace->length);
    } else {
        fxl_release(budget, trace->bytes, trace->length);
    }
    fxl_release(budget, trace->gaps, trace->gap_capacity * sizeof *trace->gaps);
    *trace = (struct trace){0};
}
