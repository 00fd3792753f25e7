/* The output buffer, and how it is flushed. */
#include "core/words.h"
#include "writer/state.h"

#define STAMP_VALID (UINT64_C(1) << 63)

bool fxw_can_stamp(const struct fxtwriter *writer) {
    return !writer->failed && writer->blob_rest == 0 &&
           writer->sink.big_endian == fxl_host_is_big_endian();
}

void fxw_restamp(struct fxtwriter *writer) {
    writer->hot.stamp = fxw_can_stamp(writer) ? writer->history | STAMP_VALID : FXW_STAMP_BLOCKED;
}

static size_t room(const struct fxtwriter *writer) {
    return (size_t)(writer->hot.end - writer->hot.cursor);
}

enum fxtwriter_status fxw_io_status(struct fxtwriter *writer) {
    return fxw_refuse_if(writer, writer->failed, FXTWRITER_IO_ERROR, "a flush failed");
}

enum fxtwriter_status fxw_ready(struct fxtwriter *writer) {
    FXW_TRY(fxw_io_status(writer));
    return fxw_refuse_if(writer, writer->blob_rest != 0, FXTWRITER_MISUSE,
                         "a large blob is not complete");
}

enum fxtwriter_status fxtwriter_flush(struct fxtwriter *writer) {
    size_t length = (size_t)(writer->hot.cursor - writer->buffer);
    if (writer->flush && length && !writer->failed) {
        writer->failed = !writer->flush(writer->context, writer->buffer, length);
        writer->flushed += length;
        writer->hot.cursor = writer->buffer;
        fxw_restamp(writer);
    }
    return fxw_io_status(writer);
}

/* Flushing first keeps a record in one piece whenever the buffer can hold it. */
enum fxtwriter_status fxw_make_room(struct fxtwriter *writer, uint64_t words) {
    if (words <= room(writer) / FXT_WORD_BYTES) {
        return FXTWRITER_OK;
    }
    FXW_TRY(fxw_refuse_if(writer, !writer->flush, FXTWRITER_FULL, "the buffer is full"));
    return fxtwriter_flush(writer);
}

bool fxw_put(void *context, const uint8_t *bytes, size_t length) {
    struct fxtwriter *writer = context;
    while (length > room(writer)) {
        size_t part = room(writer);
        memcpy(writer->hot.cursor, bytes, part);
        writer->hot.cursor += part;
        bytes += part;
        length -= part;
        if (fxtwriter_flush(writer) != FXTWRITER_OK) {
            return false;
        }
    }
    memcpy(writer->hot.cursor, bytes, length);
    writer->hot.cursor += length;
    return !writer->failed;
}

uint64_t fxtwriter_size(const struct fxtwriter *writer) {
    return writer->flushed + (uint64_t)(writer->hot.cursor - writer->buffer);
}
