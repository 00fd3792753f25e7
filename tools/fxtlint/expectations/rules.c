#include "expectations/rules.h"

/* clang-format off */
const struct fxtlint_rule expectation_rules[EXPECTATION_RULE_COUNT] = {
    [MISSING_EVENT] = {
        .id = "missing-event",
        .severity = FXTLINT_ERROR,
        .summary = "no event has a name that --require asks for",
        .check = "For each `--require GLOB`, the name of some event in the trace matches.",
        .harm = "The trace is valid, but does not show the work that it is meant to show.",
        .fix = "Check the name's spelling, that its category is recorded, and that the code ran "
               "while tracing was on.",
    },
    [FORBIDDEN_EVENT] = {
        .id = "forbidden-event",
        .severity = FXTLINT_ERROR,
        .summary = "an event has a name that --forbid rules out",
        .check = "No event's name matches a `--forbid GLOB`.",
        .harm = "The program did something that it is expected not to do.",
        .fix = "Open the trace at the event's time and thread, to see what led to it.",
    },
    [SLOW_SLICE] = {
        .id = "slow-slice",
        .severity = FXTLINT_ERROR,
        .summary = "a slice takes longer than --max-duration allows",
        .check = "For each `--max-duration GLOB=TIME`, no slice whose name matches is longer. A "
                 "slice is a complete event, or a duration or async begin with its end.",
        .harm = "The program missed a deadline.",
        .fix = "Open the trace at the slice's time and thread, to see what it waited for. On a "
               "busy machine, judge the median with `fxttool diff` instead.",
    },
};
/* clang-format on */
