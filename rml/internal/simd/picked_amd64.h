// The bodies of the kernels that read chosen rows. The file that includes it names the
// registers V0 to V15, and sets SIZE to the bytes in one of them.
//
// A tile of c, four rows by three registers, stays in registers 0 to 11. At each step
// 12 to 14 hold part of a row of b, and 15 holds one number of a.

#define LOAD(from, x, y, z) \
	VMOVUPD (from), x; VMOVUPD SIZE(from), y; VMOVUPD (2*SIZE)(from), z

#define STORE(to, x, y, z) \
	VMOVUPD x, (to); VMOVUPD y, SIZE(to); VMOVUPD z, (2*SIZE)(to)

#define PLUS(a, x, y, z) \
	VBROADCASTSD a, V15;      \
	VFMADD231PD  V12, V15, x; \
	VFMADD231PD  V13, V15, y; \
	VFMADD231PD  V14, V15, z

// TILE loads or stores the tile at DI, and moves DI past it.
#define TILE(MOVE) \
	MOVE(DI, V0, V1, V2);   ADDQ pick_cDown(R14), DI; \
	MOVE(DI, V3, V4, V5);   ADDQ pick_cDown(R14), DI; \
	MOVE(DI, V6, V7, V8);   ADDQ pick_cDown(R14), DI; \
	MOVE(DI, V9, V10, V11); ADDQ pick_cDown(R14), DI

// FIND points at the row of a that is named i places past SI.
#define FIND(i, to) \
	MOVQ  (8*i)(SI), to;       \
	IMULQ pick_aDown(R14), to; \
	ADDQ  pick_a(R14), to

#define MULROWS \
	MOVQ pick_c(R14), DI;        \
	MOVQ pick_rows(R14), SI;     \
	MOVQ (pick_rows+8)(R14), DX; \
	MOVQ pick_depth(R14), CX;    \
	MOVQ pick_bDown(R14), R13;   \
tile:                                \
	SUBQ $4, DX;                 \
	JLT  done;                   \
	FIND(0, R8); FIND(1, R9); FIND(2, R10); FIND(3, R11); \
	VXORPD X0, X0, X0; VXORPD X1, X1, X1;    VXORPD X2, X2, X2;    \
	VXORPD X3, X3, X3; VXORPD X4, X4, X4;    VXORPD X5, X5, X5;    \
	VXORPD X6, X6, X6; VXORPD X7, X7, X7;    VXORPD X8, X8, X8;    \
	VXORPD X9, X9, X9; VXORPD X10, X10, X10; VXORPD X11, X11, X11; \
	MOVQ pick_b(R14), BX;        \
	XORQ AX, AX;                 \
term:                                \
	LOAD(BX, V12, V13, V14);     \
	PLUS((R8)(AX*8), V0, V1, V2);    \
	PLUS((R9)(AX*8), V3, V4, V5);    \
	PLUS((R10)(AX*8), V6, V7, V8);   \
	PLUS((R11)(AX*8), V9, V10, V11); \
	ADDQ R13, BX;                \
	INCQ AX;                     \
	CMPQ AX, CX;                 \
	JLT  term;                   \
	TILE(STORE);                 \
	ADDQ $32, SI;                \
	JMP  tile;                   \
done:                                \
	VZEROUPPER

#define GRAM \
	MOVQ pick_c(R14), DI;        \
	TILE(LOAD);                  \
	MOVQ pick_rows(R14), SI;     \
	MOVQ (pick_rows+8)(R14), DX; \
	MOVQ pick_a(R14), R8;        \
	MOVQ pick_b(R14), R9;        \
	MOVQ pick_aDown(R14), R10;   \
row:                                 \
	MOVQ  (SI), AX;              \
	IMULQ R10, AX;               \
	LEAQ  (R9)(AX*1), BX;        \
	ADDQ  R8, AX;                \
	LOAD(BX, V12, V13, V14);     \
	PLUS((AX), V0, V1, V2);      \
	PLUS(8(AX), V3, V4, V5);     \
	PLUS(16(AX), V6, V7, V8);    \
	PLUS(24(AX), V9, V10, V11);  \
	ADDQ $8, SI;                 \
	DECQ DX;                     \
	JNZ  row;                    \
	MOVQ pick_c(R14), DI;        \
	TILE(STORE);                 \
	VZEROUPPER
