; R1 insertion sorts of 1024 words. R0 = the moves made. Word 0 stays zero, as the sentinel.
        MOVI R10, 75
        MOVI R11, 65535
        MOVI R12, 4100          ; the end of the words
        MOVI R2, 1              ; x, the next value
        JZ   R1, done

sort:   MOVI R3, 4              ; the end of the sorted part
insert: CMUL R2, R10            ; x = (x * 75 + 73) & 65535
        ADDI R2, 73
        AND  R2, R11
        MOV  R4, R3             ; the hole
        JMP  look
shift:  STORE R6, R4
        MOV  R4, R5
        CINC R0
look:   MOV  R5, R4             ; move the word before the hole up, while it is more than x
        ADDI R5, -4
        LOAD R6, R5
        MOV  R7, R6
        CGT  R7, R2
        JNZ  R7, shift
        STORE R2, R4
        ADDI R3, 4
        CMP  R3, R12
        JNE  insert
        CDEC R1
        JNZ  R1, sort

done:   MOVI R7, 0x7FFFFFFF
        AND  R0, R7
        HALT
