#!/bin/bash
# Prints two more entries of why3.conf. The one for proofs/z3.sh needs whole paths.
set -euo pipefail

# `memory` is CVC4, told to expand definitions before it searches. An address is a nest of them, and
# it would otherwise guess whether two are equal before it had looked inside.
search='--macros-quant --macros-quant-mode=ground-uf --inst-when=full --no-dio-solver'

cat <<END

[prover]
name = "Z3-lazy"
version = "4"
command = "$PWD/proofs/z3.sh %f -T:%t"
command_steps = "$PWD/proofs/z3.sh %f -T:%t rlimit=%S"
driver = "$PWD/proofs/lean.drv"

[prover]
name = "CVC4"
version = "1.8"
alternative = "memory"
shortcut = "memory"
command = "cvc4 --stats --tlimit=%t000 --lang=smt2 $search %f"
command_steps = "cvc4 --stats --rlimit=%S --lang=smt2 $search %f"
driver = "cvc4_17"
END
