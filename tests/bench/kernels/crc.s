; R1 table-driven CRC-32 passes over the low bytes of 8192 words. R0 = the CRC.
; The table is at address 0, and the words follow it.
        MOVI R10, 1
        MOVI R11, 2
        MOVI R12, 8
        MOVI R13, 255
        MOVI R14, 33792         ; the end of the words
        MOVI R15, 0xEDB88320

        MOVI R2, 0              ; table entry i
entry:  MOV  R3, R2
        MOVI R5, 8
bit:    MOV  R4, R3
        AND  R4, R10
        SHR  R3, R10
        JZ   R4, zero
        XOR  R3, R15
zero:   CDEC R5
        JNZ  R5, bit
        MOV  R4, R2
        SHL  R4, R11
        STORE R3, R4
        CMP  R2, R13
        CINC R2
        JNE  entry

        MOVI R2, 1024           ; word i = i * 7
        MOVI R3, 1792
fill:   STORE R3, R2
        ADDI R3, 7
        ADDI R2, 4
        CMP  R2, R14
        JNE  fill

        MOVI R0, -1
        JZ   R1, done
pass:   MOVI R2, 1024
byte:   LOAD R4, R2             ; crc = table[(crc ^ word) & 255] ^ crc >> 8
        XOR  R4, R0
        AND  R4, R13
        SHL  R4, R11
        LOAD R4, R4
        SHR  R0, R12
        XOR  R0, R4
        ADDI R2, 4
        CMP  R2, R14
        JNE  byte
        CDEC R1
        JNZ  R1, pass

done:   MOVI R4, 0x7FFFFFFF
        AND  R0, R4
        HALT
