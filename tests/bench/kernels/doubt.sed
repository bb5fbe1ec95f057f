# Puts doubt in a kernel without changing its answer: in the registers it starts with, and in every
# constant it loads. All that is computed from them has doubt too.
1i DROP R0, 1\nDROP R1, 1\nDROP R2, 1
s/^[^;]*MOVI *\(R[0-9]*\),.*/&\nDROP \1, 1/
