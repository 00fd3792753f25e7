/* The values of an apitrace call, as the arguments of its slice. */
#ifndef TOOLS_FXTTOOL_CONVERT_APITRACE_VALUES_H
#define TOOLS_FXTTOOL_CONVERT_APITRACE_VALUES_H

#include "apitrace/call.h"
#include "fxttool/convert/flatten.h"

void flatten_apitrace_call(struct flattener *flat, const struct apitrace_call *call);

#endif
