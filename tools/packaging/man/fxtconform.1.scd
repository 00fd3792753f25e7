# NAME

fxtconform - test an implementation of the Fuchsia trace format

@SYNOPSIS@

# DESCRIPTION

Runs _COMMAND_, an adapter around the library under test, once for each case,
with the case on standard input. {} in an argument stands for the case's path.

A reader gets a trace and prints its records as JSON Lines, as *fxttool dump*
does. A writer gets such lines and prints a trace. The adapter exits with 0 when
it is done, 1 if the library refuses the case, and 3 if it has no way to do what
the case asks. Any other ending is a crash.

The report gives each cause of failure once, with its smallest case, the number
of its cases and a command to run that case again.

With *--trace*, a reader gets your own files in place of the cases. It must agree
with the reference parser on a valid trace, and survive any other.

*fxtconform fuzz* gives the same adapters new inputs until its time is up:
generated, mutated and damaged traces, or scenarios that press on a writer's
limits. It shrinks each failure, groups it by cause, and saves it with a command
that reruns it. With *--data*, a cause stays open from run to run until it is
fixed or accepted.

For a live trace provider, on Linux, *fxtconform* plays the manager. The adapter
reads commands such as *instants gfx 1 10*, one a line, writes those events with
the library, and answers *ok* or *unsupported*.

@OPTIONS@

# EXIT STATUS

*0*
	No case failed, or no cause is open.

*1*
	A case failed, a cause is open, or nothing passed.

*2*
	The run could not be made.

# EXAMPLES

```
fxtconform reader -- fxttool dump -
fxtconform reader --trace customer.fxt crashes/ -- ./my-adapter
fxtconform writer --declare writer.json -- ./my-adapter
fxtconform fuzz reader --time 600 --data fuzz-data -- ./my-adapter
fxtconform provider -- ./my-provider-adapter
```

# SEE ALSO

*fxtlint*(1), *fxttool*(1)
