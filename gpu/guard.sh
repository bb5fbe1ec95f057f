#!/bin/bash
# Checks what nvcc makes of the slice kernel, which is the only one that uses floats or runs long.
#
#   gpu/guard.sh FOLDER NVCC [FLAG]...
set -euo pipefail
folder=$1 nvcc=$2 flags=("${@:3}")
mkdir -p "$folder"

fail() {
  echo "gpu/guard.sh: $*" >&2
  exit 1
}

# Prints the instructions that flush, approximate or fuse. ptxas may also fuse an addition,
# subtraction or multiplication that has no rounding mode.
inexact() { grep -E '\.ftz|\.approx|div\.full|\b(fma|mad)\.[a-z.]*f32|\b(add|sub|mul)\.f32' "$1"; }

keeps_to_registers() {
  "$nvcc" -cubin -arch=sm_90 -Xptxas -v "$1" -o "$1.cubin" 2>"$1.log" || fail "$(cat "$1.log")"
  grep -qE '^ *0 bytes stack frame, 0 bytes spill stores, 0 bytes spill loads' "$1.log"
}

# First, each guard must catch a kernel that is wrong in its way.
cat >"$folder/wrong.cu" <<'CUDA'
__global__ void wrong(float *x, int *index) {
  float local[64];
  for (int k = 0; k < 64; k++) local[index[k]] = x[k];
  x[0] = local[index[64]] * x[1] + x[2] / x[3];
}
CUDA
for wrong in -fmad=true '-fmad=false -ftz=true' '-fmad=false -prec-div=false'; do
  read -ra options <<<"$wrong"
  "$nvcc" "${options[@]}" -ptx "$folder/wrong.cu" -o "$folder/wrong.ptx"
  inexact "$folder/wrong.ptx" >/dev/null || fail "the float guard misses $wrong"
done
! keeps_to_registers "$folder/wrong.ptx" || fail 'the guard misses a stack frame'

# The PTX that is shipped, and then the PTX from which the machine code is made.
for target in compute_75 compute_90; do
  "$nvcc" "${flags[@]}" -arch=$target -ptx gpu/slice.cu -o "$folder/slice.ptx"
  ! inexact "$folder/slice.ptx" || fail 'the slice kernel has those inexact float instructions'
  for instruction in {add,sub,mul,div,sqrt}.rn.f32 brx.idx; do
    grep -qF "$instruction" "$folder/slice.ptx" || fail "the slice kernel has no $instruction"
  done
done
keeps_to_registers "$folder/slice.ptx" ||
  fail "the slice kernel uses local memory: $(cat "$folder/slice.ptx.log")"
echo 'The slice kernel has exact floats, a jump table, no spills and no stack frame.'
