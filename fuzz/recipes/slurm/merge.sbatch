#!/usr/bin/env bash
#SBATCH --job-name=metafuzz-merge
# Runs after the array: merge.sbatch PROGRAM FOLDER SHARDS ARRAY_JOB_ID.
program=$1 folder=$2 shards=$3 array=$4
night=$folder/nights/$array

finished=()
for ((shard = 0; shard < shards; shard++)); do
    if [[ -e $night/shard$shard.finished ]]; then
        finished+=("$night/shard$shard")
    else
        echo "shard $shard did not finish: see $folder/logs/$array-shard$shard.log" >&2
    fi
done
((${#finished[@]} > 0)) || exit 3

# The folder is new, since last night's may be of another version.
"$program" merge "${finished[@]}" --out "$night/merged"
code=$?
((code <= 1)) || exit "$code"
if [[ ! -s $folder/merged/passed.case ]]; then
    echo "warning: nothing was replayed, since $folder/merged held no cases that passed" >&2
fi

# A red night is kept too, so that its regressions fail the next one. The link changes in one step.
ln -sfn "nights/$array/merged" "$night/link" && mv -T "$night/link" "$folder/merged" || exit 3
rm -rf "${finished[@]}" "${finished[@]/%/.finished}"
((code == 1 || ${#finished[@]} == shards)) || exit 3
exit "$code"
