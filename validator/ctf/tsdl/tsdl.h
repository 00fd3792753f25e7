/* TSDL, the metadata language of CTF 1.8. Sections are those of specification 1.8.3. */
#ifndef FXL_CTF_TSDL_H
#define FXL_CTF_TSDL_H

#include "ctf/report.h"
#include "ctf/schema.h"

/* Where the text of one metadata packet starts. */
struct tsdl_piece {
    size_t in_text;
    size_t in_file;
};

struct tsdl_source {
    const char *file;
    const char *text;
    size_t length;
    bool is_cut; /* and reported as such, so an early end is no further fault */

    /* For metadata in packets. */
    const struct tsdl_piece *pieces;
    size_t piece_count;
    const uint8_t *uuid;
    bool big_endian;
};

/* Returns whether streams can be decoded with the schema. */
bool tsdl_parse(struct ctf_schema *schema, const struct tsdl_source *source,
                struct ctf_report *report);

#endif
