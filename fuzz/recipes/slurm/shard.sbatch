#!/usr/bin/env bash
#SBATCH --job-name=metafuzz
# A minute before its time limit, a shard is told to stop and write its reports.
#SBATCH --signal=B:TERM@60
# One task of the array: shard.sbatch PROGRAM FOLDER [FUZZ_FLAG...]. It resumes FOLDER/shardN.
program=$1 out=$2/shard$SLURM_ARRAY_TASK_ID
shift 2

"$program" fuzz --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
    --jobs "$SLURM_CPUS_PER_TASK" --out "$out" "$@" &
trap 'kill $!; wait $!; finish $?' TERM

finish() {
    if (($1 <= 1)); then echo "$SLURM_ARRAY_JOB_ID" >"$out.finished"; fi
    exit "$1"
}
wait $!
finish $?
