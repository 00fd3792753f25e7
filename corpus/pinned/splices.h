#ifndef CORPUS_PINNED_SPLICES_H
#define CORPUS_PINNED_SPLICES_H

#include "harness/inputs.h"
#include "text/buffer.h"

/* Starts as zeros, apart from the first two members. */
struct splicer {
    input_fn *take;
    void *context;
    struct fxt_text_buffer words; /* of the inputs so far */
};

/* Gives `take` many seeded variants of the input, made with words of the earlier inputs too. */
input_fn splice_input;

#endif
