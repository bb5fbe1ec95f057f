; For six rounds each agent tells its neighbours in a grid 200 wide, as far as it has them, and hashes
; what they told it. In every other round it also reports to agent 0, which reads that with the rest.
; Options: --slice 1000000

        SELF   R1
        AGENTS R2
        MOVI   R3, 6
        MOVI   R10, 31
        MOVI   R11, 1
round:  MOVI   R4, 1
        CALL   send
        MOVI   R4, -200
        CALL   send
        MOVI   R4, -1
        CALL   send
        MOVI   R4, 200
        CALL   send
        MOV    R4, R3
        AND    R4, R11
        JNZ    R4, wait
        DELEGATE R4, R0
wait:   YIELD
        JMP    poll
read:   LISTEN R4, R5
        CMUL   R0, R10
        CADD   R0, R4
        XOR    R0, R5
poll:   POLL   R4
        JNZ    R4, read
        CDEC   R3
        JNZ    R3, round
        HALT

send:   CADD   R4, R1
        MOV    R5, R4
        ULT    R5, R2
        JZ     R5, sent
        TELL   R4, R0
sent:   RET
