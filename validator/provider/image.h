/* A buffer image as the archive that a manager should make of it. */
#ifndef FXL_PROVIDER_IMAGE_H
#define FXL_PROVIDER_IMAGE_H

#include "core/memory.h"
#include "core/reporter.h"
#include "input/parse.h"
#include "provider/snapshot.h"

/* What is wrong with the image itself, or is worth a note. */
struct fxl_image_fault {
    enum fxl_buffer_rule rule;
    uint64_t record;
    uint64_t offset;
    uint64_t length; /* of the bytes that are left out for it */
    struct fxl_text message;
};

/* Where the archive goes: to a parser or to recovery. A parser gets a buffer-full event wherever
 * records are missing, not only for counted drops. */
struct fxl_image_sink {
    struct fxtlint_parser *parser;
    struct fxtlint_recovery *recovery;
    /* Called in the first pass alone. Returns false to stop. */
    bool (*on_fault)(void *context, const struct fxl_image_fault *fault);
    void *fault_context;
    fxl_progress_fn *on_progress; /* may be NULL */
    void *progress_context;
};

struct fxl_image {
    struct fxl_snapshot snapshot;
    struct fxl_buffer_head head;
    struct fxl_plan plan;
    struct fxl_walker *walker;
    const char *container_problem;
    struct fxl_text failure;
    unsigned passes;
    bool loss_marked;
    uint64_t added_records; /* in the archive, but not from the image */
    /* Where each run of the archive lies in the image. */
    struct fxl_budget budget;
    struct fxl_run *runs;
    size_t run_count;
    size_t run_capacity;
};

bool fxl_is_image(struct fxl_input *input);

/* Returns false with `failure` set. Either way, close it. `memory` is 0 for the default. */
bool fxl_image_open(struct fxl_image *image, struct fxl_input *input, uint64_t memory);
void fxl_image_close(struct fxl_image *image);

/* Pushes the archive and finishes, twice if the sink asks. */
struct fxl_outcome fxl_image_feed(struct fxl_image *image, const struct fxl_image_sink *sink);

/* Gives the place in the image of what has been pushed. A buffer-full event that was added lies at
 * FXL_IMAGE_DROPS_OFFSET. */
struct fxl_locator fxl_image_locator(const struct fxl_image *image);
#define FXL_IMAGE_DROPS_OFFSET offsetof(struct fxl_buffer_header, num_records_dropped)

#endif
