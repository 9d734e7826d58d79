#!/usr/bin/env bash
#SBATCH --job-name=metafuzz
# Two minutes before its time limit, a shard is told to stop and write its reports.
#SBATCH --signal=B:TERM@120
# One task of the array: shard.sbatch PROGRAM FOLDER [FUZZ_FLAG...].
program=$1 last=$2/merged out=$2/nights/$SLURM_ARRAY_JOB_ID/shard$SLURM_ARRAY_TASK_ID
shift 2

# A shard resumes a copy of the whole campaign, since its share of the ops may have changed. A task
# that was requeued starts over.
rm -rf "$out" "$out.finished" && mkdir -p "$out" || exit 3
if [[ -e $last ]]; then cp -R "$(realpath "$last")/." "$out" || exit 3; fi

finish() {
    if (($1 <= 1)); then touch "$out.finished"; fi
    exit "$1"
}
"$program" fuzz --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" \
    --jobs "$SLURM_CPUS_PER_TASK" --since "$out" --out "$out" "$@" &
trap 'trap "" TERM; kill $!; wait $!; finish $?' TERM
wait $!
finish $?
