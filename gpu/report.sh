#!/bin/bash
# Does all that needs a GPU, from the folder that `make gpu-report` fills, in under 8 minutes.
#
#   ./run [--rehearse]
#
# --rehearse takes the same steps on the CPU with the engine gpu-host. The report also goes to
# gpu-report.txt, or gpu-rehearsal.txt, in $OUT if that is set and else in this folder.
set -uo pipefail

case $* in
'') engine=gpu runs=3 name=gpu-report title='GPU report' ;;
--rehearse) engine=gpu-host runs=1 name=gpu-rehearsal title='Host rehearsal, with no GPU' ;;
*) echo "usage: $0 [--rehearse]" >&2 && exit 2 ;;
esac
folder=$(dirname "$(realpath "$0")")
report=$(realpath -m "${OUT:-$folder}/$name.txt")
cd "$folder" || exit 2
PATH=$PATH:/usr/local/cuda/bin

# Runs a command within what is left of its step's time.
timed() {
  local left=$((deadline - SECONDS)) status=124
  if ((left > 0)); then
    timeout --kill-after=2 "$left" "$@"
    status=$?
  fi
  ((status != 124)) || echo "Out of time: $*"
  return $status
}

conformance() { timed ./cyto conform --engine "$engine"; }

# Batch after batch, while another is likely to fit.
fuzzing() {
  local batch=300 seed=0 corpus=(corpus/*) start took=0
  while ((deadline - SECONDS > 2 * took + 5)); do
    start=$SECONDS
    timed ./fuzz-replay --engine "$engine" "${corpus[@]}" --seed $seed --generate $batch || return
    corpus=() seed=$((seed + batch)) took=$((SECONDS - start))
    ((took > 4)) || batch=$((2 * batch))
  done
}

large_worlds() {
  local status=0
  for world in worlds/*.s; do
    timed ./compare "$engine" "$world" 100003 ./cyto || status=1
  done
  return $status
}

benchmarks() { timed ./populations --engine "$engine" --runs "$runs"; }

# sanitized SUCCESS COMMAND...
# compute-sanitizer can exit with 0 when it never ran the program, so this also wants the program's
# own words for success.
sanitized() {
  local output status
  output=$(timed "${@:2}" 2>&1)
  status=$?
  echo "$output"
  ((status == 0)) && grep -qF "$1" <<<"$output"
}

sanitizer() {
  local memcheck=() racecheck=() status=0
  local fuzz=(./fuzz-replay --engine "$engine" --generate 30)
  if [ "$engine" = gpu ]; then
    memcheck=(compute-sanitizer --error-exitcode 1 --tool memcheck)
    racecheck=(compute-sanitizer --error-exitcode 1 --tool racecheck)
  else
    echo 'There is no device code to watch, so these run without compute-sanitizer.'
  fi
  sanitized 'no difference' "${memcheck[@]}" "${fuzz[@]}" || status=1
  sanitized 'no difference' "${racecheck[@]}" "${fuzz[@]}" || status=1
  for world in worlds/*.s; do
    sanitized 'engines agree' ./compare "$engine" "$world" 5003 "${memcheck[@]}" ./cyto || status=1
  done
  return $status
}

# step FUNCTION SECONDS
step() {
  local start=$SECONDS verdict=passed
  deadline=$((SECONDS + $2))
  printf '\n== %s, on %s\n' "${1/_/ }" "$engine"
  "$1" || verdict=FAILED failed=1
  summary+=$(printf '\n%-14s %s in %d s' "${1/_/ }" $verdict $((SECONDS - start)))
}

main() {
  local failed=0 summary='' deadline=$((SECONDS + 30))
  echo "$title, $(date -u '+%F %R UTC'), version $(cat version)"
  if ! timed ./cyto run worlds/barriers.s --engine "$engine" --agents 45 >/dev/null; then
    echo "The engine $engine cannot run on this machine, so there is no report."
    return 2
  fi
  grep -m1 'model name' /proc/cpuinfo
  if [ "$engine" = gpu ] && command -v nvidia-smi >/dev/null; then
    timed nvidia-smi --query-gpu=name,memory.total,driver_version --format=csv
  fi
  step conformance 60
  step fuzzing 70
  step large_worlds 90
  step benchmarks 120
  if [ "$engine" != gpu ] || command -v compute-sanitizer >/dev/null; then
    step sanitizer 90
  else
    summary+=$'\nsanitizer      left out: compute-sanitizer was not found'
  fi
  printf '\n== %s%s\n' "$title" "$summary"
  return $failed
}

# The file appears only when the report is whole.
mkdir -p "$(dirname "$report")" || exit 2
main 2>&1 | tee "$report.part"
status=$?
mv "$report.part" "$report" && exit $status
