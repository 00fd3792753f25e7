# shellcheck shell=sh
# Build the web page into build-web/site: web [serve [PORT]|screenshots|trial [SIZE]]

task=${1-build}
want_page_tools
case $task in
build) ;;
serve) want_program python3 python3 ;;
screenshots) want_browser && want_program pngquant pngquant && { has_package fonts-inter || want_package fonts-inter; } ;;
trial) want_browser && { env time -f '' true 2>/dev/null || want_package time; } ;;
*) die "unknown task '$task'; the tasks are serve, screenshots and trial" ;;
esac
install_wanted

case $task in
build | serve) build_page ;;
*) build_release tools/fxtlint/fxtlint && prepare_page_tests release ;;
esac || die "the build failed"

case $task in
build) say "the page is in $ROOT/build-web/site" ;;
serve) exec python3 -m http.server --bind 127.0.0.1 --directory "$ROOT/build-web/site" "${2-8000}" ;;
screenshots)
    node "$ROOT/tools/web/tests/screenshots.js" "$ROOT/build-web/screenshots"
    say "the pictures are in $ROOT/build-web/screenshots, and docs/page.png is new"
    ;;
trial) exec node "$ROOT/tools/web/tests/trial.js" "${2-1G}" ;;
esac
