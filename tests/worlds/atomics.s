; In each round every agent stores to a word, gives energy to an agent, and makes an atomic of a
; random kind. All aim at one word and one agent at first, and then at ever more.
; Options: --atp 2000000000

        MOVI   R10, SHARED
        MOVI   R11, 0           ; a mask for the address
        MOVI   R12, 10
        MOVI   R13, 7           ; the size of an entry in the table below
        MOVI   R14, 31
        MOVI   R9, 4
round:  RAND   R1
        AND    R1, R11
        AGENTS R4
        MOV    R3, R1
        UMOD   R3, R4
        CADD   R1, R10
        RAND   R2
        STORE  R2, R1
        MOVI   R4, 0xFFFFF
        AND    R4, R2
        ATP_TRANSFER R3, R4
        RAND   R0               ; a CAS often expects a small word, and leaves one
        SHR    R0, R14
        RAND   R3
        UMOD   R3, R12
        CMUL   R3, R13
        MOVI   R4, table
        CADD   R3, R4
        RAND   R2
        JMPR   R3

table:  ATOMIC_ADD  R2, R1
        JMP    landed
        ATOMIC_AND  R2, R1
        JMP    landed
        ATOMIC_OR   R2, R1
        JMP    landed
        ATOMIC_XOR  R2, R1
        JMP    landed
        ATOMIC_MIN  R2, R1
        JMP    landed
        ATOMIC_MAX  R2, R1
        JMP    landed
        ATOMIC_UMIN R2, R1
        JMP    landed
        ATOMIC_UMAX R2, R1
        JMP    landed
        JMP    swap
        DATA   0, 0, 0
        SHR    R2, R14
        ATOMIC_CAS  R2, R1
        JMP    landed
swap:   SHR    R2, R14
        ATOMIC_SWAP R2, R1

landed: CMUL   R8, R14
        CADD   R8, R2
        MOVI   R4, 4
        SHL    R11, R4
        ADDI   R11, 60
        MOVI   R4, 0xFFFC
        AND    R11, R4
        CDEC   R9
        JNZ    R9, round
        HALT
