#!/bin/bash -eu
# Builds the libFuzzer target into $OUT, with the $CC and $CFLAGS that ClusterFuzzLite sets.

# The target runs in another image, so it takes its libraries along. An RPATH, unlike a RUNPATH,
# also finds the libraries that those need.
# shellcheck disable=SC2016
cmake -S . -B "$WORK/build" -DMETAFUZZ_ENGINES=libfuzzer -DCMAKE_BUILD_RPATH='$ORIGIN/lib' \
    -DCMAKE_EXE_LINKER_FLAGS=-Wl,--disable-new-dtags
cmake --build "$WORK/build" --target metafuzz-libfuzzer --parallel "$(nproc)"
mkdir -p "$OUT/lib"
ldd "$WORK/build/metafuzz-libfuzzer" |
    awk '/=> \// && $1 !~ /^lib(c|m|dl|rt|pthread|resolv)\./ { print $3 }' | xargs cp -Lt "$OUT/lib"
cp "$WORK/build/metafuzz-libfuzzer" "$OUT/"

printf '[libfuzzer]\nmax_len = 16384\nmutate_depth = 1\nentropic = 0\nuse_counters = 0\n' \
    >"$OUT/metafuzz-libfuzzer.options"
# Each case becomes a seed of its own, since a whole file would be over max_len.
mkdir -p "$WORK/seeds"
cat corpus/{seeds,regressions}/*.case | csplit -sz -n 5 -f "$WORK/seeds/" - '/^case /' '{*}'
zip -qj "$OUT/metafuzz-libfuzzer_seed_corpus.zip" "$WORK"/seeds/*
