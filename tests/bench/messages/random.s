; For R1 ticks, each agent sends its id to a random one. R0 = a hash of what it received.
        SELF   R2
        MOV    R0, R2
        MOVI   R10, 31
        AGENTS R11

round:  RAND   R3
        MULHU  R3, R11
        TELL   R3, R2
        YIELD
        JMP    poll
read:   LISTEN R4, R5
        XOR    R0, R4
        CMUL   R0, R10
poll:   POLL   R4
        JNZ    R4, read
        CDEC   R1
        JNZ    R1, round
        HALT
