; For R1 ticks, each agent sends its id to the next. R0 = a hash of what it received.
        SELF   R2
        MOV    R0, R2
        MOVI   R10, 31
        MOV    R3, R2           ; the next agent
        CINC   R3
        AGENTS R4
        UMOD   R3, R4

round:  TELL   R3, R2
        LISTEN R4, R5
        XOR    R0, R4
        CMUL   R0, R10
        CDEC   R1
        JNZ    R1, round
        HALT
