// The body of a strip kernel. The file that includes it names the registers, and
// sets HALF to the bytes in one of them.
//
// A tile of c, four rows by two registers, stays in C0 to C7 while its terms are
// added. At each step B0 and B1 hold part of a row of b. Each of these macros
// combines them with one number of a, for one row of the tile.

#define PLUS(a, left, right) \
	VBROADCASTSD a, A0;        \
	VFMADD231PD  B0, A0, left; \
	VFMADD231PD  B1, A0, right

#define MINUS(a, left, right) \
	VBROADCASTSD a, A0;        \
	VFNMADD231PD B0, A0, left; \
	VFNMADD231PD B1, A0, right

#define GAP(a, left, right) \
	VBROADCASTSD a, A0;        \
	VSUBPD       B0, A0, D0;   \
	VSUBPD       B1, A0, D1;   \
	VFMADD231PD  D0, D0, left; \
	VFMADD231PD  D1, D1, right

// A step adds one term to the whole tile. A single row of c is cut into four pieces,
// which stand for the four rows.

#define LOAD(piece) \
	VMOVUPD (2*piece*HALF)(BX), B0; \
	VMOVUPD ((2*piece+1)*HALF)(BX), B1

#define STEP_FOUR(ROW) \
	LOAD(0);                  \
	ROW((AX), C0, C1);        \
	ROW((AX)(R10*1), C2, C3); \
	ROW((AX)(R10*2), C4, C5); \
	ROW((AX)(R11*1), C6, C7)

#define STEP_ONE(ROW) \
	LOAD(0); ROW((AX), C0, C1); \
	LOAD(1); ROW((AX), C2, C3); \
	LOAD(2); ROW((AX), C4, C5); \
	LOAD(3); ROW((AX), C6, C7)

// TERMS moves AX across a and BX down b, for CX steps.
#define TERMS(loop, STEP) \
	PCALIGN $64;  \
loop:             \
	STEP;         \
	ADDQ R12, AX; \
	ADDQ R13, BX; \
	DECQ CX;      \
	JNZ  loop;    \
	JMP  store

	MOVQ s+0(FP), R14
	MOVQ c+8(FP), DI
	MOVQ b+24(FP), SI
	MOVQ width+32(FP), DX
	MOVQ strip_cDown(R14), R8
	MOVQ strip_aDown(R14), R10
	MOVQ strip_aAcross(R14), R12
	MOVQ strip_bDown(R14), R13
	LEAQ (R8)(R8*2), R9    // three rows of c
	LEAQ (R10)(R10*2), R11 // three rows of a

tile:
	CMPB strip_fresh(R14), $0
	JEQ  load
	VXORPD X0, X0, X0; VXORPD X1, X1, X1 // these clear the whole of C0 to C7
	VXORPD X2, X2, X2; VXORPD X3, X3, X3
	VXORPD X4, X4, X4; VXORPD X5, X5, X5
	VXORPD X6, X6, X6; VXORPD X7, X7, X7
	JMP  terms

load:
	VMOVUPD (DI), C0;       VMOVUPD HALF(DI), C1
	VMOVUPD (DI)(R8*1), C2; VMOVUPD HALF(DI)(R8*1), C3
	VMOVUPD (DI)(R8*2), C4; VMOVUPD HALF(DI)(R8*2), C5
	VMOVUPD (DI)(R9*1), C6; VMOVUPD HALF(DI)(R9*1), C7

terms:
	MOVQ a+16(FP), AX
	MOVQ SI, BX
	MOVQ strip_depth(R14), CX
	CMPQ strip_tileCols(R14), $(2*HALF/8)
	JGT  one
	CMPQ strip_term(R14), $const_minusProduct
	JEQ  minus
	JGT  gap
	TERMS(plus, STEP_FOUR(PLUS))
	TERMS(minus, STEP_FOUR(MINUS))
	TERMS(gap, STEP_FOUR(GAP))

one:
	CMPQ strip_term(R14), $const_minusProduct
	JEQ  minusOne
	JGT  gapOne
	TERMS(plusOne, STEP_ONE(PLUS))
	TERMS(minusOne, STEP_ONE(MINUS))
	TERMS(gapOne, STEP_ONE(GAP))

store:
	VMOVUPD C0, (DI);       VMOVUPD C1, HALF(DI)
	VMOVUPD C2, (DI)(R8*1); VMOVUPD C3, HALF(DI)(R8*1)
	VMOVUPD C4, (DI)(R8*2); VMOVUPD C5, HALF(DI)(R8*2)
	VMOVUPD C6, (DI)(R9*1); VMOVUPD C7, HALF(DI)(R9*1)
	MOVQ    strip_tileCols(R14), CX
	LEAQ    (DI)(CX*8), DI
	LEAQ    (SI)(CX*8), SI
	SUBQ    CX, DX
	JGT     tile
	VZEROUPPER
	RET
