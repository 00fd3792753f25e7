# shellcheck shell=sh
# The sources of libraries, for builds that the system has no binaries for.

# fetch_source PACKAGE: unpacks Debian's source package, with its patches, as build-sources/PACKAGE.
# It needs apt-get, and dpkg-source from dpkg-dev. apt works on a copy of the machine's list of archives.
fetch_source() (
    package=$1
    sources=$ROOT/build-sources
    [ ! -d "$sources/$package" ] || exit 0
    say "downloading the source of $package"
    mkdir -p "$sources/apt/lists/partial" "$sources/apt/archives" "$sources/apt/cache" &&
        cd "$sources/apt" && : >status || exit
    for list in /etc/apt/sources.list /etc/apt/sources.list.d/*.list /etc/apt/sources.list.d/*.sources; do
        [ ! -r "$list" ] || sed '/^deb-src/d; s/^deb\([[:space:]]\)/deb-src\1/; s/^Types:.*/Types: deb-src/' \
            "$list" >"archives/${list##*/}"
    done
    set -- -o Dir::Etc::SourceList=/dev/null -o "Dir::Etc::SourceParts=$PWD/archives" \
        -o "Dir::State::Lists=$PWD/lists" -o "Dir::State::Status=$PWD/status" -o "Dir::Cache=$PWD/cache"
    # An archive that offers no sources fails the update, but need not stop the download.
    apt-get "$@" update </dev/null >log 2>&1 || :
    # The newest first. A mirror may list a version whose files it lacks.
    for version in $(apt-cache "$@" showsrc --only-source "$package" | sed -n 's/^Version: //p' | sort -ruV); do
        rm -rf download && mkdir download || exit
        if (cd download && apt-get "$@" source --only-source "$package=$version") </dev/null >>log 2>&1; then
            mv download/*/ "$sources/$package"
            exit
        fi
        say "could not download $package $version"
    done
    cat log >&2
    exit 1
)
