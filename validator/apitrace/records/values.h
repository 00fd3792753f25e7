/* The values of an apitrace call, as the arguments of its slice. */
#ifndef FXL_APITRACE_RECORDS_VALUES_H
#define FXL_APITRACE_RECORDS_VALUES_H

#include "apitrace/call.h"
#include "records/flatten.h"

void flatten_apitrace_call(struct flattener *flat, const struct apitrace_call *call);

#endif
