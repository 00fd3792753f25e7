#!/bin/sh
# The events in category gfx of the trace on standard input, without what differs from run to run.
fxttool dump - | sed -En '/"gfx"/{s/"(ts|end|pid|tid)": *"?[0-9]+"?/"\1":0/g;p;}'
