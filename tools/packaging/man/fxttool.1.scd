# NAME

fxttool - look into, compare, build, repair, cut, merge, reduce, convert and record Fuchsia traces

@SYNOPSIS@

# DESCRIPTION

Each command but *diff*, *merge* and *record* reads one _PATH_, or standard input for - or no
path. gzip and zstd are told from the bytes. *dump*, *recover*, *stats*, *diff*,
*cut* and *merge* read an apitrace trace or a CTF folder as its conversion.

Output goes to standard output, or to the file that *-o* names, which appears
whole or not at all. A trace or a dump whose name ends in .gz or .zst is
compressed.

*stats* gives the records and bytes of each provider, thread, kind, category and
name, and the durations of each name. A median or a 99th percentile of over 256
durations is within 0.8%; the other figures are exact.

*diff* compares the durations of two traces by name. With *--max-increase*, it
fails if a name's median rose by more than that and by more than its own
scatter explains, or if _NEW_ has no duration under any name of _OLD_.

*cut* *--every* writes many excerpts, each of which stands alone, and prints
their names: *-o* part.fxt gives part-000.fxt, part-001.fxt and so on. A folder
gets files of those names.

*merge* gives each provider an id of its own. Where inputs would be drawn into
each other, it also changes the ids of processes, threads, async operations and
flows, and says so.

*reduce* writes the smallest trace that keeps the first finding of *--rule*, or on
which the _COMMAND_ after *--* fails in the same way: with the same status or
signal, and the same crash or last message. Its status is 0 if it wrote a trace.

*convert* takes an apitrace trace. That format records no times, so call N is
drawn at N microseconds. It also takes a folder with CTF traces in or under
it, and merges them by time. With *--to chrome* it writes Chrome's trace-event
JSON, of these or of FXT, and counts what that form cannot hold.

*record*, on Linux, runs a program and traces each process below it that is a
trace provider. Ctrl-C leaves a whole trace, and a full disk its start. If it was
killed, *recover* takes the folder of its *--buffer-dir* as _PATH_.

A _SIZE_ is in bytes, or ends in K, M or G. A _TIME_ ends in s, ms, us or ns.

@OPTIONS@

# EXIT STATUS

*0*
	Nothing is wrong.

*1*
	The input is at fault. *dump*, *stats*, *cut*, *merge*, *convert* and *recover*
	still write what they could read. For *diff*, also a slowdown past the limit.

*2*
	The job was not done: usage, I/O or a limit.

*record* returns its program's status, or 2 if tracing failed. It is 126 or 127
if the program cannot be run.

# ENVIRONMENT

*FXT_MANAGER*
	Set by *record*, for the providers to find it.

*TMPDIR*
	Where a pipe is copied to by a command that reads it more than once, where
	another format is converted, where *cut* *--every* sorts the records, where
	*reduce* keeps the trace for its command, and where
	*record* holds streamed data for a pipe or a compressor.

# EXAMPLES

```
fxttool stats big.fxt.zst
fxttool diff main.fxt branch.fxt --max-increase 10 --format markdown
fxttool cut big.fxt.zst --from 1.5s --to 1.75s -o part.fxt.gz
fxttool reduce big.fxt -o small.fxt --anonymize -- ./my-reader {}
fxttool recover crashed.fxt -o whole.fxt
fxttool convert app.trace -o app.fxt
fxttool convert --to chrome trace.fxt -o trace.json
fxttool merge client.fxt server.fxt -o both.fxt
fxttool record --buffering-mode streaming -o trace.fxt -- ./server
fxttool dump --raw trace.fxt -o trace.jsonl
fxttool encode trace.jsonl -o trace.fxt
```

# SEE ALSO

*fxtlint*(1), *fxtconform*(1)
