# shellcheck shell=sh
# Load the cases of --target perfetto into Perfetto, and compare what it shows with the prediction

cd "$ROOT" || exit 2
prepare_perfetto || exit 2
exec node tools/dev.d/lib/perfetto_rules.js "$ADAPTER_BUILD/perfetto" corpus/targets
