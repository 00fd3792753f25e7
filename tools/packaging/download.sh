#!/bin/bash
# download.sh FOLDER SERVER REPOSITORY REF: for the action, unpacks the release of REF in FOLDER.
# The status is 1 if there is none to use, and 2 if the action must not go on to build.
set -u
folder=$1 server=$2 repository=$3 ref=$4

# give_up REASON [PREFIX]
give_up() {
    echo "${2-}fxtlint: building from source, as $1"
    exit 1
}

refuse() {
    echo "::error::fxtlint: $1"
    exit 2
}

# fetch FILE: fails if the release has no such file, and gives up on any other trouble.
fetch() {
    local answer status
    answer=$(curl --silent --location --fail --retry 2 --connect-timeout 20 --max-time 300 \
        --write-out '%{http_code}' --output "$1" "$server/$repository/releases/download/$tag/$1")
    status=$?
    # For a 404, the curl of macOS may exit with 56, not 22. A missing file:// gives 37.
    case $status:$answer in
    0:*) ;;
    *:404 | 37:*) return 1 ;;
    *) give_up "$1 could not be downloaded (curl's status $status, HTTP $answer)" ::warning:: ;;
    esac
}

sha256() {
    if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi
}

# fetch_checked FILE
fetch_checked() {
    local listed found
    listed=$(awk -v file="$1" '$2 == file { print $1 }' SHA256SUMS)
    [ -n "$listed" ] || give_up "release $tag has no $1"
    fetch "$1" || give_up "release $tag lists $1 but lacks it" ::warning::
    found=$(sha256 <"$1")
    [ "${found%% *}" = "$listed" ] || refuse "$1 of release $tag does not match its checksum in SHA256SUMS"
}

version=$(sed -n "s/^  version: '\([0-9][^']*\)',$/\1/p" "$(dirname -- "$0")/../../meson.build")
tag=v$version
case $(uname -s):$(uname -m) in
Linux:*) platform=linux-$(uname -m) ;;
Darwin:*) platform=macos-$(uname -m) ;;
MINGW* | MSYS*) refuse "the action does not run on Windows; check the traces in a job on Linux or macOS" ;;
*) give_up "releases are for Linux and macOS" ;;
esac
cd -- "$folder" || exit 2

# A commit may be the one that its version's tag names. A branch moves, so it has no release.
commit='^[0-9a-f]{40}$'
[[ $ref == "$tag" || $ref =~ $commit ]] || give_up "the action is not pinned to $tag or to a commit"
command -v curl >/dev/null || give_up "curl is not installed"
fetch SHA256SUMS || give_up "there is no release $tag"
if [ "$ref" != "$tag" ]; then
    fetch_checked COMMIT
    [ "$(cat COMMIT)" = "$ref" ] || give_up "release $tag is of another commit"
fi

archive=fxtlint-$version-$platform.tar.gz
fetch_checked "$archive"
{ tar -xzf "$archive" --strip-components 1 && bin/fxtlint --version >/dev/null; } ||
    give_up "$archive does not run here" ::warning::
echo "fxtlint: using $archive of release $tag"
