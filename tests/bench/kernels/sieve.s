; R1 sieves of Eratosthenes over 8192 words. R0 = the primes found in all.
; Numbers are kept as the addresses of their words.
        MOVI R10, 0
        MOVI R11, 1
        MOVI R12, 32768         ; the end of the words
        JZ   R1, done

sieve:  MOVI R2, 0
fill:   STORE R11, R2
        ADDI R2, 4
        CMP  R2, R12
        JNE  fill

        MOVI R2, 8              ; i = 2
number: LOAD R4, R2
        JZ   R4, next
        CINC R0
        MOV  R3, R2             ; j = i + i
        CADD R3, R2
        MOV  R4, R3
        CLT  R4, R12
        JZ   R4, next
strike: STORE R10, R3
        CADD R3, R2
        MOV  R4, R3
        CLT  R4, R12
        JNZ  R4, strike
next:   ADDI R2, 4
        CMP  R2, R12
        JNE  number

        CDEC R1
        JNZ  R1, sieve

done:   MOVI R4, 0x7FFFFFFF
        AND  R0, R4
        HALT
