#ifndef FXL_APITRACE_RECORDS_RECORDS_H
#define FXL_APITRACE_RECORDS_RECORDS_H

#include "records/reading.h"

#define APITRACE_NOTE_CATEGORY "note"

enum {
    APITRACE_NS_PER_CALL = 1000
};

/* See `give_records` in readers/reader.h. */
bool fxl_apitrace_give_records(struct fxl_reading *reading);

#endif
