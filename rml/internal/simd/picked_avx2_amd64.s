//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define SIZE 32
#define V0 Y0
#define V1 Y1
#define V2 Y2
#define V3 Y3
#define V4 Y4
#define V5 Y5
#define V6 Y6
#define V7 Y7
#define V8 Y8
#define V9 Y9
#define V10 Y10
#define V11 Y11
#define V12 Y12
#define V13 Y13
#define V14 Y14
#define V15 Y15

#include "picked_amd64.h"

// func mulRowsAVX2(p *pick)
TEXT ·mulRowsAVX2(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), R14
	MULROWS
	RET

// func gramAVX2(p *pick)
TEXT ·gramAVX2(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), R14
	GRAM
	RET

// GAPS adds the squares of four scaled gaps of a row to sum.
#define GAPS(row, sum) \
	VSUBPD      (row)(AX*8), Y4, Y6; \
	VMULPD      Y5, Y6, Y6;          \
	VFMADD231PD Y6, Y6, sum

// func scaledAVX2(p *pick, scales *float64)
TEXT ·scaledAVX2(SB), NOSPLIT, $0-16
	MOVQ p+0(FP), R14
	MOVQ scales+8(FP), R12
	MOVQ pick_b(R14), BX
	MOVQ pick_c(R14), DI
	MOVQ pick_rows(R14), SI
	MOVQ (pick_rows+8)(R14), DX
	MOVQ pick_depth(R14), CX

rows:
	FIND(0, R8); FIND(1, R9); FIND(2, R10); FIND(3, R11)
	VXORPD X0, X0, X0; VXORPD X1, X1, X1
	VXORPD X2, X2, X2; VXORPD X3, X3, X3
	XORQ   AX, AX

columns:
	VMOVUPD (BX)(AX*8), Y4
	VMOVUPD (R12)(AX*8), Y5
	GAPS(R8, Y0); GAPS(R9, Y1); GAPS(R10, Y2); GAPS(R11, Y3)
	ADDQ    $4, AX
	CMPQ    AX, CX
	JLT     columns

	// Sum across each of the four registers, into one.
	VHADDPD    Y1, Y0, Y0
	VHADDPD    Y3, Y2, Y2
	VPERM2F128 $0x21, Y2, Y0, Y1
	VBLENDPD   $12, Y2, Y0, Y0
	VADDPD     Y1, Y0, Y0
	VMOVUPD    Y0, (DI)
	ADDQ       $32, DI
	ADDQ       $32, SI
	SUBQ       $4, DX
	JGT        rows
	VZEROUPPER
	RET
