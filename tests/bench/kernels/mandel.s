; Pixels R2 + 1 to R1 of a 512 x 512 Mandelbrot image. R0 = the sum of their iteration counts.
        MOVI R12, 4.0
        MOVI R13, 200           ; the most iterations
        MOVI R14, 511
        JMP  next

pixel:  CINC R2
        MOV  R3, R2             ; cr = (pixel & 511) * 3 / 512 - 2
        AND  R3, R14
        FCVT R3, R3
        MOVI R10, 0.005859375
        FMUL R3, R10
        MOVI R10, 2.0
        FSUB R3, R10
        MOV  R4, R2             ; ci = (pixel >> 9 & 511) / 256 - 1
        MOVI R10, 9
        SHR  R4, R10
        AND  R4, R14
        FCVT R4, R4
        MOVI R10, 0.00390625
        FMUL R4, R10
        MOVI R10, 1.0
        FSUB R4, R10
        MOVI R5, 0              ; x
        MOVI R6, 0              ; y
        MOVI R7, 0              ; iterations

step:   MOV  R8, R5             ; xx = x * x
        FMUL R8, R5
        MOV  R9, R6             ; yy = y * y
        FMUL R9, R6
        MOV  R10, R8            ; stop unless xx + yy <= 4
        FADD R10, R9
        FLE  R10, R12
        JZ   R10, count
        FADD R5, R5             ; y = (x + x) * y + ci
        FMUL R6, R5
        FADD R6, R4
        MOV  R5, R8             ; x = xx - yy + cr
        FSUB R5, R9
        FADD R5, R3
        CINC R7
        CMP  R7, R13
        JNE  step
count:  CADD R0, R7
next:   CMP  R2, R1
        JNE  pixel

        MOVI R10, 0x7FFFFFFF
        AND  R0, R10
        HALT
