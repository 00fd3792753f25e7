FROM gcr.io/oss-fuzz-base/base-builder:ubuntu-24-04
RUN apt-get update && apt-get install -y --no-install-recommends \
    libbrotli-dev libjson-c-dev libzstd-dev meson ninja-build pkg-config zlib1g-dev
COPY . $SRC/fxtlint
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/fxtlint
