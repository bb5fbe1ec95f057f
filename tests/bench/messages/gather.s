; For R1 ticks, each agent sends its id to agent 0. R0 = a hash of what it received.
; R1 is at most `credit`, so nobody waits for agent 0, which reads when all have been sent.
        SELF   R2
        MOV    R0, R2
        MOVI   R10, 31
        MOVI   R3, 0
        AGENTS R6               ; the messages in all
        CMUL   R6, R1

round:  TELL   R3, R2
        YIELD
        CDEC   R1
        JNZ    R1, round
        JNZ    R2, done

read:   LISTEN R4, R5
        XOR    R0, R4
        CMUL   R0, R10
        CDEC   R6
        JNZ    R6, read
done:   HALT
