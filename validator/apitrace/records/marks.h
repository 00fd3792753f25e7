/* What an apitrace call means for a timeline, which only its function's name tells. */
#ifndef FXL_APITRACE_RECORDS_MARKS_H
#define FXL_APITRACE_RECORDS_MARKS_H

#include "apitrace/call.h"

enum apitrace_mark {
    MARK_NONE,
    MARK_FRAME_END,
    MARK_GROUP_PUSH,
    MARK_GROUP_POP
};

enum apitrace_mark apitrace_mark_of(struct apitrace_text function);

#endif
