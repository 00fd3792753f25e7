#include "readers/reader.h"

#include <string.h>
#include <sys/stat.h>

#include "core/array.h"
#include "core/sniff.h"
#include "core/words.h"

/* In the order in which they are asked, and in which their rules are listed. */
static const struct fxl_reader *const readers[] = {
    &fxl_fxt_reader,  &fxl_apitrace_reader, &fxl_buffer_reader,
    &fxl_fifo_reader, &fxl_ctf_reader,      NULL,
};

const struct fxl_reader *fxl_reader_at(size_t index) {
    return index < COUNT_OF(readers) ? readers[index] : NULL;
}

const struct fxl_reader *fxl_reader_of_input(struct fxl_input *input) {
    const struct fxl_reader *const *reader = readers;
    while (*reader != NULL && ((*reader)->recognises == NULL || !(*reader)->recognises(input))) {
        reader++;
    }
    return *reader;
}

const struct fxl_reader *fxl_reader_of_folder(const char *path) {
    const struct fxl_reader *const *reader = readers;
    while (*reader != NULL &&
           ((*reader)->is_trace_folder == NULL || !(*reader)->is_trace_folder(path))) {
        reader++;
    }
    return *reader;
}

const struct fxl_reader *fxl_reader_of(const char *path, struct fxl_input *input) {
    struct stat info;
    if (strcmp(path, "-") == 0 || stat(path, &info) != 0 || !S_ISDIR(info.st_mode)) {
        return fxl_reader_of_input(input);
    }
    const struct fxl_reader *reader = fxl_reader_of_folder(path);
    return reader != NULL ? reader : &fxl_ctf_reader;
}

/* Each file of a tar archive starts at a multiple of the header's size. */
static bool tar_starts_with_fxt(struct fxl_input *input) {
    const uint8_t *bytes = NULL;
    size_t length = fxl_input_peek(input, FXL_MAX_PEEK, &bytes);
    for (size_t at = 0; at < FXL_MAX_PEEK && at + FXT_WORD_BYTES <= length;
         at += FXL_TAR_HEADER_BYTES) {
        if (fxl_load(bytes + at, false) == FXT_MAGIC || fxl_load(bytes + at, true) == FXT_MAGIC) {
            return true;
        }
    }
    return false;
}

const char *fxl_archive_refusal(struct fxl_input *input) {
    if (fxl_reader_of_input(input) != NULL) {
        return NULL;
    }
    const uint8_t *bytes = NULL;
    size_t length = fxl_input_peek(input, FXL_TAR_HEADER_BYTES, &bytes);
    bool is_refused = fxl_starts_tar(bytes, length) && !tar_starts_with_fxt(input);
    return is_refused ? "this is " FXL_TAR_NAME "; " FXL_TAR_ADVICE : NULL;
}

const struct fxl_reader *fxl_run_check(const struct fxl_reader *reader, struct fxl_check *check) {
    reader = reader != NULL ? reader : fxl_reader_of_input(check->input);
    const char *refusal = reader == NULL ? fxl_archive_refusal(check->input) : NULL;
    reader = reader != NULL ? reader : &fxl_fxt_reader;
    if (refusal != NULL) {
        fxl_text_add(&check->failure, "%s", refusal);
        check->foreign = true;
        return reader;
    }
    bool converts = check->observer != NULL && !reader->holds_fxt;
    if (check->input != NULL && !reader->rewinds && !converts) {
        fxl_input_read_once(check->input);
    }
    check->reporter.rules = reader->rules;
    check->reporter.counts = check->counts;
    check->reporter.on_finding = check->on_finding;
    check->reporter.context = check->context;
    check->reporter.max_per_rule = check->options.max_per_rule;
    check->reporter.notes = check->options.notes;
    reader->check(check);
    if (converts && check->failure.length == 0 && !check->reporter.stopped) {
        fxl_observe_converted(reader, check);
    }
    for (size_t i = 0; i < reader->rule_count; i++) {
        if (check->counts[i] != 0) {
            check->on_count(check->context, &reader->rules[i], check->counts[i]);
        }
    }
    return reader;
}
