//go:build !purego

#include "go_asm.h"
#include "textflag.h"

#define SIZE 64
#define V0 Z0
#define V1 Z1
#define V2 Z2
#define V3 Z3
#define V4 Z4
#define V5 Z5
#define V6 Z6
#define V7 Z7
#define V8 Z8
#define V9 Z9
#define V10 Z10
#define V11 Z11
#define V12 Z12
#define V13 Z13
#define V14 Z14
#define V15 Z15

#include "picked_amd64.h"

// func mulRowsAVX512(p *pick)
TEXT ·mulRowsAVX512(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), R14
	MULROWS
	RET

// func gramAVX512(p *pick)
TEXT ·gramAVX512(SB), NOSPLIT, $0-8
	MOVQ p+0(FP), R14
	GRAM
	RET
