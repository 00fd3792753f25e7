/* Runs the reader of any format, and checks what must hold of any run. */
#ifndef FUZZ_HARNESS_CHECKING_H
#define FUZZ_HARNESS_CHECKING_H

#include "harness/harness.h"
#include "readers/reader.h"

struct check_result {
    uint64_t input_length;
    uint64_t shown;
    uint64_t counted;
    uint64_t errors;
    uint64_t records;
    bool failed;
};

/* Shows every finding, notes too. The input must be plain, and recognised by this reader. */
struct check_result check_with(const struct fxl_reader *reader, struct fxt_bytes input,
                               uint64_t table_memory);

#endif
