; 1000 rounds of xorshift for each item from R2 + 1 to R1. R0 = the sum of their hashes.
        MOVI R10, 13
        MOVI R11, 17
        MOVI R12, 5
        MOVI R13, 31
        JMP  next

item:   CINC R2
        MOV  R3, R2             ; x
        MOVI R4, 0              ; the hash
        MOVI R5, 1000           ; rounds left
round:  MOV  R6, R3             ; x ^= x << 13
        SHL  R6, R10
        XOR  R3, R6
        MOV  R6, R3             ; x ^= x >> 17
        SHR  R6, R11
        XOR  R3, R6
        MOV  R6, R3             ; x ^= x << 5
        SHL  R6, R12
        XOR  R3, R6
        CMUL R4, R13            ; hash = hash * 31 + x
        CADD R4, R3
        CDEC R5
        JNZ  R5, round
        CADD R0, R4
next:   CMP  R2, R1
        JNE  item

        MOVI R6, 0x7FFFFFFF
        AND  R0, R6
        HALT
