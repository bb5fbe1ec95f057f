; The first agent of each group answers a random number of the others' questions, twice each, and
; halts with the rest still asking. Then they all ask it again.
; Options: --group 50 --credit 64

        SELF   R1
        MOV    R2, R1
        GROUP  R3
        UMOD   R2, R3
        JZ     R2, serve
        CSUB   R1, R2
        MOV    R0, R1
        ASK    R0, R2
        POLL   R4
        ASK    R1, R2
        TICK   R5
        HALT

serve:  YIELD
        RAND   R2
        UMOD   R2, R3
next:   JZ     R2, done
        POLL   R4
        JZ     R4, done
        LISTEN R4, R5
        CMUL   R4, R2
        TELL   R5, R4
        TELL   R5, R2           ; only the first is the answer
        CDEC   R2
        JMP    next
done:   HALT
