; All report to agent 0 until their credit runs out. It hashes the first round in order and halts,
; which discards a long inbox and so wakes every sender.
; Options: --credit 2 --slice 30000

        SELF   R1
        JZ     R1, listen
        TELL   R2, R1
        RAND   R1
        DELEGATE R2, R1
        TELL   R2, R1           ; waits for credit
        TELL   R2, R1
        TICK   R0
        HALT

listen: AGENTS R2
        MOVI   R5, 31
next:   POLL   R6
        LISTEN R3, R4
        CMUL   R0, R5
        CADD   R0, R3
        XOR    R0, R4
        CADD   R0, R6
        CDEC   R2
        JNZ    R2, next
        HALT
