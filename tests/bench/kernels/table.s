; R1 times, counts 16384 keys in a hash table with linear probing. R0 = the sum of each key's slot
; and count. A slot has two words: its key, or 0, and its count.
        MOVI R9, 0
        MOVI R10, 75
        MOVI R11, 65537
        MOVI R12, 3001
        MOVI R13, 4093          ; the slots
        MOVI R14, 3
        MOVI R15, 32744         ; the end of the slots
        MOVI R2, 1              ; x
        JZ   R1, done

round:  MOVI R5, 0
clear:  STORE R9, R5
        ADDI R5, 4
        CMP  R5, R15
        JNE  clear

        MOVI R8, 16384          ; keys left
key:    CMUL R2, R10            ; x = x * 75 % 65537
        UMOD R2, R11
        MOV  R3, R2             ; key = (x % 3001)^2 + 1
        UMOD R3, R12
        CMUL R3, R3
        CINC R3
        MOV  R4, R3             ; slot = key % 4093
probe:  UMOD R4, R13
        MOV  R5, R4
        SHL  R5, R14
        LOAD R6, R5
        CMP  R6, R3
        JE   found
        JZ   R6, empty
        CINC R4
        JMP  probe
empty:  STORE R3, R5
found:  ADDI R5, 4
        LOAD R6, R5
        CINC R6
        STORE R6, R5
        CADD R0, R4
        CADD R0, R6
        CDEC R8
        JNZ  R8, key
        CDEC R1
        JNZ  R1, round

done:   MOVI R6, 0x7FFFFFFF
        AND  R0, R6
        HALT
