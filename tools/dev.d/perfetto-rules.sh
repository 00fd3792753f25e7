# shellcheck shell=sh
# Load the cases of --target perfetto into releases 47 and 52, and compare what they show with the prediction

cd "$ROOT" || exit 2
status=0
for each in 47 52; do
    prepare_perfetto "$each" || exit 2
    node tools/dev.d/lib/perfetto_rules.js "$each" "$PERFETTO_ENGINE" corpus/targets || status=$?
done
exit "$status"
