#!/bin/bash
# Prints the entry of why3.conf for proofs/z3.sh, which needs whole paths.
set -euo pipefail
cat <<END

[prover]
name = "Z3-lazy"
version = "4"
command = "$PWD/proofs/z3.sh %f -T:%t"
command_steps = "$PWD/proofs/z3.sh %f -T:%t rlimit=%S"
driver = "$PWD/proofs/lean.drv"
END
