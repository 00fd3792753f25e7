/* A provider's trace buffer: a header, then the durable region and two rolling halves. */
#ifndef FXL_PROVIDER_LAYOUT_H
#define FXL_PROVIDER_LAYOUT_H

#include <stdint.h>

#include "fxtlint/format.h"

#define FXL_BUFFER_MAGIC UINT64_C(0x627566ee68656164)
#define FXL_MAX_BUFFER_BYTES (UINT64_C(1) << 32)

enum {
    FXL_BUFFER_VERSION = 0,
    FXL_BUFFER_PAGE_BYTES = 4096,
    FXL_MAX_DURABLE_BYTES = 1 << 20
};

/* As the header has them. The controller's numbers are one higher. */
enum fxl_buffer_mode {
    FXL_MODE_ONESHOT = 0,
    FXL_MODE_CIRCULAR = 1,
    FXL_MODE_STREAMING = 2
};

/* In the byte order of the machine that wrote it. An end counts from the start of its region. */
struct fxl_buffer_header {
    _Alignas(8) uint64_t magic;
    uint16_t version;
    uint8_t buffering_mode;
    uint8_t reserved1;
    uint32_t wrapped_count;
    uint64_t total_size;
    uint64_t durable_buffer_size;
    uint64_t rolling_buffer_size;
    uint64_t durable_data_end;
    uint64_t rolling_data_end[2];
    uint64_t num_records_dropped;
    uint64_t reserved[7];
};
_Static_assert(sizeof(struct fxl_buffer_header) == 128, "the header has no padding");

/* What a buffer of this size sets aside for definitions. */
static inline uint64_t fxl_durable_bytes_for(uint64_t total_size) {
    return total_size / 16 < FXL_MAX_DURABLE_BYTES ? total_size / 16 : FXL_MAX_DURABLE_BYTES;
}

/* A buffer is "chunked" if its first two records are a two-word initialization and the string
 * record that defines FXL_FILLER_INDEX as FXL_FILLER_NAME. Its provider then promises, for every
 * moment: the header is up to date, an end of 0 means empty, each region holds whole records up to
 * its end, and a blob of that name only covers unused space. */
#define FXL_FILLER_NAME "fxttrace.filler"
enum {
    FXL_FILLER_INDEX = 1
};

/* The header of a filler of 1 to FXT_MAX_RECORD_WORDS words. */
static inline uint64_t fxl_filler_header(uint64_t words) {
    return fxt_field_put(FXT_F_RECORD_TYPE, FXT_RECORD_BLOB) |
           fxt_field_put(FXT_F_RECORD_SIZE, words) |
           fxt_field_put(FXT_F_BLOB_NAME, FXL_FILLER_INDEX) |
           fxt_field_put(FXT_F_BLOB_LENGTH, (words - 1) * FXT_WORD_BYTES) |
           fxt_field_put(FXT_F_BLOB_TYPE, FXT_BLOB_DATA);
}

#endif
