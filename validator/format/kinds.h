/* The end of enum fxt_kind, which the public header leaves open. */
#ifndef FXL_FXT_KINDS_H
#define FXL_FXT_KINDS_H

#include <fxtlint/record.h>

#define FXL_LAST_KIND FXT_KIND_BARE_LARGE_BLOB

#endif
