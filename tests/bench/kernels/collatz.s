; The Collatz sequence of each item from R2 + 1 to R1. R0 = the sum of their lengths.
        MOVI R10, 1
        MOVI R11, 3
        MOVI R12, 65535
        JMP  next

item:   CINC R2
        MOV  R3, R2             ; x = (item & 65535) + 1
        AND  R3, R12
        CINC R3
        CMP  R3, R10
        JE   next
term:   MOV  R4, R3
        AND  R4, R10
        JZ   R4, even
        CMUL R3, R11            ; x = 3 x + 1
        CINC R3
        JMP  count
even:   SHR  R3, R10            ; x = x / 2
count:  CINC R0
        CMP  R3, R10
        JNE  term
next:   CMP  R2, R1
        JNE  item

        MOVI R4, 0x7FFFFFFF
        AND  R0, R4
        HALT
