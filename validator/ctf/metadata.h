/* The file named "metadata": tells its language, unwraps its packets and has it parsed. */
#ifndef FXL_CTF_METADATA_H
#define FXL_CTF_METADATA_H

#include "ctf/report.h"
#include "ctf/schema.h"

/* Whether a file that starts with these bytes is meant as metadata of some version of CTF. */
bool ctf_is_metadata(const uint8_t *bytes, size_t length);
bool ctf_is_packet(const uint8_t *bytes, size_t length);

/* Fills the schema and reports faults under the name `file`. Returns whether streams can be decoded
 * with it, which some errors leave possible. The caller frees the schema's arena either way.
 * `length` is at most CTF_MAX_METADATA_BYTES. */
bool ctf_read_metadata(struct ctf_schema *schema, const char *file, const uint8_t *bytes,
                       size_t length, struct ctf_report *report);

#endif
