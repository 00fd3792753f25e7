# shellcheck shell=sh
# Regenerate docs/rules.md from the rule table

build_release tools/fxtlint/rules-page
"$ROOT/build-release/tools/fxtlint/rules-page" "$ROOT/docs/rules.md"
