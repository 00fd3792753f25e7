#include "fxt/recovery/state.h"

#include "format/encoder.h"

static bool put(void *recovery, const uint8_t *bytes, size_t length) {
    fxl_output(recovery, bytes, length);
    return true;
}

void fxl_put_record(struct fxtlint_recovery *recovery, struct fxt_record record) {
    const struct fxl_sink sink = {put, recovery, recovery->big_endian};
    struct fxl_misfit misfit;
    fxl_encode(&record, &sink, &misfit);
}
