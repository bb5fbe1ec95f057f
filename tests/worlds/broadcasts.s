; Many groups, the last one short. Each member broadcasts and sends a letter to a random member,
; then hashes what arrives, in order, and leaves some of it unread.
; Options: --group 11 --credit 3

        MOVI   R5, 31
        MOVI   R9, 3
round:  RAND   R1
        BROADCAST R1
        SELF   R2               ; R2 = a member with an id no higher than this one's
        MOV    R3, R2
        GROUP  R4
        UMOD   R3, R4
        CINC   R3
        UMOD   R1, R3
        CSUB   R2, R1
        TELL   R2, R9
        BARRIER
        CDEC   R9
        JZ     R9, done
next:   POLL   R6
        JZ     R6, again
        LISTEN R3, R4
        CMUL   R0, R5
        CADD   R0, R3
        XOR    R0, R4
        JMP    next
again:  BARRIER
        JMP    round
done:   HALT
