; R0 = the primes below R1, by a sieve that fits a small agent: R1 is from 3 to 256.
; Numbers are kept as the addresses of their words.
        MOVI R10, 0
        MOVI R11, 1
        MOVI R12, 4
        CMUL R12, R1            ; the end of the words

        MOVI R2, 0
fill:   STORE R11, R2
        ADDI R2, 4
        CMP  R2, R12
        JNE  fill

        MOVI R2, 8              ; i = 2
number: LOAD R4, R2
        JZ   R4, next
        CINC R0
        MOV  R3, R2             ; j = i
        JMP  step
strike: STORE R10, R3
step:   CADD R3, R2
        MOV  R4, R3
        CLT  R4, R12
        JNZ  R4, strike
next:   ADDI R2, 4
        CMP  R2, R12
        JNE  number
        HALT
