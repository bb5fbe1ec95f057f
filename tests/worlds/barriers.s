; Groups that straddle warps and blocks. Members dawdle or halt at random between barriers, and
; note the ticks in which they were let through.
; Options: --group 45

        MOVI   R5, 31
        MOVI   R6, 7
        MOVI   R9, 4
round:  RAND   R1
        AND    R1, R6
        JZ     R1, done
        CLT    R1, R9
        JZ     R1, arrive
        YIELD
        JMP    round
arrive: BARRIER
        TICK   R2
        CMUL   R0, R5
        CADD   R0, R2
        CDEC   R9
        JNZ    R9, round
done:   HALT
