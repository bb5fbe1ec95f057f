; One group. Agent 0 broadcasts to all, who wait for it; each broadcasts back and halts. Agent 0
; reads half of that long log, and the rest is retired at once when it halts.
; Options: --slice 100000

        SELF   R1
        JZ     R1, first
        LISTEN R0, R2
        BROADCAST R1
        HALT

first:  YIELD
        RAND   R1
        BROADCAST R1
        AGENTS R2
        MOVI   R5, 1
        SHR    R2, R5
        MOVI   R5, 31
next:   LISTEN R3, R4
        CMUL   R0, R5
        CADD   R0, R3
        CDEC   R2
        JNZ    R2, next
        YIELD
        HALT
