# Copy this folder to .clusterfuzzlite/ at the root of the repository.
FROM gcr.io/oss-fuzz-base/base-builder
RUN apt-get update && apt-get install -y pkg-config libopenblas-dev liblapacke-dev libjansson-dev zip
COPY . $SRC/metafuzz
COPY .clusterfuzzlite/build.sh $SRC/
WORKDIR $SRC/metafuzz
