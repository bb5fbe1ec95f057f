; R0 = Fibonacci number R1, by plain recursion.
        MOVI R10, 2
        CALL fib
        HALT

; Takes n in R1 and returns in R0. Overwrites R1 and R2.
fib:    MOV  R2, R1
        CLT  R2, R10
        JZ   R2, split
        MOV  R0, R1
        RET
split:  PUSH R1
        CDEC R1
        CALL fib
        POP  R1
        PUSH R0
        ADDI R1, -2
        CALL fib
        POP  R2
        CADD R0, R2
        RET
