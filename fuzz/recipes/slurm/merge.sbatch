#!/usr/bin/env bash
#SBATCH --job-name=metafuzz-merge
# Runs after the array: merge.sbatch PROGRAM FOLDER SHARDS ARRAY_JOB_ID.
program=$1 folder=$2 shards=$3 array=$4

finished=()
for ((shard = 0; shard < shards; shard++)); do
    if grep -qsx "$array" "$folder/shard$shard.finished"; then
        finished+=("$folder/shard$shard")
    else
        echo "shard $shard did not finish: see $folder/logs/$array-shard$shard.log" >&2
    fi
done
((${#finished[@]} > 0)) || exit 3
"$program" merge "${finished[@]}" --out "$folder/merged" || exit
((${#finished[@]} == shards)) || exit 3
