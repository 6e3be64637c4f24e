//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// A tile of c, four rows by two registers, stays in Y0 to Y7 while its terms are
// added. At each step Y8 and Y9 hold part of a row of b. Each of these macros
// combines them with one number of a, for one row of the tile.

#define PLUS(a, left, right) \
	VBROADCASTSD a, Y10;        \
	VFMADD231PD  Y8, Y10, left; \
	VFMADD231PD  Y9, Y10, right

#define MINUS(a, left, right) \
	VBROADCASTSD a, Y10;        \
	VFNMADD231PD Y8, Y10, left; \
	VFNMADD231PD Y9, Y10, right

#define GAP(a, left, right) \
	VBROADCASTSD a, Y10;         \
	VSUBPD       Y8, Y10, Y11;   \
	VSUBPD       Y9, Y10, Y12;   \
	VFMADD231PD  Y11, Y11, left; \
	VFMADD231PD  Y12, Y12, right

// STEP adds one term to the whole tile.
#define STEP(ROW) \
	VMOVUPD (BX), Y8;         \
	VMOVUPD 32(BX), Y9;       \
	ROW((AX), Y0, Y1);        \
	ROW((AX)(R10*1), Y2, Y3); \
	ROW((AX)(R10*2), Y4, Y5); \
	ROW((AX)(R11*1), Y6, Y7)

// TERMS moves AX across a and BX down b, for CX steps.
#define TERMS(loop, ROW) \
	PCALIGN $64;  \
loop:                 \
	STEP(ROW);    \
	ADDQ R12, AX; \
	ADDQ R13, BX; \
	DECQ CX;      \
	JNZ  loop;    \
	JMP  store

// func stripAVX2(s *strip, c, a, b *float64, width int)
TEXT ·stripAVX2(SB), NOSPLIT, $0-40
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
	VXORPD X0, X0, X0; VXORPD X1, X1, X1 // these clear the whole of Y0 to Y7
	VXORPD X2, X2, X2; VXORPD X3, X3, X3
	VXORPD X4, X4, X4; VXORPD X5, X5, X5
	VXORPD X6, X6, X6; VXORPD X7, X7, X7
	JMP  terms

load:
	VMOVUPD (DI), Y0;       VMOVUPD 32(DI), Y1
	VMOVUPD (DI)(R8*1), Y2; VMOVUPD 32(DI)(R8*1), Y3
	VMOVUPD (DI)(R8*2), Y4; VMOVUPD 32(DI)(R8*2), Y5
	VMOVUPD (DI)(R9*1), Y6; VMOVUPD 32(DI)(R9*1), Y7

terms:
	MOVQ a+16(FP), AX
	MOVQ SI, BX
	MOVQ strip_depth(R14), CX
	CMPQ strip_term(R14), $const_minusProduct
	JEQ  minus
	JGT  gap
	TERMS(plus, PLUS)
	TERMS(minus, MINUS)
	TERMS(gap, GAP)

store:
	VMOVUPD Y0, (DI);       VMOVUPD Y1, 32(DI)
	VMOVUPD Y2, (DI)(R8*1); VMOVUPD Y3, 32(DI)(R8*1)
	VMOVUPD Y4, (DI)(R8*2); VMOVUPD Y5, 32(DI)(R8*2)
	VMOVUPD Y6, (DI)(R9*1); VMOVUPD Y7, 32(DI)(R9*1)
	ADDQ    $64, DI
	ADDQ    $64, SI
	SUBQ    $const_tileCols, DX
	JGT     tile
	VZEROUPPER
	RET
