; Sensor fusion. Each agent measures the same quantity, some through more noise than others. The
; agents form a binary tree. Each fuses its own estimate with its children's, trusting the less
; doubtful more, and passes the result up. Agent 0 prints the estimate of them all.
;
;   cyto run examples/sensors.s --agents 4000

EQU TRUTH, 20000
EQU READINGS, 1000

        RAND   R2               ; R2 = this sensor's noise, from 1 to 8
        MOVI   R3, 29
        SHR    R2, R3
        CINC   R2

; R0 = the mean of its readings
        MOVI   R4, READINGS
        MOVI   R5, 22
read:   RAND   R3
        SAR    R3, R5           ; from -512 to 511
        CMUL   R3, R2
        ADDI   R3, TRUTH
        CADD   R0, R3
        CDEC   R4
        JNZ    R4, read
        MOVI   R4, READINGS
        CDIV   R0, R4

; A confidence of 10000 / (1 + noise^2) makes the doubt proportional to noise^2, as the variance is.
        CMUL   R2, R2
        CINC   R2
        MOVI   R3, 10000
        CDIV   R3, R2
        CONF   R0, R3

; The children of agent i are 2 i + 1 and 2 i + 2, if there are that many agents.
        SELF   R1
        MOV    R4, R1
        CADD   R4, R1
        MOVI   R6, 2
child:  CINC   R4
        AGENTS R3
        CGT    R3, R4
        JZ     R3, report
        LISTEN R3, R5           ; a message carries the doubt with the value
        FUSE   R0, R3
        CDEC   R6
        JNZ    R6, child

report: JZ     R1, root
        CDEC   R1               ; the parent is (i - 1) / 2
        MOVI   R3, 1
        SHR    R1, R3
        TELL   R1, R0
        HALT

root:   DEBUG  R0
        HALT
