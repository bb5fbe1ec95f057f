; A stack machine, whose program adds up gcd(i, 5040) for i from R1 down to 1. R0 = that sum.
; An instruction has two words, its operation and its operand. The variables are in memory.
EQU CONSTANT, 0
EQU GET, 1
EQU SET, 2
EQU ADD, 3
EQU SUBTRACT, 4
EQU MODULO, 5
EQU JUMP, 6
EQU JUMP_IF_ZERO, 7
EQU STOP, 8

EQU I, 0
EQU SUM, 1
EQU A, 2
EQU B, 3

        MOVI R10, 2
        MOVI R11, 3
        MOVI R12, operations
        MOVI R13, program
        MOVI R3, I
        STORE R1, R3
        MOV  R2, R13            ; the next instruction

next:   RNA_TRANS R4, R2
        ADDI R2, 4
        RNA_TRANS R3, R2        ; the operand
        ADDI R2, 4
        SHL  R4, R10
        CADD R4, R12
        RNA_TRANS R4, R4
        JMPR R4

constant: PUSH R3
        JMP  next
get:    SHL  R3, R10
        LOAD R5, R3
        PUSH R5
        JMP  next
set:    SHL  R3, R10
        POP  R5
        STORE R5, R3
        JMP  next
add:    POP  R6
        POP  R5
        CADD R5, R6
        PUSH R5
        JMP  next
subtract: POP R6
        POP  R5
        CSUB R5, R6
        PUSH R5
        JMP  next
modulo: POP  R6
        POP  R5
        UMOD R5, R6
        PUSH R5
        JMP  next
jump_if_zero: POP R5
        JNZ  R5, next
jump:   MOV  R2, R3
        SHL  R2, R11
        CADD R2, R13
        JMP  next
stop:   POP  R0
        MOVI R5, 0x7FFFFFFF
        AND  R0, R5
        HALT

operations: WORD constant, get, set, add, subtract, modulo, jump, jump_if_zero, stop

program: WORD GET, I, JUMP_IF_ZERO, 24                          ; 0: while i != 0
        WORD GET, I, SET, A, CONSTANT, 5040, SET, B             ; 2:   a, b = i, 5040
        WORD GET, B, JUMP_IF_ZERO, 15                           ; 6:   while b != 0
        WORD GET, B, GET, A, GET, B, MODULO, 0                  ; 8:     a, b = b, a % b
        WORD SET, B, SET, A, JUMP, 6
        WORD GET, SUM, GET, A, ADD, 0, SET, SUM                 ; 15:  sum += a
        WORD GET, I, CONSTANT, 1, SUBTRACT, 0, SET, I, JUMP, 0  ; 19:  i -= 1
        WORD GET, SUM, STOP, 0                                  ; 24
