//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// In each kernel SI is a bundle of x, and BX is the first of four lanes. AX starts
// there, and visits their entries.

#define BEGIN \
	MOVQ bundles_x(R14), SI;     \
	MOVQ bundles_rows(R14), R11; \
	MOVQ bundles_count(R14), DX; \
	MOVQ bundles_lanes(R14), R8; \
	MOVQ bundles_whole(R14), R9; \
	MOVQ bundles_width(R14), R10

// CHOSEN points DI at the next chosen row of y.
#define CHOSEN \
	MOVQ  (R11), DI;              \
	ADDQ  $8, R11;                \
	IMULQ bundles_yDown(R14), DI; \
	ADDQ  bundles_y(R14), DI

#define NEXT_ENTRY(loop) ADDQ R8, AX; CMPQ AX, R10; JLT loop
#define NEXT_LANES(loop) ADDQ $32, BX; CMPQ BX, R9; JLT loop
#define NEXT_BUNDLE(loop) ADDQ bundles_xDown(R14), SI; DECQ DX; JNZ loop

// func tallyAVX2(b *bundles)
TEXT ·tallyAVX2(SB), NOSPLIT, $0-8
	MOVQ         b+0(FP), R14
	BEGIN
	VBROADCASTSD bundles_share(R14), Y4
	VBROADCASTSD bundles_gain(R14), Y5

bundle:
	CHOSEN
	XORQ BX, BX

lanes:
	MOVQ   BX, AX
	VXORPD X0, X0, X0

entry:
	VMOVUPD     (SI)(AX*1), Y1
	VMOVUPD     (DI)(AX*1), Y2
	VSUBPD      Y2, Y1, Y1 // δ
	VFMADD231PD Y4, Y1, Y2
	VFMADD231PD Y1, Y1, Y0
	VMOVUPD     Y2, (DI)(AX*1)
	NEXT_ENTRY(entry)
	VFMADD213PD (DI)(AX*1), Y5, Y0
	VMOVUPD     Y0, (DI)(AX*1)
	NEXT_LANES(lanes)
	NEXT_BUNDLE(bundle)
	VZEROUPPER
	RET

// func missAVX2(b *bundles)
TEXT ·missAVX2(SB), NOSPLIT, $0-8
	MOVQ b+0(FP), R14
	BEGIN
	MOVQ bundles_z(R14), R12

bundle:
	CHOSEN
	XORQ BX, BX

lanes:
	MOVQ   BX, AX
	MOVQ   DI, CX
	VXORPD X0, X0, X0

entry:
	VMOVUPD      (SI)(AX*1), Y1
	VBROADCASTSD (CX), Y2
	VSUBPD       Y2, Y1, Y1
	VFMADD231PD  Y1, Y1, Y0
	VMOVUPD      Y1, (SI)(AX*1)
	ADDQ         $8, CX
	NEXT_ENTRY(entry)
	VMOVUPD      Y0, (R12)(BX*1)
	NEXT_LANES(lanes)
	ADDQ         bundles_zDown(R14), R12
	NEXT_BUNDLE(bundle)
	VZEROUPPER
	RET

// func projectAVX2(b *bundles)
TEXT ·projectAVX2(SB), NOSPLIT, $0-8
	MOVQ         b+0(FP), R14
	BEGIN
	MOVQ         $0x3FF0000000000000, AX
	VMOVQ        AX, X0
	VPBROADCASTQ X0, Y7 // 1
	VXORPD       X8, X8, X8

bundle:
	XORQ BX, BX

lanes:
	MOVQ    BX, AX
	VMOVUPD (SI)(AX*1), Y0
	VSUBPD  Y7, Y8, Y1 // the shift

top:
	VMAXPD (SI)(AX*1), Y0, Y0
	NEXT_ENTRY(top)

again:
	MOVQ   BX, AX
	VXORPD X2, X2, X2 // the sum of those that are left
	VXORPD X3, X3, X3 // and their number

left:
	VMOVUPD   (SI)(AX*1), Y4
	VSUBPD    Y0, Y4, Y4
	VCMPPD    $1, Y4, Y1, Y5 // shift < entry
	VANDPD    Y5, Y4, Y4
	VANDPD    Y5, Y7, Y5
	VADDPD    Y4, Y2, Y2
	VADDPD    Y5, Y3, Y3
	NEXT_ENTRY(left)
	VSUBPD    Y7, Y2, Y2
	VDIVPD    Y3, Y2, Y2
	VCMPPD    $1, Y2, Y1, Y5 // the shift rises
	VMAXPD    Y1, Y2, Y1
	VMOVMSKPD Y5, CX
	TESTQ     CX, CX
	JNZ       again
	MOVQ      BX, AX

lower:
	VMOVUPD (SI)(AX*1), Y4
	VSUBPD  Y0, Y4, Y4
	VSUBPD  Y1, Y4, Y4
	VMAXPD  Y4, Y8, Y4 // in this order, NaN passes through
	VMOVUPD Y4, (SI)(AX*1)
	NEXT_ENTRY(lower)
	NEXT_LANES(lanes)
	NEXT_BUNDLE(bundle)
	VZEROUPPER
	RET
