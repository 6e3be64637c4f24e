//go:build !purego

#include "textflag.h"

// The places of eight words, once VSHUFPS has parted their halves.
DATA shuffled<>+0(SB)/8, $0x0000000100000000
DATA shuffled<>+8(SB)/8, $0x0000000500000004
DATA shuffled<>+16(SB)/8, $0x0000000300000002
DATA shuffled<>+24(SB)/8, $0x0000000700000006
GLOBL shuffled<>(SB), RODATA|NOPTR, $32

// ACROSS leaves in every lane of v the result of op over all its lanes.
#define ACROSS(op, v) \
	VPERM2F128 $1, v, v, Y0 \
	op         Y0, v, v     \
	VPSHUFD    $0x4e, v, Y0 \
	op         Y0, v, v     \
	VPSHUFD    $0xb1, v, Y0 \
	op         Y0, v, v

// func bestSplitAVX2(lefts []int64, extra, total int64, least int32, penalty float32) (at int)
TEXT ·bestSplitAVX2(SB), NOSPLIT, $0-56
	MOVQ         lefts_base+0(FP), SI
	MOVQ         lefts_len+8(FP), CX
	MOVQ         extra+24(FP), AX
	VMOVQ        AX, X15
	VPBROADCASTQ X15, Y15
	MOVQ         total+32(FP), AX
	VMOVQ        AX, X0
	VPBROADCASTD X0, Y13              // all the hessian
	VPSRLQ       $32, X0, X0
	VPBROADCASTD X0, Y14              // all the gradient
	MOVL         least+40(FP), AX
	VMOVD        AX, X12
	VPBROADCASTD X12, Y12
	VBROADCASTSS penalty+44(FP), Y11
	VXORPS       Y10, Y10, Y10        // each lane's best score
	VPCMPEQD     Y9, Y9, Y9           // and where its eight words began
	MOVL         $8, AX
	VMOVD        AX, X8
	VPBROADCASTD X8, Y8
	VPXOR        Y7, Y7, Y7           // AX, in every lane
	XORQ         AX, AX
	SUBQ         $8, CX

eight:
	VPADDQ  (SI)(AX*8), Y15, Y2
	VPADDQ  32(SI)(AX*8), Y15, Y3
	VSHUFPS $0x88, Y3, Y2, Y0     // the left hessians
	VSHUFPS $0xdd, Y3, Y2, Y1     // and gradients
	VPSUBD  Y0, Y13, Y2           // the right
	VPSUBD  Y1, Y14, Y3

	VPMINSD  Y0, Y2, Y4
	VPCMPGTD Y4, Y12, Y4 // not allowed

	VCVTDQ2PS Y0, Y0
	VCVTDQ2PS Y1, Y1
	VCVTDQ2PS Y2, Y2
	VCVTDQ2PS Y3, Y3
	VADDPS    Y11, Y0, Y0
	VADDPS    Y11, Y2, Y2
	VMULPS    Y1, Y1, Y1
	VMULPS    Y3, Y3, Y3
	VDIVPS    Y0, Y1, Y1
	VDIVPS    Y2, Y3, Y3
	VADDPS    Y1, Y3, Y1
	VANDNPS   Y1, Y4, Y1

	// Scores are not negative, so they compare as whole numbers do.
	VPCMPGTD  Y10, Y1, Y4
	VPMAXSD   Y10, Y1, Y10
	VBLENDVPS Y4, Y7, Y9, Y9
	VPADDD    Y8, Y7, Y7
	ADDQ      $8, AX
	CMPQ      AX, CX
	JLE       eight

	// Any words that remain are scored as the last eight, with some that have been already.
	SUBQ         $8, AX
	CMPQ         AX, CX
	JEQ          done
	MOVQ         CX, AX
	VMOVD        AX, X7
	VPBROADCASTD X7, Y7
	JMP          eight

done:
	VMOVDQA Y10, Y1
	ACROSS(VPMAXSD, Y1)
	VPCMPGTD Y10, Y1, Y4            // all ones in the lanes that lost
	VPADDD   shuffled<>(SB), Y9, Y9
	VPOR     Y4, Y9, Y9
	ACROSS(VPMINUD, Y9)
	VMOVD    X9, AX
	VMOVD    X1, BX
	MOVQ     $-1, CX
	TESTL    BX, BX
	CMOVQEQ  CX, AX
	MOVQ     AX, at+48(FP)
	VZEROUPPER
	RET
