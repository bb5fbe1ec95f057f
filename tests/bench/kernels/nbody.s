; R1 steps of 32 equal bodies that attract each other in a plane. R0 = 4096 times the sum of their
; squared speeds. A body has four floats: x, y, vx and vy.
        MOVI R13, 0.015625      ; the time step
        MOVI R14, 0.25          ; added to each squared distance
        MOVI R15, 512           ; the end of the bodies

        MOVI R2, 0              ; body i starts at rest at (i % 7, i % 5)
        MOVI R3, 0
        MOVI R4, 7
        MOVI R5, 5
place:  MOV  R6, R3
        UMOD R6, R4
        FCVT R6, R6
        STOREF R6, R2
        ADDI R2, 4
        MOV  R6, R3
        UMOD R6, R5
        FCVT R6, R6
        STOREF R6, R2
        ADDI R2, 12
        CINC R3
        CMP  R2, R15
        JNE  place
        JZ   R1, done

step:   MOVI R2, 0
body:   LOADF R4, R2            ; x
        ADDI R2, 4
        LOADF R5, R2            ; y
        MOVI R6, 0              ; ax
        MOVI R7, 0              ; ay
        MOVI R3, 0
other:  LOADF R8, R3            ; dx
        FSUB R8, R4
        ADDI R3, 4
        LOADF R9, R3            ; dy
        FSUB R9, R5
        MOV  R10, R8            ; square = dx * dx + dy * dy + 0.25
        FMUL R10, R8
        MOV  R11, R9
        FMUL R11, R9
        FADD R10, R11
        FADD R10, R14
        FSQRT R11, R10          ; pull = time step / (square * its root)
        FMUL R10, R11
        MOV  R11, R13
        FDIV R11, R10
        FMUL R8, R11
        FADD R6, R8
        FMUL R9, R11
        FADD R7, R9
        ADDI R3, 12
        CMP  R3, R15
        JNE  other
        ADDI R2, 4              ; vx += ax
        LOADF R8, R2
        FADD R8, R6
        STOREF R8, R2
        ADDI R2, 4              ; vy += ay
        LOADF R8, R2
        FADD R8, R7
        STOREF R8, R2
        ADDI R2, 4
        CMP  R2, R15
        JNE  body

        MOVI R2, 0
move:   ADDI R3, R2, 8          ; x += vx * time step
        LOADF R8, R3
        FMUL R8, R13
        LOADF R4, R2
        FADD R4, R8
        STOREF R4, R2
        ADDI R2, 4              ; y += vy * time step
        ADDI R3, 4
        LOADF R8, R3
        FMUL R8, R13
        LOADF R4, R2
        FADD R4, R8
        STOREF R4, R2
        ADDI R2, 12
        CMP  R2, R15
        JNE  move
        CDEC R1
        JNZ  R1, step

done:   MOVI R2, 0
speed:  ADDI R2, 8
        LOADF R8, R2
        FMUL R8, R8
        ADDI R2, 4
        LOADF R9, R2
        FMUL R9, R9
        FADD R8, R9
        FADD R0, R8
        ADDI R2, 4
        CMP  R2, R15
        JNE  speed
        MOVI R8, 4096.0
        FMUL R0, R8
        FTOI R0, R0
        HALT
