// The one table of opcodes and services. Enums, decoders, the assembler and the disassembler are
// all derived from it; spec/manual.md says what each entry means.
#ifndef CYTO_SPEC_OPCODES_H
#define CYTO_SPEC_OPCODES_H

// X(form, size in bytes)
#define CYTO_FORMS(X)                          \
  X(NONE, 1) /* op                          */ \
  X(R, 2)    /* op, rd                      */ \
  X(RR, 3)   /* op, rd, rs                  */ \
  X(RI, 4)   /* op, rd, 16-bit immediate    */ \
  X(J, 4)    /* op, 0, 16-bit offset        */ \
  X(RJ, 4)   /* op, rd, 16-bit offset       */ \
  X(B, 4)    /* op, rd, 0, 0                */ \
  X(S, 3)    /* op, service, rd * 16 + rs   */

// X(number, mnemonic, form)
#define CYTO_OPCODES(X)        \
  X(0, NOP, NONE)              \
  X(1, HALT, NONE)             \
  X(2, JMP, J)                 \
  X(3, JZ, RJ)                 \
  X(4, JNZ, RJ)                \
  X(5, JE, RJ)                 \
  X(6, JNE, RJ)                \
  X(7, CALL, J)                \
  X(8, RET, NONE)              \
  X(16, CADD, RR)              \
  X(17, CSUB, RR)              \
  X(18, CMUL, RR)              \
  X(19, CDIV, RR)              \
  X(20, CMOD, RR)              \
  X(21, CNEG, R)               \
  X(22, CINC, R)               \
  X(23, CDEC, R)               \
  X(24, CMIN, RR)              \
  X(25, CMAX, RR)              \
  X(26, CABS, R)               \
  X(32, CMP, RR)               \
  X(33, CLT, RR)               \
  X(34, CLE, RR)               \
  X(35, CEQ, RR)               \
  X(36, CGT, RR)               \
  X(37, CGE, RR)               \
  X(48, AND, RR)               \
  X(49, OR, RR)                \
  X(50, XOR, RR)               \
  X(51, NOT, R)                \
  X(52, SHL, RR)               \
  X(53, SHR, RR)               \
  X(56, FCVT, RR)              \
  X(57, FNEG, RR)              \
  X(58, FADD, RR)              \
  X(59, FSUB, RR)              \
  X(60, FMUL, RR)              \
  X(61, FDIV, RR)              \
  X(64, PUSH, R)               \
  X(65, POP, R)                \
  X(66, DUP, R)                \
  X(67, SWAP, NONE)            \
  X(72, LOAD, RR)              \
  X(73, STORE, RR)             \
  X(74, LOADF, RR)             \
  X(75, STOREF, RR)            \
  X(76, MALLOC, RI)            \
  X(77, MFREE, R)              \
  X(80, CONF, RR)              \
  X(81, FUSE, RR)              \
  X(82, DROP, RI)              \
  X(83, TRUST, RR)             \
  X(84, GATE, RR)              \
  X(88, MOVI, RI)              \
  X(89, ADDI, RI)              \
  X(96, TELL, RR)              \
  X(97, ASK, RR)               \
  X(98, BROADCAST, B)          \
  X(99, LISTEN, RR)            \
  X(100, DELEGATE, RR)         \
  X(104, INSTINCT_ACT, RR)     \
  X(105, INSTINCT_Q, R)        \
  X(106, GENE_EXPR, RR)        \
  X(107, ENZYME_BIND, RR)      \
  X(108, RNA_TRANS, RR)        \
  X(109, PROTEIN_FOLD, RR)     \
  X(110, MEMBRANE_CHK, RR)     \
  X(111, QUARANTINE, RR)       \
  X(112, ATP_GEN, RR)          \
  X(113, ATP_CONSUME, RR)      \
  X(114, ATP_Q, R)             \
  X(115, ATP_TRANSFER, RR)     \
  X(116, APOPTOSIS_CHK, R)     \
  X(117, APOPTOSIS_TRIGGER, R) \
  X(118, CIRCADIAN_SET, RR)    \
  X(119, CIRCADIAN_GET, R)     \
  X(120, SYSCALL, S)           \
  X(121, DEBUG, R)             \
  X(122, YIELD, NONE)

// X(number, mnemonic, the registers it uses). Every service is encoded as a SYSCALL, in form S.
#define CYTO_SERVICES(X) \
  X(0, MOV, RR)          \
  X(1, SELF, R)          \
  X(2, AGENTS, R)        \
  X(3, GROUP, R)         \
  X(4, TICK, R)          \
  X(5, RAND, R)          \
  X(6, CONF_Q, RR)       \
  X(7, SURE, R)          \
  X(8, POLL, R)          \
  X(9, BARRIER, NONE)    \
  X(10, PUTF, R)         \
  X(11, PUTC, R)         \
  X(12, JMPR, R)         \
  X(13, CALLR, R)        \
  X(14, ALLOC, RR)       \
  X(16, UDIV, RR)        \
  X(17, UMOD, RR)        \
  X(18, ULT, RR)         \
  X(19, SAR, RR)         \
  X(20, MULHU, RR)       \
  X(21, CLZ, RR)         \
  X(22, POPCNT, RR)      \
  X(23, UPPER, R)        \
  X(32, FLT, RR)         \
  X(33, FLE, RR)         \
  X(34, FEQ, RR)         \
  X(35, FTOI, RR)        \
  X(36, FTOU, RR)        \
  X(37, UTOF, RR)        \
  X(38, FSQRT, RR)       \
  X(39, FFLOOR, RR)      \
  X(48, ATOMIC_ADD, RR)  \
  X(49, ATOMIC_AND, RR)  \
  X(50, ATOMIC_OR, RR)   \
  X(51, ATOMIC_XOR, RR)  \
  X(52, ATOMIC_MIN, RR)  \
  X(53, ATOMIC_MAX, RR)  \
  X(54, ATOMIC_UMIN, RR) \
  X(55, ATOMIC_UMAX, RR) \
  X(56, ATOMIC_SWAP, RR) \
  X(57, ATOMIC_CAS, RR)

enum {
  CYTO_FIRST_HOST_CALL = 128, // services from here to 255 call the host
  CYTO_HOST_CALLS = 128,
  CYTO_JUMP_BIAS = 6, // a jump's target is its own address + this + its offset
};

#define CYTO_FORM_ENUM(form, size) CYTO_FORM_##form,
typedef enum { CYTO_FORMS(CYTO_FORM_ENUM) CYTO_FORM_UNKNOWN } cyto_form;

#define CYTO_SIZE_ENUM(form, size) CYTO_SIZE_##form = size,
enum { CYTO_FORMS(CYTO_SIZE_ENUM) };

// Opcodes and services share one numbering, so that one switch covers both: an opcode keeps its
// number, and service n is CYTO_SERVICE_BASE + n. CYTO_SYSCALL itself stands for a host call.
enum { CYTO_SERVICE_BASE = 128, CYTO_OPERATION_LIMIT = 256 };
#define CYTO_OPCODE_ENUM(number, name, form) CYTO_##name = number,
#define CYTO_SERVICE_ENUM(number, name, form) CYTO_##name = CYTO_SERVICE_BASE + number,
typedef enum {
  CYTO_INVALID = CYTO_SERVICE_BASE - 1, // bytes that are no instruction
  CYTO_OPCODES(CYTO_OPCODE_ENUM) CYTO_SERVICES(CYTO_SERVICE_ENUM)
} cyto_operation;

#endif
