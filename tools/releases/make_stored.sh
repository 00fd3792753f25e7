#!/bin/sh
# make_stored.sh SOURCE: makes, in this folder, the files that commands.txt starts from. The programs
# on the PATH are the release, and SOURCE is its tree.
set -eu
source=$1

for name in events-indexed arguments-inline records-indexed providers big-endian; do
    fxttool encode "$source/golden/archives/$name.jsonl" -o "$name.fxt"
done
fxttool dump --raw providers.fxt | fxttool encode -o providers.fxt.gz
fxttool dump --raw providers.fxt | fxttool encode -o providers.fxt.zst
head -c 540 events-indexed.fxt >cut.fxt
cp "$(find "$source/corpus" -name error-writer-size-in-bytes.fxt)" size-in-bytes.fxt
cp "$(find "$source/corpus" -name error-reserved-bits.fxt)" reserved-bits.fxt
cat reserved-bits.fxt reserved-bits.fxt >twice.fxt
cp "$(find "$source/corpus" -name warning-unmatched-begin.fxt)" unmatched-begin.fxt
cp "$source/corpus/buffer/clean-near-buffer-full.buffer" plain.buffer
cp "$source/corpus/apitrace/warning-open-call.trace" open-call.trace
mkdir ctf
printf '/* CTF 1.8 */\ntrace {\n' >ctf/metadata

fxtconform reader --case basic --known-failures known-failures.txt --update-known-failures \
    -- sh no-logs.sh
echo '# The adapter leaves out log records.' >>known-failures.txt

cc -I"$PREFIX/include" caller.c -o caller -lfxtlint -lfxtwriter -lfxttrace -lfxtmanager
record='fxttool record --buffering-mode streaming --buffer-size 4K --clock monotonic'
$record --transcript session.fifo -o recorded.fxt -- ./caller trace
# The pipe stays open until the caller has ended too.
$record --buffer-dir buffer-folder -o unfinished.fxt -- ./caller trace-and-kill-parent | cat
cp buffer-folder/provider-1.buffer chunked.buffer
rm -f caller .partial-*
