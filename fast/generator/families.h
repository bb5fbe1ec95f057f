// Which handlers exist. A family is one to three operations in a row, and has a handler for every
// choice of their kinds and of their operands' homes. The translator finds handlers by looking them
// up, so this table is all there is to change.
//
// Operands are d, a and b in that order. A letter stands for the same home throughout its family:
//
//     x y z w   any integer pin, or a slot       s   any slot
//     p q r     any float pin, or a slot         t   a slot, for a temporary
//     -         the operation has no such operand
//
// Each letter multiplies a family's size by the number of pins + 1, and each handler costs about a
// millisecond to compile.
#ifndef CYTO_FAST_GENERATOR_FAMILIES_H
#define CYTO_FAST_GENERATOR_FAMILIES_H

#include "fast/threaded/signature.h"

typedef struct pattern {
  const char *kinds; // separated by spaces
  const char *operands;
} pattern;

#define COMMON "CADD CSUB CMUL AND OR XOR SHL SHR"
#define RARE "SAR CMIN CMAX MULHU CLT CLE CEQ ULT CDIV CMOD UDIV UMOD"
#define COMBINE "CADD XOR OR"
#define BRANCH "IF_CEQ UNLESS_CEQ IF_CLT UNLESS_CLT"
#define TEST "JZ JNZ"
#define FLOAT "FADD FSUB FMUL"
#define FLOAT_BRANCH "IF_FLT UNLESS_FLT IF_FLE UNLESS_FLE"

// clang-format off
static const pattern families[][LONGEST_FUSION] = {
    // Every kind but GENERAL alone. It must at least have a handler for slots, and MOV one for any two homes.
    {{"MOV", "xy-"}}, {{"MOV", "pq-"}}, {{"MOV", "xp-"}}, {{"MOV", "px-"}},
    {{COMMON, "xyz"}},
    {{RARE, "xxy"}}, {{RARE, "sxy"}}, {{RARE, "xys"}},
    {{"CABS CLZ POPCNT", "xy-"}},
    {{FLOAT " FDIV", "pqr"}},
    {{"FLT FLE FEQ", "spq"}},
    {{"FNEG FSQRT FFLOOR", "pq-"}}, {{"FCVT UTOF", "px-"}}, {{"FTOI FTOU", "xp-"}},
    {{"LOAD RNA_TRANS", "xy-"}}, {{"LOAD LOADF RNA_TRANS", "px-"}}, {{"RAND", "x--"}},
    {{"STORE", "-xy"}}, {{"STORE STOREF", "-xp"}},
    {{"PUSH", "-xs"}}, {{"PUSH", "-ps"}}, {{"POP", "x--"}}, {{"POP", "p--"}},
    {{"TAKE_SENDER TAKEN_VALUE", "x--"}}, {{"TAKEN_VALUE", "p--"}},
    {{BRANCH " IF_ULT UNLESS_ULT", "-xy"}},
    {{FLOAT_BRANCH " IF_FEQ UNLESS_FEQ", "-pq"}},
    {{TEST " JUMP_TO", "-x-"}},
    {{"JMP PUSH_CALL POP_CALL POPPED_DOUBT ADD_DOUBTS", "sss"}},

    // A step, then a branch on it or on another register.
    {{"CADD", "xxs"}, {BRANCH, "-xy"}}, {{"CADD", "xxs"}, {BRANCH, "-yx"}},
    {{"CADD", "xxy"}, {BRANCH, "-xs"}}, {{"CADD", "xxy"}, {BRANCH, "-sx"}},
    {{"CADD", "xxs"}, {BRANCH, "-ys"}},
    {{"CADD AND", "xys"}, {TEST, "-x-"}},
    {{"CADD", "xxs"}, {"CADD", "yys"}, {BRANCH, "-ys"}},
    {{"CADD", "xxs"}, {"CADD", "yys"}, {TEST, "-y-"}},

    // A temporary, combined into a register.
    {{"CADD CMUL AND SHL SHR", "tys"}, {COMBINE " CSUB", "xxt"}},
    {{"CMUL AND XOR", "tyz"}, {"CADD XOR", "xxt"}},

    // Two operations on one register, and on two.
    {{COMMON, "xxs"}, {COMMON, "xxs"}},
    {{"CMUL SHL SHR AND", "xxs"}, {COMBINE, "xxy"}},
    {{"CADD CSUB CMUL XOR", "xxy"}, {"CADD CMUL AND SHL SHR", "xxs"}},
    {{"CADD SHR AND", "xys"}, {"CADD AND SHL", "xxs"}},
    {{"CADD", "xxy"}, {"CADD", "zzs"}},
    {{"CMUL", "xxy"}, {"CADD", "zzx"}},

    // Memory, with the arithmetic before and after it.
    {{"CADD SHL", "xys"}, {"LOAD", "zx-"}},
    {{"CADD", "xyz"}, {"LOAD", "xx-"}},
    {{"CADD", "xxs"}, {"RNA_TRANS", "yx-"}},
    {{"LOAD RNA_TRANS", "xy-"}, {"CADD", "yys"}},
    {{"CADD SHL", "xys"}, {"STORE", "-xz"}},
    {{"LOAD", "xy-"}, {"CADD CMUL XOR", "zzx"}},
    {{"LOAD", "xy-"}, {"CADD CMUL XOR", "xxz"}},
    {{"LOAD", "xy-"}, {TEST, "-x-"}},
    {{"LOAD", "xy-"}, {BRANCH, "-xs"}}, {{"LOAD", "xy-"}, {BRANCH, "-sx"}},
    {{"STORE", "-xy"}, {"CADD", "xxz"}},
    {{"STORE", "-xs"}, {"CADD", "xxy"}, {BRANCH, "-xs"}},

    // Floats.
    {{FLOAT, "ppq"}, {"FADD FMUL", "ppr"}},
    {{"FMUL", "tqr"}, {"FADD FSUB", "ppt"}},
    {{"FSUB", "pqr"}, {"FADD FMUL", "pps"}},
    {{"FADD FSUB", "tpq"}, {FLOAT_BRANCH, "-ts"}},

    // Jumps, calls and the stack.
    {{"PUSH_CALL", "sss"}, {"JMP JUMP_TO", "sss"}},
    {{"POP_CALL", "t--"}, {"JUMP_TO", "-t-"}},
    {{"CADD", "xys"}, {"PUSH_CALL", "sss"}, {"JMP", "sss"}},
    {{"CADD", "xxy"}, {"POP_CALL", "t--"}, {"JUMP_TO", "-t-"}},
    {{"IF_ULT", "-sx"}, {"JUMP_TO", "-x-"}},
    {{"PUSH", "-xs"}, {"JMP", "sss"}}, {{"CADD", "xxy"}, {"JMP", "sss"}},
    {{"PUSH", "-xs"}, {"PUSH", "-ys"}},
    {{"POP", "x--"}, {"POP", "y--"}},
    {{"POP", "x--"}, {"PUSH", "-ys"}},

    // A letter, alone and added to a total.
    {{"TAKE_SENDER", "x--"}, {"TAKEN_VALUE", "y--"}},
    {{"TAKE_SENDER", "x--"}, {"TAKEN_VALUE", "t--"}, {COMBINE, "yyt"}},

    // Moves between versions.
    {{"MOV", "xy-"}, {"JMP", "sss"}},
    {{"MOV", "sx-"}, {"MOV", "sy-"}}, {{"MOV", "xs-"}, {"MOV", "ys-"}},

    // Doubt beside its value.
    {{"ADD_DOUBTS", "sss"}, {COMMON, "xxy"}},
    {{"ADD_DOUBTS", "sss"}, {FLOAT, "ppq"}},
};
// clang-format on

#endif
