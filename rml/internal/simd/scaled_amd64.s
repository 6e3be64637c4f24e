//go:build !purego

#include "textflag.h"

// func scaledDistancesAVX2(dst, a []float64, down int, rows []int, x, scales []float64)
TEXT ·scaledDistancesAVX2(SB), NOSPLIT, $0-128
	MOVQ dst_base+0(FP), DI
	MOVQ a_base+24(FP), R9
	MOVQ down+48(FP), R10
	MOVQ rows_base+56(FP), SI
	MOVQ rows_len+64(FP), DX
	MOVQ x_base+80(FP), BX
	MOVQ x_len+88(FP), CX
	MOVQ scales_base+104(FP), R12

row:
	DECQ   DX
	JLT    done
	MOVQ   (SI)(DX*8), R8
	IMULQ  R10, R8
	LEAQ   (R9)(R8*8), R8
	VXORPD X0, X0, X0
	XORQ   AX, AX

columns:
	VMOVUPD     (BX)(AX*8), Y1
	VSUBPD      (R8)(AX*8), Y1, Y1
	VMULPD      (R12)(AX*8), Y1, Y1
	VFMADD231PD Y1, Y1, Y0
	ADDQ        $4, AX
	CMPQ        AX, CX
	JLT         columns

	// Add up the four sums.
	VEXTRACTF128 $1, Y0, X1
	VADDPD       X1, X0, X0
	VUNPCKHPD    X0, X0, X1
	VADDSD       X1, X0, X0
	VMOVSD       X0, (DI)(DX*8)
	JMP          row

done:
	VZEROUPPER
	RET
