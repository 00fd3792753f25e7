# NAME

fxtlint - check traces in the Fuchsia trace format

@SYNOPSIS@

# DESCRIPTION

Checks each trace (FXT, plain or compressed with gzip or zstd), and names the
byte, the rule and the likely mistake of each finding. A _PATH_ of - is standard
input, and a folder stands for the traces under it.

apitrace traces are checked too, in Snappy, gzip, zstd or Brotli. So are CTF 1.8 and 2
traces, each a folder with a file named metadata.

So are the image of a trace provider's buffer, and a transcript of FIFO packets.

An *error* means that the bytes break the format. A *warning* is readable, but
almost surely a bug or a loss. A *note* is a known dialect.

*--target*, *--ignore*, *--warn* and *--error* may be repeated, and take lists
with commas. A _SIZE_ is in bytes, or ends in K, M or G.

*--target perfetto* is the newest known release of Perfetto, and *perfetto@*_N_
is release _N_, from 47 on.

*--require*, *--forbid* and *--max-duration* may be repeated, and hold for each
trace. A _GLOB_ matches a whole event name, with \*, ? and [...] as in the shell.
A _TIME_ ends in s, ms, us or ns.

*--table-memory* limits what a trace defines: FXT's providers, strings and
threads, apitrace's signatures and open calls, the chunks of an image, the
providers of a transcript, and all that a CTF trace takes.

@OPTIONS@

# EXIT STATUS

*0*
	Nothing is wrong.

*1*
	A trace is at fault.

*2*
	The check could not be done: usage, I/O or a limit.

With several paths, every one is checked and the highest status wins.

# ENVIRONMENT

*GITHUB_STEP_SUMMARY*
	With *--format github*, the file to append a job summary to.

*NO_COLOR*
	Turns colour off, unless it is empty.

*TMPDIR*
	Where a pipe is copied to, since an unsorted trace may be read twice.

# EXAMPLES

```
fxtlint --strict trace.fxt.gz
fxtlint --target perfetto --format sarif -j 0 traces
fxtlint --require '*' --forbid 'retry*' --max-duration frame=16ms trace.fxt
fxtlint --explain undefined-string
```

# SEE ALSO

*fxttool*(1), *fxtconform*(1)
