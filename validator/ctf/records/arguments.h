/* What each type of CTF field becomes as an argument. */
#ifndef FXL_CTF_RECORDS_ARGUMENTS_H
#define FXL_CTF_RECORDS_ARGUMENTS_H

#include "ctf/walk.h"
#include "records/flatten.h"

/* The caller has named the value. */
void ctf_flatten_value(struct flattener *flat, const struct ctf_value *value);

#endif
