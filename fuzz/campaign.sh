#!/usr/bin/env bash
# One libFuzzer campaign; `make fuzz` builds what it needs and runs it.
# Usage: fuzz/campaign.sh BUILD SECONDS JOBS
set -euo pipefail

build=$1 seconds=$2 jobs=$3
if ! [[ $seconds =~ ^[1-9][0-9]{0,8}$ && $jobs =~ ^[1-9][0-9]{0,3}$ ]]; then
  echo "fuzz: TIME (seconds) and JOBS must be positive whole numbers" >&2
  exit 2
fi

fuzzer=$build/fuzz/cyto-fuzzer
corpus=$build/fuzz/corpus
mkdir -p "$corpus" "$build/fuzz/findings"
findings=$(mktemp -d "$build/fuzz/findings/$(date +%Y%m%d-%H%M%S)-XXX")
trap 'rmdir --ignore-fail-on-non-empty "$findings"' EXIT
export UBSAN_OPTIONS=${UBSAN_OPTIONS:-print_stacktrace=1}

# The reports of slow inputs are off, so every file in $findings is a failure.
run() {
  "$fuzzer" -artifact_prefix="$findings/" -max_len=8300 -timeout=60 -report_slow_units=3600 \
    -print_funcs=0 -entropic_scale_per_exec_time=1 "$@" "$corpus" fuzz/corpus
}

campaign() {
  if ((jobs == 1)); then
    run -max_total_time="$seconds" -print_final_stats=1
  else
    # With -fork, libFuzzer skips a corpus file that fails, so the corpus runs first on its own.
    run -runs=0 && run -max_total_time="$seconds" -fork="$jobs" -ignore_timeouts=0 -ignore_ooms=0
  fi
}

status=0
campaign || status=$?

shopt -s nullglob
for finding in "$findings"/*; do
  status=1
  printf '\nfuzz: found %s\n' "$finding"
  printf '  replay it:  %s %s\n' "$fuzzer" "$finding"
  printf '  read it:    %s --show %s\n' "$build/fuzz-replay" "$finding"
done >&2
((status != 0)) || echo "fuzz: nothing found in $seconds seconds"
exit "$status"
