//go:build !purego

#include "textflag.h"

// A Y register holds four numbers, and the last operand is the destination.
// VFMADD231PD a, b, c is c += a·b, and VFMADD213PD a, b, c is c = c·b + a.

// func dotAVX2(x, y []float64) float64
TEXT ·dotAVX2(SB), NOSPLIT, $0-56
	MOVQ   x_base+0(FP), SI
	MOVQ   x_len+8(FP), CX
	MOVQ   y_base+24(FP), DI
	VXORPD Y0, Y0, Y0
	VXORPD Y1, Y1, Y1

eights:
	CMPQ        CX, $8
	JLT         fold
	VMOVUPD     (SI), Y2
	VMOVUPD     32(SI), Y3
	VFMADD231PD (DI), Y2, Y0
	VFMADD231PD 32(DI), Y3, Y1
	ADDQ        $64, SI
	ADDQ        $64, DI
	SUBQ        $8, CX
	JMP         eights

fold: // eight partial sums into one
	VADDPD       Y1, Y0, Y0
	VEXTRACTF128 $1, Y0, X1
	VADDPD       X1, X0, X0
	VHADDPD      X0, X0, X0

ones:
	DECQ        CX
	JLT         done
	VMOVSD      (SI)(CX*8), X2
	VFMADD231SD (DI)(CX*8), X2, X0
	JMP         ones

done:
	VMOVSD X0, ret+48(FP)
	VZEROUPPER
	RET

// func axpyAVX2(a float64, x, y []float64)
TEXT ·axpyAVX2(SB), NOSPLIT, $0-56
	VBROADCASTSD a+0(FP), Y0
	MOVQ         x_base+8(FP), SI
	MOVQ         x_len+16(FP), CX
	MOVQ         y_base+32(FP), DI

fours:
	CMPQ        CX, $4
	JLT         ones
	VMOVUPD     (SI), Y1
	VFMADD213PD (DI), Y0, Y1
	VMOVUPD     Y1, (DI)
	ADDQ        $32, SI
	ADDQ        $32, DI
	SUBQ        $4, CX
	JMP         fours

ones:
	DECQ        CX
	JLT         done
	VMOVSD      (SI)(CX*8), X1
	VFMADD213SD (DI)(CX*8), X0, X1
	VMOVSD      X1, (DI)(CX*8)
	JMP         ones

done:
	VZEROUPPER
	RET

// FILL puts a constant in all four places of a register.
#define FILL(value, Y) \
	MOVQ         value, AX; \
	VMOVQ        AX, X0;    \
	VPBROADCASTQ X0, Y

// HORNER is sum = sum·x + 1/k!.
#define HORNER(k, x, sum) \
	VBROADCASTSD taylor<>+(8*k)(SB), Y3; \
	VFMADD213PD  Y3, x, sum

DATA taylor<>+0(SB)/8, $1.0
DATA taylor<>+8(SB)/8, $1.0
DATA taylor<>+16(SB)/8, $0.5
DATA taylor<>+24(SB)/8, $0.16666666666666666
DATA taylor<>+32(SB)/8, $0.041666666666666664
DATA taylor<>+40(SB)/8, $0.008333333333333333
DATA taylor<>+48(SB)/8, $0.001388888888888889
DATA taylor<>+56(SB)/8, $0.0001984126984126984
DATA taylor<>+64(SB)/8, $2.48015873015873e-05
DATA taylor<>+72(SB)/8, $2.7557319223985893e-06
DATA taylor<>+80(SB)/8, $2.755731922398589e-07
DATA taylor<>+88(SB)/8, $2.505210838544172e-08
DATA taylor<>+96(SB)/8, $2.08767569878681e-09
DATA taylor<>+104(SB)/8, $1.6059043836821613e-10
GLOBL taylor<>(SB), RODATA|NOPTR, $112

// func expAVX2(dst []float64, scale float64, x []float64)
//
// With x = n·ln 2 + r, exp x is 2ⁿ·exp r, and r is small enough for Taylor's series.
TEXT ·expAVX2(SB), NOSPLIT, $0-56
	MOVQ         dst_base+0(FP), DI
	MOVQ         x_base+32(FP), SI
	MOVQ         x_len+40(FP), CX
	VBROADCASTSD scale+24(FP), Y8
	FILL($0x3FE0000000000000, Y9)  // ½
	FILL($0xC085E00000000000, Y10) // −700
	FILL($0x4086300000000000, Y11) // 710, where it is infinite
	FILL($0x3FF71547652B82FE, Y12) // 1/ln 2
	FILL($0x3FE62E42FEFA39EF, Y13) // ln 2
	FILL($0x3C7ABC9E3B39803F, Y14) // what rounding took from ln 2

fours:
	SUBQ         $4, CX
	JLT          done
	VMULPD       (SI), Y8, Y0
	VCMPPD       $1, Y10, Y0, Y5 // x < −700
	VMAXPD       Y0, Y10, Y0  // in this order, NaN passes through
	VMINPD       Y0, Y11, Y0
	VMULPD       Y12, Y0, Y1
	VROUNDPD     $0, Y1, Y1   // n
	VFNMADD231PD Y13, Y1, Y0
	VFNMADD231PD Y14, Y1, Y0  // r

	// The odd and even terms are summed apart, so that neither waits for the other.
	VMULPD       Y0, Y0, Y4
	VBROADCASTSD taylor<>+(8*13)(SB), Y6
	VBROADCASTSD taylor<>+(8*12)(SB), Y2
	HORNER(11, Y4, Y6); HORNER(10, Y4, Y2)
	HORNER(9, Y4, Y6);  HORNER(8, Y4, Y2)
	HORNER(7, Y4, Y6);  HORNER(6, Y4, Y2)
	HORNER(5, Y4, Y6);  HORNER(4, Y4, Y2)
	HORNER(3, Y4, Y6);  HORNER(2, Y4, Y2)
	VFMADD231PD  Y6, Y0, Y2
	HORNER(1, Y0, Y2);  HORNER(0, Y0, Y2)

	// 2ⁿ may overflow where the result does not, so add n to the exponent of ½.
	VCVTPD2DQY Y1, X1
	VPMOVSXDQ  X1, Y1
	VPSLLQ     $52, Y1, Y1
	VPADDQ     Y9, Y1, Y1
	VADDPD     Y2, Y2, Y2
	VMULPD     Y1, Y2, Y2
	VANDNPD    Y2, Y5, Y2
	VMOVUPD    Y2, (DI)
	ADDQ       $32, SI
	ADDQ       $32, DI
	JMP        fours

done:
	VZEROUPPER
	RET

// func reluMaskAVX2(x, by []float64)
TEXT ·reluMaskAVX2(SB), NOSPLIT, $0-48
	MOVQ   x_base+0(FP), DI
	MOVQ   x_len+8(FP), CX
	MOVQ   by_base+24(FP), SI
	VXORPD Y0, Y0, Y0

fours:
	SUBQ    $4, CX
	JLT     done
	VCMPPD  $13, (SI)(CX*8), Y0, Y1 // 0 ≥ by
	VANDNPD (DI)(CX*8), Y1, Y1
	VMOVUPD Y1, (DI)(CX*8)
	JMP     fours

done:
	VZEROUPPER
	RET

// SUM sets Y5 to four of a·x + y, from an offset past place AX.
#define SUM(offset) \
	VMOVUPD     offset(SI)(AX*8), Y5; \
	VFMADD213PD offset(DI)(AX*8), Y4, Y5

// func argMaxAVX2(a float64, x, y []float64) (top float64, at int)
TEXT ·argMaxAVX2(SB), NOSPLIT, $0-72
	MOVQ         x_base+8(FP), SI
	MOVQ         x_len+16(FP), CX
	MOVQ         y_base+32(FP), DI
	VBROADCASTSD a+0(FP), Y4
	FILL($0xFFF0000000000000, Y0) // −∞
	VMOVAPD      Y0, Y1
	VMOVAPD      Y0, Y2
	VMOVAPD      Y0, Y3
	XORQ         AX, AX

sixteens: // in this order, NaN is passed over
	SUM(0);  VMAXPD Y0, Y5, Y0
	SUM(32); VMAXPD Y1, Y5, Y1
	SUM(64); VMAXPD Y2, Y5, Y2
	SUM(96); VMAXPD Y3, Y5, Y3
	ADDQ $16, AX
	CMPQ AX, CX
	JLT  sixteens

	// Spread the greatest of the sixteen over Y0.
	VMAXPD    Y1, Y0, Y0
	VMAXPD    Y3, Y2, Y2
	VMAXPD    Y2, Y0, Y0
	VPERMPD   $0x4E, Y0, Y1 // swap the halves
	VMAXPD    Y1, Y0, Y0
	VPERMILPD $5, Y0, Y1    // swap the neighbours
	VMAXPD    Y1, Y0, Y0
	VMOVSD    X0, top+56(FP)
	MOVQ      $-4, AX

	MOVQ      $0, at+64(FP)
	MOVQ      $0xFFF0000000000000, BX
	CMPQ      BX, top+56(FP)
	JEQ       done

find: // the first sum that equals it
	ADDQ      $4, AX
	SUM(0)
	VCMPPD    $0, Y0, Y5, Y5
	VMOVMSKPD Y5, BX
	TESTQ     BX, BX
	JZ        find
	BSFQ      BX, BX
	ADDQ      BX, AX
	MOVQ      AX, at+64(FP)

done:
	VZEROUPPER
	RET

// func countAVX2(x []float64, bound float64) int
TEXT ·countAVX2(SB), NOSPLIT, $0-40
	MOVQ         x_base+0(FP), SI
	MOVQ         x_len+8(FP), CX
	VBROADCASTSD bound+24(FP), Y0
	VPXOR        Y3, Y3, Y3
	LEAQ         (SI)(CX*8), DI
	JMP          test

eights: // a true comparison is the integer −1
	VCMPPD $13, (SI), Y0, Y1 // bound ≥ x
	VCMPPD $13, 32(SI), Y0, Y2
	VPADDQ Y1, Y2, Y1
	VPSUBQ Y1, Y3, Y3
	ADDQ   $64, SI

test:
	CMPQ         SI, DI
	JNE          eights
	VEXTRACTI128 $1, Y3, X1
	VPADDQ       X1, X3, X3
	VPSRLDQ      $8, X3, X1
	VPADDQ       X1, X3, X3
	VMOVQ        X3, ret+32(FP)
	VZEROUPPER
	RET

// func atMostAVX2(x *[64]float64, bound float64) uint64
TEXT ·atMostAVX2(SB), NOSPLIT, $0-24
	MOVQ         x+0(FP), SI
	VBROADCASTSD bound+8(FP), Y0
	XORQ         AX, AX
	MOVQ         $(56*8), CX

eights: // from the last, so that the first ends in the lowest bits
	VCMPPD    $13, (SI)(CX*1), Y0, Y1 // bound ≥ x
	VCMPPD    $13, 32(SI)(CX*1), Y0, Y2
	VMOVMSKPD Y1, BX
	VMOVMSKPD Y2, DX
	SHLQ      $4, DX
	ORQ       DX, BX
	SHLQ      $8, AX
	ORQ       BX, AX
	SUBQ      $64, CX
	JGE       eights
	MOVQ      AX, ret+16(FP)
	VZEROUPPER
	RET
