#!/usr/bin/env bash
# Usage: run.sh FILTER PROGRAM...
# Runs GoogleTest programs from the project's root, each split over the machine's cores.
set -uo pipefail

filter=$1
shift
shards=$(nproc)
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT

# Properties try the same cases on every run, unless RC_PARAMS names another seed.
export RC_PARAMS=${RC_PARAMS:-seed=386}

status=0
for program in "$@"; do
  echo "Running $program"
  children=()
  for ((shard = 0; shard < shards; shard++)); do
    GTEST_TOTAL_SHARDS=$shards GTEST_SHARD_INDEX=$shard timeout 1800 \
      "$program" --gtest_filter="$filter" >"$logs/${program##*/}.$shard" 2>&1 </dev/null &
    children+=($!)
  done
  for shard in "${!children[@]}"; do
    wait "${children[shard]}" && continue
    status=1
    grep -avE '^\[( RUN      |       OK |-+|=+)\]|^$' "$logs/${program##*/}.$shard"
    echo "The last test started: $(grep -a '^\[ RUN ' "$logs/${program##*/}.$shard" | tail -n 1)"
  done
done

count() { cat "$logs"/* | grep -acE "^\[ *$1 *\] .* \([0-9]+ ms\)$"; }
echo "$(count OK) passed, $(count FAILED) failed, $(count SKIPPED) skipped"
exit $status
