/* Which members of a record its kind uses. */
#ifndef FXW_MEMBERS_H
#define FXW_MEMBERS_H

#include <fxtlint/record.h>

enum fxw_member {
    FXW_TIMESTAMP = 1,
    FXW_THREAD_REF = 2,
    FXW_CATEGORY_REF = 4,
    FXW_NAME_REF = 8,
    FXW_NAME_TEXT = 16,
    FXW_ARGUMENTS = 32,
    FXW_PAYLOAD = 64,
    FXW_METADATA = 128 /* belongs to no provider */
};

unsigned fxw_members(enum fxt_kind kind);

#endif
