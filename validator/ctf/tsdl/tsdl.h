/* TSDL, the metadata language of CTF 1.8. Sections are those of specification 1.8.3. */
#ifndef FXL_CTF_TSDL_H
#define FXL_CTF_TSDL_H

#include "ctf/schema.h"
#include "ctf/text.h"

/* Returns whether streams can be decoded with the schema. */
bool tsdl_parse(struct ctf_schema *schema, const struct ctf_text *source,
                struct ctf_report *report);

#endif
