/* What a manager takes from the buffer: each saved half, and the rest at the end. */
#ifndef CONFORM_PROVIDER_ARCHIVE_H
#define CONFORM_PROVIDER_ARCHIVE_H

#include "provider/trial.h"

/* Fails the trial unless the header is valid, and has the mode that was asked for. */
struct fxl_buffer_head archive_head(struct trial *trial);

/* Takes what `last_save` offers. */
void archive_save(struct trial *trial);
/* Fails the trial if the half whose reply is withheld has changed. */
void archive_check_held(struct trial *trial);

void archive_stop(struct trial *trial);
void archive_clear(struct trial *trial, unsigned disposition);

/* Appends the records since the last clear, as the header's ends give them. */
void archive_collect(struct trial *trial, struct fxt_text_buffer *records);

/* Fuchsia's manager reads the oneshot region, and a half whose end is 0, up to a word of size 0.
 * Fails the trial if that would take it past the end. */
void archive_check_walk(struct trial *trial);

#endif
