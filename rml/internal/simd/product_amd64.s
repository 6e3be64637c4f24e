//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// A tile of c, four rows by eight columns, stays in Y0 to Y7 while its terms are
// added. At each step Y8 and Y9 hold eight numbers of a row of b. Each of these
// macros combines them with one number of a, for one row of the tile.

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

// TERMS moves AX across a and BX down b, for CX steps.
#define TERMS(loop, ROW) \
loop:                        \
	VMOVUPD (BX), Y8;        \
	VMOVUPD 32(BX), Y9;      \
	ROW((AX), Y0, Y1);       \
	ROW((AX)(R10*1), Y2, Y3); \
	ROW((AX)(R10*2), Y4, Y5); \
	ROW((AX)(R11*1), Y6, Y7); \
	ADDQ    R12, AX;         \
	ADDQ    R13, BX;         \
	DECQ    CX;              \
	JNZ     loop;            \
	JMP     store

// func stripAVX2(t term, c, a, b *float64, cDown, aDown, aAcross, bDown, depth, width int)
TEXT ·stripAVX2(SB), NOSPLIT, $0-80
	MOVQ c+8(FP), DI
	MOVQ b+24(FP), SI
	MOVQ cDown+32(FP), R8
	MOVQ aDown+40(FP), R10
	MOVQ aAcross+48(FP), R12
	MOVQ bDown+56(FP), R13
	MOVQ width+72(FP), DX
	SHLQ $3, R8            // steps in bytes
	SHLQ $3, R10
	SHLQ $3, R12
	SHLQ $3, R13
	LEAQ (R8)(R8*2), R9    // three rows of c
	LEAQ (R10)(R10*2), R11 // three rows of a

tile:
	VMOVUPD (DI), Y0
	VMOVUPD 32(DI), Y1
	VMOVUPD (DI)(R8*1), Y2
	VMOVUPD 32(DI)(R8*1), Y3
	VMOVUPD (DI)(R8*2), Y4
	VMOVUPD 32(DI)(R8*2), Y5
	VMOVUPD (DI)(R9*1), Y6
	VMOVUPD 32(DI)(R9*1), Y7
	MOVQ    a+16(FP), AX
	MOVQ    SI, BX
	MOVQ    depth+64(FP), CX
	CMPQ    t+0(FP), $const_minusProduct
	JEQ     minus
	JGT     gap
	TERMS(plus, PLUS)
	TERMS(minus, MINUS)
	TERMS(gap, GAP)

store:
	VMOVUPD Y0, (DI)
	VMOVUPD Y1, 32(DI)
	VMOVUPD Y2, (DI)(R8*1)
	VMOVUPD Y3, 32(DI)(R8*1)
	VMOVUPD Y4, (DI)(R8*2)
	VMOVUPD Y5, 32(DI)(R8*2)
	VMOVUPD Y6, (DI)(R9*1)
	VMOVUPD Y7, 32(DI)(R9*1)
	ADDQ    $64, DI
	ADDQ    $64, SI
	SUBQ    $8, DX
	JGT     tile
	VZEROUPPER
	RET
