# shellcheck shell=sh
# Check the report formats, the action and the recipes: check-reports [SARIF_SCHEMA_FILE]

want_program python3 python3
want_program cmake cmake
python3 -c 'import jsonschema' 2>/dev/null || want_package python3-jsonschema
python3 -c 'import yaml' 2>/dev/null || want_package python3-yaml
install_wanted
build_release tools/fxtlint/fxtlint
[ $# -gt 0 ] || say "SARIF is not held against its schema: name the file sarif-schema-2.1.0.json"
python3 -B "$ROOT/tools/dev.d/lib/check_reports.py" "$ROOT/build-release/tools/fxtlint/fxtlint" \
    formats json-schema ${1+"--sarif-schema=$1"}
exec python3 -B "$ROOT/tools/dev.d/lib/check_recipes.py" "$ROOT/build-release/tools/fxtlint"
