#ifndef FXL_APITRACE_RECORDS_RECORDS_H
#define FXL_APITRACE_RECORDS_RECORDS_H

#include "records/reading.h"

/* See `give_records` in readers/reader.h. */
bool fxl_apitrace_give_records(struct fxl_reading *reading);

#endif
