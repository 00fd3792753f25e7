/* The metadata of CTF 2: a JSON text sequence (RFC 7464) of fragments. */
#ifndef FXL_CTF_CTF2_H
#define FXL_CTF_CTF2_H

#include "ctf/schema.h"
#include "ctf/text.h"

enum {
    CTF2_SEPARATOR = 0x1e
};

/* Returns whether streams can be decoded with the schema. */
bool ctf2_parse(struct ctf_schema *schema, const struct ctf_text *source,
                struct ctf_report *report);

#endif
