/* The benchmark's events for LTTng-UST. LTTng reads this file several times. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER bench
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "lttng_points.h"

#if !defined(BENCH_LTTNG_POINTS_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define BENCH_LTTNG_POINTS_H

#include <lttng/tracepoint.h>

LTTNG_UST_TRACEPOINT_EVENT(bench, begin, LTTNG_UST_TP_ARGS(), LTTNG_UST_TP_FIELDS())
LTTNG_UST_TRACEPOINT_EVENT(bench, end, LTTNG_UST_TP_ARGS(), LTTNG_UST_TP_FIELDS())
LTTNG_UST_TRACEPOINT_EVENT(bench, with_id, LTTNG_UST_TP_ARGS(long, number),
                           LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(int64_t, id, number)))
LTTNG_UST_TRACEPOINT_EVENT(bench, two, LTTNG_UST_TP_ARGS(long, first, long, second),
                           LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(int64_t, a, first)
                                                   lttng_ust_field_integer(int64_t, b, second)))
LTTNG_UST_TRACEPOINT_EVENT(
    bench, three, LTTNG_UST_TP_ARGS(long, number),
    LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(int32_t, x, (int32_t)number)
                            lttng_ust_field_integer(int32_t, y, (int32_t)number)
                                lttng_ust_field_integer(int32_t, z, (int32_t)number)))
LTTNG_UST_TRACEPOINT_EVENT(bench, text, LTTNG_UST_TP_ARGS(const char *, value),
                           LTTNG_UST_TP_FIELDS(lttng_ust_field_string(path, value)))

#endif

#include <lttng/tracepoint-event.h>
