/* A stream file, seen through a buffer that moves and grows on demand. */
#ifndef FXL_CTF_WINDOW_H
#define FXL_CTF_WINDOW_H

#include "ctf/report.h"

enum {
    CTF_SLACK_BYTES = 16 /* readable after the bytes of a window, so that any load is a word */
};

/* A file is opened for each read, so that thousands can be merged with no descriptor held. */
struct ctf_file {
    const char *path;
    uint64_t size;
    const uint8_t *bytes; /* if not NULL, read in place of the path */
    uint64_t start;       /* of the first packet that is read */
};

/* Start with {.report = REPORT, .usual_size = BYTES}. */
struct ctf_window {
    struct ctf_report *report;
    size_t usual_size;
    const struct ctf_file *file;
    uint8_t *bytes;
    size_t capacity;
    uint64_t start; /* in the file */
    size_t length;
    /* The zeros that end the file start between these two. */
    uint64_t data_end;
    uint64_t zeros_start;
};

/* Each function that returns false has given the job up. */
bool ctf_file_read(const struct ctf_file *file, uint64_t offset, uint8_t *bytes, size_t length,
                   struct ctf_report *report);

void ctf_window_open(struct ctf_window *window, const struct ctf_file *file);
void ctf_window_free(struct ctf_window *window);

/* Makes the window hold `length` bytes from `offset` on, or as many as the file has. */
bool ctf_window_cover(struct ctf_window *window, uint64_t offset, size_t length);

/* Copies bytes that the file has, without moving the window. */
bool ctf_window_peek(const struct ctf_window *window, uint64_t offset, uint8_t *bytes,
                     size_t length);

/* The first offset in [from, to) that holds `byte`, or `to`. */
uint64_t ctf_window_find(struct ctf_window *window, uint64_t from, uint64_t to, uint8_t byte);
bool ctf_window_is_zero(struct ctf_window *window, uint64_t from, uint64_t to);

/* Whether the file has only zeros from here on. However often it is asked, it reads them once. */
bool ctf_window_rest_is_zero(struct ctf_window *window, uint64_t offset);

#endif
