; R1 products C = A B of 64 x 64 integer matrices. R0 = the sum of all their elements.
; A is at address 0, B at 16384 and C at 32768; a row takes 256 bytes.
        MOVI R10, 15
        MOVI R11, 16384         ; the end of A
        MOVI R12, 16640         ; the end of B's first row
        MOVI R13, 32768         ; the end of B

        MOVI R2, 0              ; word i of A and B = i * 7 & 15
        MOVI R3, 0
fill:   MOV  R8, R3
        AND  R8, R10
        STORE R8, R2
        ADDI R3, 7
        ADDI R2, 4
        CMP  R2, R13
        JNE  fill
        JZ   R1, done

product: MOVI R2, 0             ; the row of A
        MOV  R14, R13           ; the element of C
row:    MOV  R3, R11            ; the column of B
        MOV  R15, R2            ; the end of the row
        ADDI R15, 256
column: MOV  R4, R2
        MOV  R5, R3
        MOVI R6, 0
term:   LOAD R8, R4
        LOAD R9, R5
        CMUL R8, R9
        CADD R6, R8
        ADDI R5, 256
        ADDI R4, 4
        CMP  R4, R15
        JNE  term
        STORE R6, R14
        ADDI R14, 4
        CADD R0, R6
        ADDI R3, 4
        CMP  R3, R12
        JNE  column
        MOV  R2, R15
        CMP  R2, R11
        JNE  row
        CDEC R1
        JNZ  R1, product

done:   MOVI R8, 0x7FFFFFFF
        AND  R0, R8
        HALT
